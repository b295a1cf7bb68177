#pragma once

#include "backends/compute_device.hpp"
#include "model/job.hpp"
#include "model/profile.hpp"

#include <functional>

namespace kernelscope {

/// Times commands on a device. It uses the device's clock if that is reliable, and otherwise the host's.
class DeviceTimer {
public:
    /// Queues the commands, and returns their events in order.
    using Commands = std::function<std::vector<DeviceEvent>()>;

    /// Tests the device's clock, which takes some tens of milliseconds.
    explicit DeviceTimer(ComputeDevice& device);

    /// Returns the microseconds from the start of the first command to the end of the last. Empty if this
    /// sample shows the device's clock to be unreliable; later calls then use the host's.
    ///
    /// If the driver allows it, the queue is held until all commands are in it. Set `waitsForDevice` if
    /// `commands` itself waits for one of them, which would never start on a held queue. With the host's
    /// clock nothing is held, and the time includes the queuing.
    std::optional<double> time(CacheState cache, const Commands& commands, bool waitsForDevice = false);

    /// Times one launch of a kernel whose arguments are set. It tries again if the timer switches clocks.
    double timeLaunch(CacheState cache, DeviceKernel& kernel, const Extent& grid, const Extent& group);

    /// The microseconds that time() would give for commands that have ended. Empty with the host's clock.
    [[nodiscard]] std::optional<double> spanOf(std::span<const DeviceEvent> events) const;

    /// The start and duration of each command of the latest time(), without names. Empty with the host's
    /// clock.
    [[nodiscard]] const std::vector<Span>& lastSpans() const { return lastSpans_; }

    /// What the driver does not allow in timing, for a row's message. Usually empty.
    [[nodiscard]] std::string note() const;
    [[nodiscard]] bool usesHostClock() const { return !clockFault_.empty(); }
    /// Switches to the host's clock for good. `reason` must not be empty, and appears in note().
    void useHostClock(std::string reason) { clockFault_ = std::move(reason); }

private:
    /// Empty if the driver gives no timestamps.
    [[nodiscard]] std::vector<Timestamps> stampsOf(std::span<const DeviceEvent> events) const;

    /// Queues a kernel that pushes all other data out of the device's caches.
    [[nodiscard]] DeviceEvent enqueueEviction() const;
    void enqueueLeadIn(CacheState cache) const;

    // The next two return what is wrong with the device's clock, or an empty string if it works.
    [[nodiscard]] std::string testClock() const;
    [[nodiscard]] std::string clockFaultIn(std::span<const Timestamps> stamps, double hostUs) const;

    ComputeDevice& device_;
    DeviceBuffer evictionBuffer_;
    std::string clockFault_; ///< The reason for using the host's clock. Empty while the device's is in use.
    bool holdsQueue_;        ///< Whether the driver lets time() hold the queue.
    std::uint64_t lastEnd_ = 0; ///< The timestamp at which the latest sample ended.
    std::vector<Span> lastSpans_;
};

} // namespace kernelscope
