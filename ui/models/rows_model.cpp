#include "models/rows_model.hpp"

#include "analysis/device_names.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"
#include "style/words.hpp"

#include <QApplication>

namespace kernelscope {
namespace {

/// The most useful columns come first. The others follow in the order of a results file.
constexpr std::array leadingColumns{"status",       "case",         "variant", "type",  "size",
                                    "gb_per_s",     "median_us",    "group_x", "items", "percent_of_copy",
                                    "sizes",        "parameters",   "device",  "host",  "tuning",
                                    "host_speedup", "reference_us", "message"};

/// A column's `member` points to the field of Result that it shows. The status, the time and the device are
/// worded for people here. The other columns format themselves.
QString cellText(const Column& shown, const Result& row) {
    if (shown.member == Column::Member(&Result::status)) {
        return statusSymbol(row.status) + ' ' + qt(statusWords(row));
    }
    if (shown.member == Column::Member(&Result::medianUs) && !shown.text(row).empty()) {
        return qt(formatTime(row.medianUs.value_or(0)));
    }
    constexpr qsizetype longestCell = 300;
    if (shown.member == Column::Member(&Result::device)) {
        return qt(deviceTitle(row.device, row.host)).left(longestCell);
    }
    return qt(shown.display(row)).left(longestCell);
}

} // namespace

RowsModel::RowsModel(const ShownRuns& runs, QObject* parent)
    : QAbstractTableModel(parent), shown_(runs.shown()) {
    for (const char* name : leadingColumns) {
        columns_.push_back(&column(name));
    }
    for (const Column& each : resultColumns()) {
        if (std::ranges::find(columns_, &each) == columns_.end()) {
            columns_.push_back(&each);
        }
    }
    connect(&runs, &ShownRuns::rowsChanged, this, &RowsModel::updateRows);
}

void RowsModel::updateRows(bool areAppended) {
    const std::vector<std::size_t>& indices = shown_.indices();
    if (areAppended && indices.size() == rowByLine_.size()) {
        return;
    }
    if (areAppended && !isSorted()) {
        beginInsertRows({}, rowCount(), static_cast<int>(indices.size()) - 1);
        rowByLine_.insert(rowByLine_.end(), indices.begin() + rowCount(), indices.end());
        endInsertRows();
        return;
    }
    beginResetModel();
    rowByLine_ = indices;
    if (isSorted()) {
        const Column& key = columnAt(sortColumn_);
        std::ranges::sort(rowByLine_, [&](std::size_t one, std::size_t other) {
            const Result& first = shown_.rows()[one];
            const Result& second = shown_.rows()[other];
            if (key.isLess(first, second)) {
                return sortOrder_ == Qt::AscendingOrder;
            }
            if (key.isLess(second, first)) {
                return sortOrder_ == Qt::DescendingOrder;
            }
            return one < other; // Equal rows stay in the order in which they were measured.
        });
    }
    endResetModel();
}

void RowsModel::sort(int section, Qt::SortOrder order) {
    sortColumn_ = section;
    sortOrder_ = order;
    updateRows(/*areAppended=*/false);
}

std::optional<int> RowsModel::lineOf(std::size_t row) const {
    const auto line = std::ranges::find(rowByLine_, row);
    if (line == rowByLine_.end()) {
        return std::nullopt;
    }
    return static_cast<int>(line - rowByLine_.begin());
}

int RowsModel::rowCount(const QModelIndex& parent) const {
    if (parent.isValid()) {
        return 0;
    }
    return static_cast<int>(rowByLine_.size());
}

int RowsModel::columnCount(const QModelIndex& parent) const {
    if (parent.isValid()) {
        return 0;
    }
    return static_cast<int>(columns_.size());
}

QVariant RowsModel::data(const QModelIndex& index, int role) const {
    const Result& row = shown_.rows().at(rowAt(index.row()));
    const Column& shown = columnAt(index.column());
    const bool isStatus = shown.member == Column::Member(&Result::status);
    switch (role) {
    case Qt::DisplayRole:
        return cellText(shown, row);
    case Qt::ToolTipRole:
        if (isStatus) {
            return plainToolTip(qt(row.message));
        }
        return plainToolTip(qt(shown.text(row)));
    case Qt::TextAlignmentRole:
        return QVariant::fromValue(Qt::AlignVCenter | (shown.isNumeric() ? Qt::AlignRight : Qt::AlignLeft));
    case Qt::ForegroundRole:
        if (isStatus) {
            return statusColour(row.status, QApplication::palette());
        }
        return {};
    default:
        return {};
    }
}

QVariant RowsModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || (role != Qt::DisplayRole && role != Qt::ToolTipRole)) {
        return {};
    }
    const Column& shown = columnAt(section);
    if (role == Qt::ToolTipRole) {
        return shown.help;
    }
    if (shown.member == Column::Member(&Result::medianUs)) {
        return "Time"; // The column's own title says µs, but here each cell has its own unit.
    }
    return shown.title;
}

} // namespace kernelscope

#include "moc_rows_model.cpp"
