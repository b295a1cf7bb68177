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

/// Whether the program has made a user event and not yet completed it. A command may be waiting for that
/// event, so the recorder could deadlock if it waited for the command. User events are counted only if there
/// are orders, which are KernelScope's requests to capture or override launches.
bool hasOpenUserEvents();

} // namespace kernelscope::recorder
