#pragma once

#include "model/result.hpp"

namespace kernelscope {

/// The output of `lines --json` for one job. `row.costs` must not be null.
std::string linesAsJson(const Result& row);

} // namespace kernelscope
