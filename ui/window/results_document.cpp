#include "window/results_document.hpp"

#include "formats/files.hpp"
#include "formats/results_csv.hpp"
#include "formats/results_json.hpp"
#include "models/background.hpp"
#include "portrait/device_exports.hpp"
#include "style/dialogs.hpp"
#include "style/plain_text.hpp"

#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>

namespace kernelscope {
namespace {

/// True if any row has a user's kernel source. Only JSON stores that text; CSV stores just its hash.
bool holdsOwnSources(const ResultsModel& results) {
    return std::ranges::any_of(results.rows(),
                               [](const Result& row) { return row.build && !row.build->userSource.empty(); });
}

} // namespace

ResultsDocument::ResultsDocument(ResultsModel& results, QWidget& window)
    : results_(results), window_(window) {
    connect(&results, &ResultsModel::runEdited, this, &ResultsDocument::rewriteJournal);
}

void ResultsDocument::open(const QString& path) {
    waitingPaths_.append(path);
    if (waitingPaths_.size() == 1) {
        openNext();
    }
}

// Files are read one at a time, so that the rows keep the order of the files.
void ResultsDocument::openNext() {
    const auto finishAndOpenNext = [this](const QString& status) {
        waitingPaths_.removeFirst();
        if (!waitingPaths_.empty()) {
            openNext();
        }
        emit finished(status);
    };
    const QString path = waitingPaths_.front();
    const QString name = QFileInfo(path).fileName();
    // The first function runs on another thread. This thread then calls the second with its result, or the
    // third with its error.
    inBackground(
        this, [path, name] { return splitIntoRuns(readResultsFile(path.toStdString()), name.toStdString()); },
        [this, path, name, finishAndOpenNext](std::deque<NamedRun> runs) {
            const std::size_t rowsBefore = results_.rows().size();
            emit opened(addRuns(std::move(runs), /*areFromFile=*/true), path);
            const std::size_t count = results_.rows().size() - rowsBefore;
            if (count == 0) {
                finishAndOpenNext("Opened " + name);
            } else {
                finishAndOpenNext(QString("Opened %1 from %2").arg(qt(counted(count, "row")), name));
            }
        },
        [this, finishAndOpenNext](const Diagnostic& error) {
            emit failed(error);
            finishAndOpenNext("The file was not opened");
        });
}

std::vector<std::size_t> ResultsDocument::addRuns(std::deque<NamedRun> runs, bool areFromFile) {
    std::vector<std::size_t> added;
    for (NamedRun& run : runs) {
        added.push_back(results_.addRun({.name = qt(run.name).simplified(), .isFile = areFromFile}));
        results_.append(std::move(run.results), added.back(), /*needsExport=*/!areFromFile);
    }
    results_.settle(); // updates the views at once
    return added;
}

void ResultsDocument::askAndOpen() {
    for (const QString& path : QFileDialog::getOpenFileNames(&window_, "Open results", {},
                                                             "Results (*.csv *.json);;All files (*)")) {
        open(path);
    }
}

void ResultsDocument::askAndExport(const ShownResults* shown, bool prefersJson,
                                   const std::function<void()>& whenWritten) {
    const std::vector<ExportChoice> choices = exportChoicesOf(results_, shown, prefersJson);
    std::vector<SaveChoice> offers;
    for (const ExportChoice& choice : choices) {
        offers.push_back(choice.offer);
    }
    const auto [path, position] = askWhatToSave(window_, "Export", offers);
    if (path.isEmpty()) {
        return;
    }
    const ExportChoice& choice = choices.at(position);
    if (choice.content == ExportChoice::Content::Rows || path.endsWith(".json", Qt::CaseInsensitive)) {
        exportRows(choice, path, whenWritten);
    } else if (choice.content == ExportChoice::Content::Portraits) {
        writeFileAtomically(path.toStdString(), formatPortraitsCsv(choice.summaries));
        emit finished("Exported the portrait to " + path + ". To open it here again, export JSON.");
    } else if (shown != nullptr && shown->devices) {
        writeFileAtomically(path.toStdString(), formatDeviceTableCsv(*shown->devices));
        emit finished("Exported the table of devices to " + path);
    }
}

void ResultsDocument::exportRows(const ExportChoice& choice, const QString& path,
                                 const std::function<void()>& whenWritten) {
    const bool isJson = path.endsWith(".json", Qt::CaseInsensitive);
    ResultsFile file{results_.copyOf(choice.rows)};
    if (isJson) {
        file.summaries = choice.summaries;
    }
    const std::vector<std::uint64_t> written = results_.unexportedAmong(choice.rows, file.summaries);
    const std::size_t leftOut = std::max(results_.liveRows().size(), choice.rows.size()) - choice.rows.size();
    ++exportsUnderWay_;
    // Another thread writes a copy of the results, since a run may add rows meanwhile.
    inBackground(
        this,
        [path, isJson, copy = std::make_shared<const ResultsFile>(std::move(file))] {
            if (isJson) {
                writeResultsJson(path.toStdString(), *copy);
            } else {
                writeResultsCsv(path.toStdString(), copy->rows);
            }
            return copy->rows.size();
        },
        // `written` names the unsaved runs at the start of the export, each with a number that changes when
        // it gains rows. A run that gains rows meanwhile therefore still counts as unsaved.
        [this, path, isJson, whenWritten, written, leftOut](std::size_t count) {
            --exportsUnderWay_;
            results_.markExported(written);
            QString status = QString("Exported %1 to %2").arg(qt(counted(count, "row")), path);
            if (leftOut > 0) {
                status += qt(fmt::format(", without the {} not shown", withThousands(leftOut)));
            }
            if (!isJson && holdsOwnSources(results_)) {
                status += ". To keep your kernels' text too, export JSON.";
            }
            emit finished(status);
            if (whenWritten) {
                whenWritten();
            }
        },
        [this](const Diagnostic& error) {
            --exportsUnderWay_;
            emit failed(error);
            emit finished("The results were not exported");
        });
}

void ResultsDocument::whenSafeToDiscard(const std::function<void()>& proceed) {
    if (!hasUnsavedRows()) {
        proceed();
        return;
    }
    const char* text = "The latest results are not in a file yet.";
    if (results_.unexportedAmong(results_.liveRows(), /*summaries=*/{}).empty()) {
        text = "The latest portrait is not in a file yet. Only JSON keeps it.";
    }
    QMessageBox question(QMessageBox::Question, "KernelScope", text,
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &window_);
    question.button(QMessageBox::Save)->setText("Export…");
    question.button(QMessageBox::Discard)->setText("Discard");
    const int answer = question.exec();
    if (answer == QMessageBox::Save) {
        const auto hasUnsavedPortrait = [this] {
            return !results_.unexportedAmong(/*rows=*/{}, results_.summaries()).empty();
        };
        const auto whenWritten = [this, proceed, hasUnsavedPortrait] {
            if (hasUnsavedPortrait()) {
                whenSafeToDiscard(proceed); // The user chose CSV, which holds no portrait.
            } else {
                proceed();
            }
        };
        askAndExport(/*shown=*/nullptr, /*prefersJson=*/hasUnsavedPortrait() || holdsOwnSources(results_),
                     whenWritten);
    } else if (answer == QMessageBox::Discard) {
        // The user gives the rows up, so they no longer count as unsaved.
        results_.markExported(results_.unexported());
        proceed();
    }
}

void ResultsDocument::clear() {
    whenSafeToDiscard([this] {
        // A run may have started while the question was open, or during the export.
        if (hasUnsavedRows() || std::ranges::any_of(results_.runs(), &MeasuredRun::isUnderWay)) {
            emit finished("Nothing was cleared, since a new run has started");
            return;
        }
        results_.clear();
        discardJournal();
        emit finished("Cleared");
    });
}

void ResultsDocument::noteMeasured(const ResultsFile& entry) {
    try {
        if (journal_) {
            journal_->append(entry);
        }
    } catch (const InputError& error) {
        journal_.reset();
        emit failed(Diagnostic::of("New results will not survive a crash, so export them: {}", error.what()));
    }
}

bool ResultsDocument::rewriteJournal() {
    if (!journal_) {
        return false;
    }
    const auto isMeasuredHere = [this](std::size_t run) {
        return !results_.runs()[run].isFile && !results_.runs()[run].isDeleted;
    };
    std::vector<std::size_t> rows;
    for (std::size_t run = 0; run < results_.runs().size(); ++run) {
        if (isMeasuredHere(run)) {
            std::ranges::copy(results_.runs()[run].rows, std::back_inserter(rows));
        }
    }
    const ResultsFile measured{results_.copyOf(rows), results_.summaries(isMeasuredHere)};
    // The old journal stays until the new one is written.
    const std::unique_ptr<Journal> old =
        std::exchange(journal_, std::make_unique<Journal>(recoveryFolder("journals")));
    if (!measured.rows.empty() || !measured.summaries.empty()) {
        noteMeasured(measured); // On a failure, this resets `journal_`.
    }
    if (journal_) {
        old->discard();
    }
    return journal_ != nullptr;
}

void ResultsDocument::discardJournal() {
    if (journal_) {
        journal_->discard();
    }
}

void ResultsDocument::startJournal() {
    journal_ = std::make_unique<Journal>(recoveryFolder("journals"));
    // The journals of windows that crashed. The list is shared because the lambda below must be copyable.
    const auto leftBehind = std::make_shared<std::vector<std::unique_ptr<Journal>>>(
        Journal::leftBehind(recoveryFolder("journals")));
    if (leftBehind->empty()) {
        return;
    }
    auto* question = new QMessageBox(
        QMessageBox::Question, "KernelScope",
        "KernelScope did not close in good order last time. Restore the results that it had measured?",
        QMessageBox::Yes | QMessageBox::Discard | QMessageBox::Cancel, &window_);
    question->setAttribute(Qt::WA_DeleteOnClose);
    question->button(QMessageBox::Yes)->setText("Restore");
    question->button(QMessageBox::Discard)->setText("Discard");
    question->button(QMessageBox::Cancel)->setText("Ask next time");
    connect(question, &QMessageBox::finished, this, [this, leftBehind](int answer) {
        // Move the journals out of the lambda's capture, so that they are released when this call ends, and
        // not only when the message box is deleted.
        std::vector<std::unique_ptr<Journal>> journals;
        journals.swap(*leftBehind);
        for (const std::unique_ptr<Journal>& journal : journals) {
            if (answer == QMessageBox::Yes) {
                restore(*journal);
            } else if (answer == QMessageBox::Discard) {
                journal->discard();
            }
        }
    });
    question->open();
}

void ResultsDocument::restore(Journal& leftBehind) {
    try {
        ResultsFile restored = leftBehind.read();
        const std::size_t count = restored.rows.size();
        // What was measured of the devices belonged to no run.
        results_.append({.summaries = std::exchange(restored.summaries, {})}, /*run=*/std::nullopt,
                        /*needsExport=*/true);
        const std::vector<std::size_t> runs =
            addRuns(splitIntoRuns(std::move(restored), "Restored"), /*areFromFile=*/false);
        // Delete the old journal only if this window's own journal now holds the rows.
        if (rewriteJournal()) {
            leftBehind.discard();
        }
        emit opened(runs, {});
        emit finished(QString("Restored %1").arg(qt(counted(count, "row"))));
    } catch (const InputError& error) {
        emit failed(error.diagnostic());
    }
}

} // namespace kernelscope

#include "moc_results_document.cpp"
