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
    /// run() puts a baseline that is the host's on `host`, and any other on `backend`.
    explicit Runner(std::unique_ptr<Backend> backend, std::unique_ptr<Backend> host = nullptr)
        : backend_(std::move(backend)), host_(std::move(host)), watch_(*backend_) {}

    /// Failures are reported in the row's status. The exception is InputError, which is thrown for a mistake
    /// in a job file that shows only after its kernel is built. A job that costs lines needs an `instrument`.
    Result run(const Job& job, RunObserver& observer, Instrument* instrument = nullptr);
    Result run(const Job& job);

    /// Times a job and its baseline alternately, with the baseline on any back end, such as another API on
    /// the same card. Neither is validated. Failures are as for run().
    Result runPaired(const Job& job, Backend& baselineBackend, RunObserver& observer);

    /// False if the job would be refused before anything is built.
    [[nodiscard]] bool admits(const Job& job) const { return backend_->admits(job); }

    /// Measures the rates that every run needs or, with `all`, every rate of a device summary. Throws if a
    /// probe kernel gives a wrong result.
    DeviceRates measureRates(bool all, RunObserver& observer);

private:
    /// Lets `work` fill in the job's row, and turns its errors into the row's status.
    Result rowOf(const Job& job, const std::function<void(Result& row)>& work) const;

    JobData& dataFor(const Job& job, const LaunchPlan& plan, RunObserver& observer);
    void measure(const Job& job, Result& row, RunObserver& observer, Instrument* instrument);
    void timePairs(const Job& job, const Baseline& baseline, Backend& baselineBackend, Result& row,
                   RunObserver& observer);

    /// A job whose trial is built and has its inputs.
    struct Loaded {
        const Job& job;
        Trial& trial;
        JobData& data;
        JobValidation& validation;
        Result& row;
        RunObserver& observer;
    };

    Verdict timeAndValidate(const Loaded& loaded, const Verdict& first, Instrument* instrument);
    Verdict countAndValidate(const Loaded& loaded, Instrument& instrument);
    static void testUsersKernel(const Loaded& loaded);
    void validateAndTime(const Loaded& loaded, Instrument* instrument);

    std::unique_ptr<Backend> backend_;
    std::unique_ptr<Backend> host_;
    MachineWatch watch_;
    CaseData caseData_;
    UserData userData_;
    UserData baselineData_; ///< Of the baseline in a paired run.
};

} // namespace kernelscope
