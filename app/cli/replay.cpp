#include "replay.hpp"

#include "runs/expansion.hpp"
#include "runs/sweep_builder.hpp"
#include "terminal_run.hpp"
#include "workers/kernel_lister.hpp"

namespace kernelscope {
namespace {

Result runJob(const CapturedJob& job, const DeviceInfo& device) {
    const Sweep sweep = buildSweep({.samples = "3", .jobFile = job.path()});
    return runQuietly(std::make_shared<FixedCampaign>(expandSweep(sweep, std::span(&device, 1))));
}

void checkUnchangedOutput(Replay& replay, const std::string& name) {
    const JobFile before = replay.job.job();
    for (const JobFile& stricter : replay.job.waysToCheck(name)) {
        replay.job.replace(stricter);
        if (Result row = runJob(replay.job, replay.device); row.status == Status::Passed) {
            replay.row = std::move(row);
            return;
        }
    }
    replay.job.replace(before);
}

KernelSignature signatureOf(const CapturedJob& job, const DeviceInfo& device) {
    const auto [kernels, problem] =
        listKernels(listingOf(job.job(), readInputsOfJob(job.job(), job.path(), {})), device);
    const auto kernel = std::ranges::find(kernels, job.launch().kernel, &KernelSignature::name);
    if (kernel == kernels.end()) {
        throw Unsupported("its source does not compile outside the program. It is saved beside {}.\n{}",
                          job.path(), problem);
    }
    return * kernel;
}

} // namespace

Result runQuietly(const std::shared_ptr<Campaign>& campaign) {
    TerminalQueue queue;
    ActiveRun active(queue, campaign);
    Result last;
    runInTerminal(active, [&](const Result& row) { last = row; });
    if (active.tally().countOf(Status::Cancelled) > 0) {
        throw Error("it was cancelled");
    }
    return last;
}

Replay writeAndReplay(const CapturedLaunch& launch, const std::string& folder,
                      std::span<const DeviceInfo> devices) {
    const auto device = std::ranges::find(devices, launch.device,
                                          [](const DeviceInfo& each) { return driversNameOf(each.name); });
    if (device == devices.end()) {
        throw Unsupported("it ran on {}, which `kernelscope-cli devices` does not list", launch.device);
    }
    Replay replay{CapturedJob(launch, folder), *device};
    replay.signature = signatureOf(replay.job, *device);
    replay.job.complete(replay.signature);

    replay.row = runJob(replay.job, *device);
    while (replay.row.status == Status::Mismatch && replay.row.mismatch &&
           replay.job.stopExpecting(replay.row.mismatch->output)) {
        replay.unsteadyOutputs.push_back(replay.row.mismatch->output);
        replay.row = runJob(replay.job, *device);
    }
    if (replay.unsteadyOutputs.empty() && isMeasured(replay.row.status)) {
        for (const auto& [name, use] : replay.job.writtenBuffers()) {
            checkUnchangedOutput(replay, name);
        }
    }
    return replay;
}

} // namespace kernelscope
