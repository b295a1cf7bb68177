#include "models/validation_model.hpp"

#include "style/plain_text.hpp"
#include "style/theme.hpp"
#include "style/words.hpp"

#include <QApplication>

namespace kernelscope {

ValidationModel::ValidationModel(const ShownRuns& runs, QObject* parent)
    : QAbstractTableModel(parent), results_(runs.shown()) {
    connect(&runs, &ShownRuns::rowsChanged, this, &ValidationModel::refresh);
}

void ValidationModel::refresh() {
    const SeriesSet& set = results_.series();
    std::vector<std::string> devices = set.deviceLabels();
    // Reset the model only if the grid changes shape, since a reset clears the selection.
    const bool changesShape = devices != devices_ || set.caseNames() != cases_;
    if (changesShape) {
        beginResetModel();
    }
    cases_ = set.caseNames();
    devices_ = std::move(devices);
    shortDevices_ = set.shortDeviceLabels();
    cells_.assign(cases_.size() * devices_.size(), {});
    // A series is one configuration on one device, with the latest row of each size. `series.device` is an
    // index into `devices_`. Each run or opened file has its own entries there, so that it gets its own
    // columns. Only the edits of one kernel share theirs.
    for (const Series& series : set.series()) {
        const auto caseNumber =
            static_cast<std::size_t>(std::ranges::find(cases_, series.caseName) - cases_.begin());
        Cell& cell = cells_.at((caseNumber * devices_.size()) + series.device);
        for (const auto& [size, rowIndex] : series.rowBySize) {
            const Result& row = results_.rows()[rowIndex];
            cell.tally.add(row.status);
            if (!row.message.empty()) {
                cell.rowsWithMessage.push_back(rowIndex);
            }
        }
    }
    if (changesShape) {
        endResetModel();
    } else if (!cells_.empty()) {
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
    }
}

const ValidationModel::Cell& ValidationModel::cellAt(const QModelIndex& index) const {
    return cells_.at((static_cast<std::size_t>(index.row()) * devices_.size()) +
                     static_cast<std::size_t>(index.column()));
}

QString ValidationModel::explain(const QModelIndex& index) const {
    const Cell& cell = cellAt(index);
    if (cell.tally.overallStatus() == Status::Passed && cell.rowsWithMessage.empty()) {
        return "Every element matched the reference, before and after the timed runs.";
    }
    // Failures come first, since false sorts before true. Otherwise the rows stay in their order.
    std::vector<std::size_t> rows = cell.rowsWithMessage;
    std::ranges::sort(
        rows, {}, [&](std::size_t row) { return std::pair(!isFailure(results_.rows()[row].status), row); });
    constexpr std::size_t mostListed = 50;
    std::string text;
    std::string previousMessage;
    for (const std::size_t rowIndex : std::span(rows).first(std::min(rows.size(), mostListed))) {
        const Result& row = results_.rows()[rowIndex];
        if (row.message != previousMessage) {
            text += fmt::format("\n\n{}: {}\n{}", row.label(), statusWords(row), row.message);
        } else {
            text += fmt::format("\nThe same for {}.", row.label());
        }
        previousMessage = row.message;
    }
    if (rows.size() > mostListed) {
        text += "\n\nThe table has the rest.";
    }
    return qt(text).trimmed();
}

QString ValidationModel::subjectOf(const QModelIndex& index) const {
    return qt(cases_.at(static_cast<std::size_t>(index.row())) + " on " +
              devices_.at(static_cast<std::size_t>(index.column())));
}

int ValidationModel::rowCount(const QModelIndex& parent) const {
    if (parent.isValid()) {
        return 0;
    }
    return static_cast<int>(cases_.size());
}

int ValidationModel::columnCount(const QModelIndex& parent) const {
    if (parent.isValid()) {
        return 0;
    }
    return static_cast<int>(devices_.size());
}

QVariant ValidationModel::data(const QModelIndex& index, int role) const {
    const Tally& tally = cellAt(index).tally;
    if (tally.isEmpty()) {
        return {};
    }
    // A failure if any job failed, and otherwise Passed if any passed. The cell counts only that status.
    const Status status = tally.overallStatus();
    QColor colour = statusColour(status, QApplication::palette());
    switch (role) {
    case Qt::DisplayRole:
        if (isCrowded()) {
            return statusSymbol(status) + ' ' + QString::number(tally.countOf(status));
        }
        return statusSymbol(status) + ' ' + qt(countWords(tally.countOf(status), status));
    case Qt::ToolTipRole:
        return qt(tallyWords(tally)) + ". Click for details.";
    case Qt::TextAlignmentRole:
        return QVariant::fromValue(Qt::AlignLeft | Qt::AlignVCenter);
    case Qt::ForegroundRole:
        return colour;
    case Qt::BackgroundRole:
        // A faint wash of the status's colour, which is stronger for a failure. Opaque would be 255.
        colour.setAlpha(isFailure(status) ? 60 : 28);
        return colour;
    default:
        return {};
    }
}

QVariant ValidationModel::headerData(int section, Qt::Orientation orientation, int role) const {
    const auto& names = orientation == Qt::Horizontal ? devices_ : cases_;
    if (section >= std::ssize(names) || (role != Qt::DisplayRole && role != Qt::ToolTipRole)) {
        return {};
    }
    const auto index = static_cast<std::size_t>(section);
    if (role == Qt::ToolTipRole) {
        return plainToolTip(qt(names.at(index)));
    }
    const auto& shortNames = orientation == Qt::Horizontal ? shortDevices_ : cases_;
    // A label joins its parts, such as the device and the run, with dots. Give each part its own line.
    return qt(shortNames.at(index)).replace(" · ", "\n").replace(" (", "\n(");
}

} // namespace kernelscope

#include "moc_validation_model.cpp"
