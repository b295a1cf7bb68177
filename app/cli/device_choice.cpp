#include "device_choice.hpp"

#include "base/system.hpp"
#include "model/device_selection.hpp"
#include "report/text_table.hpp"
#include "workers/device_lister.hpp"

namespace kernelscope {
namespace {

void printNews(const std::string& text) {
    fmt::print(stderr, "{}\n", printable(text));
}

void printWarning(const std::string& warning) {
    printNews("warning: " + warning);
}

} // namespace

std::vector<DeviceInfo> findDevices(const RunOptions& options) {
    // MachineNews reports on the other machines while their launchers start the workers.
    const MachineNews& news = MachineNews::instance();
    QObject::connect(&news, &MachineNews::waiting, printNews);
    QObject::connect(&news, &MachineNews::arrived, printNews);
    QObject::connect(&news, &MachineNews::warned, printWarning);

    // A route is the way to one machine: its launcher, and the path of the worker there.
    const std::vector<Route> routes = routesOf(options.launchers, options.workerPaths);
    // A launcher may wait for a long time, as in a cluster's queue, so Ctrl-C must be able to end the wait.
    catchInterrupts(/*catches=*/!options.launchers.empty());
    const DeviceList list = listDevices(routes, wasInterrupted);
    catchInterrupts(/*catches=*/false);
    if (wasInterrupted()) {
        throw Error("the wait was cancelled");
    }
    if (list.devices.empty()) {
        throw NoDeviceError("{}", printable(list.problem()));
    }
    for (const std::string& warning : list.warnings) {
        printWarning(warning);
    }
    return list.devices;
}

std::vector<DeviceInfo> findLocalDevices() {
    return findDevices({});
}

std::vector<DeviceInfo> chooseDevices(const RunOptions& options) {
    std::vector<DeviceInfo> others = findDevices(options);
    std::vector<DeviceInfo> chosen = selectDevices(others, options.devices);
    // Keep only the devices of the machines on which none was chosen. Those machines are then let go, so that
    // a login or a cluster's allocation is not held for nothing.
    std::erase_if(others, [&](const DeviceInfo& device) {
        return std::ranges::count(chosen, device.route, &DeviceInfo::route) > 0;
    });
    Machine::release(others);
    return chosen;
}

} // namespace kernelscope
