#pragma once

#include "recording/control/captured_job.hpp"
#include "workers/campaign.hpp"

#include "runs/run_options.hpp"

namespace kernelscope {

/// A captured launch as a job, which has been run once on the program's device.
struct Replay {
    CapturedJob job;
    DeviceInfo device;
    KernelSignature signature;
    Result row;
    /// The outputs in which the unchanged kernel differs from the program's run. They are no longer compared.
    std::vector<std::string> unsteadyOutputs;
};

/// Throws Unsupported if the launch cannot become a job.
Replay writeAndReplay(const CapturedLaunch& launch, const std::string& folder,
                      std::span<const DeviceInfo> devices);

/// Runs a campaign with only a progress bar, and returns its last row.
Result runQuietly(const std::shared_ptr<Campaign>& campaign);

} // namespace kernelscope
