#pragma once

#include <cstdint>
#include <vector>

namespace kernelscope {

/// Translates one queue's timestamps to the host's clock.
///
/// OpenCL 1.2 cannot read both clocks at once. But a command is never queued before its call begins, so each
/// one gives a lower bound for the difference of the clocks. The highest bound nearby is the best estimate.
class DeviceClock {
public:
    /// Notes one command: when the device says that it was queued, and when the call for it began.
    void addBound(std::int64_t queuedOnDevice, std::int64_t calledOnHost) {
        bounds_.push_back({queuedOnDevice, calledOnHost - queuedOnDevice});
    }
    /// Sorts the bounds, and raises each to what the others imply. Call it once, after the last addBound()
    /// and before onHost().
    void settle();
    /// The host's time for a timestamp of the device. It interpolates between the nearest bounds, and returns
    /// 0 if there are none.
    [[nodiscard]] std::int64_t onHost(std::int64_t onDevice) const;

private:
    struct Bound {
        std::int64_t time;       ///< On the device's clock.
        std::int64_t difference; ///< At that time, the host's clock is ahead by at least this much.

        /// Raises the difference to what follows from another bound, allowing for drift between the two.
        void raiseBy(const Bound& other);
    };

    std::vector<Bound> bounds_;
};

} // namespace kernelscope
