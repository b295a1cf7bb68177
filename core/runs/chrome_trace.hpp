#pragma once

#include "formats/trace_writer.hpp"
#include "model/result.hpp"

#include <deque>

namespace kernelscope {

/// The timelines of the rows as a Chrome trace. Each row is a process, with a track for its transfers and one
/// for its launches.
std::string formatChromeTrace(const std::deque<Result>& rows);

} // namespace kernelscope
