#pragma once

// Portraits and tables of devices, for spreadsheets and scripts. KernelScope does not read these files back.

#include "analysis/device_table.hpp"

namespace kernelscope {

/// A row for each point of each portrait. A summary without a portrait has a row for each of its rates.
std::string formatPortraitsCsv(std::span<const std::shared_ptr<const RunRecord>> summaries);
/// Checks that `path` is writable, and that any file already there was written by formatPortraitsCsv().
/// Throws InputError.
void requireReplaceablePortraitsCsv(const std::string& path);

/// A row for each job, and a last one with the geometric means.
std::string formatDeviceTableCsv(const DeviceTable& table);
/// As requireReplaceablePortraitsCsv().
void requireReplaceableDeviceTableCsv(const std::string& path);
std::string formatDeviceTableJson(const DeviceTable& table);

} // namespace kernelscope
