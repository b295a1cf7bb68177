#pragma once

#include "model/job.hpp"
#include "model/profile.hpp"
#include "opencl/commands.hpp"

#include <functional>

namespace kernelscope {

/// Times commands on an OpenCL device: by its own clock if that keeps time, else by the host's.
class DeviceTimer {
public:
    /// Queues the commands, and returns their events in order.
    using Commands = std::function<std::vector<cl::Event>()>;

    explicit DeviceTimer(const Device& device);

    /// Microseconds from the start of the first command to the end of the last. Nothing if the device's clock
    /// has just proved unfit.
    std::optional<double> time(CacheState cache, const Commands& commands);

    /// The commands that time() ran last, without names. Empty with the host's clock.
    [[nodiscard]] const std::vector<Span>& lastSpans() const { return lastSpans_; }

    [[nodiscard]] bool usesHostClock() const { return usesHostClock_; }
    void useHostClock() { usesHostClock_ = true; }

private:
    [[nodiscard]] cl::Event enqueueEviction() const;
    void enqueueLeadIn(CacheState cache) const;
    [[nodiscard]] bool deviceClockKeepsTime() const;

    Device device_;
    Buffer<std::uint32_t> evictionBuffer_;
    bool usesHostClock_;
    std::vector<Span> lastSpans_;
};

} // namespace kernelscope
