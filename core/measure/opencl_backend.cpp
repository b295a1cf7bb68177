#include "measure/opencl_backend.hpp"

#include "cases/catalogue.hpp"
#include "cases/planner.hpp"
#include "measure/sampling.hpp"
#include "model/statistics.hpp"
#include "opencl/parallel_for.hpp"

namespace kernelscope {
namespace {

std::string notesOn(const Job& job, const LaunchPlan& plan, const DeviceInfo& device) {
    DispatchRequest request = job.dispatch;
    request.group = plan.dispatch.group;
    std::vector<std::string> notes = dispatchWarnings(request, &device);
    if (plan.isUnordered) {
        notes.emplace_back("unordered: validated as the right elements in any order");
    }
    if (!device.allowsNativeWaves) {
        notes.emplace_back("waves go through local memory: the driver's own wave operations did not build or "
                           "pass their check");
    }
    return fmt::to_string(fmt::join(notes, "; "));
}

} // namespace

// What a driver turns down only shows after the build. Each refusal narrows the limits for another plan.
std::unique_ptr<OpenclTrial> OpenclBackend::build(const Job& job, Result& row, RunObserver& observer) {
    DeviceInfo limits = info();
    while (true) {
        const LaunchPlan plan = planJob(job, limits);
        row.variant = plan.variant;
        row.setLaunch(plan.dispatch, plan.items);
        row.message = notesOn(job, plan, limits);
        observer.planned(row);
        try {
            const ObservedWait wait(observer, "the build");
            auto trial = std::make_unique<OpenclTrial>(bench_, plan);
            if (!plan.usesNativeWaves || trial->passesWaveCheck()) {
                return trial;
            }
            limits.allowsNativeWaves = false;
        } catch (const GroupTooLarge& refusal) {
            if (job.dispatch.group || refusal.limit == 0) {
                throw;
            }
            limits.maxGroupSize = refusal.limit;
        } catch (const BuildError&) {
            if (!plan.usesNativeWaves || job.source) {
                throw;
            }
            limits.allowsNativeWaves = false;
        }
    }
}

std::unique_ptr<Trial> OpenclBackend::prepare(const Job& job, Result& row, RunObserver& observer) {
    return build(job, row, observer);
}

// The data is made and checked on the device, which spares every run a gigabyte of host memory.
std::optional<double> OpenclBackend::measureCopyRate(RunObserver& observer) {
    const Job job = copyCeilingJob(info());
    const std::uint64_t size = job.problem.size;
    Result unused;
    const std::unique_ptr<OpenclTrial> trial = build(job, unused, observer);
    trial->allocate();
    trial->poison(std::byte{0xFF});
    runParallelFor(bench_.device, size, "a[i] = (uint)i * 2654435761U", {trial->input()});

    const double medianUs = summarise(takeSamples(*trial, job.method, {}, observer)).median;

    const Buffer<std::uint32_t> differs(bench_.device, std::vector{0U});
    runParallelFor(bench_.device, size, "if (a[i] != b[i]) c[0] = 1",
                   {trial->input(), trial->buffer(0), differs});
    if (differs.read().front() != 0 || medianUs <= 0) {
        throw Error("the device does not copy a buffer correctly");
    }
    return 2 * static_cast<double>(job.problem.inputBytes()) / (medianUs * 1e3);
}

} // namespace kernelscope
