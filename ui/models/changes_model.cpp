#include "models/changes_model.hpp"

#include "answers/comparison_report.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"
#include "style/words.hpp"

#include <QApplication>

namespace kernelscope {
namespace {

QString cellOf(const Change& change, std::size_t column) {
    const Result* timed = column == firstNumericChangeCell       ? change.before
                          : column == firstNumericChangeCell + 1 ? change.after
                                                                 : nullptr;
    if (timed != nullptr) {
        return isMeasured(timed->status) ? qt(formatTime(timed->medianUs.value_or(0)))
                                         : qt(statusWords(*timed));
    }
    if (column == firstNumericChangeCell - 1) {
        const std::string before = deviceAndHost(change.before != nullptr ? *change.before : *change.after);
        const std::string after = deviceAndHost(change.after != nullptr ? *change.after : *change.before);
        return qt(before == after ? after : before + " → " + after);
    }
    return qt(change.cells().at(column));
}

} // namespace

void ChangesModel::setChanges(std::vector<Change> changes) {
    // Sort by kind, the most important first, and then by the size of the change, the largest first.
    std::multimap<std::pair<ChangeKind, double>, Change> sorted;
    for (const Change& change : changes) {
        sorted.emplace(std::pair(change.kind, -std::abs(change.percent.value_or(0))), change);
    }
    std::ranges::transform(sorted, changes.begin(), [](const auto& entry) { return entry.second; });
    beginResetModel();
    changes_ = std::move(changes);
    endResetModel();
}

int ChangesModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(changes_.size());
}

int ChangesModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(changeTitles.size());
}

QVariant ChangesModel::data(const QModelIndex& index, int role) const {
    const Change& change = changes_.at(static_cast<std::size_t>(index.row()));
    const auto column = static_cast<std::size_t>(index.column());
    switch (role) {
    case Qt::DisplayRole:
        return (column == 0 ? toneSymbol(toneOf(change)) + ' ' : "") + cellOf(change, column);
    case Qt::ToolTipRole:
        return plainToolTip(qt(change.cells().at(column)));
    case Qt::TextAlignmentRole:
        return QVariant::fromValue(Qt::AlignVCenter |
                                   (column >= firstNumericChangeCell ? Qt::AlignRight : Qt::AlignLeft));
    case Qt::ForegroundRole:
        return column == 0 ? QVariant(toneColour(toneOf(change), QApplication::palette())) : QVariant();
    default:
        return {};
    }
}

QVariant ChangesModel::headerData(int section, Qt::Orientation orientation, int role) const {
    return orientation == Qt::Horizontal && role == Qt::DisplayRole
               ? QString(changeTitles.at(static_cast<std::size_t>(section))).remove(" µs")
               : QVariant();
}

} // namespace kernelscope

#include "moc_changes_model.cpp"
