#pragma once

#include "model/user_workload.hpp"

namespace kernelscope {

/// Returns `workload` with the outputs of `baseline` as its only answer, so that validating it shows whether
/// the two compute the same thing. Empty if their outputs cannot be compared: they have other inputs or
/// outputs, or a verify function says that several answers are right.
std::optional<UserWorkload> withBaseline(UserWorkload workload, const UserWorkload& baseline);

} // namespace kernelscope
