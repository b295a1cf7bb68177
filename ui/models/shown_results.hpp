#pragma once

#include "analysis/device_table.hpp"

namespace kernelscope {

/// What a page shows of the results, for exporting it.
struct ShownResults {
    /// What the page's current tab is about.
    enum class Focus : std::uint8_t { Rows, Devices, Portraits };

    Focus focus = Focus::Rows;
    std::vector<std::size_t> rows;
    ShownRows::Summaries summaries;
    ShownRows::Summaries portraits;
    std::optional<DeviceTable> devices; ///< Empty unless the rows are of several devices.
};

} // namespace kernelscope
