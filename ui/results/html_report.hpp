#pragma once

#include "analysis/device_table.hpp"
#include "plots/plot_view.hpp"
#include "report/report.hpp"

namespace kernelscope {

/// Returns a self-contained page: plots, comparison, table, devices, and the commands to repeat the runs.
/// The plots take their metric, size and axes from `choice`. `comparison` is empty if nothing was compared.
std::string formatHtmlReport(const ShownRows& results, const PlotChoice& choice, const Report& comparison,
                             const std::optional<DeviceTable>& devices = {});

} // namespace kernelscope
