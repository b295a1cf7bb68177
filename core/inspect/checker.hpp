#pragma once

#include "analysis/build_errors.hpp"
#include "inspect/oclgrind_log.hpp"
#include "workers/job_queue.hpp"

#include <QTemporaryDir>

#include <deque>

namespace kernelscope {

/// What the search for data races and stray accesses has found.
struct CheckReport {
    struct Run {
        Result row;
        OperationCounts counts{};
        std::uint64_t elements = 0; ///< The divisor for per-element counts.
    };

    std::vector<Run> runs;
    std::vector<Fault> faults;         ///< Merged from all runs, and sorted by file and line.
    bool isCutShort = false;           ///< Oclgrind stopped reporting, so there may be more.
    bool looksForUninitialised = true; ///< False if a job uses images.
    /// Set if a fault was found at a lowered size, and the job's own size was too large to confirm it at. It
    /// names both, in the form "SIZES, lowered from SIZES".
    std::string loweredSizes;

    /// The faults and build errors, each at its line.
    [[nodiscard]] std::vector<Diagnostic> notes() const;
    /// Some job ran, every supported job ran to its end, and no fault was found.
    [[nodiscard]] bool isClean() const;
    /// The row of a cancellation, or else of the first job that did not run to its end. Null if all did.
    /// Unlike isClean(), it counts an unsupported job too.
    [[nodiscard]] const Result* causeOfFailure() const;
    [[nodiscard]] bool wasCancelled() const {
        return !runs.empty() && runs.back().row.status == Status::Cancelled;
    }
};

/// Runs jobs under Oclgrind, a simulator that sees every access to memory.
class Checker : public QObject {
    Q_OBJECT

public:
    Checker();

    /// Throws as oclgrindCommand() does.
    void start(const std::vector<Job>& jobs);
    void cancel();
    [[nodiscard]] bool isRunning() const { return !waiting_.empty(); }
    [[nodiscard]] const CheckReport& report() const { return report_; }
    /// The mistake in the job file that ended the check, if any.
    [[nodiscard]] const std::optional<Diagnostic>& rejection() const { return queue_.rejection(); }

signals:
    void progressed(std::size_t done, std::size_t total, const std::string& label);
    void finished();

private:
    /// Starts the first waiting job, or emits `finished` if none is left.
    void startNext();
    /// Adds the finished job and its log to the report. It may instead queue the job again at its own size,
    /// and it drops the waiting jobs after a cancellation or a failed build of the user's source.
    void digest(const Result& row);

    JobQueue queue_;
    QTemporaryDir folder_;    ///< Holds Oclgrind's log.
    std::deque<Job> waiting_; ///< The first one is running.
    std::string printed_;     ///< The running job's output, with the instruction counts.
    CheckReport report_;
};

} // namespace kernelscope
