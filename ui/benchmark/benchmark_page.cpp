#include "benchmark/benchmark_page.hpp"

#include "analysis/device_names.hpp"
#include "answers/device_report.hpp"
#include "answers/device_table_report.hpp"
#include "answers/portrait_report.hpp"
#include "benchmark/compare_devices_dialog.hpp"
#include "benchmark/validation_panel.hpp"
#include "results/html_report.hpp"
#include "results/row_commands.hpp"
#include "runs/expansion.hpp"
#include "runs/sweep_builder.hpp"
#include "setup/device_panel.hpp"
#include "widgets/buttons.hpp"
#include "widgets/empty_state.hpp"

namespace kernelscope {
namespace {

/// The options of the short run behind "Measure this device" and "Compare devices".
RunOptions overviewOptions(const std::vector<DeviceInfo>& devices, const RunOptions& deviceOptions) {
    // All devices get the same sizes, so those of the smallest one.
    std::vector<std::uint64_t> usual = defaultSizes(devices.front());
    for (const DeviceInfo& device : devices) {
        usual.resize(std::min(usual.size(), defaultSizes(device).size()));
    }
    // Every third of the usual sizes, ending with the largest, still shows the shape of the curves.
    std::vector<std::string> sizes;
    for (std::size_t index = (usual.size() - 1) % 3; index < usual.size(); index += 3) {
        sizes.push_back(formatCount(usual[index]));
    }
    RunOptions options = deviceOptions.onlyDevices();
    options.sizes = fmt::to_string(fmt::join(sizes, ","));
    return options;
}

} // namespace

BenchmarkPage::BenchmarkPage(Workspace& workspace)
    : Page(workspace, "benchmark", "Benchmark", "show_chart"),
      setup_(new SetupPanel(workspace, /*kernel=*/nullptr)),
      bench_(*this, *setup_, ShownRuns::Scope::AllRuns,
             emptyState("show_chart", "Nothing to plot yet",
                        "Run times the ticked cases at many sizes, and checks every output.",
                        workspace.commands.actionsOf({Command::Run, Command::OpenResults}))),
      compareWithH100_(localAction(*this, "compareWithH100", "compare", "Compare with an H100",
                                   [this] { action(Command::AddH100)->trigger(); })),
      compare_(new ComparePanel(bench_.runs)) {
    arrange();
    offerCommands();
    showRow(std::nullopt);
    action(Command::AddH100)->setIconText("H100");
    action(Command::AddH200)->setIconText("H200");
    compareWithH100_->setToolTip(action(Command::AddH100)->toolTip());
    connect(action(Command::AddH100), &QAction::enabledChanged, compareWithH100_, &QAction::setEnabled);

    // The result panel shows the selected row, and also any other news: a check's findings, a run that could
    // not start, a missing device or a warning.
    connect(&bench_, &Workbench::selected, this, &BenchmarkPage::showRow);
    connect(&bench_, &Workbench::described, this, &BenchmarkPage::showReport);
    connect(&bench_, &Workbench::refused, this, &BenchmarkPage::showReport);
    connect(compare_, &ComparePanel::resultClicked, &bench_, &Workbench::select);
    connect(&workspace.devices, &DeviceModel::troubled, this, [this](const QString& problem) {
        reportView_->showReport(Report::saying(Tone::Caution, "A device is missing", problem.toStdString()));
    });
    // Asking for a device's colour reserves it, so the user's own devices get the first ones.
    connect(&workspace.devices, &DeviceModel::changed, this, [this, &workspace] {
        for (const DeviceInfo& device : workspace.devices.ticked()) {
            deviceColour(deviceKeyOf(device), palette());
        }
    });
    connect(&workspace, &Workspace::warned, this, [this](const std::string& warning) {
        reportView_->showReport(Report::saying(Tone::Caution, "A warning", warning));
    });
    // The remaining connections serve the overview: they note its run, show its report again when that run is
    // clicked, and move it on to its next stage.
    connect(&bench_, &Workbench::runEnded, this, [this](std::size_t run) {
        if (overview_) {
            overview_->run = run;
        }
    });
    connect(bench_.runList, &RunList::runClicked, this, [this](std::size_t run) {
        if (overviewReports_.contains(run)) {
            bench_.select(std::nullopt);
            showOverview(run);
        }
    });
    connect(&workspace.results, &ResultsModel::cleared, this, [this] { overviewReports_.clear(); });
    connect(&bench_.runner, &RunController::finished, this, &BenchmarkPage::continueOverview);
}

// The left column: the devices, the cases with their fields, and below them the number of jobs or the reason
// why no run can start.
QWidget* BenchmarkPage::makeSetupColumn() {
    auto* devices = new DevicePanel(workspace(), /*hasRoom=*/false);
    connect(devices, &DevicePanel::deviceClicked, this, [this](const DeviceInfo& device) {
        showReport(Report::saying({}, shortNameOf(device).toStdString(), propertiesOf(device).toStdString()));
    });
    auto* errorLabel = new TextLabel("startError", TextStyle::Body, Tone::Bad);
    TextLabel* jobCount = remark({}, "jobCount");
    connect(setup_, &SetupPanel::changed, this, [=, this] {
        const auto& error = setup_->startError();
        QString errorText;
        QString countText;
        if (!error) {
            countText = qt(counted(setup_->jobCount(), "job")) + " to run";
        } else if (setup_->needsStartErrorShown()) {
            // Only an error that neither the dispatch editor nor the device panel shows already.
            errorText = "✕ " + qt(error->describe());
        }
        errorLabel->showText(errorText);
        jobCount->showText(countText);
    });
    QWidget* fields =
        widgetOf(columnOf({devices, {columnOf({heading("Cases"), {setup_, 1}}, space::tight), 1}}));
    return new Panel(columnOf({{scrolling(fields), 1}, errorLabel, jobCount}, space::tight));
}

// A toolbar above three columns: the setup, the plots over the tables, and the report over the list of runs.
// In a Splitter, a part's number is its default size in pixels, and 0 takes the remaining room.
void BenchmarkPage::arrange() {
    const auto button = [this](Command command) { return new ActionButton(action(command)); };
    QWidget* bar = widgetOf(rowOf({new ActionButton(action(Command::Run), ActionButton::Look::Primary),
                                   button(Command::RunLadder), button(Command::Tune), button(Command::Survey),
                                   button(Command::CompareDevices), button(Command::Cancel), BoxPart::gap(),
                                   button(Command::OpenResults), button(Command::ExportCsv),
                                   button(Command::SavePlot), button(Command::CopyCommand)},
                                  space::tight));
    bar->setObjectName("toolbar");

    lowerTabs_->setObjectName("lowerTabs");
    lowerTabs_->addTab(bench_.table, "Rows");
    lowerTabs_->addTab(compare_, "Compare");
    lowerTabs_->setCornerWidget(bench_.table->filterBar());
    auto* lower = new Panel(columnOf({lowerTabs_}));
    auto* validation = new ValidationPanel(bench_.runs);
    connect(validation, &ValidationPanel::described, this, &BenchmarkPage::showReport);

    QWidget* left = makeSetupColumn();
    auto* middle = new Splitter("benchmarkMiddle", Qt::Vertical, {{bench_.plots, 0}, {lower, 240}});
    auto* right =
        new Splitter("benchmarkRight", Qt::Vertical,
                     {{widgetOf(columnOf({{reportView_, 1}, validation})), 0}, {bench_.runList, 135}});
    setLayout(columnOf(
        {bar, {new Splitter("benchmark", Qt::Horizontal, {{left, 275}, {middle, 0}, {right, 310}}), 1}}));
    hiddenWhilePresenting_ = {bar, left, lower, right};
}

// Each offer() gives a command, what it does on this page, and when it is enabled.
void BenchmarkPage::offerCommands() {
    const auto canStart = [this] { return bench_.canStart(); };
    offer(Command::Run, [this] { run(); }, canStart);
    offer(Command::RunLadder, [this] { runLadder(); }, canStart);
    offer(Command::Tune, [this] { bench_.tune(newRun("tuning")); }, canStart);
    offer(
        Command::Overview, [this] { startOverview(); },
        [this] { return !workspace().isMeasuring() && !workspace().devices.ticked().empty(); });
    offer(
        Command::CompareDevices, [this] { askForDevicesToCompare(); },
        [this] { return !workspace().isMeasuring() && !workspace().devices.isListing(); });
    for (const auto& [command, position] : {std::pair(Command::AddH100, 0U), {Command::AddH200, 1U}}) {
        const RecordedDevice& device = recordedDevices.at(position);
        const auto isHidden = [this, &device] {
            const auto run = runOf(device);
            return !run || !bench_.runs.shows(*run);
        };
        offer(command, [this, &device] { addRecording(device); }, isHidden);
    }
    offer(Command::Filter, [this] {
        lowerTabs_->setCurrentWidget(bench_.table);
        bench_.table->focusFilter();
    });
    // Copies the selected row's dispatch into the setup's fields. The lambdas give the row, whether the
    // command applies to it, and what the command does.
    offerForRow(
        *this, Command::LoadDispatch, [this] { return bench_.selectedResult(); },
        [](const Result& row) { return hasDispatch(row) && !row.isFromJobFile; },
        [this](const Result& row) { setup_->loadDispatchOf(row); });
    offer(Command::Forward, [this] { bench_.plots->turnTab(1); }, [this] { return isPresenting_; });
    offer(Command::Back, [this] { bench_.plots->turnTab(-1); }, [this] { return isPresenting_; });
}

MeasuredRun BenchmarkPage::newRun(const QString& kind) const {
    QString runName = workspace().results.nextRunName();
    if (!kind.isEmpty()) {
        runName += ", " + kind;
    }
    return {.name = runName};
}

void BenchmarkPage::run() {
    if (const auto& error = setup_->startError()) {
        bench_.refuse(*error);
        emit workspace().statusChanged("Nothing was run");
        return;
    }
    const RunOptions options = setup_->options();
    // The run is named "ladder" if it has every variant, and "sweep" if it tries more than one dispatch.
    // countShapes() counts the dispatches.
    if (lowerCase(options.variants) == "all") {
        bench_.start(newRun("ladder"), options, PlotTab::Ladder);
    } else if (countShapes(parseTypedOptions(options)) > 1) {
        bench_.start(newRun("sweep"), options);
    } else {
        bench_.start(newRun({}), options);
    }
}

void BenchmarkPage::runLadder() {
    RunOptions options = setup_->options();
    options.variants = "all";
    // Default to one size, larger than most caches. A ladder plot shows only one size, and the first variants
    // are slow.
    if (parseTypedOptions(options).sizes.empty() && options.input.empty()) {
        options.sizes = "2^24";
    }
    bench_.start(newRun("ladder"), options, PlotTab::Ladder);
}

void BenchmarkPage::startOverview() {
    DeviceModel& devices = workspace().devices;
    const DeviceInfo device = devices.firstOpenclDevice().value_or(devices.ticked().front());
    devices.tickOnly({device});
    overview_ = Overview{device};
    bench_.start(newRun("overview"), overviewOptions({device}, devices.options()), PlotTab::Curves);
}

// Called whenever the runner finishes: after the overview's run it starts the survey, and after the survey it
// shows the report.
void BenchmarkPage::continueOverview() {
    // Stop if no overview is under way, or if its run never started, was deleted or was cancelled.
    if (!overview_ || !overview_->run || !bench_.runs.lists(*overview_->run) ||
        bench_.runner.tally().countOf(Status::Cancelled) > 0) {
        overview_.reset();
        return;
    }
    const std::size_t run = *overview_->run;
    // `isHost` marks the host baseline, which is native C++ and no OpenCL device.
    if (!overview_->isSurveying && !overview_->device.isHost) {
        overview_->isSurveying = true;
        reportView_->showReport(Report::saying(Tone::Neutral, "Measuring its limits…"));
        bench_.runner.survey(setup_->options(), {overview_->device}, SurveyScope::Limits);
        return;
    }
    const ShownRows::Summaries summaries = workspace().results.summaries();
    const RunRecord* summary = nullptr;
    // A summary holds the limits that a survey has measured. If the survey failed, the latest summary may be
    // that of another device, so test its name.
    if (!summaries.empty() && summaries.back()->device == overview_->device.name) {
        summary = summaries.back().get();
    }
    overview_.reset();
    bench_.select(std::nullopt);
    bench_.plots->showAnswer(/*size=*/{}, PlotTab::Curves);
    const MeasuredRun& measured = workspace().results.runs().at(run);
    overviewReports_[run] =
        reportOfOverview(workspace().results.rows(), measured.rows, measured.tally, summary);
    showOverview(run);
}

void BenchmarkPage::askForDevicesToCompare() {
    auto* dialog = new CompareDevicesDialog(workspace().devices, this);
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
        workspace().commands.guarded([&] { compareDevices(dialog->devices(), dialog->recordings()); });
    });
    dialog->open();
}

