#pragma once

#include "process.hpp"

#include <cstring>

namespace kernelscope::recorder {

/// The value of an argument that is a handle or a pointer.
template <typename Handle>
Handle handleIn(const Argument& argument) {
    void* handle = nullptr;
    std::memcpy(static_cast<void*>(&handle), argument.bytes.data(), sizeof handle);
    return static_cast<Handle>(handle);
}

/// Whether the program has made a user event and not yet completed it. User events are counted only if there
/// are orders, which are KernelScope's requests to capture or override launches.
bool hasOpenUserEvents();
/// Whether this thread is in a function that the program has given to clSetEventCallback.
bool isInEventCallback();
/// Waits for the queue's commands, and returns true. It gives up where that could be a deadlock: a command
/// may be waiting for an open user event, and a callback may be holding up the driver's only thread. That
/// callback may be this thread's, or may be waiting for a lock that this thread holds.
bool tryToDrain(cl_command_queue queue);

/// Notes that an extension has made this object, or has set this argument.
void noteForeignObject(const void* handle);
void noteForeignArgument(cl_kernel kernel, cl_uint index);

} // namespace kernelscope::recorder
