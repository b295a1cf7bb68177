#pragma once

#include "model/result.hpp"

#include <string>
#include <vector>

namespace kernelscope {

struct Finding {
    std::string headline;   ///< For example, "Bound by launch latency".
    std::string reason;     ///< The measurements that support the headline.
    bool isWarning = false; ///< It casts doubt on the measurement itself.
};

/// Explains a result's speed from its measurements alone. The first finding is the verdict. Returns an empty
/// list if the row has no time.
std::vector<Finding> findingsOf(const Result& row);

/// Build options, and each kernel's memory and registers, as labels and values.
RunRecord::Properties buildProperties(const Build& build);

} // namespace kernelscope
