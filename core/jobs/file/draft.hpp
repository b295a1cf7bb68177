#pragma once

#include "jobs/file/job_file.hpp"
#include "model/kernel_signature.hpp"

namespace kernelscope {

/// A first job for a kernel, for the user to correct. Every buffer has n elements, and every integer is n.
JobFile draftJob(const KernelSignature& kernel, const std::string& sourceName);

/// The source below a define for each parameter's first value, so that it builds and its kernels can be
/// listed.
std::string sourceWithFirstValues(const CustomSource& source, const std::vector<JobParameter>& parameters);

} // namespace kernelscope
