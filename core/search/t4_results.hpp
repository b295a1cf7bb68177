#pragma once

#include "model/result.hpp"

#include <deque>

namespace kernelscope {

/// Formats a search's rows as T4, the results format of Kernel Tuner and other autotuners. A finalist appears
/// once, with its times from the confirmation. Cancelled rows are left out.
std::string formatT4Results(const std::deque<Result>& rows);

} // namespace kernelscope
