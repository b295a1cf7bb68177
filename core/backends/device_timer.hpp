#pragma once

#include "model/job.hpp"
#include "model/profile.hpp"
#include "opencl/commands.hpp"

#include <functional>

namespace kernelscope {

/// Times commands on an OpenCL device. It uses the device's clock if that is reliable, else the host's.
class DeviceTimer {
public:
    /// Queues the commands, and returns their events in order.
    using Commands = std::function<std::vector<cl::Event>()>;

    explicit DeviceTimer(const Device& device);

    /// Returns the microseconds from the start of the first command to the end of the last. Empty if this
    /// sample shows the device's clock to be unreliable; later calls then use the host's. Commands that
    /// wait for the device cannot be held back and released together.
    std::optional<double> time(CacheState cache, const Commands& commands, bool waitsForDevice = false);

    /// The same span for commands that have run already. Empty with the host's clock.
    [[nodiscard]] std::optional<double> spanOf(const std::vector<cl::Event>& events) const;

    /// The commands that time() ran last, without names. Empty with the host's clock.
    [[nodiscard]] const std::vector<Span>& lastSpans() const { return lastSpans_; }

    /// What the driver does not allow in timing, for a row's message. Usually empty.
    [[nodiscard]] std::string note() const;
    [[nodiscard]] bool usesHostClock() const { return !clockFault_.empty(); }
    void useHostClock(std::string reason) { clockFault_ = std::move(reason); }

private:
    /// Nanoseconds on the device's clock.
    struct Stamps {
        std::uint64_t start;
        std::uint64_t end;
    };

    /// Empty if the driver gives no timestamps.
    static std::vector<Stamps> stampsOf(const std::vector<cl::Event>& events);

    [[nodiscard]] cl::Event enqueueEviction() const;
    void enqueueLeadIn(CacheState cache) const;
    [[nodiscard]] std::string testClock() const;
    [[nodiscard]] std::string faultOfSample(std::span<const Stamps> stamps, double hostUs) const;

    Device device_;
    Buffer<std::uint32_t> evictionBuffer_;
    std::string clockFault_; ///< The reason for using the host's clock. Empty while the device's is in use.
    bool holdsQueue_;
    std::uint64_t lastEnd_ = 0;
    std::vector<Span> lastSpans_;
};

} // namespace kernelscope
