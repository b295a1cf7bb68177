#pragma once

#include "model/job.hpp"

namespace kernelscope {

/// Whether the parts of a job that came over a connection fit together, so that running it stays in bounds.
bool isWellFormed(const Job& job);

} // namespace kernelscope
