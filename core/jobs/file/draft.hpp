#pragma once

#include "jobs/file/job_file.hpp"
#include "model/kernel_signature.hpp"

namespace kernelscope {

/// Drafts a job for the user to correct. Types come from the signature. The rest is guessed from the source's
/// text, and each guess gets a comment in the job file that says so. The caller adds the paths of the sources
/// and the options. `parameters` are the job's, which become defines, and not the kernel's.
JobFile draftJob(const KernelSignature& kernel, const CustomSource& source,
                 const std::vector<JobAxis>& parameters);

} // namespace kernelscope
