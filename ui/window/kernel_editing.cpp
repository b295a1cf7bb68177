// MainWindow's part in editing, running and checking a kernel.

#include "cases/catalogue.hpp"
#include "runs/sweep_builder.hpp"
#include "style/dialogs.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"
#include "window/commands.hpp"
#include "window/main_window.hpp"

#include <QDockWidget>
#include <QFileDialog>
#include <QFontDatabase>
#include <QMenuBar>

namespace kernelscope {
namespace {

constexpr auto editorTitle = "Kernel";

QDockWidget* dockOf(const QWidget* panel) {
    return qobject_cast<QDockWidget*>(panel->parentWidget());
}

/// A traceback is too long for a label, and says in its last line what went wrong.
QString gistOf(const std::string& message) {
    const QString text = qt(message);
    return text.contains("Traceback") ? text.section('\n', 0, 0) + ' ' + text.section('\n', -1) : text;
}

QString speedOf(const Result& row) {
    const auto shown = [&](const char* name) { return column(name).display(row); };
    return qt(fmt::format(
        "{} µs, {} GB/s{}{}", shown("median_us"), shown("gb_per_s"),
        row.isFromJobFile && row.gflopPerS ? ", " + shown("gflop_per_s") + " GFLOP/s" : "",
        row.isFromJobFile && !row.settings().empty() ? " with " + formatParameters(row.settings()) : ""));
}

} // namespace

void MainWindow::addEditorDocks(QDockWidget* setup, QDockWidget* results) {
    QDockWidget* editor = addDock(editorTitle, editor_, Qt::LeftDockWidgetArea);
    editor->setTitleBarWidget(new QWidget);
    editor->toggleViewAction()->setVisible(false);
    setTabPosition(Qt::LeftDockWidgetArea, QTabWidget::North);
    tabifyDockWidget(setup, editor);
    editor->hide();

    log_->setObjectName("log");
    log_->setAccessibleName("Log");
    log_->setReadOnly(true);
    log_->setLineWrapMode(QPlainTextEdit::NoWrap);
    log_->setMaximumBlockCount(5000);
    log_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    log_->setPlaceholderText("What a kernel prints with printf in its first launch appears here.");
    log_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    log_->setMinimumHeight(60);
    QDockWidget* log = addDock("Log", log_, Qt::BottomDockWidgetArea);
    log->setTitleBarWidget(new QWidget);
    tabifyDockWidget(results, log);
}

void MainWindow::addKernelMenu() {
    QMenu& menu = *menuBar()->addMenu("&Kernel");
    actions_.editCopy = menu.addMenu("&Edit a copy");
    actions_.editCopy->menuAction()->setToolTip("Open a built-in kernel's source, to change and run it");
    for (const BuiltInCase* builtInCase : allCases()) {
        QMenu& variants = *actions_.editCopy->addMenu(qt(builtInCase->name()));
        for (const Variant& variant : builtInCase->facts().variants) {
            const std::string name = builtInCase->name() + ':' + variant.name;
            addCommand(variants, qt("edit " + name), qt(variant.name), {}, [this, name] { editCopy(name); });
        }
    }
    addCommand(menu, "openKernel", "&Open a kernel or a job…", QKeySequence("Ctrl+Shift+O"), [this] {
        const QString path = QFileDialog::getOpenFileName(this, "Open a kernel or a job", {},
                                                          "Kernels and jobs (*.cl *.toml);;All files (*)");
        if (!path.isEmpty()) {
            openKernel(path);
        }
    });
    menu.addSeparator();
    actions_.runKernel =
        addCommand(menu, "runKernel", "&Run", QKeySequence("Ctrl+Return"), [this] { runKernel(); });
    actions_.runKernel->setShortcuts({QKeySequence("Ctrl+Return"), QKeySequence("Ctrl+Enter")});
    actions_.runKernel->setIcon(runIcon());
    actions_.check =
        addCommand(menu, "check", "&Check", QKeySequence("F9"), [this] { runner_.check(setup_->options()); });
    actions_.check->setToolTip(
        "Look for races, stray accesses and uninitialised values, under Oclgrind (F9)");
    editor_->addActionButtons({actions_.runKernel, actions_.tune, actions_.check});
}

void MainWindow::connectEditor() {
    connect(&kernel_, &KernelDocument::replaced, this, &MainWindow::kernelReplaced);
    connect(setup_, &SetupPanel::changed, this, &MainWindow::reviewKernel);
    connect(setup_->findChild<CaseTree*>(), &CaseTree::copyWanted, this, &MainWindow::editCopy);
    connect(&selection_, &Selection::sourceWanted, this, &MainWindow::editSourceOf);
    connect(editor_, &EditorPanel::runWanted, actions_.runKernel, &QAction::trigger);
    connect(editor_, &EditorPanel::finished, this, &MainWindow::showStatus);
    connect(editor_, &EditorPanel::failed, this, &MainWindow::showError);
    connect(&setup_->devices(), &DevicePanel::changed, this,
            [this] { editor_->setDevice(setup_->devices().firstOpenclDevice()); });

    // Nobody can answer in an unattended run, and its command line has named the job.
    runner_.setPythonQuestion(
        [this](const QString& path) { return startup_.isUnattended || askToRunPython(*this, path); });
    connect(&runner_, &RunController::finished, this, &MainWindow::showKernelRun);
    connect(&runner_, &RunController::checked, this, &MainWindow::showCheck);
    connect(&runner_, &RunController::printed, this, [this](const QString& text) {
        if (log_->document()->isEmpty()) {
            dockOf(log_)->raise();
        }
        log_->moveCursor(QTextCursor::End);
        log_->insertPlainText(text);
    });
    connect(&results_, &ResultsModel::modelReset, log_, &QPlainTextEdit::clear);
}

void MainWindow::kernelReplaced() {
    const bool isOpen = kernel_.isOpen();
    classroom_->leave();
    runner_.setKeepsWorker(isOpen);
    kernelRunStart_.reset();
    runsKernelAgain_ = false;
    kernelObstacle_.reset();
    if (dockOf(editor_)->isHidden() != isOpen) {
        return;
    }
    // While the editor is open, both left docks have tabs, so the setup needs no title bar.
    delete dockOf(setup_)->titleBarWidget();
    dockOf(setup_)->setTitleBarWidget(isOpen ? new QWidget : nullptr);
    dockOf(editor_)->setVisible(isOpen);
    QWidget* front = isOpen ? static_cast<QWidget*>(editor_) : setup_;

    QMetaObject::invokeMethod(
        this,
        [this, front, isOpen] {
            dockOf(front)->raise();
            front->setFocus();

            resizeDocks({dockOf(front), dockOf(validation_)},
                        {front->sizeHint().width(), isOpen ? 220 : validation_->sizeHint().width()},
                        Qt::Horizontal);
        },
        Qt::QueuedConnection);
}

void MainWindow::openKernel(const QString& path) {
    guarded([&] {
        if (editor_->closeDocument()) {
            kernel_.open(path);
        }
    });
}

void MainWindow::editCopy(const std::string& caseAndVariant) {
    guarded([&] {
        if (!editor_->closeDocument()) {
            return;
        }
        kernel_.openCopy(caseAndVariant);
        // Run the original first, as a baseline for the edits.
        RunOptions original = setup_->options();
        original.source.clear();
        original.sourceText.reset();
        if (!setup_->obstacle()) {
            const std::vector<std::uint64_t> sizes = parseTypedOptions(original).sizes;
            plots_->showTab(sizes.size() > 1 ? PlotPanel::Curves : PlotPanel::Bars,
                            sizes.empty() ? std::nullopt : std::optional(sizes.front()));
            runner_.run(original, setup_->devices().ticked(), {});
        }
    });
}

void MainWindow::editSourceOf(const Result& row) {
    const std::string variant = row.caseName + ':' + row.variant;
    if (row.source.empty()) {
        return editCopy(variant);
    }
    // If the row came from the open kernel, restore its source as an edit that can be undone.
    if (row.isFromJobFile ? kernel_.job().name() == qt(row.caseName) : kernel_.variant() == variant) {
        return kernel_.setSourceText(qt(row.build->userSource));
    }
    guarded([&] {
        if (row.isFromJobFile) {
            throw InputError("open {} first; its source is then replaced by this row's", row.caseName);
        }
        if (editor_->closeDocument()) {
            kernel_.openCopy(variant, row.build->userSource);
        }
    });
}

void MainWindow::runKernel() {
    runsKernelAgain_ = runner_.isRunning();
    if (!runsKernelAgain_) {
        run();
    }
}

// Shows in the editor why the kernel cannot run, since the editor covers the setup panel.
void MainWindow::reviewKernel() {
    const auto obstacle =
        kernel_.isOpen() && !kernel_.job().path.isEmpty() ? setup_->obstacle() : std::nullopt;
    if (std::exchange(kernelObstacle_, obstacle) == obstacle) {
        return;
    }
    if (obstacle) {
        editor_->showOutcome(Tone::Bad, qt(obstacle->describe()), {*obstacle});
    } else {
        editor_->showOutcome(Tone::Neutral, EditorPanel::usualHint, {});
    }
}

void MainWindow::showKernelRun() {
    const std::deque<Result>& rows = results_.rows();
    const std::size_t first = std::exchange(kernelRunStart_, std::nullopt).value_or(rows.size());
    if (first < rows.size()) {
        // Report a failure if there is one, and otherwise the fastest row. Both prefer the largest size.
        const auto telling = std::ranges::min_element(
            rows.begin() + static_cast<std::ptrdiff_t>(first), rows.end(), {}, [](const Result& row) {
                return std::tuple(!isFailure(row.status), !isMeasured(row.status), ~row.size, row.medianUs);
            });
        const Result& row = *telling;
        const std::vector<Diagnostic> notes = diagnosticsOf(row);
        const QString detail =
            isMeasured(row.status) ? speedOf(row) + (row.message.empty() ? "" : "; " + qt(row.message))
            : notes.empty()
                ? gistOf(row.message)
                : qt(fmt::format("{}:{}: {}", notes[0].place.file, notes[0].place.line, notes[0].text));
        editor_->showOutcome(
            toneOf(row.status),
            QString("%1 %2: %3").arg(statusSymbol(row.status), qt(nameOf(row.status)), detail), notes);
        selection_.select(static_cast<std::size_t>(telling - rows.begin()));
        if (row.mismatch) {
            plots_->showTab(PlotPanel::Explain);
        }
    }
    if (runsKernelAgain_) {
        const bool wasCancelled = runner_.tally().countOf(Status::Cancelled) > 0;
        runsKernelAgain_ = !wasCancelled;
        if (runsKernelAgain_) {
            QMetaObject::invokeMethod(this, &MainWindow::runKernel, Qt::QueuedConnection);
        }
    }
}

void MainWindow::showCheck(const CheckReport& report) {
    const std::vector<Diagnostic> notes = report.notes();
    const QString text = qt(report.describe());
    editor_->showOutcome(report.isClean()                                 ? Tone::Good
                         : report.wasCancelled() && report.faults.empty() ? Tone::Neutral
                                                                          : Tone::Bad,
                         report.faults.empty()
                             ? text.section('\n', 0, 0)
                             : "✕ The check found " + counted(report.faults.size(), "fault") +
                                   qt(report.loweredSizes.empty() ? "" : " at " + report.loweredSizes) + '.',
                         notes);
    validation_->showDetails(text);
}

} // namespace kernelscope
