#pragma once

#include "model/result.hpp"

#include <string>
#include <vector>

namespace kernelscope {

struct Finding {
    std::string headline; ///< "Bound by launch latency".
    std::string reason;   ///< The numbers that show it.
};

/// Why a result is as fast as it is, from its measured numbers alone. The first finding is the verdict.
/// Empty for a row without a time.
std::vector<Finding> findingsOf(const Result& row);

/// Build options, and each kernel's memory and registers, as labels and values.
RunRecord::Properties buildProperties(const Build& build);

} // namespace kernelscope
