#pragma once

#include "model/device_info.hpp"

namespace kernelscope {

/// Reads the state of an NVIDIA GPU through NVML, and never changes it. The library is loaded at run time, so
/// that neither building nor running needs it. Each answer is empty if the GPU or its driver does not give
/// it.
class GpuMonitor {
public:
    /// Empty for another vendor's device, or without NVML.
    static std::optional<GpuMonitor> of(const DeviceInfo& device);

    [[nodiscard]] std::optional<std::uint64_t> clockMhz() const;
    [[nodiscard]] std::optional<double> powerW() const;
    /// In millijoules. The counter only grows, and may be updated as seldom as every 0.1 s.
    [[nodiscard]] std::optional<std::uint64_t> energyMj() const;
    [[nodiscard]] std::optional<std::uint64_t> otherProcesses() const;
    /// What is slowing the clock now, such as "power cap".
    [[nodiscard]] std::string throttling() const;

private:
    GpuMonitor(void* card, void* instance) : card_(card), instance_(instance) {}

    void* card_;     ///< It has the clocks and the power.
    void* instance_; ///< It has the processes. Without MIG, it is the card.
};

} // namespace kernelscope
