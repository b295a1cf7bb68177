#include "models/changes_model.hpp"

#include "answers/comparison_report.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"
#include "style/words.hpp"

#include <QApplication>

namespace kernelscope {
namespace {

// Positions in changeTitles, the columns' titles: Verdict, Job, Device, and then the numbers, which start
// with the old and the new time.
constexpr std::size_t verdictColumn = 0;
constexpr std::size_t deviceColumn = firstNumericChangeCell - 1;
constexpr std::size_t oldTimeColumn = firstNumericChangeCell;
constexpr std::size_t newTimeColumn = firstNumericChangeCell + 1;

QString timeOrStatusOf(const Result& row) {
    if (!isMeasured(row.status)) {
        return qt(statusWords(row));
    }
    return qt(formatTime(row.medianUs.value_or(0)));
}

/// Names both devices if they differ.
QString devicesOf(const Change& change) {
    if (change.before == nullptr) {
        return qt(deviceAndHost(*change.after));
    }
    std::string text = deviceAndHost(*change.before);
    if (change.after != nullptr && deviceAndHost(*change.after) != text) {
        text += " → " + deviceAndHost(*change.after);
    }
    return qt(text);
}

QString cellOf(const Change& change, std::size_t column) {
    if (column == oldTimeColumn && change.before != nullptr) {
        return timeOrStatusOf(*change.before);
    }
    if (column == newTimeColumn && change.after != nullptr) {
        return timeOrStatusOf(*change.after);
    }
    if (column == deviceColumn) {
        return devicesOf(change);
    }
    QString text = qt(change.cells().at(column));
    if (column == verdictColumn) {
        return toneSymbol(toneOf(change)) + ' ' + text;
    }
    return text;
}

} // namespace

void ChangesModel::setChanges(std::vector<Change> changes) {
    // Sort by kind, the most important first, and then by the size of the change, the largest first.
    std::multimap<std::pair<ChangeKind, double>, Change> sorted;
    for (const Change& change : changes) {
        sorted.emplace(std::pair(change.kind, -std::abs(change.percent.value_or(0))), change);
    }
    changes.clear();
    for (const auto& [rank, change] : sorted) {
        changes.push_back(change);
    }
    beginResetModel();
    changes_ = std::move(changes);
    endResetModel();
}

int ChangesModel::rowCount(const QModelIndex& parent) const {
    if (parent.isValid()) {
        return 0;
    }
    return static_cast<int>(changes_.size());
}

int ChangesModel::columnCount(const QModelIndex& parent) const {
    if (parent.isValid()) {
        return 0;
    }
    return static_cast<int>(changeTitles.size());
}

QVariant ChangesModel::data(const QModelIndex& index, int role) const {
    const Change& change = changes_.at(static_cast<std::size_t>(index.row()));
    const auto column = static_cast<std::size_t>(index.column());
    switch (role) {
    case Qt::DisplayRole:
        return cellOf(change, column);
    case Qt::ToolTipRole:
        return plainToolTip(qt(change.cells().at(column)));
    case Qt::TextAlignmentRole:
        return QVariant::fromValue(Qt::AlignVCenter |
                                   (column >= firstNumericChangeCell ? Qt::AlignRight : Qt::AlignLeft));
    case Qt::ForegroundRole:
        if (column == verdictColumn) {
            return toneColour(toneOf(change), QApplication::palette());
        }
        return {};
    default:
        return {};
    }
}

QVariant ChangesModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    // Remove the unit from the title, since each cell of this table has its own.
    return QString(changeTitles.at(static_cast<std::size_t>(section))).remove(" µs");
}

} // namespace kernelscope

#include "moc_changes_model.cpp"
