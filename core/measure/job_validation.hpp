#pragma once

#include "measure/validator.hpp"

namespace kernelscope {

/// The validated runs of one job, from the first to those after its timing. Each starts from a StartState: a
/// set of inputs, and the garbage that outputs and scratch buffers are filled with.
class JobValidation {
public:
    /// `trial` must be loaded with the timed inputs. All arguments must outlive the validation.
    JobValidation(Trial& trial, JobData& data, const DeviceInfo& device, RunObserver& observer)
        : trial_(trial), data_(data), device_(device), observer_(observer) {}

    /// Runs once from `state`, and judges the run.
    Verdict run(StartState state);

    /// What the backend reported for the latest call of run().
    [[nodiscard]] const RunFacts& factsOfRun() const { return factsOfRun_; }

    /// Judges the output of the last timed sample, which must have started from stateOfSamples: the job's own
    /// inputs, and the highest values as garbage. If an earlier sample was far quicker than the last, it also
    /// tries to take another such quick sample, and judges that.
    Verdict judgeSamples(const Method& method, std::span<const double> samplesUs);

    /// Makes the runs with other inputs and garbage. Returns the verdict of the first that fails, or one
    /// without a fault if all pass. The outputs of each run that passes go to sendToVerify().
    Verdict runAfterTiming();

    /// Returns a fault if the kernel caches its answer, so that the samples are quick only because they
    /// repeat a launch with the same inputs. It replaces the inputs, and so must be the last use of the
    /// trial.
    std::optional<std::string> detectAnswerCaching(double medianUs);

    /// Runs the kernel on unrelated inputs. Returns false if the outputs are just as for the timed inputs.
    bool dependsOnInputs();

    /// Repeats the latest run, which failed, with zeros and with the highest values as its garbage. Returns
    /// true if it is right with either.
    bool failsOnlyWithItsGarbage();

    /// Sends the outputs of the latest run to the job's verify function, if it has one.
    void sendToVerify();

private:
    /// Gives the trial the inputs of `set`, and returns whether any value has changed.
    bool loadInputs(InputSet set);
    /// Runs once from `state`, without judging the run.
    void launch(StartState state);
    /// Times one run in microseconds. Empty if the backend has switched clocks.
    std::optional<double> sample(CacheState cache);

    Trial& trial_;
    JobData& data_;
    const DeviceInfo& device_;
    RunObserver& observer_;
    StartState latest_; ///< What the latest run started from.
    RunFacts factsOfRun_;
    /// The time of the latest validated run that was the job's first, or had other inputs than the run before
    /// it. A cached answer is least likely to have sped that run up.
    std::optional<double> freshRunUs_;
};

} // namespace kernelscope
