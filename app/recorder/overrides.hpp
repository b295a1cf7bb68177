#pragma once

#include "orders.hpp"

namespace kernelscope::recorder {

/// An order is KernelScope's instruction to the recorder, here to change a kernel's group, source or both.
/// Queues the launch with the order's group and source, and sets `launch` to what was queued. If that cannot
/// be done, it writes the reason into the recording, and returns false without having queued anything. Only
/// an order's first reason is written.
bool tryOverride(const Order& order, const Kernel& kernel, Launch& launch, cl_event* event);

} // namespace kernelscope::recorder
