#pragma once

#include "results/workbench.hpp"

namespace kernelscope {

/// Compares an edit with its baseline in a paired run, as `versus` does. The times of their separate runs
/// cannot be trusted for this: they lie seconds or minutes apart, and the machine's speed may have changed
/// more between them than the kernel's did.
class EditComparison : public QObject {
public:
    /// `bench` is the page's workbench, which runs its jobs, and knows its selected row and its baseline.
    EditComparison(Page& page, Workbench& bench);

    /// Compares the selected row with its baseline. The user needs it where compareIfQuick() does nothing:
    /// for a slow kernel, and for any row other than the one that the latest run selected.
    QAction* const action;

    /// Call this before a run or a search starts. The options are stored, since a later paired run needs them
    /// to repeat the run's jobs.
    void expectRun(const RunOptions& options) { nextOptions_ = options; }
    /// Whether the row and its baseline are from this page, and their device is an OpenCL one that is still
    /// listed.
    [[nodiscard]] bool canCompare(std::size_t row) const { return deviceFor(row).has_value(); }
    /// Compares the row that the latest run has selected, if that takes only a moment. It acts at most once
    /// after each successful run.
    void compareIfQuick();
    /// The device that measured a row of this page, if it is an OpenCL one that is still listed.
    [[nodiscard]] std::optional<DeviceInfo> deviceOf(std::size_t row) const;
    /// The row together with the options of its run. It must have a deviceOf().
    [[nodiscard]] RowOfRun rowOfRun(std::size_t row) const;

private:
    /// The device that measured both the row and its baseline. Empty if they cannot be compared.
    [[nodiscard]] std::optional<DeviceInfo> deviceFor(std::size_t row) const;
    /// Starts a paired run of the selected row and its baseline, if they can be compared.
    void start(const VersusRules& rules);

    Workspace& workspace_;
    Workbench& bench_;
    RunOptions nextOptions_; ///< The options of the run that is about to start.
    std::map<std::size_t, RunOptions> optionsByRun_;
    std::size_t baselineRow_ = 0;  ///< The baseline of the latest paired run.
    std::size_t candidateRow_ = 0; ///< The candidate of the latest paired run.
    bool hasNewRun_ = false;       ///< A run has succeeded, and compareIfQuick() has not been called since.
};

} // namespace kernelscope
