#include "measure/runner.hpp"

#include "cases/catalogue.hpp"
#include "cases/planner.hpp"
#include "measure/stopwatch.hpp"
#include "model/statistics.hpp"
#include "opencl/parallel_for.hpp"

namespace kernelscope {
namespace {

// Two poisons, so that an element that is never written cannot match its right answer both times.
constexpr std::byte poisonBefore{0xA5};
constexpr std::byte poisonAfter{0x5A};

std::string warningsOf(const Job& job, const LaunchPlan& plan, const DeviceInfo& device) {
    DispatchRequest request = job.dispatch;
    request.group = plan.dispatch.group;
    return fmt::to_string(fmt::join(dispatchWarnings(request, &device), "; "));
}

double upload(const Execution& execution, ArrayView input) {
    // A driver may allocate at first use, which is no part of the transfer.
    enqueueFill(execution.input(), std::byte{0}).wait();
    const Stopwatch stopwatch;
    if (!input.bytes.empty()) {
        enqueueWrite(execution.input(), 0, input.bytes).wait();
    }
    return stopwatch.microseconds();
}

} // namespace

Runner::Runner(Device device) : device_(std::move(device)), validator_(device_), sampler_(device_) {}

Execution Runner::prepare(const Job& job, Result& row, RunObserver& observer) const {
    DeviceInfo limits = device_.info();
    while (true) {
        LaunchPlan plan = planJob(job, limits);
        row.variant = plan.variant;
        row.setLaunch(plan.dispatch, plan.items);
        row.message = warningsOf(job, plan, limits);
        observer.planned(row);
        try {
            const ObservedWait wait(observer, "the build");
            return {device_, std::move(plan)};
        } catch (const GroupTooLarge& refusal) {
            if (job.dispatch.group || refusal.limit == 0) {
                throw;
            }
            limits.maxGroupSize = refusal.limit;
        }
    }
}

void Runner::measure(const Job& job, Result& row, RunObserver& observer) {
    Execution execution = prepare(job, row, observer);
    workload_.switchTo(job.problem);
    execution.allocate();
    row.uploadUs = upload(execution, workload_.input());

    Verdict verdict = validator_.validate(execution, workload_, poisonBefore, observer);
    row.downloadUs = verdict.downloadUs;
    row.referenceUs = workload_.referenceUs();
    if (verdict.fault) {
        row.fail(Status::Mismatch, *verdict.fault);
    } else {
        const Samples samples = sampler_.sample(execution, job.method, verdict.answerSizes, observer);
        const std::uint64_t answerBytes =
            verdict.answerSizes.front() * byteSize(execution.memory().front().planned.type);
        row.setSamples(samples.microseconds,
                       findCase(job.problem.caseName).bytesMoved(job.problem, answerBytes));
        row.clock = samples.usedHostClock ? "host" : "device";
        row.status = Status::Passed;

        verdict = validator_.validate(execution, workload_, poisonAfter, observer);
        if (verdict.fault) {
            row.fail(Status::Mismatch, "after the timed runs, " + *verdict.fault);
        }
    }
    if (job.returnsOutput) {
        sendOutput(execution, verdict.answerSizes.front(), observer);
    }
}

void Runner::sendOutput(const Execution& execution, std::uint64_t size, RunObserver& observer) const {
    for (std::uint64_t first = 0; first == 0 || first < size; first += pieceSize) {
        const UntypedBuffer& output = execution.memory().front().buffer;
        observer.outputPiece(validator_.download(output, first, std::min(pieceSize, size - first)), size);
    }
}

Result Runner::run(const Job& job, RunObserver& observer) {
    Result row = Result::of(job, device_.info());
    try {
        measure(job, row, observer);
    } catch (const Unsupported& error) {
        row.fail(Status::Unsupported, error.what());
    } catch (const BuildError& error) {
        row.fail(Status::BuildFailed, error.what());
    } catch (const cl::Error& error) {
        row.fail(Status::RuntimeError, describe(error));
    } catch (const std::bad_alloc&) {
        row.fail(Status::RuntimeError, "the host is out of memory");
    }
    return row;
}

Result Runner::run(const Job& job) {
    RunObserver nobody;
    return run(job, nobody);
}

// The data is made and checked on the device, which spares every run a gigabyte of host memory.
double Runner::measureCopyRate(RunObserver& observer) {
    const Job job = copyCeilingJob(device_.info());
    const std::uint64_t size = job.problem.size;
    Result unused;
    Execution execution = prepare(job, unused, observer);
    execution.allocate();
    execution.poison(poisonBefore);
    runParallelFor(device_, size, "a[i] = (uint)i * 2654435761U", {execution.input()});

    const Samples samples = sampler_.sample(execution, job.method, {size}, observer);

    const Buffer<std::uint32_t> differs(device_, std::vector{0U});
    runParallelFor(device_, size, "if (a[i] != b[i]) c[0] = 1",
                   {execution.input(), execution.memory().front().buffer, differs});
    const double medianUs = summarise(samples.microseconds).median;
    if (differs.read().front() != 0 || medianUs <= 0) {
        throw Error("the device does not copy a buffer correctly");
    }
    return 2 * static_cast<double>(job.problem.inputBytes()) / (medianUs * 1e3);
}

} // namespace kernelscope
