#include "panels/device_panel.hpp"

#include "base/text.hpp"
#include "model/device_selection.hpp"
#include "panels/machine_dialog.hpp"
#include "style/plain_text.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QToolButton>
#include <ranges>

namespace kernelscope {
namespace {

constexpr int deviceRole = Qt::UserRole; ///< An index into devices_. Headings have none.
constexpr int machineRole = Qt::UserRole + 1;

QString propertiesOf(const DeviceInfo& device) {
    std::string text = device.label();
    if (const auto reason = device.unusableReason()) {
        text += "\nIt cannot be used: " + *reason;
    }
    for (const auto& [label, value] : device.properties()) {
        text += fmt::format("\n{}: {}", label, value);
    }
    return qt(text);
}

/// Shortens a problem to its first line, or to what failed and the launcher's last line of output.
QString gistOf(const QString& problem) {
    const QStringList lines = problem.split('\n');
    return lines.front().endsWith("its last output:")
               ? lines.front().section(": ", 0, 0) + ": " + lines.back()
               : lines.front();
}

} // namespace

DevicePanel::DevicePanel()
    : summary_(plainLabel("deviceSummary")), problem_(new ToneLabel("deviceProblem", Tone::Bad)) {
    list_->setObjectName("devices");
    list_->setAccessibleName("Devices");
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setTextElideMode(Qt::ElideMiddle);
    list_->hide();
    auto* add = new QToolButton;
    add->setObjectName("addMachineButton");
    add->setText("Add machine…");
    add->setToolTip("Use the devices of another machine, through SSH or Slurm");
    auto* footer = new QHBoxLayout;
    footer->addWidget(summary_, 1);
    footer->addWidget(add, 0, Qt::AlignTop);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(3);
    layout->addWidget(list_);
    layout->addLayout(footer);
    layout->addWidget(problem_);
    problem_->hide();

    addMachineMenu();

    connect(add, &QToolButton::clicked, this, [this] { askForMachine({}); });
    connect(&MachineNews::instance(), &MachineNews::linkChanged, this, &DevicePanel::noteLink);
    connect(list_, &QListWidget::itemChanged, this, &DevicePanel::changed);
    connect(list_, &QListWidget::currentRowChanged, this, &DevicePanel::showSummary);
    const auto describe = [this] {
        if (const DeviceInfo* device = deviceAt(list_->currentRow());
            device != nullptr && list_->hasFocus()) {
            emit described(propertiesOf(*device));
        }
    };
    connect(list_, &QListWidget::currentRowChanged, this, describe);
    connect(list_, &QListWidget::itemClicked, this, describe);
}

void DevicePanel::addMachineMenu() {
    const auto add = [this](const char* name, const char* title, void (DevicePanel::*act)(const Route&)) {
        QAction* action = list_->addAction(title, this, [this, act] {
            (this->*act)(Route(machines_.at(list_->currentItem()->data(machineRole).toUInt()).route));
        });
        action->setObjectName(name);
        action->setEnabled(false);
        connect(list_, &QListWidget::currentItemChanged, action, [action](const QListWidgetItem* item) {
            action->setEnabled(item != nullptr && item->data(machineRole).toUInt() > 0);
        });
    };
    add("reconnectMachine", "Connect again…", &DevicePanel::askForMachine);
    add("removeMachine", "Remove machine", &DevicePanel::removeMachine);
    list_->setContextMenuPolicy(Qt::ActionsContextMenu);
}

void DevicePanel::start(const std::vector<Route>& routes) {
    addMachine({});
    for (const Route& route : routes) {
        if (!route.isLocal()) {
            addMachine(route);
        }
    }
}

void DevicePanel::askForMachine(const Route& suggestion) {
    auto* dialog = new MachineDialog(suggestion, this);
    connect(dialog, &MachineDialog::chosen, this, &DevicePanel::addMachine);
    dialog->open();
}

void DevicePanel::addMachine(const Route& route) {
    // A new attempt with the same launcher replaces the old one, even if the worker's path differs.
    std::erase_if(machines_, [&](const Entry& each) { return each.route.launcher == route.launcher; });
    DeviceLister& lister =
        *machines_.emplace_back(Entry{route, std::make_unique<DeviceLister>(route)}).lister;
    connect(&lister, &DeviceLister::listed, this, std::bind_front(&DevicePanel::takeList, this, route));
    if (hasStarted_) {
        emit described("");
    }
    lister.start();
    rebuild();
}

void DevicePanel::removeMachine(const Route& route) {
    std::ranges::find(machines_, route, &Entry::route)->lister->cancel();
    Machine::release(found({route}).devices);
    std::erase_if(machines_, [&](const Entry& each) { return each.route == route; });
    rebuild();
    emit described("");
}

void DevicePanel::noteLink(const Route& route, const std::string& trouble) {
    const auto machine = std::ranges::find(machines_, route, &Entry::route);
    if (machine != machines_.end() && machine->list && std::exchange(machine->trouble, trouble) != trouble) {
        rebuild();
        emit described(qt(trouble));
    }
}

void DevicePanel::cancelWaiting() {
    for (const Entry& machine : machines_) {
        machine.lister->cancel();
    }
}

void DevicePanel::takeList(const Route& route, const DeviceList& list) {
    std::ranges::find(machines_, route, &Entry::route)->list = list;
    rebuild();
    if (!list.warnings.empty()) {
        emit described(qt(list.problem()).replace('\n', "\n\n"));
    }
    if (hasStarted_) {
        if (list.hasOpencl()) {
            tick({route}, {});
        }
        emit added(list.devices.empty() ? "The machine is not connected"
                                        : qt("Added " + list.devices.front().host));
    } else if (!isListing()) {
        hasStarted_ = true;
        emit started();
    }
}

void DevicePanel::addHeading(const Entry& machine) {
    std::string text = machine.route.isLocal() ? "This machine" : machine.route.launcher;
    if (!machine.list) {
        text += ": waiting…";
    } else if (machine.list->devices.empty()) {
        text += ": not connected";
    } else if (!machine.route.isLocal()) {
        text = fmt::format("{}{} ({})", machine.list->devices.front().host,
                           machine.trouble.empty() ? "" : ": lost", text);
    }
    auto* item = new QListWidgetItem(qt(text), list_);
    item->setToolTip(plainToolTip(qt(text)));
    QFont bold = font();
    bold.setBold(true);
    item->setFont(bold);
}

void DevicePanel::rebuild() {
    const std::vector<DeviceInfo> before = ticked();
    QSignalBlocker blocker(list_);
    list_->clear();
    devices_.clear();
    for (std::size_t number = 0; number < machines_.size(); ++number) {
        const int firstRow = list_->count();
        if (machines_.size() > 1) {
            addHeading(machines_[number]);
        }
        const DeviceList list = machines_[number].list.value_or(DeviceList());
        for (const DeviceInfo& device : list.devices) {
            auto* item =
                new QListWidgetItem(qt(device.name) + (device.isHost ? " (C++ baseline)" : ""), list_);
            item->setData(deviceRole, qulonglong{devices_.size()});
            item->setToolTip(plainToolTip(propertiesOf(devices_.emplace_back(device))));
            item->setCheckState(std::ranges::any_of(before, std::bind_front(&DeviceInfo::isSameAs, &device))
                                    ? Qt::Checked
                                    : Qt::Unchecked);
            item->setFlags(item->flags().setFlag(Qt::ItemIsUserCheckable, !device.unusableReason()));
        }
        for (int row = firstRow; row < list_->count(); ++row) {
            list_->item(row)->setData(machineRole, qulonglong{number});
            list_->item(row)->setSizeHint({0, fontMetrics().height() + 6});
        }
    }
    blocker.unblock();
    list_->setCurrentRow(-1);
    for (QAction* action : list_->actions()) {
        action->setEnabled(false);
    }
    list_->setVisible(list_->count() > 0);
    list_->setFixedHeight((std::clamp(list_->count(), 1, machines_.size() > 1 ? 7 : 4) *
                           std::max(list_->sizeHintForRow(0), 0)) +
                          (2 * list_->frameWidth()) + 2);
    showProblems();
    summary_->setText(isListing() ? "Looking for devices…" : "");
    emit changed();
}

// Shows only one line, since the setup below needs the room. The full text is in the tooltip, and appears in
// the details pane when the problem occurs.
void DevicePanel::showProblems() {
    QStringList problems;
    for (const Entry& machine : machines_) {
        const DeviceList list = machine.list.value_or(DeviceList());
        // Do not report a missing local driver to someone who uses another machine.
        if (!machine.route.isLocal() || machines_.size() == 1 || list.hasOpencl()) {
            problems += qt(list.problem());
        }
        problems += qt(machine.trouble);
    }
    problems.removeAll("");
    problem_->setText(problems.empty() ? "" : gistOf(problems.back()).left(250));
    problem_->setToolTip(plainToolTip(problems.join("\n\n")));
    problem_->setVisible(!problems.empty());
}

void DevicePanel::tick(const std::vector<Route>& routes, const std::vector<std::string>& selectors) {
    for (const DeviceInfo& device : selectDevices(found(routes).devices, selectors) | std::views::reverse) {
        for (int row = 0; row < list_->count(); ++row) {
            if (deviceAt(row) != nullptr && deviceAt(row)->isSameAs(device)) {
                list_->item(row)->setCheckState(device.unusableReason() ? Qt::Unchecked : Qt::Checked);
                // Block described(): the device's properties would replace the advice on a missing GPU.
                const QSignalBlocker blocker(this);
                list_->setCurrentRow(row);
                // The row above is often the machine's heading.
                list_->scrollToItem(list_->item(std::max(row - 1, 0)));
            }
        }
    }
}

bool DevicePanel::isListing() const {
    return std::ranges::any_of(machines_, [](const Entry& machine) { return !machine.list; });
}

bool DevicePanel::isWaiting() const {
    return std::ranges::any_of(
        machines_, [](const Entry& machine) { return !machine.list && !machine.route.isLocal(); });
}

DeviceList DevicePanel::found(const std::vector<Route>& routes) const {
    DeviceList all;
    for (const Entry& machine : machines_) {
        if (std::ranges::count(routes, machine.route) > 0) {
            all.add(machine.list.value_or(DeviceList()));
        }
    }
    return all;
}

const DeviceInfo* DevicePanel::deviceAt(int row) const {
    const QVariant position = row >= 0 ? list_->item(row)->data(deviceRole) : QVariant();
    return position.isValid() ? &devices_.at(position.toUInt()) : nullptr;
}

std::vector<DeviceInfo> DevicePanel::ticked() const {
    std::vector<DeviceInfo> ticked;
    for (int row = 0; row < list_->count(); ++row) {
        if (list_->item(row)->checkState() == Qt::Checked) {
            ticked.push_back(*deviceAt(row));
        }
    }
    return ticked;
}

std::optional<DeviceInfo> DevicePanel::firstOpenclDevice() const {
    const std::vector<DeviceInfo> all = ticked();
    const auto first = std::ranges::find(all, false, &DeviceInfo::isHost);
    return first == all.end() ? std::nullopt : std::optional(*first);
}

DeviceInfo DevicePanel::host() const {
    return baselineBeside(devices_, firstOpenclDevice().value_or(DeviceInfo()));
}

RunOptions DevicePanel::options() const {
    RunOptions options;
    const auto machines = byMachine(ticked());
    for (const std::vector<DeviceInfo>& machine : machines) {
        const Route& route = machine.front().route;
        if (machines.size() > 1 || !route.isLocal()) {
            options.launchers.push_back(route.isLocal() ? localMachine : route.launcher);
            options.workerPaths.push_back(route.workerPath.empty() ? "auto" : route.workerPath);
        }
        const std::vector<DeviceInfo> neighbours = found({route}).devices;
        for (const DeviceInfo& device : machine) {
            const bool isUnique = std::ranges::count(neighbours, device.name, &DeviceInfo::name) == 1;
            options.devices.push_back(isUnique ? device.name : fmt::to_string(device.index));
            if (machines.size() > 1) {
                options.devices.back() += '@' + (route.isLocal() ? localMachine : device.host);
            }
        }
    }
    if (std::ranges::count(options.workerPaths, "auto") == std::ssize(options.workerPaths)) {
        options.workerPaths.clear();
    }
    return options;
}

void DevicePanel::showSummary(int row) {
    if (const DeviceInfo* device = deviceAt(row)) {
        summary_->setText(qt(device->unusableReason().value_or(
            fmt::format("{} · {} unit{} · {}", device->typeName(), device->computeUnits,
                        device->computeUnits == 1 ? "" : "s", formatBytes(device->memoryBytes)))));
    }
}

} // namespace kernelscope

#include "moc_device_panel.cpp"
