#include "window/main_window.hpp"

#include "formats/files.hpp"
#include "runs/expansion.hpp"
#include "runs/sweep_builder.hpp"
#include "style/dialogs.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"
#include "window/html_report.hpp"

#include <QCloseEvent>
#include <QDockWidget>
#include <QMessageBox>
#include <QScreen>
#include <QSettings>
#include <QStatusBar>

namespace kernelscope {

MainWindow::MainWindow(Startup startup) : startup_(std::move(startup)), status_(plainLabel("status")) {
    setWindowTitle("KernelScope[*]");
    setWindowIcon(QIcon::fromTheme("kernelscope", runIcon()));
    arrangePanels();
    addFileMenu();
    addEditAndRunMenus();
    addKernelMenu();
    classroom_ = std::make_unique<Classroom>(Classroom::Parts{*this, *setup_, *plots_, *editor_, kernel_});
    addViewMenu();
    addHelpMenu();
    addButtons();
    connectPanels();
    connectSelection();
    connectEditor();
    connectRunner();
    connectClassroom();
    setAcceptDrops(true);

    resize(QSize(1280, 720).boundedTo(startup_.isUnattended ? maximumSize() : screen()->availableSize()));
    defaultLayout_ = saveState(layoutVersion);
    if (!startup_.isUnattended) {
        const QSettings settings;
        restoreGeometry(settings.value("v1/geometry").toByteArray());
        restoreState(settings.value("v1/layout").toByteArray(), layoutVersion);
        QMetaObject::invokeMethod(&document_, &ResultsDocument::startJournal, Qt::QueuedConnection);
    }
    kernelReplaced();
    openStartupFiles();
    if (!startup_.isUnattended && kernel_.startRecovery()) {
        status_->setText("The editor has the unsaved kernel from when KernelScope last ended");
    }
    setup_->devices().start(routesOf(startup_.options.launchers, startup_.options.workerPaths));
    updateActions();
}

// The panels refer to this object's members, so delete them before the members are destroyed.
MainWindow::~MainWindow() {
    for (const QDockWidget* dock : findChildren<QDockWidget*>()) {
        dock->disconnect(this);
    }
    classroom_.reset();
    delete centralWidget();
    delete validation_;
    delete table_;
    delete compare_;
    delete setup_;
    delete editor_;
}

QDockWidget* MainWindow::addDock(const QString& title, QWidget* panel, Qt::DockWidgetArea area) {
    auto* dock = new QDockWidget(title, this);
    dock->setObjectName(title);
    dock->setWidget(panel);
    dock->setFeatures(QDockWidget::DockWidgetClosable | QDockWidget::DockWidgetMovable);
    addDockWidget(area, dock);
    return dock;
}

void MainWindow::arrangePanels() {
    setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    QDockWidget* setup = addDock("Devices and setup", setup_, Qt::LeftDockWidgetArea);
    addDock("Validation", validation_, Qt::RightDockWidgetArea);
    QDockWidget* rows = addDock("Results", table_, Qt::BottomDockWidgetArea);
    QDockWidget* changes = addDock("Compare", compare_, Qt::BottomDockWidgetArea);
    setTabPosition(Qt::BottomDockWidgetArea, QTabWidget::North);
    tabifyDockWidget(rows, changes);
    addEditorDocks(setup, changes);
    rows->raise();
    for (QDockWidget* dock : {rows, changes}) {
        dock->setTitleBarWidget(new QWidget); // no title bar, since the tab shows the name
    }
    connect(changes, &QDockWidget::visibilityChanged, compare_, &ComparePanel::setWatched);
    connect(&document_, &ResultsDocument::opened, this, [this, changes] {
        if (std::ranges::count(results_.origins(), true, &ResultsModel::Origin::isFile) == 2) {
            changes->raise();
        }
    });

    status_->setWordWrap(false);
    status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    status_->setIndent(4);
    progress_->setObjectName("progress");
    progress_->setFormat("%v of %m jobs");
    progress_->setFixedSize(220, fontMetrics().height() + 2);
    statusBar()->addWidget(status_, 1);
    statusBar()->addPermanentWidget(progress_);
}

void MainWindow::connectSelection() {
    connect(plots_, &PlotPanel::resultClicked, &selection_, &Selection::select);
    connect(table_, &ResultsTable::resultClicked, &selection_, &Selection::select);
    connect(compare_, &ComparePanel::resultClicked, &selection_, &Selection::select);
    // Queued, since a plot must not redraw within its own mouse event.
    connect(&selection_, &Selection::selected, plots_, &PlotPanel::select, Qt::QueuedConnection);
    connect(&selection_, &Selection::selected, this, [this](std::optional<std::size_t> row) {
        if (row) {
            const QSignalBlocker blocker(table_);
            table_->select(*row);
        }
    });
    connect(&selection_, &Selection::described, validation_, &ValidationPanel::showDetailsWith);
    connect(&selection_, &Selection::dispatchWanted, setup_, &SetupPanel::loadDispatchOf);
    connect(&selection_, &Selection::explanationWanted, this,
            [this] { plots_->showTab(PlotPanel::Explain); });
    connect(&selection_, &Selection::finished, this, &MainWindow::showStatus);
    connect(&selection_, &Selection::failed, this, &MainWindow::showError);
}

void MainWindow::connectPanels() {
    connect(plots_, &PlotPanel::summaryWanted, actions_.survey, &QAction::trigger);
    connect(&results_, &ResultsModel::settled, this, &MainWindow::updateActions);

    connect(setup_, &SetupPanel::changed, this, &MainWindow::updateActions);
    connect(&setup_->devices(), &DevicePanel::described, validation_, &ValidationPanel::showDetails);
    connect(&setup_->dispatch(), &DispatchEditor::failed, this, &MainWindow::showError);
    connect(&setup_->devices(), &DevicePanel::started, this, &MainWindow::devicesListed);
    connect(&setup_->devices(), &DevicePanel::added, this, &MainWindow::showStatus);
    connect(actions_.cancel, &QAction::triggered, &setup_->devices(), &DevicePanel::cancelWaiting);
    for (const auto news : {&MachineNews::waiting, &MachineNews::arrived}) {
        connect(&MachineNews::instance(), news, this,
                [this](const std::string& text) { status_->setText(qt(text)); });
    }
    connect(&MachineNews::instance(), &MachineNews::warned, this, &MainWindow::showWarning);

    connect(&document_, &ResultsDocument::failed, this, &MainWindow::showError);
    connect(&document_, &ResultsDocument::finished, this, &MainWindow::showStatus);
}

void MainWindow::connectClassroom() {
    connect(classroom_.get(), &Classroom::deviceWanted, &runner_, &RunController::cancel);
    connect(classroom_.get(), &Classroom::described, validation_, &ValidationPanel::showDetails);
    connect(classroom_.get(), &Classroom::finished, this, &MainWindow::showStatus);
    connect(classroom_.get(), &Classroom::failed, this, &MainWindow::showError);
    connect(actions_.cancel, &QAction::triggered, classroom_.get(), &Classroom::cancel);
    connect(&selection_, &Selection::selected, this, [this](std::optional<std::size_t> row) {
        if (row) {
            classroom_->showLaunchOf(results_.rows().at(*row));
        }
    });
}

void MainWindow::connectRunner() {
    connect(&runner_, &RunController::progressed, this, [this](int done, int total, const QString& status) {
        progress_->setRange(0, total);
        progress_->setValue(done);
        showStatus(status);
    });
    connect(&runner_, &RunController::measured, &document_, &ResultsDocument::noteMeasured);
    connect(&runner_, &RunController::warned, this, &MainWindow::showWarning);
    connect(&runner_, &RunController::failed, this, &MainWindow::showError);
    connect(&runner_, &RunController::finished, this, &MainWindow::showStatus);
    connect(&runner_, &RunController::tuned, &selection_, &Selection::showOutcomes);
    connect(&runner_, &RunController::measured, this, [this](const ResultsFile& entry) {
        for (const auto& summary : entry.summaries) {
            std::string text = summary->device;
            for (const auto& [label, value] : summary->rateProperties()) {
                text += fmt::format("\n{}: {}", label, value);
            }
            validation_->showDetails(qt(text));
        }
    });
}

void MainWindow::devicesListed() {
    const std::vector<Route> routes = routesOf(startup_.options.launchers, startup_.options.workerPaths);
    const DeviceList list = setup_->devices().found(routes);
    try {
        setup_->devices().tick(routes, startup_.options.devices);
        for (const std::string& warning : list.warnings) {
            emit warned(warning); // the device panel shows it
        }
        if (startup_.runsAtOnce && !startup_.lesson) {
            return run();
        }
    } catch (const NoDeviceError& error) {
        if (list.hasOpencl()) {
            validation_->showDetails(error.what());
        }
        emit noDeviceMatched(list.hasOpencl() ? error.what() : list.problem());
    }
    if (startup_.lesson) {
        return classroom_->openLesson(*startup_.lesson, startup_.step - 1, startup_.runsAtOnce);
    }
    const QString hint = list.hasOpencl() ? "Ready" : "There is no OpenCL device. Results files still open.";
    showStatus(status_->text().isEmpty() || !startup_.options.launchers.empty() ? hint : status_->text());
}

void MainWindow::run() {
    if (const auto obstacle = setup_->obstacle()) {
        showError(*obstacle);
        return showStatus("Nothing was run");
    }
    const Sweep sweep = parseTypedOptions(setup_->options());
    const std::uint64_t shapes = countShapes(sweep);
    if (sweep.sizes.size() <= 1 && (kernel_.isOpen() || (shapes > 1 && !sweep.sizes.empty()))) {
        plots_->showTab(shapes > 1 ? PlotPanel::Sweep : PlotPanel::Bars,
                        sweep.sizes.empty() ? std::nullopt : std::optional(sweep.sizes.front()));
    }
    kernelRunStart_ = kernel_.isOpen() ? std::optional(results_.rows().size()) : std::nullopt;
    runner_.run(setup_->options(), setup_->devices().ticked(), std::exchange(startup_.outputs, {}));
}

void MainWindow::runLadder() {
    RunOptions options = setup_->options();
    options.variants = "all";
    // Default to one size, larger than most caches. A ladder shows only one, and its first variants are slow.
    if (parseTypedOptions(options).sizes.empty() && options.input.empty()) {
        options.sizes = "2^24";
    }
    const std::vector<std::uint64_t> sizes = parseTypedOptions(options).sizes;
    plots_->showTab(PlotPanel::Ladder, sizes.empty() ? std::nullopt : std::optional(sizes.back()));
    runner_.run(options, setup_->devices().ticked(), std::exchange(startup_.outputs, {}));
}

void MainWindow::tune() {
    const std::vector<std::uint64_t> sizes = parseTypedOptions(setup_->options()).sizes;
    plots_->showTab(PlotPanel::Sweep, sizes.empty() ? std::nullopt : std::optional(sizes.back()));
    runner_.tune(setup_->options(), setup_->devices().ticked(), {});
}

void MainWindow::survey() {
    plots_->showTab(PlotPanel::Roofline);
    runner_.survey(setup_->options(), setup_->devices().ticked());
}

void MainWindow::guarded(const std::function<void()>& action) {
    try {
        action();
    } catch (const InputError& error) {
        showError(error.diagnostic());
    }
}

void MainWindow::savePlot() {
    PlotView* plot = plots_->currentPlot();
    if (plot == nullptr) {
        return showStatus("This page has no plot to save");
    }
    const QString path =
        askForSavePath(*this, "Save plot", "plot.png", "PNG image (*.png);;PDF document (*.pdf)");
    if (!path.isEmpty()) {
        plot->save(path);
        showStatus("Saved the plot as " + path);
    }
}

void MainWindow::saveReport(const std::string& path) {
    const QString summary = compare_->compareNow();
    writeFileAtomically(path, formatHtmlReport(results_, plots_->choice(), {summary, compare_->changes()}));
}

void MainWindow::askAndSaveReport() {
    if (const QString path = askForSavePath(*this, "Export report", "report.html", "Web page (*.html)");
        !path.isEmpty()) {
        saveReport(path.toStdString());
        showStatus("Saved the report as " + path);
    }
}

bool MainWindow::isIdle() const {
    return !setup_->devices().isListing() && !runner_.isRunning() && !document_.isBusy() &&
           !editor_->isBusy() && !classroom_->isBusy() && !runsKernelAgain_;
}

void MainWindow::showStatus(const QString& status) {
    status_->setText(status);
    updateActions();
    if (isIdle()) {
        emit becameIdle();
    }
}

void MainWindow::showWarning(const std::string& warning) {
    validation_->showDetails(qt(warning));
    emit warned(warning);
}

void MainWindow::showError(const Diagnostic& error) {
    const std::string message = error.describe();
    emit inputFailed(message);
    // Show an error that has a line number at that line in the editor.
    if (kernel_.isOpen() && error.namesALine()) {
        editor_->showOutcome(Tone::Bad, qt(message), {error});
        return validation_->showDetails(qt(message));
    }
    const QString text = qt(setup_->inFieldTerms(error).describe());
    validation_->showDetails(text);
    if (!startup_.isUnattended) {
        auto* box = new QMessageBox(QMessageBox::Warning, "KernelScope", text, QMessageBox::Ok, this);
        box->setTextFormat(Qt::PlainText);
        box->setAttribute(Qt::WA_DeleteOnClose);
        box->open();
    }
}

void MainWindow::updateActions() {
    const bool isRunning = runner_.isRunning() || (classroom_->isBusy() && !classroom_->isInLesson());
    const bool isRunnable = !setup_->obstacle() && !classroom_->isInLesson();
    classroom_->setTimingUnderWay(runner_.isRunning());
    const bool hasRows = !results_.rows().empty() || !results_.all().summaries.empty();
    actions_.run->setEnabled(isRunnable && !isRunning);
    actions_.runLadder->setEnabled(isRunnable && !isRunning && !kernel_.isOpen());
    actions_.runKernel->setEnabled(isRunnable && kernel_.isOpen() && !classroom_->isBusy());
    actions_.check->setEnabled(!isRunning && (isRunnable || setup_->devices().ticked().empty()));
    actions_.tune->setEnabled(isRunnable && !isRunning);
    actions_.survey->setEnabled(!setup_->devices().ticked().empty() && !isRunning &&
                                !classroom_->isInLesson());
    actions_.cancel->setEnabled(isRunning || setup_->devices().isWaiting());
    actions_.copyCommand->setEnabled(isRunnable);
    for (QAction* action : {actions_.exportCsv, actions_.exportJson, actions_.report, actions_.savePlot}) {
        action->setEnabled(hasRows);
    }
    actions_.clear->setEnabled(hasRows && !isRunning);
    progress_->setVisible(runner_.isRunning());
    setWindowModified(document_.hasUnsavedRows() || kernel_.isModified());
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (startup_.isUnattended) {
        return;
    }
    // Ask about both the unsaved kernel and the unsaved results before discarding either.
    if (!std::exchange(mayClose_, false)) {
        event->ignore();
        guarded([&] { event->setAccepted(editor_->mayClose()); });
        if (!event->isAccepted()) {
            return;
        }
        runner_.cancel();
        if (document_.hasUnsavedRows()) {
            event->ignore();
            return document_.whenSafeToDiscard([this] {
                mayClose_ = true;
                QMetaObject::invokeMethod(this, &QWidget::close, Qt::QueuedConnection);
            });
        }
    }
    if (kernel_.isOpen()) {
        kernel_.close();
    }
    document_.discardJournal();
    classroom_->leave();
    QSettings settings;
    settings.setValue("v1/geometry", saveGeometry());
    settings.setValue("v1/layout", saveState(layoutVersion));
}

} // namespace kernelscope

#include "moc_main_window.cpp"
