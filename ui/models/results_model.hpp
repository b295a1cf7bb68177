#pragma once

#include "analysis/series.hpp"
#include "formats/result_columns.hpp"
#include "formats/results_file.hpp"

#include <QAbstractTableModel>
#include <QTimer>

#include <deque>

namespace kernelscope {

/// Every row that was measured or opened, which the table, the plots and the validation grid all show.
class ResultsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Role : std::uint16_t { FullTextRole = Qt::UserRole };

    explicit ResultsModel(QObject* parent = nullptr);

    /// A file or a run. Rows of different files are drawn side by side; a later run's replace an earlier
    /// one's.
    struct Origin {
        QString name;
        bool isFile = false;
        std::vector<std::size_t> rows;
    };

    /// Returns its number for append(). A name that is taken gets a count.
    std::size_t addOrigin(const QString& name, bool isFile);
    void append(ResultsFile results, std::size_t origin);
    void clear();

    /// Emits a pending `settled` now.
    void settle();

    [[nodiscard]] const std::deque<Result>& rows() const { return all_.rows; }
    [[nodiscard]] const ResultsFile& all() const { return all_; }
    [[nodiscard]] const std::vector<Origin>& origins() const { return origins_; }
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
    ResultsFile all_;
    std::vector<Origin> origins_;
    SeriesSet series_;
    std::vector<const Column*> columns_;
    QTimer settling_;
};

/// The host only if it is another machine.
std::string deviceAndHost(const Result& row);

/// A row in sentences, for the details pane.
QString describeResult(const Result& row);

} // namespace kernelscope
