#pragma once

#include "jobs/file/job_loader.hpp"

// What the text of a job's sources says of its buffers and parameters.

namespace kernelscope {

/// For each buffer of the job file, what its values may decide: the stronger of its influence in the launches
/// and in the reference kernel. From the weakest, they decide only results, whether an access is made
/// (Guards), or an address or a loop's length (Steers).
std::vector<Influence> influencesOf(const JobFile& file, const JobInputs& inputs);

/// The parameters that the reference kernel's code or arguments mention. Empty if there is no such kernel.
std::vector<std::string> parametersOfReferenceKernel(const JobFile& file, const JobInputs& inputs);

} // namespace kernelscope
