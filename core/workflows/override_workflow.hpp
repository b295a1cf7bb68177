#pragma once

#include "recording/control/program_comparison.hpp"
#include "runs/expansion.hpp"
#include "runs/run_options.hpp"
#include "workflows/replay.hpp"

namespace kernelscope {

/// What `apply` is to put into a program.
struct OverrideSettings {
    /// Its `jobFile` is a captured job or an overrides file. `assignments`, `groups` and `tolerance` go only
    /// with a job, and `timeout` with both.
    RunOptions options;
    bool isUnchecked = false; ///< The change is meant to alter the program's results.
};

struct PreparedOverrides {
    std::vector<OverrideOrder> orders;
    /// For each entry of an overrides file whose captured job is not valid, a sentence that says so. It has
    /// no order.
    std::vector<std::string> refusals;
};

/// Reads the file, and validates each captured job that it is or refers to. Throws InputError, or Error if
/// the file is a job that does not pass.
PreparedOverrides prepareOverrides(const OverrideSettings& settings, const DeviceChooser& listDevices,
                                   const CampaignRunner& runToEnd);

/// Runs the program several times with and without the overrides, in turns, and with its output hidden.
/// Throws Error if the user cancels.
OverrideGains measureOverrides(const std::vector<std::string>& program,
                               const std::vector<OverrideOrder>& orders);

} // namespace kernelscope
