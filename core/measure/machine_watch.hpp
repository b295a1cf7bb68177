#pragma once

#include "measure/copy_gauge.hpp"
#include "measure/gpu_monitor.hpp"

namespace kernelscope {

/// Takes a job's samples, and notes in its row how the machine was doing right before and after them.
class MachineWatch {
public:
    explicit MachineWatch(Backend& backend) : backend_(backend) {}

    /// Call it before a job gets its buffers. It frees the gauge's, unless the job needs and allows them.
    void prepareFor(const Method& method, std::uint64_t jobBytes, RunObserver& observer);
    /// Frees the gauge's buffers if the device has no room for them beside these.
    void makeRoomFor(std::uint64_t bytes);

    void sample(Trial& trial, const Method& method, std::span<const std::uint64_t> answerBytes,
                std::uint64_t bytesMoved, Result& row, RunObserver& observer);

private:
    void sampleBetweenCopies(const std::function<void()>& sample, Result& row, RunObserver& observer);

    Backend& backend_;
    std::optional<CopyGauge> gauge_;
    std::optional<GpuMonitor> monitor_;
    bool hasSoughtMonitor_ = false;
    bool staysThrottled_ = false; ///< A laptop may throttle for good, and then waiting does not help.
};

} // namespace kernelscope
