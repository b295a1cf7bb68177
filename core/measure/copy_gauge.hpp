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

    // The next three methods return the copy rate in GB/s.

    /// Takes as many samples as the timing method of the copy job asks for.
    double measureThoroughly(RunObserver& observer);
    /// Samples for a few milliseconds.
    double read(RunObserver& observer);
    /// Like read(), but reuses a very recent reading. The reading after one short job then also serves as the
    /// reading before the next. If it has to read anew, it warms a GPU up first.
    double readUnlessFresh(RunObserver& observer);

private:
    /// The copy reads each byte once, and writes it once.
    [[nodiscard]] std::uint64_t bytesMoved() const { return 2 * job_.builtIn().problem.inputBytes(); }

    Job job_;
    bool needsWarmUp_;
    CaseData data_; ///< Only for a backend that cannot generate the input on its device.
    std::unique_ptr<Trial> trial_;
    std::optional<double> latest_; ///< The latest reading.
    Stopwatch age_;                ///< The time since `latest_` was read.
};

} // namespace kernelscope
