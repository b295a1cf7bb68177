#pragma once

#include "model/result.hpp"

namespace kernelscope {

// A ladder is the variants of one problem in the order of a run, each compared with the one before it.

/// Whether the user chose the same settings for both rows, apart from the variant.
bool areStepsOfOneLadder(const Result& one, const Result& other);

/// A speed-up. It is unsteady if another run might give quite a different factor.
struct Gain {
    double factor = 0;
    bool isUnsteady = false;

    /// "×1.25", or "~×1.25" if it is unsteady.
    [[nodiscard]] std::string text(int decimals = 2) const;
};

/// Returns the speed-up of `row` over `below`, the ladder step before it, if both have a time. A speed-up
/// that does not come from a paired run of the two is always marked as unsteady.
std::optional<Gain> gainOver(const Result& below, const Result& row);

} // namespace kernelscope
