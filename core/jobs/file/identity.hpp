#pragma once

#include "model/user_workload.hpp"

namespace kernelscope {

/// A hash of all that decides a workload's result. `digestOfInputs` stands for the workload's sources,
/// options and files. Evaluated values are hashed, and not the job file's text, so a new comment or one more
/// value of a parameter does not change the hash.
std::string identityOf(const UserWorkload& workload, const std::string& digestOfInputs);

} // namespace kernelscope
