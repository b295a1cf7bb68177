#pragma once

#include "model/result.hpp"

namespace kernelscope {

// Both take a row that has costs.
std::string linesAsText(const Result& row);
std::string linesAsJson(const Result& row);

} // namespace kernelscope
