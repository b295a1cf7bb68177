// Turns a job into a DeviceTrial: it plans the job, notes the plan in the job's row of results, and builds
// the kernels. The end of the file measures the device's own rates. The RunObserver passes progress to the
// parent process, and an ObservedWait puts its scope under the job's timeout.

#include "backends/device_backend.hpp"

#include "backends/command_times.hpp"
#include "base/system.hpp"
#include "cases/planner.hpp"
#include "jobs/user_plan.hpp"
#include "measure/stopwatch.hpp"

namespace kernelscope {
namespace {

/// The index of the output among the buffers of a built-in case.
constexpr std::size_t builtInOutput = 0;

/// Element `i` of an input that is generated on the device is `i` times this. It is odd, so no two elements
/// are equal, even though the products wrap around.
constexpr std::uint32_t patternFactor = 2654435761U;

/// The warnings and remarks on a built-in case's plan, for the row's message.
std::string notesOn(const BuiltInWorkload& workload, const LaunchPlan& plan, const DeviceInfo& device) {
    DispatchSettings settings = workload.dispatch;
    settings.group = plan.dispatch.group;
    std::vector<std::string> notes = dispatchWarnings(settings, &device);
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

/// Writes into `row` what will be built and launched. It replaces what an earlier plan has written.
void notePlan(const Job& job, const LaunchPlan& plan, const DeviceInfo& device, Result& row) {
    row.variant = plan.variant;
    row.setLaunch(plan.dispatch, plan.items);
    if (job.isBuiltIn()) {
        row.message = notesOn(job.builtIn(), plan, device);
    } else {
        row.wave.reset();
        row.items.reset();
    }
    row.tuning.reset();
    // `auto` has used the saved winner of an earlier search. The row is not itself part of a search.
    if (plan.isTuned) {
        row.tuning = TuningRole::Kept;
    }
    Build build{.source = plan.source, .options = plan.buildOptions};
    if (job.customSource() != nullptr) {
        build.userSource = job.customSource()->text;
    }
    row.build = std::make_shared<Build>(std::move(build));
    // Steps that clear a buffer count too. If the plan has loops, the Runner corrects this after a run.
    row.launches = plan.steps.size();
    row.computeUnits = device.computeUnits;

    // On a CPU, a work-group of one work-item uses explicit vectors, so the wave size does not apply.
    const bool usesExplicitVectors = device.isCpu && plan.dispatch.group.volume() == 1;
    row.deviceWave.reset();
    if (device.waveSize > 0 && !usesExplicitVectors) {
        row.deviceWave = device.waveSize;
    }
}

/// Throws Unsupported unless the host's memory can hold the inputs, plus all buffers if the device keeps them
/// there.
void requireHostMemory(const LaunchPlan& plan, const DeviceInfo& device) {
    std::uint64_t bytes = 0;
    for (const PlannedBuffer& buffer : plan.buffers) {
        if (buffer.isUploaded()) {
            bytes += buffer.bytes();
        }
        if (device.usesHostMemory()) {
            bytes += buffer.bytes();
        }
    }
    if (bytes > physicalMemoryBytes()) {
        throw Unsupported("the job takes {} of host memory, and the host has {}", formatBytes(bytes),
                          formatBytes(physicalMemoryBytes()));
    }
}

LaunchPlan planWithinHostMemory(const Job& job, const DeviceInfo& device,
                                std::span<const KernelSignature> kernels = {}) {
    LaunchPlan plan;
    if (job.isBuiltIn()) {
        plan = planWorkload(job.builtIn(), device);
    } else {
        plan = planWorkload(job.user(), device, kernels);
    }
    requireHostMemory(plan, device);
    return plan;
}

/// Puts guards around a built-in case's input, by giving it the role Watched. Our own kernels are known to
/// stay within it, but a kernel that the user has edited may not.
void guardInput(LaunchPlan& plan) {
    using Role = PlannedBuffer::Role;
    // The kernels of an in-place case see only the output, so its input needs no guards.
    if (plan.buffers[builtInOutput].role != Role::InPlace) {
        std::ranges::find(plan.buffers, Role::Input, &PlannedBuffer::role)->role = Role::Watched;
    }
}

} // namespace

TrialResources& DeviceBackend::resources(RunObserver& observer) {
    if (!resources_) {
        constexpr double graceSeconds = 30; // allowed on top of the job's timeout
        const ObservedWait wait(observer, "opening the device", graceSeconds);
        const Stopwatch stopwatch;
        resources_ = std::make_unique<TrialResources>(*device_);
        openingUs_ = stopwatch.microseconds();
    }
    return *resources_;
}

bool DeviceBackend::usesHostClock() const {
    return resources_ && resources_->timer.usesHostClock();
}

std::string DeviceBackend::timingNote() const {
    if (!resources_) {
        return {};
    }
    return resources_->timer.note();
}

std::string DeviceBackend::mismatchHint() const {
    if (!info().isSoftwareGpu()) {
        return {};
    }
    return fmt::format("note that this driver ends a work-item's loops after {} rounds", softwareGpuLoopCap);
}

void DeviceBackend::translateErrors(const std::function<void()>& work) const {
    device_->translateErrors(work);
}

bool DeviceBackend::admits(const Job& job) const {
    try {
        planWithinHostMemory(job, info());
        return true;
    } catch (const Error&) {
        return false;
    }
}

LaunchPlan DeviceBackend::announcePlan(const Job& job, const DeviceInfo& limits, Result& row,
                                       RunObserver& observer,
                                       std::span<const KernelSignature> kernels) const {
    LaunchPlan plan = planWithinHostMemory(job, limits, kernels);
    // A built-in workload has a source of its own only if the user has edited the variant's kernel.
    const bool isEditedVariant = job.isBuiltIn() && job.builtIn().source;
    if (isEditedVariant && isTimed(job.purpose)) {
        guardInput(plan);
    }
    if (job.purpose == Purpose::Trace) {
        // This turns on the macros of kernels/common/trace.cl, which record a kernel's steps.
        plan.source.insert(0, "#define TRACING\n");
    }
    if (job.purpose == Purpose::Count) {
        // The job reads the hardware's counters. With this option, their counts can be assigned to source
        // lines.
        plan.buildOptions += ' ' + device_->compiler().lineInfoOption();
    }
    notePlan(job, plan, limits, row);
    if (isForSimulator(job.purpose)) {
        // Oclgrind cannot run this hint to the optimiser. It is defined away after notePlan(), so that the
        // row's source does not show the define.
        plan.source.insert(0, "#define __builtin_assume(x) ((void)0)\n");
    }
    observer.planned(row);
    return plan;
}

// Some driver limits show only after a build. Each rejection tightens `limits` for the next plan.
std::unique_ptr<DeviceTrial> DeviceBackend::buildBuiltIn(const Job& job, Result& row, RunObserver& observer) {
    DeviceInfo limits = info();
    while (true) {
        const LaunchPlan plan = announcePlan(job, limits, row, observer);
        try {
            const ObservedWait wait(observer, "the build");
            auto trial = std::make_unique<DeviceTrial>(resources(observer), plan,
                                                       /*hasGuards=*/!isForSimulator(job.purpose));
            // Native wave operations are the driver's own. If they fail their self-test, the next plan
            // emulates them in local memory.
            if (!plan.usesNativeWaves || trial->hasWorkingWaves()) {
                return trial;
            }
            limits.allowsNativeWaves = false;
        } catch (const GroupTooLarge& refusal) {
            // A group size that the user asked for is never changed, and a limit of 0 leaves no smaller size
            // to try.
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
            // The driver may lack the wave operations that it claims, so retry without them. An error in a
            // source that the user has edited is reported instead.
            if (!plan.usesNativeWaves || job.customSource() != nullptr) {
                throw;
            }
            limits.allowsNativeWaves = false;
        }
    }
}

// The arguments and groups depend on what the compiler says of the kernels, so a user's job is planned twice.
std::unique_ptr<DeviceTrial> DeviceBackend::buildUserJob(const Job& job, Result& row, RunObserver& observer) {
    const UserWorkload& workload = job.user();
    const LaunchPlan firstPlan = announcePlan(job, info(), row, observer);
    const ObservedWait wait(observer, "the build");
    TrialResources& opened = resources(observer);
    DeviceCompiler& compiler = device_->compiler();
    try {
        const std::vector<KernelSignature> kernels = compiler.signatures(
            firstPlan.source, firstPlan.buildOptions, firstPlan.includes, workload.kernelNames());
        return std::make_unique<DeviceTrial>(opened, announcePlan(job, info(), row, observer, kernels),
                                             /*hasGuards=*/!isForSimulator(job.purpose));
    } catch (const MissingKernel& error) {
        // Find the launch that names the missing kernel, so that the error points at its line.
        const auto names =
            compiler.build(firstPlan.source, firstPlan.buildOptions, firstPlan.includes)->kernelNames();
        const auto launch = std::ranges::find_if(workload.launches, [&](const UserLaunch& each) {
            return std::ranges::count(names, each.kernel.text) == 0;
        });
        throw InputError(workload.program->place(launch->kernel.line), "{}", error.what());
    } catch (const BuildError& error) {
        if (const auto advice = compiler.adviceOnLanguage(workload.program->source.text)) {
            throw BuildError("{}", *advice);
        }
        if (const auto feature = compiler.missingFeature(error.what())) {
            throw Unsupported("the device has no {}, so {}", *feature, error.what());
        }
        throw;
    }
}

std::unique_ptr<Trial> DeviceBackend::prepare(const Job& job, Result& row, RunObserver& observer) {
    openingUs_ = 0;
    const Stopwatch stopwatch;
    std::unique_ptr<DeviceTrial> trial;
    if (job.isBuiltIn()) {
        trial = buildBuiltIn(job, row, observer);
    } else {
        trial = buildUserJob(job, row, observer);
    }
    row.buildUs = stopwatch.microseconds() - openingUs_;
    // Replace the Build that notePlan() made with one that also has the compiler's log and the PTX.
    Build built = trial->describeBuild();
    built.userSource = row.build->userSource;
    row.build = std::make_shared<Build>(std::move(built));
    return trial;
}

// Generating and validating the data on the device saves up to a gigabyte of host memory in every run.
std::unique_ptr<Trial> DeviceBackend::prepareCopy(const Job& job, RunObserver& observer) {
    Result unused;
    std::unique_ptr<DeviceTrial> trial = buildBuiltIn(job, unused, observer);
    trial->allocate();
    trial->fillWithGarbage(Garbage::NotANumber);
    device_->utilityKernels().fillWithMultiples(trial->inputBuffer(), patternFactor);
    trial->run();
    if (!device_->utilityKernels().areEqual(trial->inputBuffer(), trial->bufferAt(builtInOutput))) {
        throw DeviceFailure("the device gives a wrong answer to {}", job.builtIn().problem.caseName);
    }
    return trial;
}

DeviceRates DeviceBackend::measureLaunches(RunObserver& observer) {
    return launchTimesOf(*device_, resources(observer).timer, observer);
}

DeviceRates DeviceBackend::measureTransfers(std::uint64_t bytes, RunObserver& observer) {
    return transferRatesOf(*device_, bytes, observer);
}

} // namespace kernelscope
