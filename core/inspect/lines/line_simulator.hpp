#pragma once

#include "runs/run_options.hpp"
#include "runs/sweep.hpp"
#include "workers/job_queue.hpp"

namespace kernelscope {

/// Like buildSweep(), but a job file may have --wave too, which then sets only the cost model's wave
/// size. Throws InputError.
Sweep sweepForLines(RunOptions options);

/// Returns the jobs whose lines a sweep asks for, on `device` or else in the simulator. A job file gives
/// one job for each combination of the values that were set by name. Its other sizes and parameters get the
/// first values that meet the constraints. Throws InputError.
std::vector<Job> lineJobsOf(Sweep sweep, const std::optional<DeviceInfo>& device);

/// Runs jobs in the simulator with KernelScope's plugin. Each row that it gives has costs, or else a message.
class LineSimulator : public JobQueue {
public:
    /// Throws Unsupported if Oclgrind or the plugin is missing.
    static void requireInstalled();
    [[nodiscard]] static bool isInstalled();

    /// Throws as requireInstalled() does.
    void simulate(std::vector<Job> jobs);
};

/// Says why a row has no costs.
std::string whyUncosted(const Result& row, CostSource source);

} // namespace kernelscope
