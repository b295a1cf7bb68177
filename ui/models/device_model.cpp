#include "models/device_model.hpp"

#include "analysis/device_names.hpp"
#include "base/text.hpp"
#include "model/device_selection.hpp"
#include "style/plain_text.hpp"

#include <QFont>

namespace kernelscope {
namespace {

constexpr int deviceRole = Qt::UserRole;      ///< An index into devices_. Headings have none.
constexpr int machineRole = Qt::UserRole + 1; ///< An index into machines_.

/// The short name, unless another device of the same machine has that too.
QString nameInList(const DeviceInfo& device, const std::vector<DeviceInfo>& neighbours) {
    if (std::ranges::count(neighbours, shortNameOf(device), shortNameOf) > 1) {
        return qt(device.name);
    }
    return shortNameOf(device);
}

/// The value of --device: the name or, if another device of the same machine has that too, the number.
std::string selectorOf(const DeviceInfo& device, const std::vector<DeviceInfo>& neighbours) {
    if (std::ranges::count(neighbours, device.name, &DeviceInfo::name) == 1) {
        return device.name;
    }
    return fmt::to_string(device.index);
}

} // namespace

QString shortNameOf(const DeviceInfo& device) {
    QString name = qt(shortDeviceName(device.name));
    if (device.isHost) {
        name += " (C++ baseline)";
    }
    return name;
}

QString gistOf(const DeviceInfo& device) {
    if (const auto reason = device.unusableReason()) {
        return qt(*reason);
    }
    return qt(fmt::format("{} · {} · {}", device.typeName(), counted(device.computeUnits, "unit"),
                          formatBytes(device.memoryBytes)));
}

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

DeviceModel::DeviceModel() {
    connect(&MachineNews::instance(), &MachineNews::linkChanged, this, &DeviceModel::noteLink);
    connect(this, &QStandardItemModel::itemChanged, this, &DeviceModel::changed);
}

void DeviceModel::start(const std::vector<Route>& routes) {
    addMachine({}); // An empty route leads to this machine.
    for (const Route& route : routes) {
        if (!route.isLocal()) {
            addMachine(route);
        }
    }
}

void DeviceModel::addMachine(const Route& route) {
    // A new attempt with the same launcher replaces the old one, even if the worker's path differs.
    std::erase_if(machines_, [&](const MachineEntry& each) { return each.route.launcher == route.launcher; });
    machines_.push_back({route, std::make_unique<DeviceLister>(route)});
    DeviceLister& lister = *machines_.back().lister;
    connect(&lister, &DeviceLister::listed, this, std::bind_front(&DeviceModel::takeList, this, route));
    lister.start();
    rebuild();
}

void DeviceModel::removeMachine(const Route& route) {
    std::ranges::find(machines_, route, &MachineEntry::route)->lister->cancel();
    // A machine stays reserved for a run after it has listed its devices, and no run will follow now.
    Machine::release(found({route}).devices);
    std::erase_if(machines_, [&](const MachineEntry& each) { return each.route == route; });
    rebuild();
}

void DeviceModel::noteLink(const Route& route, const std::string& trouble) {
    const auto machine = std::ranges::find(machines_, route, &MachineEntry::route);
    if (machine == machines_.end() || !machine->list || machine->trouble == trouble) {
        return;
    }
    machine->trouble = trouble;
    rebuild();
    if (!trouble.empty()) {
        emit troubled(qt(trouble));
    }
}

void DeviceModel::cancelWaiting() {
    for (const MachineEntry& machine : machines_) {
        machine.lister->cancel();
    }
}

void DeviceModel::takeList(const Route& route, const DeviceList& list) {
    std::ranges::find(machines_, route, &MachineEntry::route)->list = list;
    rebuild();
    if (!list.warnings.empty()) {
        emit troubled(qt(list.problem()).replace('\n', "\n\n"));
    }
    // After the start, the answer is from a machine that the user has just added. During the start, wait
    // until every machine has answered.
    if (hasStarted_) {
        if (list.hasOpencl()) {
            tick({route}, /*selectors=*/{});
        }
        if (list.devices.empty()) {
            emit added("The machine is not connected");
        } else {
            emit added(qt("Added " + list.devices.front().host));
        }
    } else if (!isListing()) {
        hasStarted_ = true;
        emit started();
    }
}

// The bold row above a machine's devices, such as "This machine", "ssh gpu1: waiting…" or "gpu1 (ssh gpu1)".
QStandardItem* DeviceModel::headingOf(const MachineEntry& machine) {
    std::string text = machine.route.isLocal() ? "This machine" : machine.route.launcher;
    if (!machine.list) {
        text += ": waiting…";
    } else if (machine.list->devices.empty()) {
        text += ": not connected";
    } else if (!machine.route.isLocal()) {
        std::string host = machine.list->devices.front().host;
        if (!machine.trouble.empty()) {
            host += ": lost";
        }
        text = fmt::format("{} ({})", host, machine.route.launcher);
    }
    auto* item = new QStandardItem(qt(text));
    item->setToolTip(plainToolTip(qt(text)));
    QFont bold;
    bold.setBold(true);
    item->setFont(bold);
    return item;
}

void DeviceModel::rebuild() {
    const std::vector<DeviceInfo> tickedBefore = ticked();
    removeRows(0, rowCount());
    devices_.clear();
    for (std::size_t number = 0; number < machines_.size(); ++number) {
        QList<QStandardItem*> items;
        if (hasSeveralMachines()) {
            items.append(headingOf(machines_[number]));
        }
        const DeviceList list = machines_[number].list.value_or(DeviceList());
        for (const DeviceInfo& device : list.devices) {
            const bool wasTicked = std::ranges::any_of(
                tickedBefore, [&](const DeviceInfo& each) { return device.isSameAs(each); });
            auto* item = new QStandardItem(nameInList(device, list.devices));
            item->setData(qulonglong{devices_.size()}, deviceRole);
            item->setToolTip(plainToolTip(propertiesOf(device)));
            item->setCheckable(!device.unusableReason());
            item->setCheckState(wasTicked ? Qt::Checked : Qt::Unchecked);
            items.append(item);
            devices_.push_back(device);
        }
        for (QStandardItem* item : items) {
            item->setData(qulonglong{number}, machineRole);
            item->setEditable(false);
            appendRow(item);
        }
    }
    emit changed();
}

QStringList DeviceModel::problems() const {
    QStringList problems;
    for (const MachineEntry& machine : machines_) {
        // Do not report a missing local driver to someone who uses another machine.
        const bool isLocalBesideOthers = machine.route.isLocal() && hasSeveralMachines();
        if (machine.list && (machine.list->hasOpencl() || !isLocalBesideOthers)) {
            problems += qt(machine.list->problem());
        }
        problems += qt(machine.trouble);
    }
    problems.removeAll("");
    return problems;
}

void DeviceModel::tick(const std::vector<Route>& routes, const std::vector<std::string>& selectors) {
    for (const DeviceInfo& device : selectDevices(found(routes).devices, selectors)) {
        for (int row = 0; row < rowCount(); ++row) {
            if (deviceAt(row) != nullptr && deviceAt(row)->isSameAs(device) && !device.unusableReason()) {
                item(row)->setCheckState(Qt::Checked);
            }
        }
    }
}

void DeviceModel::tickOnly(const std::vector<DeviceInfo>& devices) {
    for (int row = 0; row < rowCount(); ++row) {
        if (const DeviceInfo* device = deviceAt(row)) {
            const bool isWanted =
                std::ranges::any_of(devices, [&](const DeviceInfo& each) { return each.isSameAs(*device); });
            item(row)->setCheckState(isWanted ? Qt::Checked : Qt::Unchecked);
        }
    }
}

std::vector<DeviceInfo> DeviceModel::usable() const {
    std::vector<DeviceInfo> devices;
    for (int row = 0; row < rowCount(); ++row) {
        if (deviceAt(row) != nullptr && item(row)->isCheckable()) {
            devices.push_back(*deviceAt(row));
        }
    }
    return devices;
}

Route DeviceModel::routeAt(int row) const {
    if (row < 0) {
        return {};
    }
    return machines_.at(item(row)->data(machineRole).toUInt()).route;
}

bool DeviceModel::isListing() const {
    return std::ranges::any_of(machines_, [](const MachineEntry& machine) { return !machine.list; });
}

bool DeviceModel::isWaiting() const {
    return std::ranges::any_of(
        machines_, [](const MachineEntry& machine) { return !machine.list && !machine.route.isLocal(); });
}

DeviceList DeviceModel::found(const std::vector<Route>& routes) const {
    DeviceList all;
    for (const MachineEntry& machine : machines_) {
        if (std::ranges::count(routes, machine.route) > 0) {
            all.add(machine.list.value_or(DeviceList()));
        }
    }
    return all;
}

const DeviceInfo* DeviceModel::deviceAt(int row) const {
    if (row < 0) {
        return nullptr;
    }
    const QVariant position = item(row)->data(deviceRole);
    if (!position.isValid()) {
        return nullptr;
    }
    return &devices_.at(position.toUInt());
}

std::vector<DeviceInfo> DeviceModel::ticked() const {
    std::vector<DeviceInfo> ticked;
    for (int row = 0; row < rowCount(); ++row) {
        if (item(row)->checkState() == Qt::Checked) {
            ticked.push_back(*deviceAt(row));
        }
    }
    return ticked;
}

std::optional<DeviceInfo> DeviceModel::firstOpenclDevice() const {
    for (const DeviceInfo& device : ticked()) {
        if (!device.isHost) {
            return device;
        }
    }
    return std::nullopt;
}

DeviceInfo DeviceModel::host() const {
    return baselineBeside(devices_, firstOpenclDevice().value_or(DeviceInfo()));
}

RunOptions DeviceModel::options() const {
    RunOptions options;
    // The ticked devices, in one list for each machine. Launchers are needed unless all are on this machine.
    // With several machines, each device also names its own, as in NAME@HOST.
    const auto machines = byMachine(ticked());
    for (const std::vector<DeviceInfo>& tickedOnMachine : machines) {
        const Route& route = tickedOnMachine.front().route;
        if (machines.size() > 1 || !route.isLocal()) {
            // The two lists go together, with one entry in each for a machine.
            options.launchers.push_back(route.isLocal() ? localMachine : route.launcher);
            options.workerPaths.push_back(route.workerPath.empty() ? "auto" : route.workerPath);
        }
        const std::vector<DeviceInfo> neighbours = found({route}).devices;
        for (const DeviceInfo& device : tickedOnMachine) {
            options.devices.push_back(selectorOf(device, neighbours));
            if (machines.size() > 1) {
                options.devices.back() += '@' + (route.isLocal() ? localMachine : device.host);
            }
        }
    }
    // Leave the worker paths out if they are all the default.
    if (std::ranges::count(options.workerPaths, "auto") == std::ssize(options.workerPaths)) {
        options.workerPaths.clear();
    }
    return options;
}

} // namespace kernelscope

#include "moc_device_model.cpp"
