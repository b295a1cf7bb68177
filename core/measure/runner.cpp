#include "measure/runner.hpp"

#include "cases/catalogue.hpp"
#include "measure/job_timeout.hpp"

namespace kernelscope {
namespace {

/// Returns the time of the upload, unless the data stays on the device.
std::optional<double> loadInputs(Trial& trial, JobData& data, const Method& method) {
    std::vector<std::shared_ptr<const HostArray>> lasting;
    if (method.leavesDataOnDevice) {
        lasting = data.lastingArrays();
    }
    const bool isResident = trial.makeResident(lasting);
    const std::optional<double> uploadUs = trial.load(data.inputs());
    if (isResident) {
        return std::nullopt;
    }
    return uploadUs;
}

void sendOutput(Trial& trial, std::uint64_t bytes, RunObserver& observer) {
    const std::uint64_t size = bytes / byteSize(trial.plan().buffers.front().type);
    // An empty output is sent as one empty piece.
    for (std::uint64_t first = 0; first == 0 || first < size; first += pieceSize) {
        const WaitForAnyCall eachPiece(observer); // time each piece alone, as the connection may be slow
        observer.outputPiece(download(trial, 0, first, std::min(pieceSize, size - first)), size);
    }
}

void noteLoops(const Trial& trial, const RunFacts& facts, Result& row) {
    if (trial.plan().loops.empty()) {
        return;
    }
    row.launches = facts.commands;
    if (facts.hasCutALoopShort) {
        row.addNote("a loop ended after its most rounds, with its flag still raised");
    }
}

void failWith(const Verdict& verdict, const Job& job, Result& row) {
    if (!job.isBuiltIn() && job.user().answerSource) {
        // Planning has noted that nothing validates the output, but the answer source has.
        row.message.clear();
    }
    row.fail(Status::Mismatch, verdict.fault.value_or(""));
    row.mismatch = verdict.map;
}

} // namespace

JobData& Runner::dataFor(const Job& job, const LaunchPlan& plan, RunObserver& observer) {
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
Verdict Runner::countAndValidate(const Loaded& loaded, Instrument& instrument) {
    const auto& [job, trial, data, validation, row, observer] = loaded;
    trial.poison(stateOfSamples.garbage);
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
// garbage. The built-in kernels do not, and are spared that.
Verdict Runner::timeAndValidate(const Loaded& loaded, const Verdict& first, Instrument* instrument) {
    const auto& [job, trial, data, validation, row, observer] = loaded;
    const bool isUsers = job.customSource() != nullptr;
    if (isUsers) {
        trial.poisonBeforeEachSample(stateOfSamples.garbage);
    }
    watch_.sample(trial, job.method, first.answerBytes, data.bytesMoved(first.answerBytes), row, observer);
    row.clock = backend_->usesHostClock() ? Clock::Host : Clock::Device;
    row.addNote(backend_->timingNote());

    Verdict verdict;
    if (isUsers) {
        verdict = validation.judgeSamples(job.method, row.timing->samplesUs);
    } else if (instrument == nullptr) {
        verdict = validation.run(stateOfSamples);
    }
    if (verdict.fault) {
        verdict.fault->insert(0, "after the timed runs, ");
    } else if (instrument != nullptr) {
        verdict = countAndValidate(loaded, *instrument);
    }
    return verdict;
}

void Runner::testUsersKernel(const Loaded& loaded) {
    const auto& [job, trial, data, validation, row, observer] = loaded;
    if (const Verdict verdict = validation.runAfterTiming(); verdict.fault) {
        failWith(verdict, job, row);
        return;
    }
    if (row.status == Status::Passed && data.mustShowDependence() && !validation.dependsOnInputs()) {
        row.status = Status::Unchecked;
        row.addNote("the answer does not depend on the inputs: the kernel gives the same one for others");
    }
    if (const auto fault = validation.findCachedAnswer(row.medianUs.value_or(0))) {
        row.fail(Status::Mismatch, *fault);
    }
}

void Runner::validateAndTime(const Loaded& loaded, Instrument* instrument) {
    const auto& [job, trial, data, validation, row, observer] = loaded;
    const Verdict first = validation.run(stateBeforeTiming);
    noteLoops(trial, validation.factsOfRun(), row);
    row.addNote(fmt::to_string(fmt::join(data.warnings(), "; ")));
    if (row.uploadUs) {
        row.downloadUs = first.downloadUs;
    }
    row.referenceUs = data.referenceUs();
    row.status = data.isConclusive() ? Status::Passed : Status::Unchecked;

    Verdict verdict = first;
    if (!first.fault && isTimed(job.purpose)) {
        validation.sendToVerify();
        verdict = timeAndValidate(loaded, first, instrument);
    }
    // Send it now, because the runs below replace the output.
    if (job.returnsOutput && !first.answerBytes.empty()) {
        sendOutput(trial, first.answerBytes.front(), observer);
    }
    if (verdict.fault) {
        failWith(verdict, job, row);
        if (!job.isBuiltIn() && verdict.map && validation.failsOnlyWithItsGarbage()) {
            row.addNote(dependenceOnGarbage);
        }
    } else if (isTimed(job.purpose) && job.customSource() != nullptr) {
        validation.sendToVerify();
        if (!job.method.skipsRunsAfterTiming) {
            testUsersKernel(loaded);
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
    std::optional<WaitForAnyCall> wait(std::in_place, observer);
    const std::unique_ptr<Trial> trial = backend_->prepare(job, row, observer);
    wait.emplace(observer, trial->plan().bytes());
    watch_.makeRoomFor(job.method, trial->plan().bytes());
    baselineData_ = {};
    JobData& data = dataFor(job, trial->plan(), observer);
    row.uploadUs = loadInputs(*trial, data, job.method);
    row.flops = data.operations();

    if (isForSimulator(job.purpose)) {
        trial->poison(stateBeforeTiming.garbage); // Without guards, this only restores the in-place buffers.
        const ObservedWait launch(observer, "a launch");
        if (instrument != nullptr) {
            row.costs = std::make_shared<LineCosts>(instrument->run(*trial, job.lineOptions, row, observer));
        } else {
            trial->run();
        }
        row.status = Status::Unchecked;
        return;
    }
    if (job.purpose == Purpose::Trace) {
        trial->poison(stateBeforeTiming.garbage);
        trial->trace(stateBeforeTiming.garbage, observer);
        observer.firstLaunchEnded();
    }
    JobValidation validation(*trial, data, backend_->info(), observer);
    validateAndTime({job, *trial, data, validation, row, observer}, instrument);
}

Result Runner::rowOf(const Job& job, const std::function<void(Result& row)>& work) const {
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
    return rowOf(job, [&](Result& row) { measure(job, row, observer, instrument); });
}

Result Runner::run(const Job& job) {
    RunObserver nobody;
    return run(job, nobody);
}

DeviceRates Runner::measureRates(bool all, RunObserver& observer) {
    const WaitForAnyCall wait(observer);
    watch_.makeRoomFor({}, 0); // The probes need the memory of a gauge from an earlier run.
    DeviceRates rates;
    backend_->translateErrors([&] {
        rates = backend_->measureRates(all, observer);
        CopyGauge gauge(copyCeilingJob(backend_->info()), *backend_, observer);
        rates.copyGbPerS = gauge.measureThoroughly(observer);
    });
    return rates;
}

} // namespace kernelscope
