#pragma once

#include "models/shown_runs.hpp"
#include "plots/progress_plot.hpp"
#include "style/list_table.hpp"
#include "style/text_label.hpp"
#include "workspace/commands.hpp"

#include <QComboBox>
#include <QStandardItemModel>
#include <QTabWidget>

namespace kernelscope {

/// What a job file's search shows beside its ranking: how the best time fell, which parameters matter, and
/// the winner for each size. These are the pages Progress, Parameters and Sizes. A run that tunes several
/// problem sizes has one search for each, and the first two pages show one search at a time.
class TuningPanel : public QWidget {
    Q_OBJECT

public:
    TuningPanel(const ShownRuns& runs, const Commands& commands);

    /// Shows the search that `row` is part of, or else the latest one.
    void showRow(std::optional<std::size_t> row);
    /// Returns null if the current page shows a table.
    [[nodiscard]] PlotView* currentPlot() const;

signals:
    void resultClicked(std::size_t row);

private:
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void refresh();
    /// Fills the Parameters page, which says how much each parameter matters.
    void showEffects(const TuningOutcome& outcome);
    /// Fills the Sizes page and the list of sizes. `chosen` is the position of the size whose search is
    /// shown.
    void showSizes(const SizeComparison& comparison, std::size_t chosen);
    /// Emits resultClicked() for the entry of `leadingRows_` at this position.
    void chooseSize(int position);
    /// The selected row if it belongs to a job file's search, and otherwise the latest shown row that does.
    [[nodiscard]] std::optional<std::size_t> rowOfSearch() const;

    const ShownRuns& runs_;
    std::optional<std::size_t> row_;
    /// For each size in the list, its search's best row, or its first row if no candidate passed.
    std::vector<std::size_t> leadingRows_;

    QTabWidget* pages_ = new QTabWidget;
    QComboBox* size_ = new QComboBox;
    ProgressPlot* progress_;
    QWidget* buttons_;
    /// A line for each parameter, with its effect on the time.
    QStandardItemModel effects_;
    QTableView* effectsTable_ = new CompactTable;
    TextLabel* effectsRemark_ = remark({}, "effectsRemark");
    /// A line for each size, with its winner.
    QStandardItemModel winners_;
    QTableView* winnersTable_ = new CompactTable;
    TextLabel* overall_ = new TextLabel("bestOverall");
};

} // namespace kernelscope
