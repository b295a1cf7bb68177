#pragma once

#include "jobs/file/job_loader.hpp"
#include "jobs/file/scope.hpp"

namespace kernelscope {

/// Works out a buffer's type, shape and filling, and makes sure that its data files fit them. The `expect`
/// file has to fit only if `comparesOutputs` is set. Throws InputError.
UserBuffer resolveBuffer(const JobBuffer& buffer, const BufferFiles& files, const Scope& scope,
                         bool comparesOutputs);

} // namespace kernelscope
