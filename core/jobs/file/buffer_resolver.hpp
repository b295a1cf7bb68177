#pragma once

#include "jobs/file/job_loader.hpp"
#include "jobs/file/scope.hpp"

namespace kernelscope {

/// Works out a buffer's type, shape and filling, and checks that its files fit them. Throws InputError.
UserBuffer resolveBuffer(const JobBuffer& buffer, const BufferFiles& files, const Scope& scope,
                         bool comparesOutputs);

} // namespace kernelscope
