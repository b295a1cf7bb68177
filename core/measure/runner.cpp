#include "measure/runner.hpp"

#include "backends/opencl_backend.hpp"
#include "cases/catalogue.hpp"
#include "measure/sampling.hpp"
#include "measure/validator.hpp"

#include <cmath>

namespace kernelscope {
namespace {

/// Around all of a job, so that no call to the driver can hang for ever. The host's own work falls into it
/// too.
class WaitForAnyCall : public ObservedWait {
public:
    WaitForAnyCall(RunObserver& observer, std::span<const PlannedBuffer> buffers)
        : ObservedWait(observer, "a transfer or another call to the driver", graceFor(buffers)) {}

private:
    static double graceFor(std::span<const PlannedBuffer> buffers) {
        constexpr double slowestBytesPerSecond = 20e6;
        double seconds = 5;
        for (const PlannedBuffer& buffer : buffers) {
            seconds += real(buffer.bytes()) / slowestBytesPerSecond;
        }
        return std::round(seconds);
    }
};

void sendOutput(Trial& trial, std::uint64_t bytes, RunObserver& observer) {
    const std::uint64_t size = bytes / byteSize(trial.plan().buffers.front().type);
    for (std::uint64_t first = 0; first == 0 || first < size; first += pieceSize) {
        const WaitForAnyCall eachPiece(observer, {}); // a slow line may take long over all of them
        observer.outputPiece(download(trial, 0, first, std::min(pieceSize, size - first)), size);
    }
}

} // namespace

Runner::Runner(const Device& device) : Runner(std::make_unique<OpenclBackend>(device)) {}

Answer& Runner::load(const Job& job, Trial& trial, Result& row, RunObserver& observer) {
    if (!job.file) {
        userData_ = {};
        caseData_.switchTo(job.problem);
        row.uploadUs = trial.load(caseData_.input());
        row.flops = findCase(job.problem.caseName).operations(job.problem);
        return caseData_;
    }
    caseData_ = {};
    userData_.switchTo(job);
    if (!job.isCheck) {
        userData_.consultReference(*backend_, observer);
        row.message = fmt::to_string(fmt::join(userData_.warnings(), "; "));
    }
    row.uploadUs = trial.loadAll(userData_.inputs());
    row.flops = shapeOf(job).flops;
    return userData_;
}

void Runner::measure(const Job& job, Result& row, RunObserver& observer) {
    std::optional<WaitForAnyCall> wait(std::in_place, observer,
                                       std::span<const PlannedBuffer>()); // outlives the trial
    const std::unique_ptr<Trial> trial = backend_->prepare(job, row, observer);
    wait.emplace(observer, trial->plan().buffers);
    Answer& answer = load(job, *trial, row, observer);
    if (job.isCheck) {
        trial->poison(poisonBefore); // without guards, this only restores what is changed in place
        const ObservedWait launch(observer, "a launch");
        trial->run();
        row.status = Status::Unchecked;
        return;
    }

    if (job.isTrace) {
        trial->poison(poisonBefore);
        trial->trace(poisonBefore, observer);
        observer.firstLaunchEnded();
    }

    Verdict verdict = validate(*trial, answer, poisonBefore, backend_->info(), observer);
    row.downloadUs = row.uploadUs ? std::optional(verdict.downloadUs) : std::nullopt;
    row.referenceUs = job.file ? std::nullopt : std::optional(caseData_.referenceUs());
    if (verdict.fault) {
        row.fail(Status::Mismatch, *verdict.fault);
    } else if (job.isTrace) {
        row.status = Status::Passed;
    } else {
        row.setTiming(
            takeSamples(*trial, job.method, verdict.answerBytes, observer),
            job.file ? shapeOf(job).bytes
                     : findCase(job.problem.caseName).bytesMoved(job.problem, verdict.answerBytes.front()));
        row.clock = backend_->usesHostClock() ? Clock::Host : Clock::Device;
        if (const std::string fault = backend_->clockFault(); !fault.empty()) {
            row.message +=
                fmt::format("{}timed by the host's clock: {}", row.message.empty() ? "" : "; ", fault);
        }
        row.status = !job.file || userData_.checksAnything() ? Status::Passed : Status::Unchecked;

        verdict = validate(*trial, answer, poisonAfter, backend_->info(), observer);
        if (verdict.fault) {
            row.fail(Status::Mismatch, "after the timed runs, " + *verdict.fault);
        }
    }
    if (verdict.fault && backend_->info().isSoftwareGpu()) {
        row.message += fmt::format("; note that this driver ends a work-item's loops after {} rounds",
                                   softwareGpuLoopCap);
    }
    row.mismatch = verdict.map;
    if (job.returnsOutput && !verdict.answerBytes.empty()) {
        sendOutput(*trial, verdict.answerBytes.front(), observer);
    }
}

Result Runner::run(const Job& job, RunObserver& observer) {
    Result row = Result::of(job, backend_->info());
    try {
        measure(job, row, observer);
    } catch (const Unsupported& error) {
        row.fail(Status::Unsupported, error.diagnostic());
    } catch (const BuildError& error) {
        row.fail(Status::BuildFailed, error.what());
    } catch (const cl::Error& error) {
        row.fail(Status::RuntimeError, describe(error));
    } catch (const UnsteadyRead& error) {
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
    const WaitForAnyCall wait(observer, {});
    DeviceRates rates = backend_->measureRates(all, observer);
    if (!rates.copyGbPerS) {
        const Result row = run(copyCeilingJob(backend_->info()), observer);
        if (!row.gbPerS) {
            throw Error("{}", row.message);
        }
        rates.copyGbPerS = row.gbPerS;
    }
    return rates;
}

} // namespace kernelscope
