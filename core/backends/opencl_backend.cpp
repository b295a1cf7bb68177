#include "backends/opencl_backend.hpp"

#include "backends/probes.hpp"
#include "base/system.hpp"
#include "cases/catalogue.hpp"
#include "cases/planner.hpp"
#include "jobs/cuda_words.hpp"
#include "jobs/user_plan.hpp"
#include "measure/sampling.hpp"
#include "measure/stopwatch.hpp"
#include "opencl/parallel_for.hpp"
#include "opencl/signatures.hpp"

namespace kernelscope {
namespace {

std::string notesOn(const BuiltInWorkload& workload, const LaunchPlan& plan, const DeviceInfo& device) {
    DispatchSettings request = workload.dispatch;
    request.group = plan.dispatch.group;
    std::vector<std::string> notes = dispatchWarnings(request, &device);
    if (plan.isTuned && workload.tuned) {
        notes.push_back(workload.tuned->note);
    }
    if (plan.isUnordered) {
        notes.emplace_back("unordered: validated as the right elements in any order");
    }
    if (!device.allowsNativeWaves) {
        notes.emplace_back("waves go through local memory: the driver's own wave operations did not build or "
                           "pass their check");
    }
    return fmt::to_string(fmt::join(notes, "; "));
}

void notePlan(const Job& job, const LaunchPlan& plan, const DeviceInfo& device, Result& row) {
    row.variant = plan.variant;
    row.setLaunch(plan.dispatch, plan.items);
    if (job.isBuiltIn()) {
        row.message = notesOn(job.builtIn(), plan, device);
    } else {
        row.wave = row.items = std::nullopt;
    }
    row.tuning = plan.isTuned ? std::optional(TuningRole::Kept) : std::nullopt;
    row.build = std::make_shared<Build>(
        Build{.source = plan.source,
              .options = plan.buildOptions,
              .userSource = job.customSource() != nullptr ? job.customSource()->text : ""});
    row.launches = plan.steps.size();
    row.computeUnits = device.computeUnits;
    // On a CPU, a work-group of one work-item uses explicit vectors, so the wave size does not apply.
    const bool runsInWaves = device.waveSize > 0 && !(device.isCpu && plan.dispatch.group.volume() == 1);
    row.deviceWave = runsInWaves ? std::optional(device.waveSize) : std::nullopt;
}

/// Plans the job, and checks that host memory can hold the input, and all buffers that lie in it.
LaunchPlan planWithinHostMemory(const Job& job, const DeviceInfo& device,
                                std::span<const KernelSignature> kernels = {}) {
    LaunchPlan plan =
        job.isBuiltIn() ? planWorkload(job.builtIn(), device) : planWorkload(job.user(), device, kernels);
    std::uint64_t bytes = 0;
    for (const PlannedBuffer& buffer : plan.buffers) {
        bytes += buffer.bytes() * ((buffer.isUploaded() ? 1 : 0) + (device.usesHostMemory() ? 1 : 0));
    }
    if (bytes > physicalMemoryBytes()) {
        throw Unsupported("the job takes {} of host memory, and the host has {}", formatBytes(bytes),
                          formatBytes(physicalMemoryBytes()));
    }
    return plan;
}

/// Our own kernels are known to stay within their input, and an edited copy is not.
void guardInput(LaunchPlan& plan) {
    using Role = PlannedBuffer::Role;
    if (plan.buffers.front().role != Role::InPlace) { // Otherwise the kernels see only the output.
        std::ranges::find(plan.buffers, Role::Input, &PlannedBuffer::role)->role = Role::Watched;
    }
}

/// Plans the job and sends its row to the observer, so that there is a row even if the build hangs.
LaunchPlan announcePlan(const Job& job, const DeviceInfo& limits, Result& row, RunObserver& observer,
                        std::span<const KernelSignature> kernels = {}) {
    LaunchPlan plan = planWithinHostMemory(job, limits, kernels);
    if (job.isBuiltIn() && job.builtIn().source && isTimed(job.purpose)) {
        guardInput(plan);
    }
    plan.source.insert(0, job.purpose == Purpose::Trace ? "#define TRACING\n" : "");
    plan.buildOptions += job.purpose == Purpose::Count ? " -nv-line-info" : "";
    notePlan(job, plan, limits, row);
    // Oclgrind cannot run this hint to the optimiser.
    plan.source.insert(0, isForSimulator(job.purpose) ? "#define __builtin_assume(x) ((void)0)\n" : "");
    observer.planned(row);
    return plan;
}

/// Names the optional feature whose lack made a build fail, if there is one.
std::optional<std::string> featureMissedBy(std::string_view log, const DeviceInfo& device) {
    const auto has = [&](std::string_view words) { return log.find(words) != std::string_view::npos; };
    if (!device.hasExtension("cl_khr_fp16") &&
        (has("cl_khr_fp16") || has("'half'") || has("__private half"))) {
        return "arithmetic in f16 (cl_khr_fp16), only vload_half and vstore_half";
    }
    if (!device.hasDouble && has("cl_khr_fp64")) {
        return "f64 (cl_khr_fp64)";
    }
    return std::nullopt;
}

constexpr std::uint32_t patternFactor = 2654435761U;

} // namespace

OpenclBench& OpenclBackend::bench(RunObserver& observer) {
    if (!bench_) {
        constexpr double graceSeconds = 30;
        const ObservedWait wait(observer, "opening the device", graceSeconds);
        const Stopwatch stopwatch;
        bench_ = std::make_unique<OpenclBench>(device_);
        openingUs_ = stopwatch.microseconds();
    }
    return *bench_;
}

std::string OpenclBackend::mismatchHint() const {
    return info().isSoftwareGpu()
               ? fmt::format("note that this driver ends a work-item's loops after {} rounds",
                             softwareGpuLoopCap)
               : "";
}

void OpenclBackend::translateErrors(const std::function<void()>& work) const {
    try {
        work();
    } catch (const cl::Error& error) {
        throw DeviceFailure("{}", describe(error));
    }
}

bool OpenclBackend::admits(const Job& job) const {
    try {
        planWithinHostMemory(job, info());
        return true;
    } catch (const Error&) {
        return false;
    }
}

// Some driver limits show only after a build. Each rejection tightens `limits` for the next plan.
std::unique_ptr<OpenclTrial> OpenclBackend::buildBuiltIn(const Job& job, Result& row, RunObserver& observer) {
    DeviceInfo limits = info();
    while (true) {
        const LaunchPlan plan = announcePlan(job, limits, row, observer);
        try {
            const ObservedWait wait(observer, "the build");
            auto trial = std::make_unique<OpenclTrial>(bench(observer), plan, !isForSimulator(job.purpose));
            if (!plan.usesNativeWaves || trial->passesWaveCheck()) {
                return trial;
            }
            limits.allowsNativeWaves = false;
        } catch (const GroupTooLarge& refusal) {
            if (job.builtIn().dispatch.group || refusal.limit == 0) {
                throw;
            }
            limits.maxGroupSize = refusal.limit;
        } catch (const TooMuchLocalMemory&) {
            // Mesa counts every local array twice, so retry once with half the limit.
            if (job.customSource() != nullptr || limits.localMemoryBytes < info().localMemoryBytes) {
                throw;
            }
            limits.localMemoryBytes /= 2;
        } catch (const BuildError&) {
            if (!plan.usesNativeWaves || job.customSource() != nullptr) {
                throw;
            }
            limits.allowsNativeWaves = false;
        }
    }
}

// The arguments and groups depend on what the compiler says of the kernels, so a user's job is planned twice.
std::unique_ptr<OpenclTrial> OpenclBackend::buildUsers(const Job& job, Result& row, RunObserver& observer) {
    const UserWorkload& workload = job.user();
    const LaunchPlan first = announcePlan(job, info(), row, observer);
    const ObservedWait wait(observer, "the build");
    OpenclBench& opened = bench(observer);
    try {
        const auto kernels =
            signaturesIn(device_, first.source, first.buildOptions, first.includes, workload.kernelNames());
        return std::make_unique<OpenclTrial>(opened, announcePlan(job, info(), row, observer, kernels),
                                             !isForSimulator(job.purpose));
    } catch (const MissingKernel& error) {
        const auto names = kernelNamesIn(device_.build(first.source, first.buildOptions, first.includes));
        const auto launch = std::ranges::find_if(workload.launches, [&](const UserLaunch& each) {
            return std::ranges::count(names, each.kernel.text) == 0;
        });
        throw InputError(workload.program->place(launch->kernel.line), "{}", error.what());
    } catch (const BuildError& error) {
        if (const auto advice = adviceOnCuda(workload.program->source.text)) {
            throw BuildError("{}", *advice);
        }
        if (const auto feature = featureMissedBy(error.what(), info())) {
            throw Unsupported("the device has no {}, so {}", *feature, error.what());
        }
        throw;
    }
}

std::unique_ptr<Trial> OpenclBackend::prepare(const Job& job, Result& row, RunObserver& observer) {
    openingUs_ = 0;
    const Stopwatch stopwatch;
    std::unique_ptr<OpenclTrial> trial =
        job.isBuiltIn() ? buildBuiltIn(job, row, observer) : buildUsers(job, row, observer);
    row.buildUs = stopwatch.microseconds() - openingUs_;
    Build built = trial->describeBuild();
    built.userSource = row.build->userSource;
    row.build = std::make_shared<Build>(std::move(built));
    return trial;
}

// The data is generated and checked on the device, which saves up to a gigabyte of host memory in every run.
std::unique_ptr<Trial> OpenclBackend::prepareProbe(const Job& job, const std::string& isWrong,
                                                   RunObserver& observer) {
    Result unused;
    std::unique_ptr<OpenclTrial> trial = buildBuiltIn(job, unused, observer);
    trial->allocate();
    trial->poison(Garbage::NotANumber);
    runParallelFor(device_, job.builtIn().problem.size, fmt::format("a[i] = (uint)i * {}U", patternFactor),
                   {trial->input()});
    trial->run();

    const Buffer<std::uint32_t> differs(device_, std::vector{0U});
    runParallelFor(device_, trial->buffer(0).size(), fmt::format("if ({}) c[0] = 1", isWrong),
                   {trial->input(), trial->buffer(0), differs});
    if (differs.read().front() != 0) {
        throw DeviceFailure("the device gives a wrong answer to {}", job.builtIn().problem.caseName);
    }
    return trial;
}

std::unique_ptr<Trial> OpenclBackend::prepareCopy(const Job& job, RunObserver& observer) {
    return prepareProbe(job, "a[i] != b[i]", observer);
}

DeviceRates OpenclBackend::measureRates(bool all, RunObserver& observer) {
    DeviceRates rates;
    probeLaunches(bench(observer), rates, observer);
    if (all) {
        Job job = copyCeilingJob(info());
        const std::uint64_t size = job.builtIn().problem.size; // a power of two, so the halving is exact
        const auto sum = static_cast<std::uint32_t>(size / 2 * (size - 1) * patternFactor);
        job.builtIn().problem.caseName = reduceCase().name();
        rates.readGbPerS = measureRate(*prepareProbe(job, fmt::format("b[i] != {}U", sum), observer),
                                       job.builtIn().problem.inputBytes(), job.method, observer);
        probeTransfers(bench(observer), std::min(job.builtIn().problem.inputBytes(), 512 * MiB), rates,
                       observer);
        probeArithmetic(bench(observer), rates, observer);
    }
    return rates;
}

} // namespace kernelscope
