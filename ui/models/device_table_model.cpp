#include "models/device_table_model.hpp"

#include "answers/device_table_report.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"

#include <QApplication>

namespace kernelscope {
namespace {

// The columns are the job, the first device's time, and then a time and a speed-up for each further device.

std::size_t deviceOfColumn(int column) {
    return static_cast<std::size_t>(column / 2);
}

bool isSpeedUpColumn(int column) {
    return column > 1 && column % 2 == 1;
}

} // namespace

void DeviceTableModel::setTable(DeviceTable table) {
    beginResetModel();
    table_ = std::move(table);
    endResetModel();
}

int DeviceTableModel::rowCount(const QModelIndex& parent) const {
    if (parent.isValid() || table_.devices().empty()) {
        return 0;
    }
    return static_cast<int>(table_.lines().size()) + 1;
}

int DeviceTableModel::columnCount(const QModelIndex& parent) const {
    if (parent.isValid()) {
        return 0;
    }
    return 2 * static_cast<int>(table_.devices().size());
}

const DeviceTable::Cell* DeviceTableModel::cellAt(const QModelIndex& index) const {
    if (index.row() < 1 || index.column() < 1) {
        return nullptr;
    }
    return &table_.lines()
                .at(static_cast<std::size_t>(index.row() - 1))
                .cells.at(deviceOfColumn(index.column()));
}

std::optional<std::size_t> DeviceTableModel::resultAt(const QModelIndex& index) const {
    if (const DeviceTable::Cell* cell = cellAt(index)) {
        return cell->row;
    }
    return std::nullopt;
}

std::string DeviceTableModel::textAt(const QModelIndex& index) const {
    if (const DeviceTable::Cell* cell = cellAt(index)) {
        if (isSpeedUpColumn(index.column())) {
            return speedUpText(cell->speedUp, cell->isUnsteady);
        }
        return timeText(*cell);
    }
    if (index.row() > 0) {
        return table_.lines().at(static_cast<std::size_t>(index.row() - 1)).job;
    }
    if (index.column() == 0) {
        return "Geometric mean";
    }
    if (isSpeedUpColumn(index.column())) {
        return speedUpText(table_.devices().at(deviceOfColumn(index.column())).meanSpeedUp);
    }
    return "";
}

QVariant DeviceTableModel::data(const QModelIndex& index, int role) const {
    if (role == Qt::DisplayRole) {
        return qt(textAt(index)).left(300);
    }
    if (role == Qt::TextAlignmentRole) {
        return QVariant::fromValue(Qt::AlignVCenter | (index.column() == 0 ? Qt::AlignLeft : Qt::AlignRight));
    }
    if (role == Qt::FontRole && index.row() == 0) {
        QFont font = QApplication::font();
        font.setBold(true);
        return font;
    }
    const DeviceTable::Cell* cell = cellAt(index);
    if (role == Qt::ForegroundRole && cell != nullptr && cell->status != Status::Passed) {
        return statusColour(cell->status, QApplication::palette());
    }
    return {};
}

QVariant DeviceTableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || deviceOfColumn(section) >= table_.devices().size()) {
        return {};
    }
    const DeviceTable::Device& device = table_.devices()[deviceOfColumn(section)];
    const bool isTime = section > 0 && !isSpeedUpColumn(section);
    if (role == Qt::DisplayRole && isTime) {
        // What follows the name goes on a second line, so that more devices fit side by side.
        return qt(device.label).left(80).replace(" (recording)", "\n(recording)").replace(" · ", "\n");
    }
    if (role == Qt::DisplayRole) {
        return section == 0 ? "Job" : "Speed-up";
    }
    if (role == Qt::TextAlignmentRole) {
        // A device's name stays beside its colour, which is at the left.
        return QVariant::fromValue(Qt::AlignVCenter |
                                   (isSpeedUpColumn(section) ? Qt::AlignRight : Qt::AlignLeft));
    }
    if (role == Qt::DecorationRole && isTime) {
        QPixmap swatch(10, 10);
        swatch.fill(deviceColour(device.key, QApplication::palette()));
        return swatch;
    }
    if (role == Qt::ToolTipRole && isTime) {
        return plainToolTip("The median time on " + qt(device.fullName));
    }
    if (role == Qt::ToolTipRole && section > 0) {
        return plainToolTip(
            qt(fmt::format("How many times as fast as {} it is", table_.devices().front().label)));
    }
    return {};
}

} // namespace kernelscope
