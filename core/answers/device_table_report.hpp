#pragma once

#include "analysis/device_table.hpp"
#include "report/report.hpp"

namespace kernelscope {

/// Says how much faster or slower each device is than the first. It does not hold the table.
Report reportOf(const DeviceTable& devices);

/// The job, each device's time and, for all devices but the first, its speed-up. The last row has the
/// geometric means.
Table tableOf(const DeviceTable& devices);

// The texts of that table's cells.
std::string timeText(const DeviceTable::Cell& cell);
std::string speedUpText(std::optional<double> speedUp, bool isUnsteady = false);

} // namespace kernelscope
