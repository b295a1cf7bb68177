#pragma once

#include "model/line_costs.hpp"

namespace kernelscope {

/// A group's local memory after one round of a reduction or a scan. A round usually lasts from one barrier to
/// the next.
struct AdditionRound {
    std::vector<std::optional<double>> values; ///< By element. Empty for one that has not been written yet.
    /// This round's writes, except those that change nothing or involve an element beyond the first 128.
    std::vector<LocalWrite> writes;

    /// The number of writes that combine two or more elements.
    [[nodiscard]] std::size_t additions() const;
};

/// The rounds in which something was written to local memory. The first is usually the one that loads the
/// input. Empty unless the job was simulated with LineOptions::followsValues, which follows only one group.
std::vector<AdditionRound> additionRoundsOf(const LineCosts& costs);

} // namespace kernelscope
