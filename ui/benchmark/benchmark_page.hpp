#pragma once

#include "benchmark/compare_panel.hpp"
#include "portrait/recorded_devices.hpp"
#include "results/workbench.hpp"

namespace kernelscope {

/// The main page. It runs the built-in cases on the ticked devices, and shows their throughput and
/// validation. Opened results files are shown here too.
class BenchmarkPage : public Page {
public:
    explicit BenchmarkPage(Workspace& workspace);

    [[nodiscard]] SetupPanel& setup() const { return *setup_; }
    void run();
    void check() { bench_.check(); }
    [[nodiscard]] bool canCheck() const { return bench_.canCheck(); }
    /// Adds the runs of a newly opened file to the runs in view. If it is the second file, and each has one
    /// run, the first becomes its baseline.
    void showFile(const std::vector<std::size_t>& runs);
    [[nodiscard]] ShownResults shownResults() const { return bench_.shownResults(); }
    /// The shown results as a web page.
    [[nodiscard]] std::string report();

    [[nodiscard]] bool usesDevices() const override { return bench_.runner.isRunning(); }
    void cancel() override { bench_.runner.cancel(); }
    void setPresenting(bool isPresenting) override;

private:
    void arrange();
    QWidget* makeSetupColumn();
    void offerCommands();
    /// Runs every variant of the ticked cases.
    void runLadder();
    /// Starts "Measure this device". See Overview below.
    void startOverview();
    void continueOverview();
    /// Asks which devices to compare, and then calls compareDevices().
    void askForDevicesToCompare();
    /// Shows only these recordings, and beside them a short run on these devices.
    void compareDevices(const std::vector<DeviceInfo>& devices,
                        const std::vector<const RecordedDevice*>& recordings);
    /// Shows a recorded device beside what is shown, and goes to the tab that compares them.
    void addRecording(const RecordedDevice& device);
    /// The run that holds the recording, if that has been opened.
    [[nodiscard]] std::optional<std::size_t> runOf(const RecordedDevice& device) const;
    /// Returns that run, and first opens the recording if there is none.
    std::size_t openRecording(const RecordedDevice& device);
    void showReport(const Report& report);
    /// Shows the report of what is shown as a whole, for when no row is selected.
    void showWhole();
    /// Shows the stored report of a finished overview.
    void showOverview(std::size_t run);
    /// Shows the report of the selected result, with buttons for the likely next steps.
    void showRow(std::optional<std::size_t> row);
    /// A new run, with a name such as "Run 3, ladder". `kind` may be empty.
    [[nodiscard]] MeasuredRun newRun(const QString& kind) const;

    SetupPanel* setup_;
    /// Runs the jobs, and holds the plots, the table, the list of runs and the selected result.
    Workbench bench_;
    ReportView* reportView_ = new ReportView;
    QAction* compareWithH100_; ///< The same as Add H100, under a name that suits a next step.
    ComparePanel* compare_;
    QTabWidget* lowerTabs_ = new QTabWidget;
    QWidgetList hiddenWhilePresenting_; ///< An audience need not see these.
    bool isPresenting_ = false;

    /// "Measure this device" is a short run of the cases, and then a survey of the device's limits.
    struct Overview {
        DeviceInfo device;
        std::optional<std::size_t> run; ///< Set once the run has ended.
        bool isSurveying = false;
    };
    /// Set while an overview is under way.
    std::optional<Overview> overview_;
    /// The reports of the finished overviews, by run.
    std::map<std::size_t, Report> overviewReports_;
};

} // namespace kernelscope
