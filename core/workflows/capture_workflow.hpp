#pragma once

#include "runs/expansion.hpp"
#include "workflows/replay.hpp"

namespace kernelscope {

struct CaptureSettings {
    std::vector<std::string> program; ///< The program and its arguments.
    std::string launch;               ///< KERNEL for the kernel's first launch, or KERNEL:N for its Nth.
    std::string folder;               ///< Where the job goes. Empty means a folder named after the kernel.
};

/// Runs the program to its end, saves one of its launches as a job, and runs that job. This process's
/// handling of signals changes while the program runs, so the window has kernelscope-cli do this (see
/// ChildOutcome). Throws InputError if there is no such launch, and Error if the launch cannot become a job.
Replay captureLaunch(const CaptureSettings& settings, const DeviceChooser& listDevices,
                     const CampaignRunner& runToEnd);

} // namespace kernelscope
