#pragma once

#include <qcustomplot.h>

#include <optional>

namespace kernelscope {

/// Widens `range` to hold `value`. An empty range becomes that one value.
inline void widenRange(std::optional<QCPRange>& range, double value) {
    if (range) {
        range->expand(value);
    } else {
        range = QCPRange(value, value);
    }
}

} // namespace kernelscope
