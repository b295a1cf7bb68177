#pragma once

#include <cstdint>
#include <memory>

namespace kernelscope {

/// Stands for one queued command. It owns the API's own handle, and allocates nothing, because events are
/// made while a sample is being timed. An event that is made without a handle stands for no command.
class DeviceEvent {
public:
    using Release = void (*)(void* handle);

    DeviceEvent() = default;
    DeviceEvent(void* owned, Release release) : handle_(owned, release) {}

    /// Only the device that made the event knows what this points to.
    [[nodiscard]] void* handle() const { return handle_.get(); }

private:
    std::unique_ptr<void, Release> handle_{nullptr, nullptr};
};

/// When a command started and ended, in nanoseconds on the device's clock. The clock's origin is arbitrary.
struct Timestamps {
    std::uint64_t start = 0;
    std::uint64_t end = 0;
};

} // namespace kernelscope
