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
    std::vector<Fault> faults; ///< Merged from all runs, and sorted by file and line.
    bool isCutShort = false;   ///< Oclgrind stopped reporting, so there may be more.
    bool looksForUninitialised = true;
    /// Names the sizes if a fault was found at a lowered size, and the job's own size was too large to try.
    std::string loweredSizes;

    /// The faults and build errors, each at its line.
    [[nodiscard]] std::vector<Diagnostic> notes() const;
    /// Some job ran, every supported job ran to its end, and no fault was found.
    [[nodiscard]] bool isClean() const;
    /// The row of a cancellation, or else of the first job that did not run to its end. Null if all did.
    [[nodiscard]] const Result* causeOfFailure() const;
    [[nodiscard]] bool wasCancelled() const {
        return !runs.empty() && runs.back().row.status == Status::Cancelled;
    }
    [[nodiscard]] std::string describe() const;
};

/// Finds Oclgrind on the PATH. If it is missing, throws Unsupported with installation instructions.
QString oclgrindPath();

/// Runs jobs under Oclgrind, a simulator that sees every access to memory.
class Checker : public QObject {
    Q_OBJECT

public:
    Checker();

    /// Throws as oclgrindPath() does.
    void start(const std::vector<Job>& jobs);
    void cancel();
    [[nodiscard]] bool isRunning() const { return !waiting_.empty(); }
    [[nodiscard]] const CheckReport& report() const { return report_; }
    [[nodiscard]] const std::optional<Diagnostic>& rejection() const { return queue_.rejection(); }

signals:
    void progressed(std::size_t done, std::size_t total, const std::string& label);
    void finished();

private:
    void startNext();
    void digest(const Result& row);

    JobQueue queue_;
    QTemporaryDir folder_;
    std::deque<Job> waiting_; ///< The first one is running.
    std::string printed_;
    CheckReport report_;
};

} // namespace kernelscope
