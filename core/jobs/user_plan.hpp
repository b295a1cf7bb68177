#pragma once

#include "model/device_info.hpp"
#include "model/kernel_signature.hpp"
#include "model/user_workload.hpp"
#include "plan/launch_plan.hpp"

namespace kernelscope {

/// The parameters with the values that the compiler gets. A parameter that gives a buffer's type gets the
/// language's name for that type, such as float for f32.
Parameters asCompiled(Parameters parameters, const UserProgram& program);

/// Plans a user's workload. The plan's buffers are the workload's, followed by an "original" for each one
/// that is restored before a run: a further buffer that holds its starting values.
///
/// `kernels` are what the compiler says of the launches' kernels. Without them the plan has its source and
/// meets the device's limits, but cannot be launched. Throws Unsupported and InputError.
LaunchPlan planWorkload(const UserWorkload& workload, const DeviceInfo& device,
                        std::span<const KernelSignature> kernels = {});

} // namespace kernelscope
