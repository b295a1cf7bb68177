#include "workflows/replay.hpp"

#include "runs/expansion.hpp"
#include "runs/sweep_builder.hpp"
#include "workers/kernel_lister.hpp"

namespace kernelscope {
namespace {

/// Runs the job as its file now stands, and returns its row. Only its validation matters, so three samples
/// do.
Result runCapturedJob(const Replay& replay, const CampaignRunner& runToEnd) {
    const Sweep sweep = buildSweep({.samples = "3", .jobFile = replay.job.path()});
    return runToEnd(std::make_shared<FixedCampaign>(expandSweep(sweep, std::span(&replay.device, 1))));
}

/// A buffer that the kernel writes, but that the captured launch did not change, is not one of the job's
/// outputs. This tries the jobs that validate such a buffer anyway, and uses the first that passes. If none
/// passes, the job file is put back as it was.
void validateUnchangedBuffer(Replay& replay, const std::string& name, const CampaignRunner& runToEnd) {
    const JobFile before = replay.job.job();
    for (const JobFile& stricter : replay.job.jobsThatValidate(name)) {
        replay.job.replace(stricter);
        Result row = runCapturedJob(replay, runToEnd);
        if (row.status == Status::Passed) {
            replay.row = std::move(row);
            return;
        }
    }
    replay.job.replace(before);
}

/// Compiles the captured source in a worker, to learn the types of the kernel's parameters.
KernelSignature signatureOf(const CapturedJob& job, const DeviceInfo& device) {
    const JobInputs inputs = readInputsOfJob(job.job(), job.path(), /*source=*/{});
    const auto [kernels, problem] = listKernels(kernelListQueryOf(job.job(), inputs), device);
    for (const KernelSignature& signature : kernels) {
        if (signature.name == job.launch().kernel) {
            return signature;
        }
    }
    throw Unsupported("its source does not compile outside the program. It is saved beside {}.\n{}",
                      job.path(), problem);
}

const DeviceInfo& deviceOfLaunch(const CapturedLaunch& launch, std::span<const DeviceInfo> devices) {
    for (const DeviceInfo& device : devices) {
        // A capture has the device's name as the driver gives it. KernelScope's list may add the model of the
        // card to that name, which driversNameOf() takes off again.
        if (driversNameOf(device.name) == launch.device) {
            return device;
        }
    }
    throw Unsupported("it ran on {}, which `kernelscope-cli devices` does not list", launch.device);
}

} // namespace

Replay writeAndReplay(const CapturedLaunch& launch, const std::string& folder,
                      std::span<const DeviceInfo> devices, const CampaignRunner& runToEnd) {
    const DeviceInfo& device = deviceOfLaunch(launch, devices);
    Replay replay{CapturedJob(launch, folder), device};
    replay.signature = signatureOf(replay.job, device);
    replay.job.complete(replay.signature);

    replay.row = runCapturedJob(replay, runToEnd);
    // Stop comparing the outputs that differ from the program's own. A row names only its first wrong output,
    // so they are found one by one.
    while (replay.row.status == Status::Mismatch && replay.row.mismatch) {
        const std::string output = replay.row.mismatch->output;
        if (!replay.job.stopExpecting(output)) {
            break;
        }
        replay.unsteadyOutputs.push_back(output);
        replay.row = runCapturedJob(replay, runToEnd);
    }
    // If all went well, try to validate more buffers. isMeasured() accepts Unchecked as well as Passed, since
    // a launch that changed no buffer has nothing to compare yet, and may gain its first output here.
    if (replay.unsteadyOutputs.empty() && isMeasured(replay.row.status)) {
        for (const auto& [name, use] : replay.job.writtenBuffers()) {
            validateUnchangedBuffer(replay, name, runToEnd);
        }
    }
    return replay;
}

} // namespace kernelscope
