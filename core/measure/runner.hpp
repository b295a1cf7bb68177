#pragma once

#include "measure/sampler.hpp"
#include "measure/validator.hpp"
#include "measure/workload.hpp"

namespace kernelscope {

/// Measures jobs on one device: plan, build, upload, validate, time, validate again.
///
///     Runner runner(Device::select());
///     Result row = runner.run(job);
class Runner {
public:
    explicit Runner(Device device);

    /// Never throws for a job's sake: whatever goes wrong is the row's status.
    Result run(const Job& job, RunObserver& observer);
    Result run(const Job& job);

    /// The device's ceiling in GB/s, from a checked copy far larger than its caches.
    double measureCopyRate(RunObserver& observer);

private:
    Execution prepare(const Job& job, Result& row, RunObserver& observer) const;
    void measure(const Job& job, Result& row, RunObserver& observer);
    void sendOutput(const Execution& execution, std::uint64_t size, RunObserver& observer) const;

    Device device_;
    Workload workload_;
    Validator validator_;
    Sampler sampler_;
};

} // namespace kernelscope
