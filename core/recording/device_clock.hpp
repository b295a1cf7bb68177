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
    void addBound(std::int64_t queuedOnDevice, std::int64_t calledOnHost) {
        bounds_.push_back({queuedOnDevice, calledOnHost - queuedOnDevice});
    }
    /// Call it once, after the last bound.
    void settle();
    [[nodiscard]] std::int64_t onHost(std::int64_t onDevice) const;

private:
    struct Bound {
        std::int64_t time;
        std::int64_t difference;

        [[nodiscard]] std::int64_t at(std::int64_t other) const;
    };

    std::vector<Bound> bounds_;
};

} // namespace kernelscope
