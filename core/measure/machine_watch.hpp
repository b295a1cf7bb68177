#pragma once

#include "measure/copy_gauge.hpp"
#include "measure/gpu_monitor.hpp"

namespace kernelscope {

/// Takes a job's samples, and notes in its row how the machine was doing right before and after them. The
/// copy gauge is a plain copy that stays ready on the device. Its rate is the ceiling for the job's GB/s.
class MachineWatch {
public:
    explicit MachineWatch(Backend& backend) : backend_(backend) {}

    /// Call it before a job gets its buffers. It decides whether the job is sampled with the copy gauge, and
    /// frees the gauge's buffers if they are not wanted or the job may need their memory.
    void makeRoomFor(const Method& method, std::uint64_t jobBytes);

    /// Puts the samples into the row, with the copy rate and the GPU's state if the method asks for them. If
    /// the GPU was throttled, it lets it cool and samples again, a few times at most. If the method gives a
    /// duration, it does not wait for that, and also measures the energy of a run if the GPU has a monitor.
    /// `answerBytes` holds the size of each output, for a method that times copying them back.
    void sample(Trial& trial, const Method& method, std::span<const std::uint64_t> answerBytes,
                std::uint64_t bytesMoved, Result& row, RunObserver& observer);

    /// Notes the GPU's clock, power, throttling and other processes, if the method asks for them.
    void noteGpuState(const Method& method, Result& row, RunObserver& observer);

private:
    /// Null if the method does not ask for the GPU's state, or the device has no monitor.
    const GpuMonitor* monitorFor(const Method& method, RunObserver& observer);
    /// Creates the copy gauge. If the device fails at that, the job goes without one.
    void openGauge(RunObserver& observer);
    /// Calls `sample`. If there is a gauge, it reads the copy rate before and after, and notes it in the row.
    void sampleBetweenCopies(const std::function<void()>& sample, Result& row, RunObserver& observer);

    Backend& backend_;
    std::optional<CopyGauge> gauge_;
    std::optional<GpuMonitor> monitor_;
    bool wantsGauge_ = false;
    /// Opening NVML is tried only once.
    bool hasSoughtMonitor_ = false;
    /// The previous job ended throttled. A laptop may throttle for good, and then waiting does not help.
    bool staysThrottled_ = false;
};

} // namespace kernelscope
