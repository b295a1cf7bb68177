#pragma once

#include "model/job.hpp"

#include <vector>

namespace kernelscope {

/// Whether `samples`, taken over `seconds`, are all that the method asks for.
bool hasEnoughSamples(const Method& method, const std::vector<double>& samples, double seconds);

} // namespace kernelscope
