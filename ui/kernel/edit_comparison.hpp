#pragma once

#include "results/workbench.hpp"

namespace kernelscope {

/// Times an edit and its baseline in turns, as `versus` does. Their own runs lie seconds or minutes apart,
/// and the machine may have changed more between them than the kernel did.
class EditComparison : public QObject {
public:
    EditComparison(Page& page, Workbench& bench);

    /// Compares the selected row. For a slow kernel, or for any other row than the one that a run has
    /// selected, this is the only way.
    QAction* const action;

    /// Call it before a run or a search is started.
    void expectRun(const RunOptions& options) { next_ = options; }
    /// Whether the row and its baseline are from this page, and their device is still ticked.
    [[nodiscard]] bool canCompare(std::size_t row) const { return deviceFor(row).has_value(); }
    /// Compares the row that the latest run has selected, if that takes only a moment.
    void followUp();

private:
    [[nodiscard]] std::optional<DeviceInfo> deviceFor(std::size_t row) const;
    [[nodiscard]] RowOfRun rowOfRun(std::size_t row) const;
    void start(const VersusRules& rules);

    Workspace& workspace_;
    Workbench& bench_;
    RunOptions next_;                              ///< The options of the run that is about to start.
    std::map<std::size_t, RunOptions> options_;    ///< By run.
    std::pair<std::size_t, std::size_t> compared_; ///< The baseline's row, and the edit's.
    bool owesFollowUp_ = false; ///< A run has succeeded, and followUp() has not been called since.
};

} // namespace kernelscope
