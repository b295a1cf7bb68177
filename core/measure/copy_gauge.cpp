#include "measure/copy_gauge.hpp"

#include "measure/job_validation.hpp"
#include "measure/sampling.hpp"

namespace kernelscope {
namespace {

/// How long read() samples the copy.
constexpr double readingSeconds = 0.003;
/// How long readUnlessFresh() reuses a reading.
constexpr double freshSeconds = 0.05;
/// How much longer than the job's timeout a wait for the copy may take.
constexpr double extraGraceSeconds = 30;

/// Forwards only the waits (the stretches that are under the timeout), so that the copy is not reported as
/// the job's plan. It gives them all one name, so callers pass none. It also allows them more time, since a
/// short `--timeout` is meant for the job and not for the copy.
class GaugeObserver : public RunObserver {
public:
    explicit GaugeObserver(RunObserver& job) : job_(job) {}

    void waitBegan(const char* /*activity*/, double graceSeconds) override {
        job_.waitBegan("measuring the copy rate", graceSeconds + extraGraceSeconds);
    }
    void waitEnded() override { job_.waitEnded(); }

private:
    RunObserver& job_;
};

} // namespace

CopyGauge::CopyGauge(Job copy, Backend& backend, RunObserver& observer)
    : job_(std::move(copy)), needsWarmUp_(!backend.info().usesHostCores()) {
    GaugeObserver quiet(observer);
    const ObservedWait wait(quiet, "");
    // This gives a trial that is loaded and validated already, or null.
    trial_ = backend.prepareCopy(job_, quiet);
    if (trial_) {
        return;
    }
    // The backend cannot generate the input itself, so the copy is loaded and validated like any other job.
    Result unused;
    trial_ = backend.prepare(job_, unused, quiet);
    data_.switchTo(job_.builtIn().problem);
    trial_->load(data_.inputs());
    JobValidation validation(*trial_, data_, backend.info(), quiet);
    if (const auto fault = validation.run(stateBeforeTiming).fault) {
        throw DeviceFailure("the copy is wrong: {}", *fault);
    }
}

double CopyGauge::measureThoroughly(RunObserver& observer) {
    return measureRate(*trial_, bytesMoved(), job_.method, observer);
}

double CopyGauge::read(RunObserver& observer) {
    GaugeObserver quiet(observer);
    const ObservedWait wait(quiet, "");
    std::vector<double> samples;
    const Stopwatch elapsed;
    while (samples.empty() || elapsed.seconds() < readingSeconds) {
        if (const auto microseconds = trial_->time(job_.method.cache, /*copyBackBytes=*/{})) {
            samples.push_back(*microseconds);
        }
    }
    age_ = {}; // Restarts the stopwatch.
    const double medianUs = summarise(samples).median;
    if (medianUs > 0) {
        // Bytes per nanosecond are GB/s.
        return latest_.emplace(real(bytesMoved()) / (medianUs * 1e3));
    }
    // The clock showed no time for most of these few samples, so take a full set.
    return latest_.emplace(measureThoroughly(quiet));
}

double CopyGauge::readUnlessFresh(RunObserver& observer) {
    if (latest_ && age_.seconds() < freshSeconds) {
        return *latest_;
    }
    // A GPU lowers its clocks while the host validates, so discard readings until it has warmed up again.
    const Stopwatch warmUp;
    while (needsWarmUp_ && warmUp.seconds() < warmUpSeconds) {
        read(observer);
    }
    return read(observer);
}

} // namespace kernelscope
