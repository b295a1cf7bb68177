// A job passes through this file from the bottom up: run(), measure(), measureLoaded(),
// takeValidatedSamples() and, for a user's kernel, validateAfterTiming(). Paired runs are in
// runner_paired.cpp.
//
// A Verdict is the outcome of validating one run, and has a `fault` if that run was wrong. The RunObserver
// passes progress to the parent process, and applies the timeout. An Instrument is given only if the job asks
// what each source line costs, and reads that from the simulator or from the hardware's counters.

#include "measure/runner.hpp"

#include "cases/catalogue.hpp"
#include "measure/job_timeout.hpp"

namespace kernelscope {
namespace {

/// Allocates the trial's buffers and gives it the timed inputs. Returns the microseconds of the upload, or
/// nothing if the inputs stay on the device from job to job.
std::optional<double> loadInputs(Trial& trial, JobData& data, const Method& method) {
    std::vector<std::shared_ptr<const HostArray>> reusable;
    if (method.leavesDataOnDevice) {
        reusable = data.reusableArrays();
    }
    const bool isResident = trial.makeResident(reusable);
    const std::optional<double> uploadUs = trial.load(data.inputs());
    if (isResident) {
        return std::nullopt;
    }
    return uploadUs;
}

/// Sends the first `bytes` of the first output to the observer, in pieces.
void sendOutput(Trial& trial, std::size_t buffer, std::uint64_t bytes, RunObserver& observer) {
    const std::uint64_t size = bytes / byteSize(trial.plan().buffers.at(buffer).type);
    // An empty output is sent as one empty piece.
    for (std::uint64_t first = 0; first == 0 || first < size; first += pieceSize) {
        // The connection may be slow, so the timeout starts again for each piece.
        const DriverTimeoutScope eachPiece(observer);
        observer.outputPiece(download(trial, buffer, first, std::min(pieceSize, size - first)), size);
    }
}

/// A plan's loop repeats some launches for as long as the kernels raise a flag, so the number of launches is
/// known only after a run. This corrects it in the row.
void noteLoops(const Trial& trial, const RunFacts& facts, Result& row) {
    if (trial.plan().loops.empty()) {
        return;
    }
    row.launches = facts.commands;
    if (facts.hasCutALoopShort) {
        row.addNote("a loop ended after its most rounds, with its flag still raised");
    }
}

/// Marks the row as a mismatch, with the verdict's fault as the reason.
void failWith(const Verdict& verdict, const Job& job, Result& row) {
    // An answer source is another job, whose outputs this one must match in place of a reference's.
    if (!job.isBuiltIn() && job.user().answerSource) {
        // The row has a note that nothing validates the output. That would contradict the mismatch with the
        // answer source, so drop it.
        row.message.clear();
    }
    row.fail(Status::Mismatch, verdict.fault.value_or(""));
    row.mismatch = verdict.map;
}

} // namespace

JobData& Runner::switchDataTo(const Job& job, const LaunchPlan& plan, RunObserver& observer) {
    // Keep only one of the two caches, since either may hold gigabytes.
    if (job.isBuiltIn()) {
        userData_ = {};
        caseData_.switchTo(job.builtIn().problem);
        return caseData_;
    }
    caseData_ = {};
    userData_.switchTo(job.user(), plan, *backend_, observer);
    return userData_;
}

// The run that gives the counters is itself validated, so a row never has the counters of a wrong run.
Verdict Runner::readValidatedCounters(const LoadedJob& loaded, Instrument& instrument) {
    const auto& [job, trial, data, validation, row, observer] = loaded;
    trial.fillWithGarbage(stateOfSamples.garbage);
    LineCosts costs = instrument.run(trial, job.lineOptions, row, observer);
    Verdict verdict = judgeRun(trial, data, stateOfSamples, backend_->info(), observer);
    if (verdict.fault) {
        verdict.fault->insert(0, "in the run for the counters, ");
    } else {
        row.costs = std::make_shared<LineCosts>(std::move(costs));
    }
    return verdict;
}

// A user's kernel might reuse what an earlier sample left in its outputs, so each of its samples starts from
// garbage. Built-in kernels never read old outputs, so they skip this.
Verdict Runner::takeValidatedSamples(const LoadedJob& loaded, const Verdict& first, Instrument* instrument) {
    const auto& [job, trial, data, validation, row, observer] = loaded;
    // This is also true for a built-in case with an edited source, although that job isBuiltIn().
    const bool hasUsersSource = job.customSource() != nullptr;
    if (hasUsersSource) {
        trial.refillGarbageBeforeEachSample(stateOfSamples.garbage);
    }
    watch_.sample(trial, job.method, first.answerBytes, data.bytesMoved(first.answerBytes), row, observer);
    row.clock = backend_->usesHostClock() ? Clock::Host : Clock::Device;
    row.addNote(backend_->timingNote());

    // A user's kernel is judged by what its last sample left. A built-in kernel is run once more from
    // garbage, unless the run for the counters is about to do that anyway.
    Verdict verdict;
    if (hasUsersSource) {
        verdict = validation.judgeSamples(job.method, row.timing->samplesUs);
    } else if (instrument == nullptr) {
        verdict = validation.run(stateOfSamples);
    }
    if (verdict.fault) {
        verdict.fault->insert(0, "after the timed runs, ");
    } else if (instrument != nullptr) {
        verdict = readValidatedCounters(loaded, *instrument);
    }
    return verdict;
}

void Runner::validateAfterTiming(const LoadedJob& loaded) {
    const auto& [job, trial, data, validation, row, observer] = loaded;
    if (const Verdict verdict = validation.runAfterTiming(); verdict.fault) {
        failWith(verdict, job, row);
        return;
    }
    // If no answer is known for other inputs, the output must at least change with them.
    if (row.status == Status::Passed && data.mustShowDependence() && !validation.dependsOnInputs()) {
        row.status = Status::Unchecked;
        row.addNote("the answer does not depend on the inputs: the kernel gives the same one for others");
    }
    if (const auto fault = validation.detectAnswerCaching(row.medianUs.value_or(0))) {
        row.fail(Status::Mismatch, *fault);
    }
}

void Runner::measureLoaded(const LoadedJob& loaded, Instrument* instrument) {
    const auto& [job, trial, data, validation, row, observer] = loaded;
    // Garbage is what the outputs hold before a run. This state and stateOfSamples have the same inputs, and
    // differ in their garbage, so that an unwritten element cannot be right both times.
    const Verdict first = validation.run(stateBeforeTiming);
    noteLoops(trial, validation.factsOfRun(), row);
    row.addNote(fmt::to_string(fmt::join(data.warnings(), "; ")));
    // A row shows the times of both transfers, or of neither.
    if (row.uploadUs) {
        row.downloadUs = first.downloadUs;
    }
    row.referenceUs = data.referenceUs();
    // This holds unless a fault is found below. Unchecked means that matching the answer proves too little.
    row.status = data.isConclusive() ? Status::Passed : Status::Unchecked;

    Verdict verdict = first;
    if (!first.fault && isTimed(job.purpose)) {
        validation.sendToVerify(); // the outputs of the first run
        verdict = takeValidatedSamples(loaded, first, instrument);
    }
    // Send the output now, because the runs below overwrite it.
    if (job.returnsOutput && job.returnedOutput < first.answerBytes.size()) {
        sendOutput(trial, job.returnedOutput, first.answerBytes[job.returnedOutput], observer);
    }
    if (verdict.fault) {
        failWith(verdict, job, row);
        // If elements are wrong (there is a map of them), see whether other garbage would have let the kernel
        // pass.
        if (!job.isBuiltIn() && verdict.map && validation.failsOnlyWithItsGarbage()) {
            row.addNote(dependenceOnGarbage);
        }
    } else if (isTimed(job.purpose) && job.customSource() != nullptr) {
        validation.sendToVerify(); // the outputs after the timing
        if (!job.method.skipsRunsAfterTiming) {
            validateAfterTiming(loaded);
        }
    }
    if (row.status == Status::Mismatch) {
        for (const std::string& hint :
             {trial.plan().mismatchHint, data.mismatchHint(), backend_->mismatchHint()}) {
            row.addNote(hint);
        }
    }
}

void Runner::measure(const Job& job, Result& row, RunObserver& observer, Instrument* instrument) {
    if (instrument != nullptr) {
        instrument->requireUsable(backend_->info());
    }
    // Declared before the trial, so that the timeout also covers freeing the trial's buffers.
    std::optional<DriverTimeoutScope> timeout(std::in_place, observer);
    const std::unique_ptr<Trial> trial = backend_->prepare(job, row, observer);
    timeout.emplace(observer, trial->plan().bytes()); // Restart it, with more grace for larger buffers.
    watch_.makeRoomFor(job.method, trial->plan().bytes());
    baselineData_ = {}; // Free what an earlier paired run has left.
    JobData& data = switchDataTo(job, trial->plan(), observer);
    row.uploadUs = loadInputs(*trial, data, job.method);
    row.flops = data.operations();

    if (isForSimulator(job.purpose)) {
        // A simulator's job is launched once, and is neither validated nor timed. Its trial has no guards and
        // gets no garbage, so this call only gives the in-place buffers their start values.
        trial->fillWithGarbage(stateBeforeTiming.garbage);
        const ObservedWait launch(observer, "a launch");
        if (instrument != nullptr) {
            row.costs = std::make_shared<LineCosts>(instrument->run(*trial, job.lineOptions, row, observer));
        } else {
            trial->run();
        }
        row.status = Status::Unchecked;
        return;
    }
    // A trace reports the buffers' contents after each step, for a lesson. Such a job is then validated below
    // like any other, but is not timed.
    if (job.purpose == Purpose::Trace) {
        trial->fillWithGarbage(stateBeforeTiming.garbage);
        trial->trace(stateBeforeTiming.garbage, observer);
        observer.firstLaunchEnded();
    }
    JobValidation validation(*trial, data, backend_->info(), observer);
    measureLoaded({job, *trial, data, validation, row, observer}, instrument);
}

Result Runner::runIntoRow(const Job& job, const std::function<void(Result& row)>& work) const {
    Result row = Result::of(job, backend_->info());
    try {
        backend_->translateErrors([&] { work(row); });
    } catch (const Unsupported& error) {
        row.fail(Status::Unsupported, error.diagnostic());
    } catch (const BuildError& error) {
        row.fail(Status::BuildFailed, error.what());
    } catch (const DeviceFailure& error) {
        row.fail(Status::RuntimeError, error.what());
    } catch (const std::bad_alloc&) {
        row.fail(Status::RuntimeError, "the host is out of memory");
    }
    return row;
}

Result Runner::run(const Job& job, RunObserver& observer, Instrument* instrument) {
    if (job.baseline && job.baseline->isOnHost && host_) {
        return runPaired(job, *host_, observer);
    }
    if (job.baseline) {
        return runPaired(job, *backend_, observer);
    }
    return runIntoRow(job, [&](Result& row) { measure(job, row, observer, instrument); });
}

Result Runner::run(const Job& job) {
    RunObserver silentObserver;
    return run(job, silentObserver);
}

DeviceRates Runner::measureRates(RunObserver& observer) {
    const DriverTimeoutScope timeout(observer);
    // A default Method wants no copy gauge, so this frees the gauge of an earlier job. The probes need its
    // memory.
    watch_.makeRoomFor(Method{}, /*jobBytes=*/0);
    DeviceRates rates;
    backend_->translateErrors([&] {
        rates = backend_->measureLaunches(observer);
        CopyGauge gauge(copyCeilingJob(backend_->info()), *backend_, observer);
        rates.copyGbPerS = gauge.measureThoroughly(observer);
    });
    return rates;
}

DeviceRates Runner::measureTransfers(std::uint64_t bytes, RunObserver& observer) {
    const DriverTimeoutScope timeout(observer, bytes);
    caseData_ = {}; // The input of an earlier probe may take a gigabyte.
    DeviceRates rates;
    backend_->translateErrors([&] { rates = backend_->measureTransfers(bytes, observer); });
    return rates;
}

} // namespace kernelscope
