#pragma once

#include "jobs/file/job_origin.hpp"
#include "model/device_info.hpp"
#include "model/kernel_signature.hpp"
#include "model/user_workload.hpp"
#include "recording/control/orders.hpp"

namespace kernelscope {

/// The override that puts a captured job back into its program. `workload` is the job as it is now, with any
/// edits, and `kernel` is what the compiler says of its kernel. Throws InputError if the edit needs what the
/// program's launch cannot give it, such as a second launch or another buffer.
OverrideOrder orderOfJob(const JobOrigin& origin, const UserWorkload& workload, const KernelSignature& kernel,
                         const DeviceInfo& device);

} // namespace kernelscope
