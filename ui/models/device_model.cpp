#include "models/device_model.hpp"

#include "analysis/device_names.hpp"
#include "base/text.hpp"
#include "model/device_selection.hpp"
#include "style/plain_text.hpp"

#include <QFont>

namespace kernelscope {
namespace {

constexpr int deviceRole = Qt::UserRole; ///< An index into devices_. Headings have none.
constexpr int machineRole = Qt::UserRole + 1;

} // namespace

QString shortNameOf(const DeviceInfo& device) {
    return qt(shortDeviceName(device.name)) + (device.isHost ? " (C++ baseline)" : "");
}

QString gistOf(const DeviceInfo& device) {
    return qt(device.unusableReason().value_or(
        fmt::format("{} · {} unit{} · {}", device.typeName(), device.computeUnits,
                    device.computeUnits == 1 ? "" : "s", formatBytes(device.memoryBytes))));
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
    addMachine({});
    for (const Route& route : routes) {
        if (!route.isLocal()) {
            addMachine(route);
        }
    }
}

void DeviceModel::addMachine(const Route& route) {
    // A new attempt with the same launcher replaces the old one, even if the worker's path differs.
    std::erase_if(machines_, [&](const Entry& each) { return each.route.launcher == route.launcher; });
    DeviceLister& lister =
        *machines_.emplace_back(Entry{route, std::make_unique<DeviceLister>(route)}).lister;
    connect(&lister, &DeviceLister::listed, this, std::bind_front(&DeviceModel::takeList, this, route));
    lister.start();
    rebuild();
}

void DeviceModel::removeMachine(const Route& route) {
    std::ranges::find(machines_, route, &Entry::route)->lister->cancel();
    Machine::release(found({route}).devices);
    std::erase_if(machines_, [&](const Entry& each) { return each.route == route; });
    rebuild();
}

void DeviceModel::noteLink(const Route& route, const std::string& trouble) {
    const auto machine = std::ranges::find(machines_, route, &Entry::route);
    if (machine != machines_.end() && machine->list && std::exchange(machine->trouble, trouble) != trouble) {
        rebuild();
        if (!trouble.empty()) {
            emit troubled(qt(trouble));
        }
    }
}

void DeviceModel::cancelWaiting() {
    for (const Entry& machine : machines_) {
        machine.lister->cancel();
    }
}

void DeviceModel::takeList(const Route& route, const DeviceList& list) {
    std::ranges::find(machines_, route, &Entry::route)->list = list;
    rebuild();
    if (!list.warnings.empty()) {
        emit troubled(qt(list.problem()).replace('\n', "\n\n"));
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

QStandardItem* DeviceModel::headingOf(const Entry& machine) {
    std::string text = machine.route.isLocal() ? "This machine" : machine.route.launcher;
    if (!machine.list) {
        text += ": waiting…";
    } else if (machine.list->devices.empty()) {
        text += ": not connected";
    } else if (!machine.route.isLocal()) {
        text = fmt::format("{}{} ({})", machine.list->devices.front().host,
                           machine.trouble.empty() ? "" : ": lost", text);
    }
    auto* item = new QStandardItem(qt(text));
    item->setToolTip(plainToolTip(qt(text)));
    QFont bold;
    bold.setBold(true);
    item->setFont(bold);
    return item;
}

void DeviceModel::rebuild() {
    const std::vector<DeviceInfo> before = ticked();
    removeRows(0, rowCount());
    devices_.clear();
    for (std::size_t number = 0; number < machines_.size(); ++number) {
        QList<QStandardItem*> items;
        if (hasSeveralMachines()) {
            items.append(headingOf(machines_[number]));
        }
        const DeviceList list = machines_[number].list.value_or(DeviceList());
        for (const DeviceInfo& device : list.devices) {
            const bool isAmbiguous = std::ranges::count(list.devices, shortNameOf(device), shortNameOf) > 1;
            auto* item =
                items.emplace_back(new QStandardItem(isAmbiguous ? qt(device.name) : shortNameOf(device)));
            item->setData(qulonglong{devices_.size()}, deviceRole);
            item->setToolTip(plainToolTip(propertiesOf(devices_.emplace_back(device))));
            item->setCheckable(!device.unusableReason());
            item->setCheckState(std::ranges::any_of(before, std::bind_front(&DeviceInfo::isSameAs, &device))
                                    ? Qt::Checked
                                    : Qt::Unchecked);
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
    for (const Entry& machine : machines_) {
        // Do not report a missing local driver to someone who uses another machine.
        if (machine.list &&
            (!machine.route.isLocal() || !hasSeveralMachines() || machine.list->hasOpencl())) {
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

void DeviceModel::tickOnly(const DeviceInfo& device) {
    for (int row = 0; row < rowCount(); ++row) {
        if (deviceAt(row) != nullptr) {
            item(row)->setCheckState(deviceAt(row)->isSameAs(device) ? Qt::Checked : Qt::Unchecked);
        }
    }
}

Route DeviceModel::routeAt(int row) const {
    return row < 0 ? Route() : machines_.at(item(row)->data(machineRole).toUInt()).route;
}

bool DeviceModel::isListing() const {
    return std::ranges::any_of(machines_, [](const Entry& machine) { return !machine.list; });
}

bool DeviceModel::isWaiting() const {
    return std::ranges::any_of(
        machines_, [](const Entry& machine) { return !machine.list && !machine.route.isLocal(); });
}

DeviceList DeviceModel::found(const std::vector<Route>& routes) const {
    DeviceList all;
    for (const Entry& machine : machines_) {
        if (std::ranges::count(routes, machine.route) > 0) {
            all.add(machine.list.value_or(DeviceList()));
        }
    }
    return all;
}

const DeviceInfo* DeviceModel::deviceAt(int row) const {
    const QVariant position = row >= 0 ? item(row)->data(deviceRole) : QVariant();
    return position.isValid() ? &devices_.at(position.toUInt()) : nullptr;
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
    const std::vector<DeviceInfo> all = ticked();
    const auto first = std::ranges::find(all, false, &DeviceInfo::isHost);
    return first == all.end() ? std::nullopt : std::optional(*first);
}

DeviceInfo DeviceModel::host() const {
    return baselineBeside(devices_, firstOpenclDevice().value_or(DeviceInfo()));
}

RunOptions DeviceModel::options() const {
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

} // namespace kernelscope

#include "moc_device_model.cpp"
