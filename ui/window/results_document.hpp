#pragma once

#include "models/results_model.hpp"
#include "runs/journal.hpp"
#include "window/export_choices.hpp"

#include <QWidget>

#include <functional>

namespace kernelscope {

/// The results as a document: opening, exporting, journalling, and asking before measurements are thrown
/// away. The journal is a file that gets each row as it is measured, so that the rows survive a crash.
class ResultsDocument : public QObject {
    Q_OBJECT

public:
    ResultsDocument(ResultsModel& results, QWidget& window);

    /// Adds the file's rows to the existing ones, so that runs can be compared.
    void open(const QString& path);
    void askAndOpen();
    /// Asks what to export and where, as exportChoicesOf() offers it, and writes it in the background. Calls
    /// `whenWritten` only if the export succeeds.
    void askAndExport(const ShownResults* shown, bool prefersJson,
                      const std::function<void()>& whenWritten = {});
    /// Starts journalling measured rows, and offers to restore those of any window that crashed or was
    /// killed.
    void startJournal();
    /// Deletes the journal on a normal close or a clear, so that its rows are not offered at the next start.
    void discardJournal();

    /// Calls `proceed` once the measured rows are in a file, or the user has chosen to discard them.
    void whenSafeToDiscard(const std::function<void()>& proceed);
    /// Removes all results, after asking about any that are not in a file.
    void clear();

    /// Appends the new rows to the journal, from which they can be restored after a crash.
    void noteMeasured(const ResultsFile& entry);
    [[nodiscard]] bool hasUnsavedRows() const { return !results_.unexported().empty(); }
    [[nodiscard]] bool isBusy() const { return !waitingPaths_.empty() || exportsUnderWay_ > 0; }

signals:
    void finished(const QString& status);
    /// `path` is empty for results that were restored after a crash.
    void opened(const std::vector<std::size_t>& runs, const QString& path);
    void failed(const kernelscope::Diagnostic& error);

private:
    /// Reads the first of `waitingPaths_` in the background, and then goes on to the next.
    void openNext();
    /// Adds the rows from the journal of a window that crashed, in their runs.
    void restore(Journal& leftBehind);
    /// Adds the runs to the results, and returns their numbers. Runs that are from no file need exporting.
    std::vector<std::size_t> addRuns(std::deque<NamedRun> runs, bool areFromFile);
    /// Writes rows as JSON if the name ends in .json, and otherwise as CSV.
    void exportRows(const ExportChoice& choice, const QString& path,
                    const std::function<void()>& whenWritten);
    /// Replaces the journal by one with the measured runs as they are now. Returns false if that fails.
    bool rewriteJournal();

    ResultsModel& results_;
    QWidget& window_;
    std::unique_ptr<Journal> journal_;
    QStringList waitingPaths_; ///< The files to open. The first is being read.
    int exportsUnderWay_ = 0;
};

} // namespace kernelscope
