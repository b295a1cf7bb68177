#pragma once

#include "models/changes_model.hpp"
#include "models/shown_runs.hpp"
#include "report/report.hpp"
#include "style/list_table.hpp"
#include "style/text_label.hpp"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>

namespace kernelscope {

/// Compares one file or run with another that serves as the baseline.
class ComparePanel : public QWidget {
    Q_OBJECT

public:
    explicit ComparePanel(ShownRuns& runs);

    /// The comparison of the two chosen runs, with its table. Empty if there is nothing to compare.
    Report report();

signals:
    void resultClicked(std::size_t row);

private:
    /// Compares the two chosen runs, and fills in the table and the summary. Returns false if there is
    /// nothing to compare.
    bool compareNow();
    /// The rows of the run that is chosen in `box`.
    [[nodiscard]] std::vector<const Result*> rowsOf(const QComboBox& box) const;
    [[nodiscard]] const std::vector<Change>& changes() const { return model_->changes(); }
    void showCaveats(const std::vector<Caveat>& caveats);
    /// Calls compareNow() if the panel is visible, and otherwise only empties the table.
    void refresh();
    void listRuns();
    void showEvent(QShowEvent* event) override;
    /// Emits resultClicked() for the change's new row, or for its old row if it has no new one.
    void selectResultOf(const QModelIndex& index);

    ShownRuns& runs_;
    ChangesModel* model_ = new ChangesModel(this);
    /// The two lists of runs. Each entry's data is the run's index in the results.
    QComboBox* baseline_ = new QComboBox;
    QComboBox* candidate_ = new QComboBox;
    QDoubleSpinBox* threshold_ = new QDoubleSpinBox;
    std::size_t listedRunCount_ = 0; ///< How many runs there were when listRuns() was last called.
    /// What the table was made from: the two runs, their numbers of rows and the threshold. While these stay
    /// the same, the table is not computed again.
    QVariantList comparedInputs_;
    Report verdict_; ///< Of the last comparison, without its table.
    QLabel* summary_;
    TextLabel* caveats_ = new TextLabel("changeCaveats", TextStyle::Body, Tone::Caution);
    QTableView* table_ = new CompactTable;
};

} // namespace kernelscope