void BenchmarkPage::compareDevices(const std::vector<DeviceInfo>& devices,
                                   const std::vector<const RecordedDevice*>& recordings) {
    bench_.table->clearFilter();
    for (std::size_t run = 0; run < workspace().results.runs().size(); ++run) {
        if (bench_.runs.shows(run)) {
            bench_.runs.setShown(run, false);
        }
    }
    for (const RecordedDevice* device : recordings) {
        bench_.runs.setShown(openRecording(*device), true);
    }
    if (devices.empty()) {
        bench_.showTab(PlotTab::Devices);
        return;
    }
    workspace().devices.tickOnly(devices);
    bench_.start(newRun("devices"), overviewOptions(devices, workspace().devices.options()),
                 PlotTab::Devices);
}

std::optional<std::size_t> BenchmarkPage::runOf(const RecordedDevice& device) const {
    const std::vector<MeasuredRun>& runs = workspace().results.runs();
    for (std::size_t run = 0; run < runs.size(); ++run) {
        if (runs[run].recording == device.name && !runs[run].isDeleted) {
            return run;
        }
    }
    return std::nullopt;
}

std::size_t BenchmarkPage::openRecording(const RecordedDevice& device) {
    if (const auto run = runOf(device)) {
        return *run;
    }
    ResultsFile file = device.read();
    ResultsModel& results = workspace().results;
    const std::size_t run = results.addRun(
        {.name = QString(device.name).toUpper() + " recording", .isFile = true, .recording = device.name});
    results.append(std::move(file), run);
    return run;
}

