#pragma once

#include "orders.hpp"

#include <functional>

namespace kernelscope::recorder {

/// Carries out an override, which is KernelScope's order to change a kernel's source, grid or group. Unless
/// the order is unchecked, or has earned trust for such launches, it is first compared with the original on
/// copies of the launch's data. `enqueue` queues the changed launch. If anything fails, this notes why and
/// returns false, and the program's memory is as it was.
bool tryOverride(const Order& order, const Launch& launch, const Kernel& kernel, const Queue& queue,
                 const std::function<cl_int(const Launch&)>& enqueue);

/// Tells KernelScope why a launch of the order's kernel runs unchanged. Each reason is recorded once, and
/// only the first few are.
void noteUnchanged(const Order& order, const std::string& reason, ksr::NoteKind kind = ksr::NoteKind::Failed);

} // namespace kernelscope::recorder
