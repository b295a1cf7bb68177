#pragma once

#include "analysis/shown_rows.hpp"
#include "analysis/tally.hpp"
#include "formats/results_file.hpp"

#include <QObject>
#include <QTimer>

namespace kernelscope {

/// The rows of one press of Run, or of one opened file.
struct MeasuredRun {
    QString name;
    QString kernel;        ///< The name of the kernel in the editor. Empty for any other run.
    bool isFile = false;   ///< The rows come from an opened file.
    std::string recording; ///< The name of the RecordedDevice, if the file is one of those.
    bool isUnderWay = false;
    bool isDeleted = false;
    std::vector<std::size_t> rows; ///< Indices into ResultsModel::rows(), in rising order.
    Tally tally;
    /// A revision number, which changes with each new row that no file holds. It is 0 if files hold every
    /// row.
    std::uint64_t unexported = 0;

    [[nodiscard]] QString fullName() const {
        if (kernel.isEmpty()) {
            return name;
        }
        return kernel + ": " + name;
    }
};

/// Holds every run that was measured or opened. Rows and runs keep their indices until clear(), since
/// deleting a run only marks it.
class ResultsModel : public QObject {
    Q_OBJECT

public:
    ResultsModel();

    /// Returns the run's index. A duplicate name gets a suffix such as "(2)".
    std::size_t addRun(MeasuredRun run);
    /// Adds rows, and device summaries (the measured limits of a device), to a run. `run` is empty for
    /// summaries that were measured in this window. `needsExport` says that no file holds these yet. The
    /// earlier rows may move in memory, and settled() is then emitted at once.
    void append(ResultsFile results, std::optional<std::size_t> run, bool needsExport = false);
    void endRun(std::size_t run);
    /// A blank name is ignored, and a duplicate gets a suffix.
    void rename(std::size_t run, const QString& name);
    void remove(std::size_t run);
    /// Brings back the run that was deleted last, and returns it.
    std::size_t undoRemoval();
    void clear();
    /// Emits settled() without waiting for the timer.
    void settle();

    [[nodiscard]] const std::deque<Result>& rows() const { return rows_; }
    [[nodiscard]] const std::vector<MeasuredRun>& runs() const { return runs_; }
    [[nodiscard]] std::size_t runOf(std::size_t row) const;
    /// The summaries of the runs for which `wantsRun` holds, and those that belong to no run.
    [[nodiscard]] ShownRows::Summaries summaries(const std::function<bool(std::size_t)>& wantsRun) const;
    [[nodiscard]] ShownRows::Summaries summaries() const;
    /// The rows of all runs that are not deleted.
    [[nodiscard]] std::vector<std::size_t> liveRows() const;
    /// A copy of these rows, each with the present name of its run.
    [[nodiscard]] std::deque<Result> copyOf(std::span<const std::size_t> rows) const;
    /// A copy of everything that is not deleted.
    [[nodiscard]] ResultsFile copyOfAll() const { return {copyOf(liveRows()), summaries()}; }
    [[nodiscard]] bool isEmpty() const;
    [[nodiscard]] bool canUndoRemoval() const { return !removed_.empty(); }
    /// "Run 3" for the third run that is neither an opened file nor of the editor's kernel. Deleted runs
    /// count too.
    [[nodiscard]] QString nextRunName() const;
    /// Adds a suffix such as "(2)" if runs of a kernel with this name exist.
    [[nodiscard]] QString unusedKernelName(const QString& name) const;

    /// The revision numbers of the runs and the portraits that no file holds, if they are wholly among these
    /// rows and summaries. Pass them to markExported() once those have been written. A run that has gained
    /// rows in between then still counts as unexported.
    [[nodiscard]] std::vector<std::uint64_t> unexportedAmong(std::span<const std::size_t> rows,
                                                             const ShownRows::Summaries& summaries) const;
    /// The same for everything that is not deleted.
    [[nodiscard]] std::vector<std::uint64_t> unexported() const;
    void markExported(const std::vector<std::uint64_t>& written);

signals:
    /// The rows or runs have changed. During a run it is rate-limited, for views that redraw everything.
    void settled();
    /// A run has been renamed, deleted or brought back.
    void runEdited();
    /// All runs have been removed. The indices of rows and runs start from 0 again.
    void cleared();

private:
    struct StoredSummary {
        std::shared_ptr<const RunRecord> summary;
        std::optional<std::size_t> run; ///< The run that it was appended to, if any.
        std::uint64_t unexported = 0;   ///< As for a run. Only a portrait is worth asking about.
    };

    /// Returns `name`, with a suffix such as "(2)" if a run other than `run`, of the same kernel, has it.
    [[nodiscard]] QString uniqueName(const QString& name, const MeasuredRun& run) const;

    std::deque<Result> rows_;
    std::vector<MeasuredRun> runs_;
    std::vector<StoredSummary> summaries_;
    std::vector<std::size_t> removed_; ///< The deleted runs, the latest last.
    std::uint64_t revision_ = 0;       ///< The latest value given to a run's `unexported`.
    /// Delays settled() while rows keep arriving.
    QTimer settleTimer_;
};

} // namespace kernelscope
