#pragma once

#include "models/validation_model.hpp"

#include <QGridLayout>
#include <QPlainTextEdit>
#include <QTableView>

namespace kernelscope {

/// The grid of cases by devices, above the details of whatever was clicked last.
class ValidationPanel : public QWidget {
    Q_OBJECT

public:
    explicit ValidationPanel(const ResultsModel& results);

    void showDetails(const QString& text) { showDetailsWith(text, {}); }
    /// The actions become buttons below the text.
    void showDetailsWith(const QString& text, const QList<QAction*>& actions);

    [[nodiscard]] QSize sizeHint() const override { return {290, 300}; }

private:
    void fitGrid();

    ValidationModel* model_;
    QTableView* grid_ = new QTableView;
    QPlainTextEdit* details_ = new QPlainTextEdit;
    QGridLayout* buttons_ = new QGridLayout;
};

} // namespace kernelscope
