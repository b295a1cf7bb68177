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

/// Whether a command might be waiting for the program itself, so that waiting for it could deadlock.
bool hasOpenUserEvents();

} // namespace kernelscope::recorder
