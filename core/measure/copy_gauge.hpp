#pragma once

#include "measure/case_data.hpp"
#include "measure/stopwatch.hpp"

namespace kernelscope {

/// A plain copy that stays ready on a backend, so that the copy rate can be read right beside a job's
/// samples. On a shared machine, the rate of a few seconds ago may be off by half.
class CopyGauge {
public:
    /// Throws if the copy gives a wrong result.
    CopyGauge(Job copy, Backend& backend, RunObserver& observer);

    // Each returns GB/s.

    /// Samples for as long as the method of the copy says.
    double measureThoroughly(RunObserver& observer);
    /// Samples for a few milliseconds.
    double read(RunObserver& observer);
    /// Reuses the latest reading if it is fresh, so that short jobs share the one between them.
    double readUnlessFresh(RunObserver& observer);

private:
    [[nodiscard]] std::uint64_t bytesMoved() const { return 2 * job_.builtIn().problem.inputBytes(); }

    Job job_;
    bool needsWarmUp_;
    CaseData data_; ///< Only for a backend that cannot generate the input on its device.
    std::unique_ptr<Trial> trial_;
    std::optional<double> latest_; ///< The latest reading, and how long ago it was taken.
    Stopwatch age_;
};

} // namespace kernelscope
