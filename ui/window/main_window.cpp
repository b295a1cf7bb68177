#include "window/main_window.hpp"

#include "formats/files.hpp"
#include "setup/device_panel.hpp"
#include "setup/tunings_dialog.hpp"
#include "start/start_page.hpp"
#include "style/dialogs.hpp"
#include "style/icons.hpp"

#include <QCloseEvent>
#include <QMessageBox>
#include <QStatusBar>

namespace kernelscope {

MainWindow::MainWindow(Startup startup) : startup_(std::move(startup)) {
    // Qt replaces [*] with a mark while there is unsaved work.
    setWindowTitle("KernelScope[*]");
    setWindowIcon(applicationIcon());
    setAcceptDrops(true);
    applyTextScale(1); // the text size that the user chose, with no further factor
    workspace_.isUnattended = startup_.isUnattended;
    workspace_.recentFiles.isEnabled = !startup_.isUnattended;
    workspace_.firstOutputs = startup_.outputs;

    setCentralWidget(pages_);
    addPages();
    addStatusBar();
    appearance_ = std::make_unique<Appearance>(*this, workspace_, *pages_);
    offerCommands();
    addMenus();
    connectPages();

    // Each of these overrides the one before: the last page used, the page for the files that were given, a
    // recovered kernel, and the page that --page names.
    pages_->showPage(pageToStartOn());
    openStartupFiles();
    if (!startup_.isUnattended) {
        // The journal is a file that gets each row as it is measured. Starting it also offers to restore the
        // rows from the journal of a window that crashed.
        QMetaObject::invokeMethod(&document_, &ResultsDocument::startJournal, Qt::QueuedConnection);
        // Likewise, this starts backing up the kernel, and is true if it has brought back an unsaved one.
        if (kernel_->document().startRecovery()) {
            status_->setText("The editor has the unsaved kernel from when KernelScope last ended");
            if (startup_.runsAtOnce) {
                pages_->showPage(&currentPage()); // Stay where the run will be, and take the focus back.
            } else {
                pages_->showPage(kernel_);
            }
        }
    }
    if (Page* asked = pages_->named(qt(startup_.page))) {
        pages_->showPage(asked);
    }
    // List the devices of this machine and of those that the command line names. finishStartup() follows when
    // all have answered.
    workspace_.devices.start(routesOf(startup_.options.launchers, startup_.options.workerPaths));
}

// The pages refer to this object's members, so delete them before the members are destroyed.
MainWindow::~MainWindow() {
    workspace_.blockSignals(true);
    workspace_.pages.clear();
    workspace_.commands.withdrawOffers();
    hide();
    delete pages_;
}

Page* MainWindow::pageToStartOn() const {
    if (!startup_.isUnattended) {
        if (Page* last = pages_->named(Appearance::lastPage())) {
            return last;
        }
    }
    return workspace_.pages.front();
}

void MainWindow::addPages() {
    benchmark_ = new BenchmarkPage(workspace_);
    kernel_ = new KernelPage(workspace_);
    application_ = new ApplicationPage(workspace_);
    lessons_ = new LessonsPage(workspace_);
    const auto actionToShow = [this](Page* page) {
        return localAction(*this, page->name(), page->iconName(), {},
                           [this, page] { pages_->showPage(page); });
    };
    auto* start = new StartPage(workspace_, actionToShow(application_), actionToShow(lessons_));
    for (Page* page : std::initializer_list<Page*>{start, benchmark_, kernel_, application_, lessons_}) {
        pages_->addPage(page);
    }
}

void MainWindow::addStatusBar() {
    status_->setWordWrap(false);
    status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    status_->setIndent(space::normal);
    progress_->setObjectName("progress");
    progress_->setFormat("%v of %m");
    progress_->setFixedSize(220, fontMetrics().height() + 2);
    progress_->hide();
    statusBar()->addWidget(status_, 1);
    statusBar()->addPermanentWidget(progress_);
}

void MainWindow::connectPages() {
    // Calls a function that opens a kernel, and shows the Kernel page unless that function throws.
    const auto openInEditor = [this](const std::function<void()>& open) {
        workspace_.commands.guarded([&] {
            open();
            pages_->showPage(kernel_);
        });
    };
    connect(&workspace_, &Workspace::fileWanted, this,
            [this](const QString& path) { workspace_.commands.guarded([&] { openFile(path); }); });
    connect(&workspace_, &Workspace::copyWanted, this, [this, openInEditor](const std::string& variant) {
        openInEditor([&] {
            // The copy takes over the Benchmark page's setup, unless that has an error.
            if (benchmark_->setup().startError()) {
                kernel_->openCopy(variant, timingOptions());
            } else {
                kernel_->openCopy(variant, benchmark_->setup().fields());
            }
        });
    });
    connect(&workspace_, &Workspace::sourceWanted, this, [this, openInEditor](const Result& row) {
        RunOptions options = timingOptions();
        options.sizes = formatCount(row.size);
        options.types = nameOf(row.type);
        openInEditor([&] { kernel_->openSourceOf(row, options); });
    });
    connect(&workspace_, &Workspace::exerciseWanted, this,
            [this, openInEditor](const std::string& nameOrPath, const QString& answer) {
                openInEditor([&] { kernel_->openExercise(findExercise(nameOrPath), answer); });
            });
    connect(&workspace_, &Workspace::classWanted, this, [this](const std::string& nameOrPath) {
        pages_->showPage(lessons_);
        workspace_.commands.guarded([&] { lessons_->gradeClass(nameOrPath); });
    });
    // Results from a file go to the Benchmark page. During the start-up, the page has been chosen already.
    connect(&document_, &ResultsDocument::opened, this,
            [this](const std::vector<std::size_t>& runs, const QString& path) {
                benchmark_->showFile(runs);
                if (isStarted_ && !startup_.isUnattended) {
                    pages_->showPage(benchmark_);
                }
                if (!path.isEmpty()) {
                    workspace_.recentFiles.add(path);
                }
            });

    // Status messages, warnings and errors.
    connect(&workspace_, &Workspace::statusChanged, this, &MainWindow::showStatus);
    connect(&workspace_, &Workspace::measured, &document_, &ResultsDocument::noteMeasured);
    connect(&workspace_, &Workspace::warned, this, &MainWindow::warned);
    connect(&workspace_, &Workspace::runFailed, this,
            [this](const Diagnostic& error) { emit inputFailed(error.describe()); });
    connect(&workspace_.commands, &Commands::failed, this, &MainWindow::showError);
    connect(&document_, &ResultsDocument::failed, this, &MainWindow::showError);
    connect(&document_, &ResultsDocument::finished, this,
            [this](const QString& status) { showStatus(status); });
    connect(&workspace_.devices, &DeviceModel::started, this, &MainWindow::finishStartup);
    connect(&workspace_.devices, &DeviceModel::added, this,
            [this](const QString& status) { showStatus(status); });
    // MachineNews tells of waiting for a login or a cluster's queue, and of the end of that wait.
    for (const auto news : {&MachineNews::waiting, &MachineNews::arrived}) {
        connect(&MachineNews::instance(), news, this,
                [this](const std::string& text) { status_->setText(qt(text)); });
    }
    connect(&MachineNews::instance(), &MachineNews::warned, &workspace_, &Workspace::warned);

    // Any change to the results or the kernel may enable other commands, or change the title's mark for
    // unsaved work.
    const auto updateCommandsAndTitle = [this] {
        workspace_.commands.update();
        setWindowModified(document_.hasUnsavedRows() || kernel_->document().isModified());
    };
    connect(&workspace_.results, &ResultsModel::settled, this, updateCommandsAndTitle);
    connect(&workspace_, &Workspace::statusChanged, this, updateCommandsAndTitle);
    connect(&document_, &ResultsDocument::finished, this, updateCommandsAndTitle);
    connect(&kernel_->document(), &KernelDocument::changed, this, updateCommandsAndTitle);
}

void MainWindow::offerCommands() {
    // Says what a command does on every page that does not handle it itself, and when it is enabled.
    const auto offer = [this](Command command, const std::function<void()>& perform,
                              const std::function<bool()>& isPossible = {}) {
        workspace_.commands.offer(/*page=*/nullptr, command, perform, isPossible);
    };
    const auto hasResults = [this] { return !results().isEmpty(); };
    offer(Command::OpenResults, [this] { document_.askAndOpen(); });
    offer(Command::OpenKernel, [this] { askForKernel(); });
    offer(Command::ExportCsv, [this] { askAndExport(/*prefersJson=*/false); }, hasResults);
    offer(Command::ExportJson, [this] { askAndExport(/*prefersJson=*/true); }, hasResults);
    offer(Command::Report, [this] { askAndSaveReport(); }, hasResults);
    offer(
        Command::Clear, [this] { document_.clear(); },
        [this] { return !results().isEmpty() && !workspace_.isMeasuring(); });
    offer(Command::Check, [this] { check(); }, [this] { return canCheck(); });
    offer(Command::Quit, [this] { close(); });
    offer(Command::AddMachine, [this] { askForMachine(workspace_.devices, /*suggestion=*/{}, this); });
    offer(Command::KeptTunings, [this] { (new TuningsDialog(this))->open(); });
    offer(
        Command::Cancel,
        [this] {
            workspace_.cancelAllPages();
            workspace_.devices.cancelWaiting();
        },
        [this] {
            return benchmark_->usesDevices() || kernel_->usesDevices() || application_->usesDevices() ||
                   lessons_->canCancel() || workspace_.devices.isWaiting();
        });
}

void MainWindow::askAndExport(bool prefersJson) {
    const bool showsKernel = &currentPage() == kernel_ && kernel_->hasResults();
    const ShownResults shown = showsKernel ? kernel_->shownResults() : benchmark_->shownResults();
    document_.askAndExport(&shown, prefersJson);
}

void MainWindow::askAndSaveReport() {
    const QString path = askForSavePath(*this, "Export report", "report.html", "Web page (*.html)");
    if (!path.isEmpty()) {
        saveReport(path.toStdString());
        showStatus("Saved the report as " + path);
    }
}

// On every page, the Check command checks the open kernel. If no kernel is open, it checks the Benchmark
// page's setup.
void MainWindow::check() {
    if (kernel_->document().isOpen()) {
        pages_->showPage(kernel_);
        kernel_->check();
    } else {
        pages_->showPage(benchmark_);
        benchmark_->check();
    }
}

bool MainWindow::canCheck() const {
    if (kernel_->document().isOpen()) {
        return kernel_->canCheck();
    }
    return benchmark_->canCheck();
}

void MainWindow::finishStartup() {
    // A route says how to reach one machine.
    const std::vector<Route> routes = routesOf(startup_.options.launchers, startup_.options.workerPaths);
    const DeviceList list = workspace_.devices.found(routes);
    bool hasDevices = true;
    try {
        workspace_.devices.tick(routes, startup_.options.devices);
        for (const std::string& warning : list.warnings) {
            emit warned(warning);
        }
    } catch (const NoDeviceError& error) {
        hasDevices = false;
        std::string cause = error.what();
        if (!list.hasOpencl()) {
            cause = list.problem();
        }
        emit workspace_.devices.troubled(qt(cause)); // tells the pages of the problem
        emit noDeviceMatched(cause);
    }
    isStarted_ = true;
    // Leave any status that was shown during the start-up. If other machines were asked for, though, it may
    // be about waiting for them, which is over now.
    QString status = status_->text();
    if (status.isEmpty() || !startup_.options.launchers.empty()) {
        status = list.hasOpencl() ? "Ready" : "There is no OpenCL device. Results files still open.";
    }
    showStatus(status);
    if (startup_.lesson) {
        lessons_->setRecordingsOnly(startup_.isRecordingsOnly);
        lessons_->openLesson(*startup_.lesson, startup_.step - 1, startup_.runsAtOnce);
        if (!startup_.lessonPagePath.empty()) {
            lessons_->exportLesson(qt(startup_.lessonPagePath));
        }
    } else if (startup_.runsAtOnce && hasDevices) {
        if (startsWithKernel_) {
            kernel_->run();
        } else {
            benchmark_->run();
        }
    }
}

void MainWindow::saveReport(const std::string& path) {
    if (&currentPage() == kernel_ && kernel_->hasResults()) {
        writeFileAtomically(path, kernel_->report());
    } else {
        writeFileAtomically(path, benchmark_->report());
    }
}

bool MainWindow::isIdle() const {
    return isStarted_ && !workspace_.devices.isListing() && !document_.isBusy() &&
           std::ranges::none_of(workspace_.pages, &Page::isBusy);
}

void MainWindow::showStatus(const QString& status, int done, int total) {
    status_->setText(status);
    // During a measurement, a status without a count of jobs leaves the progress bar as it is.
    if (total > 0 || !workspace_.isMeasuring()) {
        progress_->setRange(0, total);
        progress_->setValue(done);
    }
    // The Application page records a program, which has no jobs to count.
    progress_->setVisible(workspace_.isMeasuring() && !application_->usesDevices());
    workspace_.commands.update();
    // Test for idleness later, since the end of one piece of work may start the next.
    QMetaObject::invokeMethod(
        this,
        [this] {
            if (isIdle()) {
                emit becameIdle();
            }
        },
        Qt::QueuedConnection);
}

void MainWindow::showError(const Diagnostic& error) {
    emit inputFailed(error.describe());
    if (!startup_.isUnattended) {
        auto* box =
            new QMessageBox(QMessageBox::Warning, "KernelScope",
                            qt(benchmark_->setup().inFieldTerms(error).describe()), QMessageBox::Ok, this);
        box->setTextFormat(Qt::PlainText);
        box->setAttribute(Qt::WA_DeleteOnClose);
        box->open();
    }
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (startup_.isUnattended) {
        return; // The event is accepted by default, so the window closes.
    }
    // Ask about both the unsaved kernel and the unsaved results before discarding either. An export of the
    // results ends only later, so in that case this event is refused. The window is then closed a second
    // time, with `mayClose_` set so that nothing is asked again.
    const bool hasAsked = mayClose_;
    mayClose_ = false;
    if (!hasAsked) {
        event->ignore();
        workspace_.commands.guarded(
            [&] { event->setAccepted(kernel_->editor().mayClose() && lessons_->mayClose()); });
        if (!event->isAccepted()) {
            return;
        }
        workspace_.cancelAllPages();
        if (document_.hasUnsavedRows()) {
            event->ignore();
            document_.whenSafeToDiscard([this] {
                mayClose_ = true;
                QMetaObject::invokeMethod(this, &QWidget::close, Qt::QueuedConnection);
            });
            return;
        }
    }
    appearance_->save();
    // Closing the kernel deletes the backup of its unsaved work. With the journal of results deleted too, the
    // next start has nothing to recover.
    if (kernel_->document().isOpen()) {
        kernel_->document().close();
    }
    document_.discardJournal();
}

} // namespace kernelscope

#include "moc_main_window.cpp"
