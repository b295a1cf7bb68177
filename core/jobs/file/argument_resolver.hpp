#pragma once

#include "jobs/file/scope.hpp"

namespace kernelscope {

/// Evaluates an argument that is not a buffer. Throws InputError.
UserArgument resolveValue(const JobArgument& argument, const Scope& scope);

} // namespace kernelscope
