#pragma once

#include "models/run_controller.hpp"
#include "models/shown_results.hpp"
#include "results/plot_panel.hpp"
#include "results/results_table.hpp"
#include "results/run_list.hpp"
#include "setup/setup_panel.hpp"
#include "widgets/dispatch_picture.hpp"
#include "widgets/report_view.hpp"
#include "workspace/page.hpp"

namespace kernelscope {

/// What the pages that measure have in common. It runs their setup, and keeps the plots, the table, the list
/// of runs and the selected result in step. The page arranges these widgets, and fills its own report.
///
/// A `row` or a `run` is an index into the workspace's results. The current run is the one that the page
/// follows, which is usually the latest. The baseline is the run that the others are compared with.
class Workbench : public QObject {
    Q_OBJECT

public:
    /// `emptyPlot` is shown while there are no rows.
    Workbench(Page& page, SetupPanel& setup, ShownRuns::Scope scope, QWidget* emptyPlot);

    RunController runner;
    ShownRuns runs;
    PlotPanel* const plots;
    ResultsTable* const table;
    RunList* const runList;

    /// Starts a run on the ticked devices. `run` gives the name and the kernel, and `wanted` is the tab on
    /// which to show the results.
    void start(const MeasuredRun& run, const RunOptions& options, std::optional<PlotTab> wanted = {});
    /// Starts a search with the setup's options, on the ticked devices.
    void tune(const MeasuredRun& run, const std::string& budget = {});
    /// Starts the check for races and stray accesses, with the setup's options.
    void check();
    /// Makes `run` the current one, and selects the result that stands for it.
    void showRun(std::size_t run);
    /// Selects the row in the table and the plots, draws its launch, and emits selected().
    void select(std::optional<std::size_t> row);
    /// Goes to a tab after results have been added from elsewhere, and selects what suits it.
    void showTab(PlotTab tab);
    /// Shows why the run could not start.
    void refuse(const Diagnostic& error);

    [[nodiscard]] ShownResults shownResults() const;
    [[nodiscard]] bool canStart() const;
    [[nodiscard]] bool canCheck() const;
    [[nodiscard]] std::optional<std::size_t> selectedRow() const { return row_; }
    [[nodiscard]] const Result* selectedResult() const;
    /// The row's report, with its change against the baseline and the outcome of any search that it won. A
    /// row of the last run also gets that run's warnings.
    [[nodiscard]] Report reportOfRow(std::size_t row) const;

signals:
    /// Emitted when a row is selected, and again whenever that row's report may have changed.
    void selected(std::optional<std::size_t> row);
    /// A report that is not about one row, such as a check's findings or that a run has started.
    void described(const kernelscope::Report& report);
    void refused(const kernelscope::Report& report, const kernelscope::Diagnostic& error);
    /// Emitted when a run ends, before its result is selected.
    void runEnded(std::size_t run);

private:
    void connectRunner();
    void offerCommands();
    /// Renews the selection after the shown rows or the baseline have changed.
    void updateSelectionForRuns();
    /// Offers Copy defines and Export header, which apply to the winners of a job file's search.
    void offerWinnerCommands();
    void storeSearchOutcomes(const std::vector<TuningOutcome>& outcomes,
                             const std::vector<SizeComparison>& comparisons);
    /// Describes a search's outcome if the row is that search's best, or if the row failed and no candidate
    /// passed. Otherwise empty.
    [[nodiscard]] std::vector<Note> notesOnSearch(std::size_t row) const;
    /// Draws a launch on the Dispatch tab: the selected row's if `prefersRow` or if that row is from a job
    /// file, and otherwise the setup's. The setup's is also drawn if the row has no valid launch.
    void showLaunch(bool prefersRow);
    void savePlot();
    /// Selects the row that stands for the current run, or none if the current tab is about no single row.
    void selectDefault();
    [[nodiscard]] bool showsWhole() const;
    /// The shown row that best stands for the current run, or for all shown rows if that run has none.
    [[nodiscard]] std::optional<std::size_t> representativeShownRow() const;
    /// How the searches' winners compare across sizes, on the selected row's device. Null unless this page
    /// searched that row's job file.
    [[nodiscard]] const SizeComparison* selectedComparison() const;

    Page& page_;
    Workspace& workspace_;
    SetupPanel& setup_;
    DispatchPicture* picture_ = new DispatchPicture;
    std::optional<std::size_t> row_;     ///< The selected row.
    std::optional<std::size_t> lastRun_; ///< The run that this page started last.
    std::uint64_t followedRevision_ = 0; ///< The shown rows' revision when the selection was last updated.
    QString followedBaseline_;           ///< The baseline's title at that time.
    std::map<std::size_t, std::vector<TuningOutcome>> outcomes_;     ///< By run.
    std::map<std::size_t, std::vector<SizeComparison>> comparisons_; ///< By run; only for job files.
    std::set<std::string> warnings_;                                 ///< The last run's warnings.
    /// How many device summaries there were before the portraits under way were begun. Empty at other times.
    std::optional<std::size_t> portraitsStart_;
};

} // namespace kernelscope
