#pragma once

#include "model/line_costs.hpp"

namespace kernelscope {

/// A group's local memory after one round of a reduction or a scan.
struct AdditionRound {
    std::vector<std::optional<double>> values;
    std::vector<LocalWrite> writes; ///< Without those that leave an element as it was.

    [[nodiscard]] std::size_t additions() const;
};

/// The rounds in which something was written. The first is usually the loading.
std::vector<AdditionRound> additionRoundsOf(const LineCosts& costs);

} // namespace kernelscope
