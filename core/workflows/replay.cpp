#include "workflows/replay.hpp"

#include "model/route.hpp"
#include "runs/expansion.hpp"
#include "runs/sweep_builder.hpp"
#include "workers/kernel_lister.hpp"
#include "workflows/fair_start.hpp"

namespace kernelscope {
namespace {

/// Compiles the captured source in a worker, to learn the types of the kernel's parameters.
KernelSignature signatureOf(const CapturedJob& job, const DeviceInfo& device, double timeoutSeconds) {
    const JobInputs inputs = readInputsOfJob(job.job(), job.path(), {});
    query::ListKernels query = kernelListQueryOf(job.job(), inputs);
    query.timeoutSeconds = timeoutSeconds;
    return signatureOfKernel(job.launch().kernel, query, device);
}

} // namespace

KernelSignature signatureOfKernel(const std::string& name, const query::ListKernels& source,
                                  const DeviceInfo& device) {
    const auto [kernels, problem] = listKernels(source, device);
    if (kernels.empty()) {
        throw Unsupported("its source could not be built outside the program: {}", problem);
    }
    const auto found = std::ranges::find(kernels, name, &KernelSignature::name);
    if (found == kernels.end()) {
        throw Unsupported("its source has no kernel {}", name);
    }
    return *found;
}

const DeviceInfo* findRecordedDevice(const std::string& name, std::span<const DeviceInfo> devices) {
    for (const DeviceInfo& device : devices) {
        // A recording has the driver's own name for the device, to which KernelScope may add the card's.
        if (driversNameOf(device.name) == name) {
            return &device;
        }
    }
    return nullptr;
}

Replay writeAndReplay(const CapturedLaunch& launch, const ReplaySettings& settings,
                      std::span<const DeviceInfo> devices, const CampaignRunner& runToEnd) {
    const DeviceInfo* device = findRecordedDevice(launch.device, devices);
    if (device == nullptr) {
        throw Unsupported("it ran on {}, which `kernelscope-cli devices` does not list", launch.device);
    }
    Replay replay{CapturedJob(launch, settings.folder, shellWords(settings.program)), *device};
    replay.signature = signatureOf(replay.job, *device, timeoutSecondsOf(settings.timeout));
    replay.job.complete(replay.signature);

    const auto runJob = [&] {
        const Sweep sweep =
            buildSweep({.samples = "3", .timeout = settings.timeout, .jobFile = replay.job.path()});
        return runToEnd(std::make_shared<FixedCampaign>(expandSweep(sweep, std::span(device, 1))));
    };
    replay.row = runJob();
    if (replay.row.status == Status::Crashed) {
        throw Unsupported(
            "it crashes outside the program. Its data may hold addresses, as of shared virtual memory, "
            "or it may reach outside its buffers ({})",
            replay.row.message);
    }
    // A row names only its first wrong output, so those that do not reproduce are found one by one.
    while (replay.row.status == Status::Mismatch && replay.row.mismatch) {
        const std::string output = replay.row.mismatch->output;
        if (!replay.job.stopExpecting(output)) {
            break;
        }
        replay.unsteadyOutputs.push_back(output);
        replay.row = runJob();
    }
    // Some kernels store integers through a pointer to floats. Those read as tiny numbers, which the usual
    // tolerance takes for zeros, so the replay is unchecked. An exact comparison can still fail.
    if (replay.row.status == Status::Unchecked && replay.unsteadyOutputs.empty() &&
        replay.job.job().validatesOutput()) {
        const JobFile usual = replay.job.job();
        JobFile exact = usual;
        exact.tolerance = Tolerance();
        exact.comments["tolerance"] = "The usual tolerance would accept any of these values.";
        replay.job.replace(exact);
        if (const Result row = runJob(); row.status == Status::Passed) {
            replay.row = row;
        } else {
            replay.job.replace(usual);
        }
    }
    // "Measured" is Passed or Unchecked. A launch that changed no buffer has nothing to compare yet, and may
    // gain its first output here.
    if (isMeasured(replay.row.status)) {
        giveOutputsAFairStart(replay, settings.timeout, runToEnd);
    }
    replay.dataBytes = replay.job.finish();
    return replay;
}

} // namespace kernelscope
