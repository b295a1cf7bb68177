#pragma once

#include "model/result.hpp"

#include <deque>

namespace kernelscope {

/// Formats a search's rows as T4, the results format of Kernel Tuner and other autotuners. The search times
/// its best candidates again at the end, and each of those appears once, with the later times. Cancelled rows
/// are left out.
std::string formatT4Results(const std::deque<Result>& rows);

} // namespace kernelscope
