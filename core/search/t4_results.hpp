#pragma once

#include "model/result.hpp"

#include <deque>

namespace kernelscope {

/// A search's rows in T4, the results format of Kernel Tuner and other autotuners. A finalist has one entry,
/// with the times of the final.
std::string formatT4Results(const std::deque<Result>& rows);

} // namespace kernelscope
