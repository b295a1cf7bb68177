// Chooses devices by the user's selector, such as the value of --device. selectDevices() splits the devices
// by machine, selectOnMachine() handles "host" and "all", and selectOne() handles the selectors that pick a
// single device.

#include "model/device_selection.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace kernelscope {
namespace {

using Devices = std::span<const DeviceInfo>;

/// One indented line for each device, each after a newline.
std::string formatDeviceList(Devices devices) {
    std::string list;
    for (const DeviceInfo& device : devices) {
        list += fmt::format("\n  {}: {} ({}, {})", device.index, device.label(), device.typeName(),
                            device.platform);
    }
    return list;
}

std::vector<DeviceInfo> matching(Devices devices, const DevicePredicate& predicate) {
    std::vector<DeviceInfo> matches;
    for (const DeviceInfo& device : devices) {
        if (predicate(device)) {
            matches.push_back(device);
        }
    }
    return matches;
}

std::vector<DeviceInfo> withoutHostBaselines(Devices devices) {
    return matching(devices, [](const DeviceInfo& device) { return !device.isHost; });
}

/// A key for ranking devices, where higher is better: discrete GPUs, then integrated GPUs, then all others.
/// Compute units only break ties, since they cannot be compared between those kinds.
std::pair<int, std::uint64_t> strengthOf(const DeviceInfo& device) {
    // A simulator or a software renderer may claim to be a GPU, but runs on the host's cores.
    if (!device.isGpu || device.usesHostCores()) {
        return {0, device.computeUnits};
    }
    if (device.sharesHostMemory) {
        return {1, device.computeUnits};
    }
    return {2, device.computeUnits};
}

/// The usable device that satisfies `predicate` and ranks highest. `measure` gives a device's key for the
/// ranking. The first device wins a tie.
template <typename Measure = decltype(&strengthOf)>
std::optional<DeviceInfo> findBest(Devices devices, const DevicePredicate& predicate,
                                   Measure measure = strengthOf) {
    const auto usable = matching(
        devices, [&](const DeviceInfo& device) { return !device.unusableReason() && predicate(device); });
    const auto found = std::ranges::max_element(usable, {}, measure);
    if (found == usable.end()) {
        return std::nullopt;
    }
    return *found;
}

/// The first GPU, or else the first device.
const DeviceInfo& systemDefault(Devices devices) {
    const auto gpu = std::ranges::find_if(devices, &DeviceInfo::isGpu);
    if (gpu == devices.end()) {
        return devices.front();
    }
    return *gpu;
}

/// Whether the automatic choice takes this device only as a last resort: a simulator, a device that cannot
/// run kernels, or one of the old integrated GPUs that call themselves "AMD SUMO".
bool isAvoided(const DeviceInfo& device) {
    return lowerCase(device.name).starts_with("amd sumo") || device.isSimulator() || device.unusableReason();
}

/// The device for an empty selector: the best GPU, or the first device if there is no GPU. If that would be
/// an avoided device, the best of the others is taken.
DeviceInfo automaticChoice(Devices devices) {
    const DeviceInfo& preferred = systemDefault(devices);
    if (!preferred.isGpu && !isAvoided(preferred)) {
        return preferred;
    }
    const auto isAcceptable = [](const DeviceInfo& device) { return !isAvoided(device); };
    const auto isAcceptableGpu = [](const DeviceInfo& device) { return !isAvoided(device) && device.isGpu; };
    const auto isAnother = [&](const DeviceInfo& device) { return device.index != preferred.index; };
    // The conditions go from strict to loose, and the first that any usable device meets decides.
    const std::array<DevicePredicate, 3> conditions{isAcceptableGpu, isAcceptable, isAnother};
    for (const DevicePredicate& condition : conditions) {
        if (const auto device = findBest(devices, condition)) {
            return *device;
        }
    }
    return preferred;
}

/// The device with exactly this lower-case name, or else with a name that contains it. Throws NoDeviceError
/// if several match.
std::optional<DeviceInfo> byName(Devices devices, const std::string& name) {
    // There are three tries: the name that the driver reports ("gfx1030"), a part of that name, and a part of
    // the full name ("AMD Radeon RX 6800 (gfx1030)"). The full name comes last, since its extra words could
    // match the selector on other devices too and make it ambiguous.
    const auto plainName = [](const DeviceInfo& device) { return lowerCase(driversNameOf(device.name)); };
    auto matches = matching(devices, [&](const DeviceInfo& device) { return plainName(device) == name; });
    if (matches.empty()) {
        matches = matching(devices, [&](const DeviceInfo& device) {
            return plainName(device).find(name) != std::string::npos;
        });
    }
    if (matches.empty()) {
        matches = matching(devices, [&](const DeviceInfo& device) {
            return lowerCase(device.name).find(name) != std::string::npos;
        });
    }
    if (matches.size() > 1) {
        throw NoDeviceError("{} matches several devices; pick one by its number:{}", excerpt(name),
                            formatDeviceList(matches));
    }
    if (matches.empty()) {
        return std::nullopt;
    }
    return matches.front();
}

std::optional<DeviceInfo> byIndex(Devices devices, const std::string& digits) {
    const auto index = parseNumber(digits);
    for (const DeviceInfo& device : devices) {
        if (index == static_cast<Number>(device.index)) {
            return device;
        }
    }
    return std::nullopt;
}

/// `devices` are those of one machine, and must not be empty. `selector` is in lower case.
std::optional<DeviceInfo> selectOne(Devices devices, const std::string& selector) {
    if (selector.empty()) {
        return automaticChoice(devices);
    }
    if (selector == "system:default") {
        return systemDefault(devices);
    }
    if (selector == "bestgpu") {
        return findBest(devices, &DeviceInfo::isGpu);
    }
    if (selector == "bestcpu") {
        return findBest(devices, &DeviceInfo::isCpu);
    }
    if (selector.find_first_not_of("0123456789") == std::string::npos) {
        return byIndex(devices, selector);
    }
    return byName(devices, selector);
}

void requireAny(Devices devices) {
    if (devices.empty()) {
        throw NoDeviceError("{}", noDriverAdvice);
    }
}

/// Applies a lower-case selector to the devices of one machine, which may include its host baseline.
std::vector<DeviceInfo> selectOnMachine(Devices devicesAndHost, const std::string& selector) {
    // The host baseline runs only when it is asked for by name.
    if (selector == "host") {
        if (auto host = matching(devicesAndHost, &DeviceInfo::isHost); !host.empty()) {
            return host;
        }
    }
    std::vector<DeviceInfo> devices = withoutHostBaselines(devicesAndHost);
    if (selector == "all" || devices.empty()) {
        return devices;
    }
    if (const auto device = selectOne(devices, selector)) {
        return {*device};
    }
    return {};
}

/// `host` is in lower case: "local", or a machine's name with or without its domain.
bool isOnMachine(const DeviceInfo& device, const std::string& host) {
    if (host.empty()) {
        return false;
    }
    if (host == localMachine) {
        return device.route.isLocal();
    }
    const std::string fullName = lowerCase(device.host);
    return host == fullName || host == split(fullName, '.').front();
}

} // namespace

