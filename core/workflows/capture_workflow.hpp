#pragma once

#include "runs/expansion.hpp"
#include "workflows/replay.hpp"

namespace kernelscope {

struct CaptureSettings {
    std::vector<std::string> program; ///< The program and its arguments.
    std::string launch;               ///< KERNEL for a typical launch of the kernel, or KERNEL:N for its Nth.
    std::string folder;               ///< Where the job goes. Empty means a folder named after the kernel.
    std::string timeout;              ///< As typed after --timeout.
};

struct Capture {
    std::string jobPath;
    std::uint64_t launchNumber = 0; ///< Among the launches of its kernel's name, from 1.
    std::uint64_t launchCount = 0;
    Replay replay; ///< Its job has moved to `jobPath` since.
};

/// Runs the program to its end, saves one of its launches as a job, and runs that job. If a typical launch is
/// wanted and the first is none, the program runs twice. This process's handling of signals changes while the
/// program runs, so the window has kernelscope-cli do this (see ChildOutcome). Throws InputError if there is
/// no such launch, and Error if the launch cannot become a job or the user cancels.
Capture captureLaunch(const CaptureSettings& settings, const DeviceChooser& listDevices,
                      const CampaignRunner& runToEnd);

} // namespace kernelscope
