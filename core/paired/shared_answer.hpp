#pragma once

#include "model/user_workload.hpp"

namespace kernelscope {

/// Returns `workload` with the outputs of `source` as its only answer, so that validating it shows whether
/// the two compute the same thing. The worker then runs `source` first, on the inputs of `workload`.
///
/// Empty if their outputs cannot be compared: they have other inputs or outputs, or a verify function says
/// that several answers are right.
std::optional<UserWorkload> withAnswerOf(UserWorkload workload, const UserWorkload& source);

} // namespace kernelscope
