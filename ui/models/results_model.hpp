#pragma once

#include "analysis/series.hpp"
#include "formats/result_columns.hpp"
#include "formats/results_file.hpp"

#include <QAbstractTableModel>
#include <QTimer>

#include <deque>

namespace kernelscope {

/// Holds every row that was measured or opened. The table, the plots and the validation grid all show it.
class ResultsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Role : std::uint16_t { FullTextRole = Qt::UserRole };

    explicit ResultsModel(QObject* parent = nullptr);

    /// The file or run that rows came from. Plots show different files side by side, but a job that is run
    /// again replaces its earlier result.
    struct Origin {
        QString name;
        bool isFile = false;
        std::vector<std::size_t> rows;
    };

    /// Returns the origin's index, for append(). A duplicate name gets a suffix such as "(2)".
    std::size_t addOrigin(const QString& name, bool isFile);
    void append(ResultsFile results, std::size_t origin);
    void clear();

    /// Emits settled() without waiting for the timer.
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
    /// The rows have changed. During a run it is rate-limited, for views that redraw everything.
    void settled();

private:
    ResultsFile all_;
    std::vector<Origin> origins_;
    SeriesSet series_;
    std::vector<const Column*> columns_;
    QTimer settling_;
};

/// Returns the device's name, followed by "@host" if it is on another machine.
std::string deviceAndHost(const Result& row);

/// Describes a row in a few lines, for the details pane and tooltips.
QString describeResult(const Result& row);

} // namespace kernelscope
