#pragma once

#include "measure/case_data.hpp"
#include "measure/instrument.hpp"
#include "measure/job_validation.hpp"
#include "measure/machine_watch.hpp"
#include "measure/user_data.hpp"

namespace kernelscope {

/// Measures jobs on one backend: plan, build, upload, validate, time, validate again.
///
///     Runner runner(openclBackend(Device::select()));
///     Result row = runner.run(job);
class Runner {
public:
    /// Jobs run on `backend`. `host` is only for paired runs whose baseline is the host's C++ code.
    explicit Runner(std::unique_ptr<Backend> backend, std::unique_ptr<Backend> host = nullptr)
        : backend_(std::move(backend)), host_(std::move(host)), watch_(*backend_) {}

    /// Failures are reported in the row's status. Only an InputError is thrown, for a mistake in a job file
    /// that shows only after its kernel is built. A job that asks for the cost of each source line needs an
    /// `instrument`. A job that has a baseline goes to runPaired().
    Result run(const Job& job, RunObserver& observer, Instrument* instrument = nullptr);
    /// The same without an observer, and so without timeouts.
    Result run(const Job& job);

    /// Times a job and its baseline alternately, with the baseline on any back end, such as another API on
    /// the same card. Neither is validated. Failures are as for run().
    Result runPaired(const Job& job, Backend& baselineBackend, RunObserver& observer);

    /// False if the job would be refused before anything is built.
    [[nodiscard]] bool admits(const Job& job) const { return backend_->admits(job); }

    /// Measures the copy rate and the launch times, which every run needs. Throws if the copy is wrong.
    DeviceRates measureRates(RunObserver& observer);
    /// Measures the four rates of transferring this many bytes. Throws if they do not come back unchanged.
    DeviceRates measureTransfers(std::uint64_t bytes, RunObserver& observer);

private:
    /// Lets `work` fill in the job's row, and turns its errors into the row's status.
    Result runIntoRow(const Job& job, const std::function<void(Result& row)>& work) const;

    /// Prepares and returns the job's inputs and answers. For a user's job, this may run its reference
    /// kernel.
    JobData& switchDataTo(const Job& job, const LaunchPlan& plan, RunObserver& observer);
    /// Builds and loads a job that has no baseline. It launches a simulator's job once, and passes any other
    /// to measureLoaded().
    void measure(const Job& job, Result& row, RunObserver& observer, Instrument* instrument);
    /// Does the work of runPaired(). Both are defined in runner_paired.cpp.
    void timePairs(const Job& job, const Baseline& baseline, Backend& baselineBackend, Result& row,
                   RunObserver& observer);

    /// A job whose trial is built and has its inputs.
    struct LoadedJob {
        const Job& job;
        Trial& trial;
        JobData& data;
        JobValidation& validation;
        Result& row;
        RunObserver& observer;
    };

    /// Validates a first run, times the job if that run is right, and sets the row's status. It calls the
    /// next three methods.
    void measureLoaded(const LoadedJob& loaded, Instrument* instrument);
    /// Puts the samples into the row, and validates the output once more. With an instrument, it then reads
    /// the counters. `first` is the verdict of the run before the timing.
    Verdict takeValidatedSamples(const LoadedJob& loaded, const Verdict& first, Instrument* instrument);
    /// Lets the instrument make one run, and puts its costs into the row if the output of that run is right.
    Verdict readValidatedCounters(const LoadedJob& loaded, Instrument& instrument);
    /// The last tests of a user's kernel: it must be right for other inputs and garbage, its output must
    /// depend on its inputs, and it must not cache its answer. A failure changes the row's status.
    static void validateAfterTiming(const LoadedJob& loaded);

    std::unique_ptr<Backend> backend_;
    std::unique_ptr<Backend> host_;
    MachineWatch watch_;
    CaseData caseData_;
    UserData userData_;
    UserData baselineData_; ///< The inputs of a user's baseline in a paired run.
};

} // namespace kernelscope
