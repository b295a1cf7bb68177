#pragma once

#include "model/result.hpp"

namespace kernelscope {

/// Whether the user chose the same settings for both rows, apart from the variant.
bool areStepsOfOneLadder(const Result& one, const Result& other);

struct Gain {
    double factor = 0;
    bool isUnsteady = false;

    /// "×1.25", or "~×1.25" if it is unsteady.
    [[nodiscard]] std::string text(int decimals = 2) const;
};

/// Returns the speed-up of `row` over `below`, if both have a time. If the two have not raced, it is
/// unsteady.
std::optional<Gain> gainOver(const Result& below, const Result& row);

} // namespace kernelscope
