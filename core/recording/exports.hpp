#pragma once

#include "recording/time_use.hpp"

namespace kernelscope {

/// The summary, the rows and the findings of a recording, for scripts.
std::string formatReportJson(const Recording& recording, const TimeUse& use);
/// A row for each kernel, and for each other kind of call.
std::string formatReportCsv(const TimeUse& use);
/// Writes every call and command as a Chrome trace. Throws InputError.
void writeTrace(const std::string& path, const Recording& recording);

/// Throws InputError if the path holds a file that is not a CSV report of a recording, which must not be
/// overwritten.
void requireReplaceableReport(const std::string& csvPath);

} // namespace kernelscope