DeviceInfo bestDevice(Devices devices, const DevicePredicate& predicate) {
    requireAny(devices);
    if (const auto device = findBest(devices, predicate, &DeviceInfo::computeUnits)) {
        return *device;
    }
    throw NoDeviceError("no device meets the condition; the devices are:{}", formatDeviceList(devices));
}

std::vector<std::vector<DeviceInfo>> byMachine(Devices devices) {
    std::vector<std::vector<DeviceInfo>> machines;
    for (const DeviceInfo& device : devices) {
        // A route says how a machine is reached, so devices with equal routes are on one machine.
        const auto routeOfMachine = [](const auto& machine) { return machine.front().route; };
        const auto known = std::ranges::find(machines, device.route, routeOfMachine);
        if (known == machines.end()) {
            machines.push_back({device});
        } else {
            known->push_back(device);
        }
    }
    return machines;
}

DeviceInfo baselineBeside(Devices devices, const DeviceInfo& device) {
    for (const DeviceInfo& each : devices) {
        if (each.isHost && each.route == device.route) {
            return each;
        }
    }
    return {};
}

std::vector<DeviceInfo> selectDevices(Devices devicesAndHosts, std::string_view selector) {
    std::string wanted = lowerCase(trimmed(selector));
    std::vector<DeviceInfo> candidates(devicesAndHosts.begin(), devicesAndHosts.end());
    // A CPU's name can contain an @ too, so an @ means SELECTOR@HOST only if a known host follows it.
    if (const std::size_t at = wanted.rfind('@'); at != std::string::npos) {
        const std::string host = wanted.substr(at + 1);
        std::vector<DeviceInfo> onHost =
            matching(devicesAndHosts, [&](const DeviceInfo& device) { return isOnMachine(device, host); });
        if (!onHost.empty()) {
            candidates = std::move(onHost);
            wanted.erase(at);
        }
    }

    std::vector<DeviceInfo> selected;
    for (const std::vector<DeviceInfo>& machine : byMachine(candidates)) {
        for (const DeviceInfo& device : selectOnMachine(machine, wanted)) {
            selected.push_back(device);
        }
    }
    if (selected.empty()) {
        const std::vector<DeviceInfo> devices = withoutHostBaselines(devicesAndHosts);
        requireAny(devices);
        throw NoDeviceError("no device matches {}; the devices are:{}", excerpt(selector),
                            formatDeviceList(devices));
    }
    return selected;
}

std::vector<DeviceInfo> selectDevices(Devices devices, const std::vector<std::string>& selectors) {
    if (selectors.empty()) {
        return selectDevices(devices, "");
    }
    std::vector<DeviceInfo> selected;
    for (const std::string& selector : selectors) {
        for (const DeviceInfo& device : selectDevices(devices, selector)) {
            const auto isSame = [&](const DeviceInfo& other) { return device.isSameAs(other); };
            if (std::ranges::none_of(selected, isSame)) {
                selected.push_back(device);
            }
        }
    }
    return selected;
}

} // namespace kernelscope
