#pragma once

#include "measure/validator.hpp"

namespace kernelscope {

/// The validated runs of one job, from the first to those after its timing.
class JobValidation {
public:
    /// `trial` must be loaded with the timed inputs. All arguments must outlive the validation.
    JobValidation(Trial& trial, JobData& data, const DeviceInfo& device, RunObserver& observer)
        : trial_(trial), data_(data), device_(device), observer_(observer) {}

    /// Runs once from `state`, and judges the run.
    Verdict run(StartState state);

    /// Of the launch that run() has judged.
    [[nodiscard]] const RunFacts& factsOfRun() const { return factsOfRun_; }

    /// Judges the last of the samples, which must have started from stateOfSamples. If some were far quicker
    /// than that one, it also takes and judges one like them.
    Verdict judgeSamples(const Method& method, std::span<const double> samplesUs);

    /// Makes the runs with other inputs and garbage, and returns the first that fails.
    Verdict runAfterTiming();

    /// Returns a fault if the kernel caches its answer, so that the samples are quick only because they
    /// repeat a launch with the same inputs. It replaces the inputs, and so must be the last use of the
    /// trial.
    std::optional<std::string> findCachedAnswer(double medianUs);

    /// False if the outputs stay just as they are when all inputs are replaced.
    bool dependsOnInputs();

    /// Whether the latest run, which failed, would have been right with other garbage.
    bool failsOnlyWithItsGarbage();

    /// Sends the outputs of the latest run to the job's verify function, if it has one.
    void sendToVerify();

private:
    /// Gives the trial the inputs of `set`, and returns whether any value has changed.
    bool loadInputs(InputSet set);
    void launch(StartState state);
    /// Empty if the backend has switched clocks.
    std::optional<double> sample(CacheState cache);

    Trial& trial_;
    JobData& data_;
    const DeviceInfo& device_;
    RunObserver& observer_;
    StartState latest_; ///< What the latest run started from.
    RunFacts factsOfRun_;
    /// The time of the latest validated run whose inputs differed from those of the run before it.
    std::optional<double> freshRunUs_;
};

} // namespace kernelscope
