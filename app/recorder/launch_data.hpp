#pragma once

#include "orders.hpp"

// The memory that a launch works on, as both a capture and the check of an override need it.

namespace kernelscope::recorder {

/// Says why the launch depends on something that cannot be copied. Empty if its arguments are all that it
/// has.
std::string whyNotCopyable(const Launch& launch, const Kernel& kernel, const Queue& queue);

template <typename Value>
Value askMemory(cl_mem memory, cl_mem_info name) {
    return ask<Value>(driver.clGetMemObjectInfo, memory, name);
}

bool isImage(cl_mem memory);
/// The buffer that a sub-buffer is part of, and otherwise the object itself. Sub-buffers may overlap, so they
/// are never copied by themselves.
cl_mem wholeObjectOf(cl_mem memory);
/// The image's width, height and depth in pixels. An axis that the image lacks has the length 1, and the
/// layers of an array count as its last axis.
Sizes regionOf(cl_mem image);

/// Keeps the commands before it apart from those after it, even in an out-of-order queue.
cl_int enqueueBarrier(cl_command_queue queue);
/// Makes later commands in the launch's queue wait for the launch's own wait list, whose events may still be
/// writing its inputs.
void enqueueWaitForInputs(const Launch& launch);
/// Queues a read of the whole object, without waiting for it.
cl_int startReading(cl_command_queue queue, cl_mem memory, std::string& bytes);

} // namespace kernelscope::recorder
