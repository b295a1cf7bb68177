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

    /// Why the host's clock is used. Empty while the device's is.
    [[nodiscard]] const std::string& clockFault() const { return clockFault_; }
    [[nodiscard]] bool usesHostClock() const { return !clockFault_.empty(); }
    void useHostClock(std::string reason) { clockFault_ = std::move(reason); }

private:
    /// Nanoseconds on the device's clock.
    struct Stamps {
        std::uint64_t start;
        std::uint64_t end;
    };

    /// Empty if the driver has none.
    static std::vector<Stamps> stampsOf(const std::vector<cl::Event>& events);

    [[nodiscard]] cl::Event enqueueEviction() const;
    void enqueueLeadIn(CacheState cache) const;
    [[nodiscard]] std::string testClock() const;
    [[nodiscard]] std::string faultOfSample(std::span<const Stamps> stamps, double hostUs) const;

    Device device_;
    Buffer<std::uint32_t> evictionBuffer_;
    std::string clockFault_;
    std::uint64_t lastEnd_ = 0;
    std::vector<Span> lastSpans_;
};

} // namespace kernelscope
