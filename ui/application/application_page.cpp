#include "application/application_page.hpp"

#include "answers/recording_report.hpp"
#include "formats/files.hpp"
#include "models/background.hpp"
#include "models/examples.hpp"
#include "recording/exports.hpp"
#include "recording/recording_reader.hpp"
#include "recording/typical_launch.hpp"
#include "style/dialogs.hpp"
#include "style/words.hpp"
#include "widgets/buttons.hpp"
#include "widgets/empty_state.hpp"

#include <QFileDialog>

namespace kernelscope {
namespace {

constexpr auto recordingFilter = "Recordings (*.ksr);;All files (*)";

} // namespace

ApplicationPage::ApplicationPage(Workspace& workspace)
    : Page(workspace, "application", "Application", "view_timeline") {
    makeActions();
    arrange();
    connect(form_, &ProgramForm::changed, &workspace.commands, &Commands::update);
    connect(form_, &ProgramForm::entered, action(Command::Record), &QAction::trigger);
    connect(&runner_, &ProgramRunner::finished, this, &ApplicationPage::programEnded);
    connect(&workspace, &Workspace::programWanted, this, &ApplicationPage::runWithJob);
    connect(&runner_, &ProgramRunner::printed, this, [this](const QString& text) {
        output_->moveCursor(QTextCursor::End);
        output_->insertPlainText(text);
    });
    connect(timeline_, &TimelineView::rangeChanged, this, &ApplicationPage::followRange);
    connect(timeline_, &TimelineView::selectionChanged, this, &ApplicationPage::showSelection);
    // Selects a typical launch of the clicked kernel on the timeline.
    const auto selectTypical = [this](const QModelIndex& index) {
        if (index.isValid()) {
            const TimeSpan range = timeline_->scene().range.value_or(opened().whole.range);
            timeline_->select(opened().typicalLaunch(kernels_->rowAt(index), range));
        }
    };
    connect(kernels_, &UseTable::clicked, this, selectTypical);
    connect(kernels_, &UseTable::activated, this, [this, selectTypical](const QModelIndex& index) {
        selectTypical(index);
        timeline_->zoomToSelection();
    });
}

void ApplicationPage::makeActions() {
    const auto canRecord = [this] { return !workspace().isMeasuring(); };
    const auto isOpen = [this] { return hasRecording(); };
    // The window's own commands: what each does on this page, and when it is possible.
    offer(Command::Record, [this] { record(); }, canRecord);
    offer(Command::Run, [this] { record(); }, canRecord);
    offer(Command::Tune, [this] { tune(); }, canRecord);
    offer(Command::CompareRecordings, [this] { compareWithEarlier(); }, isOpen);
    offer(Command::OpenRecording, [this] {
        const QString path = QFileDialog::getOpenFileName(this, "Open a recording", {}, recordingFilter);
        if (!path.isEmpty()) {
            open(path);
        }
    });
    offer(Command::ExportCsv, [this] { exportCsv(); }, isOpen);
    offer(Command::ExportJson, [this] { exportJson(); }, isOpen);
    offer(Command::ExportTrace, [this] { exportTrace(); }, isOpen);
    offer(Command::ResetZoom, [this] { timeline_->resetView(); });

    // The actions that only this page has, each with a name for tests, an icon and a text. guarded() shows
    // the user any InputError that its function throws.
    capture_ = localAction(*this, "captureLaunch", "center_focus_strong", "Capture…",
                           [this] { workspace().commands.guarded([this] { capture(); }); });
    capture_->setToolTip("Run the program again, and save this launch with its data as a job");
    connect(action(Command::Record), &QAction::enabledChanged, capture_, &QAction::setEnabled);
    openExample_ = localAction(*this, "openExampleRecording", "description", "Open an example", [this] {
        workspace().commands.guarded([this] { open(installedPathOf(exampleRecording)); });
    });
    openJob_ = localAction(*this, "openCapturedJob", "code", "Open the job",
                           [this] { emit workspace().fileWanted(capturedJob_); });
    showFindings_ = localAction(*this, "showFindings", "insights", "Findings",
                                [this] { timeline_->select(std::nullopt); });
    zoomToRange_ = localAction(*this, "zoomToRange", "zoom_in", "Zoom to range", [this] {
        timeline_->setView(timeline_->scene().range.value_or(opened().whole.range));
    });
    wholeRun_ = localAction(*this, "wholeRun", "zoom_out_map", "Whole run", [this] {
        timeline_->resetView();
        timeline_->setRange(std::nullopt);
    });
}

// The buttons and the program's form are at the top. Below them, on the left, are the summary, the timeline
// and the tabs, and on the right is the report. In a row or a column, a number beside a widget is its stretch
// factor. In a Splitter it is a size in pixels, or 0 for the room that is left.
void ApplicationPage::arrange() {
    const auto button = [this](Command command) { return new ActionButton(action(command)); };
    QAction* stop = localAction(*this, "stopProgram", "stop", "Stop", [this] { cancel(); });
    stop->setToolTip("Ask the program to end. Press it again to kill the program. (Esc)");
    stop->setEnabled(false);
    connect(&workspace(), &Workspace::statusChanged, this,
            [this, stop] { stop->setEnabled(runner_.isRunning()); });
    bar_ = widgetOf(columnOf(
        {rowOf({new ActionButton(action(Command::Record), ActionButton::Look::Primary), button(Command::Tune),
                new ActionButton(stop), BoxPart::gap(), button(Command::OpenRecording),
                button(Command::CompareRecordings), button(Command::ExportCsv), button(Command::ExportTrace)},
               space::tight),
         new Panel(columnOf({form_}))}));

    output_->setObjectName("programOutput");
    constexpr int mostOutputLines = 5000;
    output_->setLineWrapMode(QPlainTextEdit::WidgetWidth);
    output_->setMaximumBlockCount(mostOutputLines);
    output_->setPlaceholderText("What a program prints while you record it appears here.");
    tabs_->setObjectName("recordingTabs");
    tabs_->addTab(kernels_, "Kernels");
    tabs_->addTab(others_, "Transfers and calls");
    tabs_->addTab(output_, "Output");
    tabs_->addTab(changes_, "Comparison");

    auto* summary = new Panel(columnOf({title_, timeBar_}), space::normal + space::tight);
    auto* timeline = new Panel(columnOf(
        {rowOf({heading("Timeline"),
                {remark("Scroll to zoom. Drag to select a range, or with the right button to move."), 1},
                new ActionButton(zoomToRange_),
                new ActionButton(wholeRun_)}),
         {timeline_, 1}},
        space::tight));
    overview_ = widgetOf(columnOf({summary, {timeline, 1}}));
    left_ =
        new Splitter("applicationLeft", Qt::Vertical, {{overview_, 320}, {new Panel(columnOf({tabs_})), 0}});
    views_->addWidget(emptyState("view_timeline", "Where does your program's time go?",
                                 "Name any program that uses OpenCL, and record it. It needs no change. You "
                                 "get a timeline, its kernels and transfers, and what to try.",
                                 workspace().commands.actionsOf({Command::Record, Command::OpenRecording})
                                     << openExample_));
    views_->addWidget(new Splitter("application", Qt::Horizontal, {{left_, 0}, {reportView_, 320}}));
    setLayout(columnOf({bar_, {views_, 1}}));
    setFocusProxy(form_);
}

template <typename Work, typename Done>
void ApplicationPage::runInBackground(const QString& status, const Work& work, const Done& done) {
    ++backgroundTasks_;
    inBackground(
        this, work,
        [this, status, done](const auto& result) {
            --backgroundTasks_;
            done(result);
            emit workspace().statusChanged(status);
        },
        [this](const Diagnostic& error) {
            --backgroundTasks_;
            emit workspace().commands.failed(error);
            emit workspace().statusChanged("Ready");
        });
}

void ApplicationPage::open(const QString& path) {
    emit workspace().statusChanged("Opening " + path);
    runInBackground(
        "Opened " + path, [path] { return OpenedRecording::read(path.toStdString()); },
        [this, path](const std::shared_ptr<const OpenedRecording>& read) {
            path_ = path;
            workspace().recentFiles.add(path);
            // For a recording that was just made on this page, the form holds its command already.
            if (path != recordedPath_) {
                form_->load(read->recording.command, qt(read->recording.folder));
            }
            showRecording(read);
        });
}

void ApplicationPage::compareWithEarlier() {
    const QString earlier = QFileDialog::getOpenFileName(this, "Choose the earlier recording",
                                                         QFileInfo(path_).path(), recordingFilter);
    if (earlier.isEmpty()) {
        return;
    }
    const std::string oldName = QFileInfo(earlier).fileName().toStdString();
    const std::string newName = QFileInfo(path_).fileName().toStdString();
    runInBackground(
        "Compared with " + earlier,
        [earlier, oldName, newName, shown = timeline_->scene().opened] {
            const Recording before = readRecording(earlier.toStdString());
            return comparisonOf({oldName, before}, {newName, shown->recording}, defaultThresholdPercent,
                                /*isStrict=*/false);
        },
        [this, oldName, newName, path = path_](const RecordingComparison& comparison) {
            if (path != path_) {
                return; // Another recording has been opened in the meantime.
            }
            Report report = comparison.report;
            report.subject = fmt::format("{} against {}, {}", newName, oldName, report.subject);
            changes_->setComparison(comparison);
            tabs_->setTabVisible(tabs_->indexOf(changes_), true);
            tabs_->setCurrentWidget(changes_);
            reportView_->showReport(report, {showFindings_});
        });
}

void ApplicationPage::exportCsv() {
    const std::optional<TimeSpan> range = timeline_->scene().range;
    exportAs("report.csv", "CSV (*.csv)", [range](const std::string& path, const OpenedRecording& shown) {
        writeFileAtomically(path, formatReportCsv(timeUseOf(shown.recording, range)));
    });
}

void ApplicationPage::exportJson() {
    exportAs("report.json", "JSON (*.json)", [](const std::string& path, const OpenedRecording& shown) {
        writeFileAtomically(path, formatReportJson(shown.recording, shown.whole));
    });
}

void ApplicationPage::exportTrace() {
    exportAs(
        "trace.json", "Chrome trace (*.json)",
        [](const std::string& path, const OpenedRecording& shown) { writeTrace(path, shown.recording); });
}

void ApplicationPage::exportAs(const QString& name, const QString& filter,
                               const std::function<void(const std::string&, const OpenedRecording&)>& write) {
    if (const QString path = askForSavePath(*this, "Export", name, filter); !path.isEmpty()) {
        runInBackground(
            "Saved " + path,
            // runInBackground() needs the work to return a value, which is ignored here.
            [write, path, shown = timeline_->scene().opened] {
                write(path.toStdString(), *shown);
                return true;
            },
            [](bool) {});
    }
}

void ApplicationPage::showRecording(const std::shared_ptr<const OpenedRecording>& shown) {
    timeline_->setRecording(shown);
    tabs_->setTabVisible(tabs_->indexOf(changes_), false);
    constexpr int recordingView = 1; // View 0 is the empty state.
    views_->setCurrentIndex(recordingView);
    // A track is a row of the timeline. A recording without any has no calls to show.
    overview_->setVisible(!shown->tracks.empty());
    if (!left_->isMovedByUser()) {
        // Make the overview high enough for the timeline's tracks, counting at least 2 and at most 7.
        constexpr int heightWithoutTracks = 240;
        constexpr int heightPerTrack = 36;
        const int trackCount = std::clamp(static_cast<int>(shown->tracks.size()), 2, 7);
        left_->setDefaultSize(/*part=*/0, heightWithoutTracks + (heightPerTrack * trackCount));
        left_->resetSizes();
    }
    if (shown->tracks.empty()) {
        tabs_->setCurrentWidget(output_);
    } else {
        tabs_->setCurrentWidget(kernels_);
    }
    followRange();
    showSelection();
}

void ApplicationPage::followRange() {
    const std::optional<TimeSpan> range = timeline_->scene().range;
    zoomToRange_->setEnabled(range.has_value());
    if (!range) {
        showTimeUse(opened().whole);
        return;
    }
    runInBackground(
        "The summary and the tables are of the selected range",
        [range, shown = timeline_->scene().opened] { return timeUseOf(shown->recording, range); },
        [this, shown = timeline_->scene().opened](const TimeUse& use) {
            // The user may have selected another range, or opened another recording, in the meantime.
            if (use.range == timeline_->scene().range && shown == timeline_->scene().opened) {
                showTimeUse(use);
            }
        });
}

void ApplicationPage::showTimeUse(const TimeUse& use) {
    const std::vector<std::string>& command = opened().recording.command;
    const QString length = qt(formatTime(use.range.microseconds()));
    if (timeline_->scene().range) {
        const QString start = qt(formatTime(TimeSpan{0, use.range.start}.microseconds()));
        title_->setText(QString("The selected %1, from %2 on").arg(length, start));
    } else if (command.empty()) {
        title_->setText("The program ran for " + length);
    } else {
        title_->setText(QFileInfo(qt(command.front())).fileName() + " ran for " + length);
    }
    timeBar_->setUse(use);
    kernels_->setRows(use.kernels, use, opened());
    others_->setRows(use.others, use, opened());
}

void ApplicationPage::showSelection() {
    const std::optional<std::size_t> selected = timeline_->scene().selected;
    const Recording& recording = opened().recording;
    if (!selected) {
        Report report = reportOfFindings(recording, opened().findings);
        addCaveatOnEstimates(opened().whole, report);
        if (!opened().whole.kernels.empty()) {
            report.notes.push_back({.text = "Click a kernel, in the table or on the timeline, to capture it. "
                                            "You can then edit, check and tune it by itself.",
                                    .tone = Tone::Neutral});
        }
        reportView_->showReport(report);
        return;
    }
    const Activity& activity = recording.activities.at(*selected);
    if (activity.kind == ksr::Kind::Launch) {
        reportView_->showReport(reportOfActivity(recording, activity, numberOfLaunch(recording, activity)),
                                {capture_, showFindings_});
    } else {
        reportView_->showReport(reportOfActivity(recording, activity, /*launchNumber=*/0), {showFindings_});
    }
}

} // namespace kernelscope
