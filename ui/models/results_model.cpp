#include "models/results_model.hpp"

#include "style/plain_text.hpp"
#include "style/theme.hpp"

#include <QApplication>

namespace kernelscope {
namespace {

/// What people look for first. The other columns follow in the order of the file.
constexpr std::array leadingColumns{
    "status",    "case",   "variant", "type",  "size",         "gb_per_s",     "percent_of_copy",
    "median_us", "device", "group_x", "items", "host_speedup", "reference_us", "message"};

} // namespace

ResultsModel::ResultsModel(QObject* parent) : QAbstractTableModel(parent) {
    for (const char* name : leadingColumns) {
        columns_.push_back(&column(name));
    }
    for (const Column& each : resultColumns()) {
        if (std::ranges::find(columns_, &each) == columns_.end()) {
            columns_.push_back(&each);
        }
    }
    settling_.setSingleShot(true);
    settling_.setInterval(std::chrono::milliseconds(120));
    connect(&settling_, &QTimer::timeout, this, &ResultsModel::settled);
}

void ResultsModel::append(std::vector<Result> rows) {
    if (rows.empty()) {
        return;
    }
    beginInsertRows({}, rowCount(), rowCount() + static_cast<int>(rows.size()) - 1);
    for (Result& row : rows) {
        series_.add(row, rows_.size());
        rows_.push_back(std::move(row));
    }
    endInsertRows();
    if (!settling_.isActive()) {
        settling_.start();
    }
}

void ResultsModel::clear() {
    beginResetModel();
    rows_.clear();
    series_ = {};
    endResetModel();
    settle();
}

void ResultsModel::settle() {
    settling_.stop();
    emit settled();
}

int ResultsModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int ResultsModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(columns_.size());
}

QVariant ResultsModel::data(const QModelIndex& index, int role) const {
    const Result& row = rows_.at(static_cast<std::size_t>(index.row()));
    const Column& shown = columnAt(index.column());
    const bool isStatus = shown.member == Column::Member(&Result::status);
    switch (role) {
    case Qt::DisplayRole:
        return (isStatus ? statusSymbol(row.status) + ' ' : "") + qt(shown.display(row)).left(300);
    case Qt::ToolTipRole:
        return plainToolTip(qt(isStatus ? row.message : shown.text(row)));
    case Qt::TextAlignmentRole:
        return QVariant::fromValue(Qt::AlignVCenter | (shown.isNumeric() ? Qt::AlignRight : Qt::AlignLeft));
    case Qt::ForegroundRole:
        return isStatus ? QVariant(statusColour(row.status, QApplication::palette())) : QVariant();
    case SortRole:
        return shown.isNumeric() ? QVariant(shown.number(row).value_or(-1)) : qt(shown.text(row));
    case FullTextRole:
        return qt(shown.text(row));
    default:
        return {};
    }
}

QVariant ResultsModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || (role != Qt::DisplayRole && role != Qt::ToolTipRole)) {
        return {};
    }
    return role == Qt::DisplayRole ? columnAt(section).title : columnAt(section).help;
}

QString describeResult(const Result& row) {
    const auto shown = [&](const char* name) { return column(name).display(row); };
    std::string text =
        fmt::format("{} {}: {}\n", statusSymbol(row.status).toStdString(), row.label(), nameOf(row.status));
    if (!row.message.empty()) {
        text += row.message + '\n';
    }
    if (isMeasured(row.status) && row.medianUs) {
        text += fmt::format("{} GB/s{}\nMedian {} µs of {} samples\n", shown("gb_per_s"),
                            row.percentOfCopy ? ", " + shown("percent_of_copy") + "% of the copy rate" : "",
                            shown("median_us"), shown("samples"));
        text += row.ciLowUs
                    ? fmt::format("95% interval {} to {} µs\n", shown("ci_low_us"), shown("ci_high_us"))
                    : "";
        text += row.hostSpeedup
                    ? fmt::format("{} times as fast as the host baseline\n", shown("host_speedup"))
                    : "";
        text += row.referenceUs ? fmt::format("CPU reference {} µs\n", shown("reference_us")) : "";
    }
    if (const auto grid = row.grid(), group = row.group(); grid && group) {
        text += fmt::format("Grid {}, group {}, items {}\n", formatExtent(*grid), formatExtent(*group),
                            shown("items"));
    }
    return qt(text + row.device);
}

} // namespace kernelscope
