#include "panels/device_panel.hpp"

#include "model/device_selection.hpp"
#include "model/text.hpp"
#include "style/plain_text.hpp"

#include <QBoxLayout>

namespace kernelscope {
namespace {

QString propertiesOf(const DeviceInfo& device) {
    std::string text = device.name;
    if (const auto reason = device.unusableReason()) {
        text += "\nIt cannot be used: " + *reason;
    }
    for (const auto& [label, value] : device.properties()) {
        text += fmt::format("\n{}: {}", label, value);
    }
    return qt(text);
}

} // namespace

DevicePanel::DevicePanel() : summary_(plainLabel("deviceSummary")), problem_(plainLabel("deviceProblem")) {
    list_->setObjectName("devices");
    list_->setAccessibleName("Devices");
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setTextElideMode(Qt::ElideMiddle);
    list_->hide();
    summary_->setText("Looking for OpenCL devices…");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(3);
    layout->addWidget(list_);
    layout->addWidget(summary_);
    layout->addWidget(problem_);
    problem_->hide();

    connect(list_, &QListWidget::itemChanged, this, &DevicePanel::changed);
    connect(list_, &QListWidget::currentRowChanged, this, &DevicePanel::showSummary);
    const auto describe = [this] {
        if (list_->currentRow() >= 0 && list_->hasFocus()) {
            emit described(propertiesOf(devices_.at(static_cast<std::size_t>(list_->currentRow()))));
        }
    };
    connect(list_, &QListWidget::currentRowChanged, this, describe);
    connect(list_, &QListWidget::itemClicked, this, describe);
}

void DevicePanel::setDevices(const DeviceList& found) {
    list_->clear();
    devices_ = found.devices;
    for (const DeviceInfo& device : devices_) {
        auto* item = new QListWidgetItem(qt(device.name) + (device.isHost ? " (C++ baseline)" : ""));
        item->setToolTip(plainToolTip(propertiesOf(device)));
        item->setSizeHint({0, fontMetrics().height() + 6});
        item->setCheckState(Qt::Unchecked);
        item->setFlags(item->flags().setFlag(Qt::ItemIsUserCheckable, !device.unusableReason()));
        list_->addItem(item);
    }
    list_->setVisible(!devices_.empty());
    list_->setFixedHeight((std::clamp(list_->count(), 1, 4) * std::max(list_->sizeHintForRow(0), 0)) +
                          (2 * list_->frameWidth()) + 2);
    summary_->hide();
    problem_->setText(qt(found.problem()));
    problem_->setVisible(!found.problem().empty());
    emit changed();
}

void DevicePanel::tick(const std::vector<std::string>& selectors) {
    const std::vector<DeviceInfo> chosen = selectDevices(devices_, selectors);
    for (const DeviceInfo& device : chosen) {
        list_->item(static_cast<int>(device.index))
            ->setCheckState(device.unusableReason() ? Qt::Unchecked : Qt::Checked);
    }
    list_->setCurrentRow(static_cast<int>(chosen.front().index));
}

std::vector<DeviceInfo> DevicePanel::ticked() const {
    std::vector<DeviceInfo> ticked;
    for (int row = 0; row < list_->count(); ++row) {
        if (list_->item(row)->checkState() == Qt::Checked) {
            ticked.push_back(devices_.at(static_cast<std::size_t>(row)));
        }
    }
    return ticked;
}

std::optional<DeviceInfo> DevicePanel::firstOpenclDevice() const {
    const std::vector<DeviceInfo> all = ticked();
    return all.empty() || all.front().isHost ? std::nullopt : std::optional(all.front());
}

std::vector<std::string> DevicePanel::selectors() const {
    std::vector<std::string> selectors;
    for (const DeviceInfo& device : ticked()) {
        const bool isUnique = std::ranges::count(devices_, device.name, &DeviceInfo::name) == 1;
        selectors.push_back(isUnique ? device.name : fmt::to_string(device.index));
    }
    return selectors;
}

void DevicePanel::showSummary(int row) {
    if (row >= 0) {
        summary_->show();
        const DeviceInfo& device = devices_.at(static_cast<std::size_t>(row));
        summary_->setText(qt(device.unusableReason().value_or(
            fmt::format("{} · {} compute unit{} · {}", device.typeName(), device.computeUnits,
                        device.computeUnits == 1 ? "" : "s", formatBytes(device.memoryBytes)))));
    }
}

} // namespace kernelscope
