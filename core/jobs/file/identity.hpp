#pragma once

#include "model/user_workload.hpp"

namespace kernelscope {

/// A hash of all that decides a workload's result. `digestOfInputs` stands for its sources, options and
/// files. It hashes evaluated values, so a new comment or one more value of a parameter leaves it as it is.
std::string identityOf(const UserWorkload& workload, const std::string& digestOfInputs);

} // namespace kernelscope
