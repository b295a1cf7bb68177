#pragma once

#include "model/user_workload.hpp"

namespace kernelscope {

/// Returns `workload` with the outputs of `source` as its only answer, so that validating it shows whether
/// the two compute the same thing. The worker then runs `source` first, on the inputs of `workload`.
///
/// Empty if the outputs cannot be compared: the two have different inputs or output buffers, one of them
/// violates a constraint of its job file, or one has a verify function, which may accept several answers.
std::optional<UserWorkload> withAnswerOf(UserWorkload workload, const UserWorkload& source);

} // namespace kernelscope
