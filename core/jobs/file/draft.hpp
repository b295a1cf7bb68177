#pragma once

#include "jobs/file/job_file.hpp"
#include "model/kernel_signature.hpp"

namespace kernelscope {

/// Drafts a job file for the user to correct. Every buffer has n elements, and every integer argument is n.
JobFile draftJob(const KernelSignature& kernel, const std::string& sourceName);

/// Returns the source with each parameter defined as its first value, so that it builds and its kernels can
/// be listed.
std::string sourceWithFirstValues(const CustomSource& source, const std::vector<JobParameter>& parameters);

} // namespace kernelscope
