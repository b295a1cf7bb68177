#pragma once

#include "model/result.hpp"

namespace kernelscope {

/// The row must have costs.
std::string linesAsJson(const Result& row);

} // namespace kernelscope
