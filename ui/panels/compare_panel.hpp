#pragma once

#include "models/changes_model.hpp"
#include "models/results_model.hpp"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QTableView>

namespace kernelscope {

/// Compares one file or run with another that serves as the baseline.
class ComparePanel : public QWidget {
    Q_OBJECT

public:
    explicit ComparePanel(const ResultsModel& results);

    /// The panel compares only while it is visible. The window must tell it, because isVisible() stays true
    /// behind another dock's tab.
    void setWatched(bool isWatched);
    /// Returns a summary such as "new.csv against old.csv, threshold 5%: 1 slower, 94 same", or an empty
    /// string if there is nothing to compare.
    QString compareNow();
    [[nodiscard]] const std::vector<Change>& changes() const { return model_->changes(); }
    [[nodiscard]] QSize sizeHint() const override { return {600, 160}; }

signals:
    void resultClicked(std::size_t row);

private:
    void refresh();
    void refreshOrigins();
    void announce(const QModelIndex& index);

    const ResultsModel& results_;
    ChangesModel* model_ = new ChangesModel(this);
    QComboBox* baseline_ = new QComboBox;
    QComboBox* candidate_ = new QComboBox;
    QDoubleSpinBox* threshold_ = new QDoubleSpinBox;
    bool isWatched_ = false;
    QLabel* summary_;
    QTableView* table_ = new QTableView;
};

} // namespace kernelscope
