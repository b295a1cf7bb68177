#pragma once

#include "model/line_costs.hpp"

namespace kernelscope {

// The two functions below read what `ncu --import REPORT --csv` prints, and return an entry for each launch.
// They throw Unsupported if a column is missing.

/// The costs of the source lines of one launch.
struct LaunchLines {
    std::string kernel;
    std::vector<LineCost> lines;
};

/// For `--page source --print-source cuda,sass`.
std::vector<LaunchLines> readNcuSourcePage(std::string_view text);

/// For `--page raw --print-units base`.
std::vector<LaunchCounters> readNcuRawPage(std::string_view text);

/// The value of ncu's --metrics that readNcuRawPage() needs, for a GPU of this major compute capability.
std::string ncuMetricsFor(std::uint64_t nvidiaMajor);

} // namespace kernelscope
