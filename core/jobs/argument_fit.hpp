#pragma once

#include "model/device_info.hpp"
#include "model/kernel_signature.hpp"
#include "plan/launch_plan.hpp"

namespace kernelscope {

/// Checks a launch's arguments against the kernel's parameters, and converts them to the parameters' types.
/// An output that the job's only launch cannot write is a misfit too. Throws an InputError that names the
/// line of the first misfit, or Unsupported if the device or its driver is the cause.
std::vector<Argument> fitArguments(const UserWorkload& workload, const UserLaunch& launch,
                                   const KernelSignature& kernel, const DeviceInfo& device);

} // namespace kernelscope
