#pragma once

#include "measure/backend.hpp"

#include <vector>

namespace kernelscope {

/// Describes this CPU as the host baseline's device. `index` is its position, after the devices of all APIs.
DeviceInfo hostDevice(std::uint64_t index = 0);

/// Runs each case's C++ baseline, with the same guards, validation and cache eviction as for kernels.
class HostBackend : public Backend {
public:
    explicit HostBackend(DeviceInfo device = hostDevice());

    [[nodiscard]] const DeviceInfo& info() const override { return info_; }
    [[nodiscard]] bool usesHostClock() const override { return true; }
    [[nodiscard]] bool admits(const Job& job) const override;
    std::unique_ptr<Trial> prepare(const Job& job, Result& row, RunObserver& observer) override;

private:
    DeviceInfo info_;
    std::vector<std::uint32_t> evictionBuffer_;
};

} // namespace kernelscope