void BenchmarkPage::addRecording(const RecordedDevice& device) {
    const bool comparesPortraits = bench_.plots->currentTab() == PlotTab::Portrait;
    bench_.runs.setShown(openRecording(device), true);
    if (bench_.runner.isRunning()) {
        return;
    }
    if (comparesPortraits || !bench_.plots->hasTab(PlotTab::Devices)) {
        bench_.showTab(PlotTab::Portrait);
    } else {
        bench_.showTab(PlotTab::Devices);
    }
}

void BenchmarkPage::showReport(const Report& report) {
    reportView_->showReport(report);
}

void BenchmarkPage::showOverview(std::size_t run) {
    reportView_->showReport(overviewReports_.at(run), {compareWithH100_, action(Command::Survey)});
}

void BenchmarkPage::showWhole() {
    const PlotTab tab = bench_.plots->currentTab();
    const ShownRows::Summaries portraits = bench_.runs.shown().portraits();
    if (tab == PlotTab::Devices && !bench_.runner.isRunning()) {
        reportView_->showReport(reportOf(bench_.plots->deviceTable()), {action(Command::ExportCsv)});
    } else if (tab == PlotTab::Portrait && portraits.size() == 1 && portraits.front()->host != recordedHost) {
        reportView_->showReport(reportOfPortraits(portraits), {compareWithH100_});
    } else if (tab == PlotTab::Portrait && !portraits.empty()) {
        reportView_->showReport(reportOfPortraits(portraits), {action(Command::ExportCsv)});
    } else {
        showReport(Report::saying(Tone::Neutral, "No result is selected",
                                  "After a run, this panel gives the time, the rate and what limits them. "
                                  "Click a point or a row to see another."));
    }
}

