#include "measure/runner.hpp"

#include "cases/catalogue.hpp"
#include "measure/job_timeout.hpp"

namespace kernelscope {
namespace {

/// Returns the time of the upload, unless the data stays on the device.
std::optional<double> loadInputs(Trial& trial, const JobData& data, const Method& method) {
    const auto arrays = data.lastingArrays();
    const bool isOnDevice =
        trial.keepOnDevice(std::span(arrays).first(method.keepsDataOnDevice ? arrays.size() : 0));
    const std::optional<double> uploadUs = trial.load(data.inputs());
    return isOnDevice ? std::nullopt : uploadUs;
}

void sendOutput(Trial& trial, std::uint64_t bytes, RunObserver& observer) {
    const std::uint64_t size = bytes / byteSize(trial.plan().buffers.front().type);
    for (std::uint64_t first = 0; first == 0 || first < size; first += pieceSize) {
        const WaitForAnyCall eachPiece(observer); // time each piece alone, as the connection may be slow
        observer.outputPiece(download(trial, 0, first, std::min(pieceSize, size - first)), size);
    }
}

void sendToVerify(Trial& trial, const JobData& data, RunObserver& observer) {
    for (const std::size_t buffer : data.buffersToVerify()) {
        const std::uint64_t size = trial.plan().buffers[buffer].size;
        for (std::uint64_t first = 0; first < size; first += pieceSize) {
            const WaitForAnyCall eachPiece(observer);
            observer.pieceToVerify(buffer, download(trial, buffer, first, std::min(pieceSize, size - first)),
                                   first);
        }
    }
}

} // namespace

JobData& Runner::dataFor(const Job& job, RunObserver& observer) {
    // Keep only one of the two caches, since either may hold gigabytes.
    if (job.isBuiltIn()) {
        userData_ = {};
        caseData_.switchTo(job.builtIn().problem);
        return caseData_;
    }
    caseData_ = {};
    userData_.switchTo(job.user(), *backend_, observer);
    return userData_;
}

// The counters come from the very run that is validated, so those of a wrong run are never kept.
Verdict Runner::validateAgain(Trial& trial, const Job& job, JobData& data, Result& row, RunObserver& observer,
                              Instrument* instrument) {
    if (instrument == nullptr) {
        return validate(trial, data, poisonAfter, backend_->info(), observer);
    }
    trial.poison(poisonAfter);
    LineCosts costs = instrument->run(trial, job.lineOptions, row, observer);
    Verdict verdict = judgeRun(trial, data, poisonAfter, backend_->info());
    row.costs = verdict.fault ? nullptr : std::make_shared<LineCosts>(std::move(costs));
    return verdict;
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
    rivalData_ = {};
    JobData& data = dataFor(job, observer);
    row.uploadUs = loadInputs(*trial, data, job.method);
    row.flops = data.operations();

    if (isForSimulator(job.purpose)) {
        trial->poison(poisonBefore); // Without guards, this only restores the in-place buffers.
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
        trial->poison(poisonBefore);
        trial->trace(poisonBefore, observer);
        observer.firstLaunchEnded();
    }

    Verdict verdict = validate(*trial, data, poisonBefore, backend_->info(), observer);
    row.addNote(fmt::to_string(fmt::join(data.warnings(), "; ")));
    row.downloadUs = row.uploadUs ? std::optional(verdict.downloadUs) : std::nullopt;
    row.referenceUs = data.referenceUs();
    row.status = data.checksAnything() ? Status::Passed : Status::Unchecked;
    if (verdict.fault) {
        row.fail(Status::Mismatch, *verdict.fault);
    } else if (isTimed(job.purpose)) {
        sendToVerify(*trial, data, observer);
        watch_.sample(*trial, job.method, verdict.answerBytes, data.bytesMoved(verdict.answerBytes), row,
                      observer);
        row.clock = backend_->usesHostClock() ? Clock::Host : Clock::Device;
        row.addNote(backend_->timingNote());
        verdict = validateAgain(*trial, job, data, row, observer, instrument);
        if (verdict.fault) {
            row.fail(Status::Mismatch,
                     (instrument != nullptr ? "in the run for the counters, " : "after the timed runs, ") +
                         *verdict.fault);
        } else {
            sendToVerify(*trial, data, observer);
        }
    }
    if (verdict.fault) {
        row.addNote(backend_->mismatchHint());
    }
    row.mismatch = verdict.map;
    if (job.returnsOutput && !verdict.answerBytes.empty()) {
        sendOutput(*trial, verdict.answerBytes.front(), observer);
    }
    // This run comes last, since it replaces the output.
    if (!job.isBuiltIn() && verdict.map &&
        !validate(*trial, data, std::byte{0}, backend_->info(), observer).fault) {
        row.addNote(dependenceOnPoison);
    }
}

Result Runner::run(const Job& job, RunObserver& observer, Instrument* instrument) {
    Result row = Result::of(job, backend_->info());
    try {
        backend_->translateErrors([&] {
            job.rival ? race(job, *job.rival, row, observer) : measure(job, row, observer, instrument);
        });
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

Result Runner::run(const Job& job) {
    RunObserver nobody;
    return run(job, nobody);
}

DeviceRates Runner::measureRates(bool all, RunObserver& observer) {
    const WaitForAnyCall wait(observer);
    watch_.makeRoomFor({}, 0); // The probes need the memory of a gauge from an earlier run.
    DeviceRates rates = backend_->measureRates(all, observer);
    rates.copyGbPerS =
        CopyGauge(copyCeilingJob(backend_->info()), *backend_, observer).measureThoroughly(observer);
    return rates;
}

} // namespace kernelscope
