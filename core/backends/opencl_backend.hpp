#pragma once

#include "backends/opencl_trial.hpp"

namespace kernelscope {

/// Runs kernels on one OpenCL device.
class OpenclBackend : public Backend {
public:
    explicit OpenclBackend(Device device) : device_(std::move(device)) {}

    [[nodiscard]] const DeviceInfo& info() const override { return device_.info(); }
    [[nodiscard]] bool usesHostClock() const override { return !clockFault().empty(); }
    [[nodiscard]] std::string clockFault() const override { return bench_ ? bench_->timer.clockFault() : ""; }
    [[nodiscard]] std::string mismatchHint() const override;
    void translateErrors(const std::function<void()>& work) const override;
    [[nodiscard]] bool admits(const Job& job) const override;
    std::unique_ptr<Trial> prepare(const Job& job, Result& row, RunObserver& observer) override;
    DeviceRates measureRates(bool all, RunObserver& observer) override;

private:
    /// Made by the first job that can run, so that a refusal costs no time and no memory.
    OpenclBench& bench(RunObserver& observer);
    std::unique_ptr<OpenclTrial> build(const Job& job, Result& row, RunObserver& observer);

    /// Times a case on data that is made on the device, and returns its GB/s. `isWrong` is OpenCL C in the
    /// input `a`, the output `b` and the index `i`.
    double measureMemoryRate(const Job& job, const std::string& isWrong, RunObserver& observer);

    Device device_;
    std::unique_ptr<OpenclBench> bench_;
    double openingUs_ = 0; ///< What making `bench_` took, which is no part of a build's time.
};

} // namespace kernelscope
