#include "window/results_document.hpp"

#include "formats/results_csv.hpp"
#include "models/background.hpp"
#include "style/plain_text.hpp"

#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>

namespace kernelscope {
namespace {

constexpr auto csvFilter = "Results (*.csv)";

} // namespace

QString askForSavePath(QWidget& window, const QString& title, const QString& name, const QString& filters) {
    QFileDialog dialog(&window, title, {}, filters);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.selectFile(name);
    dialog.setDefaultSuffix(QFileInfo(name).suffix());
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, [&](const QString& filter) {
        dialog.setDefaultSuffix(filter.section("*.", 1).chopped(1));
    });
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().front() : "";
}

ResultsDocument::ResultsDocument(ResultsModel& results, QWidget& window)
    : results_(results), window_(window) {}

void ResultsDocument::open(const QString& path) {
    waitingPaths_.append(path);
    if (waitingPaths_.size() == 1) {
        openNext();
    }
}

// One at a time, so that the rows keep the order of the files.
void ResultsDocument::openNext() {
    const auto moveOn = [this](const QString& status) {
        waitingPaths_.removeFirst();
        if (!waitingPaths_.empty()) {
            openNext();
        }
        emit finished(status);
    };
    const QString path = waitingPaths_.front();
    inBackground(
        this, [path] { return readResultsCsv(path.toStdString()); },
        [this, path, moveOn](std::vector<Result> rows) {
            const std::size_t count = rows.size();
            results_.append(std::move(rows));
            results_.settle();
            moveOn(QString("Opened %1 rows from %2").arg(count).arg(QFileInfo(path).fileName()));
        },
        [this, moveOn](const std::string& message) {
            emit failed(message);
            moveOn("The file was not opened");
        });
}

void ResultsDocument::askAndOpen() {
    for (const QString& path : QFileDialog::getOpenFileNames(&window_, "Open results", {},
                                                             QString(csvFilter) + ";;All files (*)")) {
        open(path);
    }
}

void ResultsDocument::askAndExport(const std::function<void()>& whenWritten) {
    const QString path = askForSavePath(window_, "Export results", "results.csv", csvFilter);
    if (path.isEmpty()) {
        return;
    }
    ++exportsUnderWay_;
    inBackground(
        this,
        [path, rows = std::vector(results_.rows().begin(), results_.rows().end())] {
            writeResultsCsv(path.toStdString(), rows);
            return rows.size();
        },
        [this, path, whenWritten, revision = revision_](std::size_t count) {
            --exportsUnderWay_;
            savedRevision_ = revision;
            emit finished(QString("Exported %1 rows to %2").arg(count).arg(path));
            if (whenWritten) {
                whenWritten();
            }
        },
        [this](const std::string& message) {
            --exportsUnderWay_;
            emit failed(message);
            emit finished("The results were not exported");
        });
}

void ResultsDocument::whenSafeToDiscard(const std::function<void()>& proceed) {
    if (!hasUnsavedRows()) {
        return proceed();
    }
    QMessageBox question(QMessageBox::Question, "KernelScope", "The latest results are not in a file yet.",
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &window_);
    question.button(QMessageBox::Save)->setText("Export…");
    question.button(QMessageBox::Discard)->setText("Discard");
    const int answer = question.exec();
    if (answer == QMessageBox::Save) {
        askAndExport(proceed);
    } else if (answer == QMessageBox::Discard) {
        savedRevision_ = revision_;
        proceed();
    }
}

void ResultsDocument::clear() {
    whenSafeToDiscard([this] {
        results_.clear();
        emit finished("Cleared");
    });
}

} // namespace kernelscope
