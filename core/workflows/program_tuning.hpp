#pragma once

#include "recording/control/busy_launches.hpp"
#include "recording/control/program_comparison.hpp"
#include "runs/expansion.hpp"
#include "workflows/replay.hpp"

namespace kernelscope {

struct ProgramTuningSettings {
    std::vector<std::string> program; ///< The program and its arguments.
    std::string overridesPath;        ///< The file to write.
    /// The groups to try, as typed after --group. If empty, the groups that divide each kernel's grid are
    /// tried.
    std::string groups;
    std::string timeout; ///< As typed after --timeout.
};

/// Is told of each step of tuneProgram(), in the order of these functions. A kernel is busy if its launches
/// with one grid take a noticeable share of the time of all kernels.
class ProgramTuningListener {
public:
    virtual ~ProgramTuningListener() = default;

    /// The settings are valid, and the program is about to run for the first time.
    virtual void started() = 0;
    // One of these two is called for each of the program's busy kernels.
    virtual void foundGroup(const BusyLaunches& busy, const Extent& group) = 0;
    virtual void leftAlone(const BusyLaunches& busy, const std::string& reason) = 0;
    // These are called only if a group was found.
    virtual void startedTimingInProgram() = 0;
    virtual void timedKernel(const Override& entry, const ProgramComparison::KernelGain& gain) = 0;
    /// Called only if some kernel has clearly gained.
    virtual void timedWholeProgram(const ProgramComparison::WallGain& gain) = 0;
};

struct ProgramTuning {
    std::vector<Override> overrides;
    bool hasTriedAny = false; ///< Whether another group was run for any kernel.
};

/// Captures the program's busiest kernels, finds the fastest group for each, and then times the program with
/// and without these groups. The groups that make their kernels clearly faster are written to the overrides
/// file and returned, unless together they slow the whole program or change its output or exit status. Throws
/// InputError, or Error if the program fails or the user cancels. The file is written even if no group is
/// left.
ProgramTuning tuneProgram(const ProgramTuningSettings& settings, const DeviceChooser& listDevices,
                          const CampaignRunner& runToEnd, ProgramTuningListener& listener);

} // namespace kernelscope
