#pragma once

#include "models/changes_model.hpp"
#include "models/shown_runs.hpp"
#include "style/list_table.hpp"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>

namespace kernelscope {

/// Compares one file or run with another that serves as the baseline.
class ComparePanel : public QWidget {
    Q_OBJECT

public:
    explicit ComparePanel(ShownRuns& runs);

    /// Returns a summary such as "new.csv against old.csv, threshold 5%: 1 slower, 94 same", or an empty
    /// string if there is nothing to compare.
    QString compareNow();
    [[nodiscard]] const std::vector<Change>& changes() const { return model_->changes(); }

signals:
    void resultClicked(std::size_t row);

private:
    void refresh();
    void listRuns();
    void showEvent(QShowEvent* event) override;
    void announce(const QModelIndex& index);

    ShownRuns& runs_;
    ChangesModel* model_ = new ChangesModel(this);
    QComboBox* baseline_ = new QComboBox;
    QComboBox* candidate_ = new QComboBox;
    QDoubleSpinBox* threshold_ = new QDoubleSpinBox;
    std::size_t knownRuns_ = 0;
    QVariantList compared_; ///< What the table is about, so that the same is not compared again.
    QLabel* summary_;
    QTableView* table_ = new CompactTable;
};

} // namespace kernelscope
