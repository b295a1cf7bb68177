#pragma once

#include "runs/run_options.hpp"
#include "runs/sweep.hpp"
#include "workers/job_queue.hpp"

namespace kernelscope {

/// Like buildSweep(), but a job file may have --wave too, which then sets only the cost model's wave
/// size. Throws InputError.
Sweep sweepForLines(RunOptions options);

/// Returns the jobs that measure the costs of lines for a sweep: with the counters of `device`, or in the
/// simulator if there is no device. A job file gives one job for each combination of the groups and of the
/// values that the user set by name, as with --set. Its other sizes and parameters get the first values that
/// meet the constraints. Throws InputError, also if that makes more than 64 jobs.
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
