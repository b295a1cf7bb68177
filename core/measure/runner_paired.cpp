// The part of the Runner that times a job (the candidate) and its baseline alternately.

#include "measure/job_timeout.hpp"
#include "measure/runner.hpp"
#include "measure/sampling.hpp"

namespace kernelscope {
namespace {

/// The size of each output's answer, as a validation would find it.
std::vector<std::uint64_t> answerBytesOf(const LaunchPlan& plan, JobData& data) {
    std::vector<std::uint64_t> bytes;
    for (const PlannedBuffer& buffer : plan.buffers) {
        if (buffer.isOutput()) {
            bytes.push_back(buffer.bytes());
        }
    }
    // A built-in case's answer may be shorter than its buffer, and only the reference knows by how much.
    if (!plan.ownsWholeOutputs) {
        std::ranges::fill(bytes, 0U);
        data.giveAnswer(stateBeforeTiming,
                        [&](const Expected& piece) { bytes.at(piece.output) += piece.values.bytes.size(); });
    }
    return bytes;
}

/// Loads the trial and runs it once, which leaves it as its first validated run would.
void loadForPairedRun(Trial& trial, JobData& data, RunObserver& observer) {
    trial.makeResident({}); // This frees the device's copies of earlier jobs' arrays.
    trial.load(data.inputs());
    trial.fillWithGarbage(stateBeforeTiming.garbage);
    {
        const ObservedWait wait(observer, "a launch");
        trial.run();
    }
    data.detectWrittenInputs(trial);
}

} // namespace

Result Runner::runPaired(const Job& job, Backend& baselineBackend, RunObserver& observer) {
    if (!job.baseline) {
        throw Error("a paired run needs a baseline");
    }
    const Baseline& baseline = *job.baseline;
    return runIntoRow(job, [&](Result& row) {
        baselineBackend.translateErrors([&] { timePairs(job, baseline, baselineBackend, row, observer); });
    });
}

void Runner::timePairs(const Job& job, const Baseline& baseline, Backend& baselineBackend, Result& row,
                       RunObserver& observer) {
    // Drop whatever the kernels print, since the user has seen it from the jobs that validated them.
    observer.firstLaunchEnded();
    // In each array, side 0 is the candidate and side 1 the baseline.
    const std::array jobs{job, Job{baseline.workload, job.purpose, job.method}};
    const std::array backends{backend_.get(), &baselineBackend};
    // The order of loading decides where the driver places each side's buffers, which can change their speed.
    std::array<std::size_t, 2> loadOrder{0, 1};
    if (baseline.goesFirst) {
        loadOrder = {1, 0};
    }

    // Declared before the trials, so that the timeout also covers freeing their buffers.
    std::optional<DriverTimeoutScope> timeout(std::in_place, observer);
    std::array<std::unique_ptr<Trial>, 2> trials;
    for (const std::size_t side : loadOrder) {
        Result unused;
        trials.at(side) = backends.at(side)->prepare(jobs.at(side), unused, observer);
    }
    // Both sides hold their buffers at once, and together may take three quarters of the device's memory.
    const DeviceInfo& device = backend_->info();
    const std::uint64_t bytes = trials[0]->plan().bytes() + trials[1]->plan().bytes();
    const bool useSameMemory = !baseline.isOnHost || device.usesHostMemory();
    if (useSameMemory && bytes > device.memoryBytes / 4 * 3) {
        throw Unsupported("the buffers of both sides take {} together, and the device has {}",
                          formatBytes(bytes), formatBytes(device.memoryBytes));
    }
    timeout.emplace(observer, bytes);      // Restart it, with more grace for larger buffers.
    watch_.makeRoomFor(job.method, bytes); // It may free the buffers that measure the copy rate.

    std::array<JobData*, 2> data{&userData_, &baselineData_};
    // Two built-in sides solve the same problem and share its data. A user's sides each have their own.
    if (job.isBuiltIn()) {
        data.fill(&switchDataTo(job, trials[0]->plan(), observer));
    } else {
        caseData_ = {}; // Free the data of any built-in case.
        userData_.switchInputsTo(jobs[0].user());
        baselineData_.switchInputsTo(jobs[1].user());
    }
    // For each side: how much of each output a sample reads back, if the timing includes that.
    std::array<std::vector<std::uint64_t>, 2> copyBackBytes;
    for (const std::size_t side : loadOrder) {
        loadForPairedRun(*trials.at(side), *data.at(side), observer);
        // A user's kernel starts each sample from garbage. For a fair comparison, the other side then does
        // too.
        if (jobs[0].customSource() != nullptr || jobs[1].customSource() != nullptr) {
            trials.at(side)->refillGarbageBeforeEachSample(stateOfSamples.garbage);
        }
        if (job.method.copyBack) {
            copyBackBytes.at(side) = answerBytesOf(trials.at(side)->plan(), *data.at(side));
        }
    }
    row.pairedTimes = std::make_shared<PairedTimes>(samplePairs(
        {trials[0].get(), trials[1].get()}, job.method, baseline.length, copyBackBytes, observer));
    watch_.noteGpuState(job.method, row, observer);
    row.status = Status::Unchecked; // A paired run validates nothing.
}

} // namespace kernelscope
