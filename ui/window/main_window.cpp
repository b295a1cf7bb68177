#include "window/main_window.hpp"

#include "formats/files.hpp"
#include "setup/sweep_builder.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"

#include <QCloseEvent>
#include <QDockWidget>
#include <QFileInfo>
#include <QMessageBox>
#include <QScreen>
#include <QSettings>
#include <QStatusBar>

namespace kernelscope {
namespace {

bool isDispatchFile(const std::string& path) {
    QFile file(qt(path));
    openForReading(file, std::numeric_limits<std::uint64_t>::max());
    const QString opening = QTextStream(&file).read(4 * KiB);
    return opening.contains("grid_size", Qt::CaseInsensitive) || path.ends_with(".dispatch");
}

} // namespace

MainWindow::MainWindow(Startup startup) : startup_(std::move(startup)), status_(plainLabel("status")) {
    setWindowTitle("KernelScope[*]");
    setWindowIcon(runIcon());
    arrangePanels();
    addFileMenu();
    addEditAndRunMenus();
    addViewMenu();
    addHelpMenu();
    addButtons();
    connectPanels();

    resize(QSize(1280, 720).boundedTo(startup_.isUnattended ? maximumSize() : screen()->availableSize()));
    defaultLayout_ = saveState(layoutVersion);
    if (!startup_.isUnattended) {
        const QSettings settings;
        restoreGeometry(settings.value("v1/geometry").toByteArray());
        restoreState(settings.value("v1/layout").toByteArray(), layoutVersion);
    }
    openStartupFiles();
    lister_.start();
    updateActions();
}

// The panels refer to the members, so they go first.
MainWindow::~MainWindow() {
    delete plots_;
    delete validation_;
    delete table_;
}

void MainWindow::arrangePanels() {
    const auto addDock = [this](const QString& title, QWidget* panel, Qt::DockWidgetArea area) {
        auto* dock = new QDockWidget(title, this);
        dock->setObjectName(title);
        dock->setWidget(panel);
        dock->setFeatures(QDockWidget::DockWidgetClosable | QDockWidget::DockWidgetMovable);
        addDockWidget(area, dock);
    };
    setCentralWidget(plots_);
    setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    addDock("Devices and setup", setup_, Qt::LeftDockWidgetArea);
    addDock("Validation", validation_, Qt::RightDockWidgetArea);
    addDock("Results", table_, Qt::BottomDockWidgetArea);

    status_->setWordWrap(false);
    status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    status_->setIndent(4);
    progress_->setObjectName("progress");
    progress_->setFormat("%v of %m jobs");
    progress_->setFixedSize(220, fontMetrics().height() + 2);
    statusBar()->addWidget(status_, 1);
    statusBar()->addPermanentWidget(progress_);
}

void MainWindow::connectPanels() {
    const auto showResult = [this](const Result& row) { validation_->showDetails(describeResult(row)); };
    connect(plots_, &PlotPanel::resultClicked, this, showResult);
    connect(table_, &ResultsTable::resultClicked, this, showResult);
    connect(&results_, &ResultsModel::modelReset, this, [this] { validation_->showDetails(""); });
    connect(&results_, &ResultsModel::settled, this, &MainWindow::updateActions);

    connect(setup_, &SetupPanel::changed, this, &MainWindow::updateActions);
    connect(&setup_->devices(), &DevicePanel::described, validation_, &ValidationPanel::showDetails);
    connect(&setup_->dispatch(), &DispatchEditor::failed, this, &MainWindow::showError);
    connect(&lister_, &DeviceLister::listed, this, &MainWindow::devicesListed);

    connect(&runner_, &RunController::progressed, this, [this](int done, int total, const QString& status) {
        progress_->setRange(0, total);
        progress_->setValue(done);
        showStatus(status);
    });
    connect(&runner_, &RunController::measured, &document_, &ResultsDocument::noteMeasuredRows);
    connect(&runner_, &RunController::warned, this,
            [this](const std::string& warning) { validation_->showDetails(qt(warning)); });
    connect(&runner_, &RunController::failed, this, &MainWindow::showError);
    connect(&runner_, &RunController::finished, this, &MainWindow::showStatus);
    connect(&document_, &ResultsDocument::failed, this, &MainWindow::showError);
    connect(&document_, &ResultsDocument::finished, this, &MainWindow::showStatus);
}

void MainWindow::openStartupFiles() {
    for (const std::string& path : startup_.files) {
        if (isResultsFile(path)) {
            document_.open(qt(path));
            continue;
        }
        std::string& option = isDispatchFile(path) ? startup_.options.dispatchFile : startup_.options.input;
        if (!option.empty()) {
            throw InputError("{} and {} are files of the same kind, and a run takes one", option, path);
        }
        option = path;
    }
    setup_->load(startup_.options);
    if (lowerCase(startup_.options.variants) == "all") {
        plots_->showLadder(std::nullopt);
    }
    if (!startup_.options.dispatchFile.empty()) {
        setup_->showDispatch();
    }
}

void MainWindow::devicesListed(const std::vector<DeviceInfo>& devices, const std::string& problem) {
    isListing_ = false;
    setup_->devices().setDevices(devices, problem);
    try {
        setup_->devices().tick(startup_.options.devices);
        if (startup_.runsAtOnce) {
            return run();
        }
    } catch (const NoDeviceError& error) {
        if (problem.empty()) {
            validation_->showDetails(error.what());
        }
        emit noDeviceMatched(problem.empty() ? error.what() : problem);
    }
    const QString hint = problem.empty() ? "Ready" : "There is no OpenCL device. Results files still open.";
    showStatus(status_->text().isEmpty() ? hint : status_->text());
}

void MainWindow::run() {
    if (const QString obstacle = setup_->obstacle(); !obstacle.isEmpty()) {
        showError(obstacle.toStdString());
        return showStatus("Nothing was run");
    }
    runner_.start(setup_->options(), setup_->devices().ticked(), std::exchange(startup_.outputs, {}));
}

void MainWindow::runLadder() {
    RunOptions options = setup_->options();
    options.variants = "all";
    // The first steps are slow, and a ladder shows one size: one that is past most caches.
    if (parseTypedOptions(options).sizes.empty() && options.input.empty()) {
        options.sizes = "2^24";
    }
    const std::vector<std::uint64_t> sizes = parseTypedOptions(options).sizes;
    plots_->showLadder(sizes.empty() ? std::nullopt : std::optional(sizes.back()));
    runner_.start(options, setup_->devices().ticked(), std::exchange(startup_.outputs, {}));
}

void MainWindow::savePlot() {
    const QString path =
        askForSavePath(*this, "Save plot", "plot.png", "PNG image (*.png);;PDF document (*.pdf)");
    if (path.isEmpty()) {
        return;
    }
    try {
        plots_->currentPlot().save(path);
        showStatus("Saved the plot as " + path);
    } catch (const InputError& error) {
        showError(error.what());
    }
}

bool MainWindow::isIdle() const {
    return !isListing_ && !runner_.isRunning() && !document_.isBusy();
}

void MainWindow::showStatus(const QString& status) {
    status_->setText(status);
    updateActions();
    if (isIdle()) {
        emit becameIdle();
    }
}

void MainWindow::showError(const std::string& message) {
    emit inputFailed(message);
    const QString text = setup_->inFieldTerms(message);
    validation_->showDetails(text);
    if (!startup_.isUnattended) {
        auto* box = new QMessageBox(QMessageBox::Warning, "KernelScope", text, QMessageBox::Ok, this);
        box->setTextFormat(Qt::PlainText);
        box->setAttribute(Qt::WA_DeleteOnClose);
        box->open();
    }
}

void MainWindow::updateActions() {
    const bool isRunning = runner_.isRunning();
    const bool isRunnable = setup_->obstacle().isEmpty();
    const bool hasRows = !results_.rows().empty();
    actions_.run->setEnabled(isRunnable && !isRunning);
    actions_.runLadder->setEnabled(isRunnable && !isRunning);
    actions_.cancel->setEnabled(isRunning);
    actions_.copyCommand->setEnabled(isRunnable);
    actions_.exportCsv->setEnabled(hasRows);
    actions_.savePlot->setEnabled(hasRows);
    actions_.clear->setEnabled(hasRows && !isRunning);
    progress_->setVisible(isRunning);
    setWindowModified(document_.hasUnsavedRows());
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (startup_.isUnattended) {
        return;
    }
    runner_.cancel();
    if (document_.hasUnsavedRows()) {
        event->ignore();
        document_.whenSafeToDiscard(
            [this] { QMetaObject::invokeMethod(this, &QWidget::close, Qt::QueuedConnection); });
        return;
    }
    QSettings settings;
    settings.setValue("v1/geometry", saveGeometry());
    settings.setValue("v1/layout", saveState(layoutVersion));
}

} // namespace kernelscope
