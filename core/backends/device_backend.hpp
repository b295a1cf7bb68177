#pragma once

#include "backends/device_trial.hpp"

namespace kernelscope {

/// Runs kernels on one device of any API.
class DeviceBackend : public Backend {
public:
    explicit DeviceBackend(std::shared_ptr<ComputeDevice> device) : device_(std::move(device)) {}

    [[nodiscard]] const DeviceInfo& info() const override { return device_->info(); }
    [[nodiscard]] bool usesHostClock() const override;
    [[nodiscard]] std::string timingNote() const override;
    [[nodiscard]] std::string mismatchHint() const override;
    void translateErrors(const std::function<void()>& work) const override;
    /// Whether the job can be planned for this device and fits in the host's memory. It builds nothing.
    [[nodiscard]] bool admits(const Job& job) const override;
    std::unique_ptr<Trial> prepare(const Job& job, Result& row, RunObserver& observer) override;
    std::unique_ptr<Trial> prepareCopy(const Job& job, RunObserver& observer) override;
    DeviceRates measureLaunches(RunObserver& observer) override;
    DeviceRates measureTransfers(std::uint64_t bytes, RunObserver& observer) override;

private:
    /// Creates the resources on first use, so that a rejected job costs no time or device memory.
    TrialResources& resources(RunObserver& observer);

    /// Plans the job within `limits`, notes the plan in `row`, and sends the row to the observer. The parent
    /// then has a row even if the build hangs. `kernels` is empty until a user's source has been built.
    LaunchPlan announcePlan(const Job& job, const DeviceInfo& limits, Result& row, RunObserver& observer,
                            std::span<const KernelSignature> kernels = {}) const;
    /// Plans and builds a built-in case, again with tighter limits if the driver rejects the result.
    std::unique_ptr<DeviceTrial> buildBuiltIn(const Job& job, Result& row, RunObserver& observer);
    /// Plans and builds a user's workload. Throws InputError if it names a kernel that the source lacks.
    std::unique_ptr<DeviceTrial> buildUserJob(const Job& job, Result& row, RunObserver& observer);

    std::shared_ptr<ComputeDevice> device_;
    std::unique_ptr<TrialResources> resources_;
    double openingUs_ = 0; ///< The time to create `resources_`, which is excluded from the build time.
};

} // namespace kernelscope