void BenchmarkPage::showRow(std::optional<std::size_t> row) {
    if (!row) {
        showWhole();
        return;
    }
    const Result& result = workspace().results.rows()[*row];
    QList<QAction*> nextSteps = workspace().commands.actionsOf({Command::Explain, Command::EditSource});
    // Keep stores a search's winner for `auto` to use. That works only for a built-in variant, whose row
    // names no source. Any other row whose dispatch the user chose can have that loaded into the setup.
    if (result.tuning == TuningRole::Winner && result.source.empty()) {
        nextSteps = workspace().commands.actionsOf({Command::Keep, Command::LoadDispatch});
    } else if (result.givenDispatch() != DispatchSettings() && !result.isFromJobFile) {
        nextSteps = workspace().commands.actionsOf({Command::Explain, Command::LoadDispatch});
    }
    reportView_->showReport(bench_.reportOfRow(*row), nextSteps);
}

void BenchmarkPage::showFile(const std::vector<std::size_t>& runs) {
    const std::vector<MeasuredRun>& all = workspace().results.runs();
    bench_.runs.showAll(runs);
    // A file of nothing but summaries has no rows to follow.
    if (all.at(runs.back()).rows.empty()) {
        bench_.showTab(bench_.plots->hasTab(PlotTab::Portrait) ? PlotTab::Portrait : PlotTab::Roofline);
        return;
    }
    bench_.showRun(runs.back());
    // When the second file is opened, compare it with the first, unless a baseline has been chosen.
    const auto isFile = [](const MeasuredRun& each) {
        return each.isFile && each.recording.empty() && !each.isDeleted && !each.rows.empty();
    };
    const bool isSecondFile =
        runs.size() == 1 && isFile(all[runs.front()]) && std::ranges::count_if(all, isFile) == 2;
    if (isSecondFile && !bench_.runs.baseline()) {
        bench_.runs.setBaseline(std::ranges::find_if(all, isFile) - all.begin());
        lowerTabs_->setCurrentWidget(compare_);
    }
}

std::string BenchmarkPage::report() {
    // A file that is shown beside a new run is there to be compared with it.
    const std::vector<MeasuredRun>& runs = workspace().results.runs();
    const bool isOneFileAndOneRun = runs.size() == 2 && runs[0].isFile && runs[0].recording.empty() &&
                                    bench_.runs.shows(0) && bench_.runs.shows(1);
    const bool isComparing =
        isOneFileAndOneRun || bench_.runs.baseline() || lowerTabs_->currentWidget() == compare_;
    Report comparison;
    if (isComparing) {
        comparison = compare_->report();
    }
    return formatHtmlReport(bench_.runs.shown(), bench_.plots->choice(), comparison,
                            bench_.shownResults().devices);
}

void BenchmarkPage::setPresenting(bool isPresenting) {
    isPresenting_ = isPresenting;
    for (QWidget* widget : hiddenWhilePresenting_) {
        widget->setVisible(!isPresenting);
    }
}

} // namespace kernelscope
