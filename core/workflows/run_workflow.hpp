#pragma once

#include "runs/expansion.hpp"
#include "runs/run_options.hpp"
#include "workflows/active_run.hpp"

namespace kernelscope {

/// A run whose options are valid and whose jobs are known. Nothing has been written or measured yet.
struct PreparedRun {
    Sweep sweep;                ///< The parsed options, of which each combination is a job.
    std::vector<Batch> batches; ///< The jobs, in one batch for each device.
    OutputOptions outputs;
    std::string command; ///< The command line that repeats the run.
};

/// Reads the files that the options name, makes the jobs, and applies the kept tunings. This may take
/// seconds, and can be done on any thread. Throws InputError.
PreparedRun prepareRun(const RunOptions& options, const OutputOptions& outputs,
                       const DeviceChooser& chooseDevices);

/// Opens the output files, and returns the run, which has not started yet. A resumed run leaves out the jobs
/// that its CSV file already holds. Throws InputError.
std::unique_ptr<ActiveRun> openRun(PreparedRun prepared, JobQueue& queue);

/// Collects the fastest row for each problem on each device, in a run that tries several shapes. A shape is a
/// dispatch or, for a job file, a combination of its parameters and groups.
class FastestRows {
public:
    explicit FastestRows(const Sweep& sweep) : hasSeveralShapes_(countShapes(sweep) > 1) {}

    void add(const Result& row);
    /// Ordered by host, device and problem. Empty if the run has only one shape.
    [[nodiscard]] std::vector<Result> rows() const;

private:
    /// Host, device, case, type, size and a job file's named sizes.
    using ProblemOnDevice =
        std::tuple<std::string, Result::Count, std::string, ElementType, std::uint64_t, ParameterList>;

    bool hasSeveralShapes_; ///< See countShapes().
    std::map<ProblemOnDevice, Result> fastest_;
};

} // namespace kernelscope
