#pragma once

#include "measure/opencl_trial.hpp"

namespace kernelscope {

/// Runs the built-in kernels on one OpenCL device.
class OpenclBackend : public Backend {
public:
    explicit OpenclBackend(const Device& device) : bench_(device) {}

    [[nodiscard]] const DeviceInfo& info() const override { return bench_.device.info(); }
    [[nodiscard]] bool usesHostClock() const override { return bench_.timer.usesHostClock(); }
    std::unique_ptr<Trial> prepare(const Job& job, Result& row, RunObserver& observer) override;
    DeviceRates measureRates(bool all, RunObserver& observer) override;

private:
    std::unique_ptr<OpenclTrial> build(const Job& job, Result& row, RunObserver& observer);

    /// Times a case on data that is made on the device, and returns its GB/s. `isWrong` is OpenCL C in the
    /// input `a`, the output `b` and the index `i`.
    double measureMemoryRate(const Job& job, const std::string& isWrong, RunObserver& observer);

    OpenclBench bench_;
};

} // namespace kernelscope
