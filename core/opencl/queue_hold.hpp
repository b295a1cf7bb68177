#pragma once

#include "opencl/device.hpp"

namespace kernelscope {

/// Queues a barrier that holds back all later commands, until the returned event is set to CL_COMPLETE.
cl::UserEvent enqueueHold(const cl::Context& context, const cl::CommandQueue& queue);

/// Some drivers never resume a queue that was held. This finds out by trying, once for each device.
bool queueHoldWorksOn(const Device& device);

} // namespace kernelscope
