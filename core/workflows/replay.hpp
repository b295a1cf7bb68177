#pragma once

#include "recording/control/captured_job.hpp"
#include "workers/campaign.hpp"
#include "workers/messages.hpp"

#include <functional>

namespace kernelscope {

/// Runs a campaign to its end, and returns its last row. It throws Error if the user cancels. The front end
/// supplies this function, since only the front end knows how to show progress and how the user cancels.
using CampaignRunner = std::function<Result(const std::shared_ptr<Campaign>&)>;

struct ReplaySettings {
    std::string folder;               ///< Where the job is written.
    std::vector<std::string> program; ///< The command that the launch was captured from.
    std::string timeout;              ///< As typed after --timeout.
};

/// A captured launch as a job, which has been run once on the program's device.
struct Replay {
    CapturedJob job;
    DeviceInfo device;
    KernelSignature signature;
    Result row; ///< From the run of the job as it was finally written.
    /// The outputs that differ between the replay and the program's own run, although the kernel is the same.
    /// The job no longer compares them.
    std::vector<std::string> unsteadyOutputs;
    std::uint64_t dataBytes = 0; ///< The size of its .npy files.
};

/// Writes the launch as a job, runs it, and leaves the job with the strictest validation that the unchanged
/// kernel passes. Throws Unsupported if the launch cannot become a job.
Replay writeAndReplay(const CapturedLaunch& launch, const ReplaySettings& settings,
                      std::span<const DeviceInfo> devices, const CampaignRunner& runToEnd);

/// Compiles the source in a worker, and returns what the compiler says of the kernel. Throws Unsupported.
KernelSignature signatureOfKernel(const std::string& name, const query::ListKernels& source,
                                  const DeviceInfo& device);

/// The device that a recording or a capture calls `name`. Null if it is not among `devices`.
const DeviceInfo* findRecordedDevice(const std::string& name, std::span<const DeviceInfo> devices);

} // namespace kernelscope
