#pragma once

#include "model/device_info.hpp"
#include "plan/launch_plan.hpp"

namespace kernelscope {

/// What an Instrument needs to make one run of a loaded trial by itself. Trial::stepwise() returns it.
///
///     StepwiseTrial& stepwise = trial.stepwise();
///     for (const Step& step : stepwise.takeNextRun()) {
///         stepwise.runStep(step);
///     }
class StepwiseTrial {
public:
    virtual ~StepwiseTrial() = default;

    /// Returns the steps of the next run, each once, even if it is in a loop. An Alternating argument, which
    /// swaps two buffers from run to run, is replaced by this run's buffer. The trial then counts the run as
    /// made.
    [[nodiscard]] virtual std::vector<Step> takeNextRun() = 0;
    /// Runs one of those steps, and waits.
    virtual void runStep(const Step& step) = 0;

    [[nodiscard]] virtual const DeviceInfo& deviceInfo() const = 0;
    /// The compiled kernels. Empty unless the device is NVIDIA's.
    [[nodiscard]] virtual std::string ptx() const = 0;

    // A whole buffer is one of the plan's buffers together with its guards, if it has any.

    /// The address at which kernels see the whole buffer's first byte.
    [[nodiscard]] virtual std::uint64_t addressOfWhole(std::size_t buffer) = 0;
    [[nodiscard]] virtual std::uint64_t bytesOfWhole(std::size_t buffer) const = 0;
    /// Both take bytesOfWhole() bytes, and wait for the transfer.
    virtual void readWhole(std::size_t buffer, std::span<std::byte> bytes) = 0;
    virtual void writeWhole(std::size_t buffer, std::span<const std::byte> bytes) = 0;
};

} // namespace kernelscope
