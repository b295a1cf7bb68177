#pragma once

#include "backends/opencl_trial.hpp"

namespace kernelscope {

/// Runs kernels on one OpenCL device.
class OpenclBackend : public Backend {
public:
    explicit OpenclBackend(Device device) : device_(std::move(device)) {}

    [[nodiscard]] const DeviceInfo& info() const override { return device_.info(); }
    [[nodiscard]] bool usesHostClock() const override { return bench_ && bench_->timer.usesHostClock(); }
    [[nodiscard]] std::string timingNote() const override { return bench_ ? bench_->timer.note() : ""; }
    [[nodiscard]] std::string mismatchHint() const override;
    void translateErrors(const std::function<void()>& work) const override;
    [[nodiscard]] bool admits(const Job& job) const override;
    std::unique_ptr<Trial> prepare(const Job& job, Result& row, RunObserver& observer) override;
    std::unique_ptr<Trial> prepareCopy(const Job& job, RunObserver& observer) override;
    DeviceRates measureRates(bool all, RunObserver& observer) override;

private:
    /// Creates the bench on first use, so that a rejected job costs no time or device memory.
    OpenclBench& bench(RunObserver& observer);
    std::unique_ptr<OpenclTrial> buildBuiltIn(const Job& job, Result& row, RunObserver& observer);
    std::unique_ptr<OpenclTrial> buildUsers(const Job& job, Result& row, RunObserver& observer);

    /// Loads a case with data generated on the device, and runs it once. `isWrong` is an OpenCL C condition
    /// that detects a wrong element. It can use the input `a`, the output `b` and the index `i`.
    std::unique_ptr<Trial> prepareProbe(const Job& job, const std::string& isWrong, RunObserver& observer);

    Device device_;
    std::unique_ptr<OpenclBench> bench_;
    double openingUs_ = 0; ///< The time to create `bench_`, which is excluded from the build time.
};

} // namespace kernelscope
