#pragma once

#include "analysis/series.hpp"
#include "formats/result_columns.hpp"

#include <QAbstractTableModel>
#include <QTimer>

#include <deque>

namespace kernelscope {

/// Every row that was measured or opened, which the table, the plots and the validation grid all show.
class ResultsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Role : std::uint16_t { SortRole = Qt::UserRole, FullTextRole };

    explicit ResultsModel(QObject* parent = nullptr);

    void append(std::vector<Result> rows);
    void clear();

    /// Emits a pending `settled` now.
    void settle();

    [[nodiscard]] const std::deque<Result>& rows() const { return rows_; }
    [[nodiscard]] const SeriesSet& series() const { return series_; }
    [[nodiscard]] const Column& columnAt(int section) const {
        return *columns_.at(static_cast<std::size_t>(section));
    }

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

signals:
    /// Rows have changed. It comes a few times a second at most, for views that redraw as a whole.
    void settled();

private:
    std::deque<Result> rows_;
    SeriesSet series_;
    std::vector<const Column*> columns_;
    QTimer settling_;
};

/// A row in sentences, for the details pane.
QString describeResult(const Result& row);

} // namespace kernelscope
