#pragma once

#include "model/result.hpp"

#include <deque>

namespace kernelscope {

/// The timelines of the rows in Chrome's trace format, which Perfetto opens. Each row is a process.
std::string formatChromeTrace(const std::deque<Result>& rows);

/// Checks that `path` is writable and that any file already there is a trace. Throws InputError.
void requireReplaceableTrace(const std::string& path);

} // namespace kernelscope
