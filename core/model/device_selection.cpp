#include "model/device_selection.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <iterator>

namespace kernelscope {
namespace {

using Devices = std::span<const DeviceInfo>;

std::string listed(Devices devices) {
    std::string list;
    for (const DeviceInfo& device : devices) {
        list += fmt::format("\n  {}: {} ({}, {})", device.index, device.label(), device.typeName(),
                            device.platform);
    }
    return list;
}

std::vector<DeviceInfo> matching(Devices devices, const DevicePredicate& predicate) {
    std::vector<DeviceInfo> matches;
    std::ranges::copy_if(devices, std::back_inserter(matches), predicate);
    return matches;
}

/// A discrete GPU comes first, then an integrated one. Compute units say something only within one kind.
std::pair<int, std::uint64_t> strengthOf(const DeviceInfo& device) {
    const int kind = !device.isGpu || device.usesHostCores() ? 0 : device.sharesHostMemory ? 1 : 2;
    return {kind, device.computeUnits};
}

template <typename Measure = decltype(&strengthOf)>
std::optional<DeviceInfo> best(Devices devices, const DevicePredicate& predicate,
                               Measure measure = strengthOf) {
    const auto usable = matching(
        devices, [&](const DeviceInfo& device) { return !device.unusableReason() && predicate(device); });
    const auto found = std::ranges::max_element(usable, {}, measure);
    return found == usable.end() ? std::nullopt : std::optional(*found);
}

const DeviceInfo& systemDefault(Devices devices) {
    const auto gpu = std::ranges::find_if(devices, &DeviceInfo::isGpu);
    return gpu == devices.end() ? devices.front() : *gpu;
}

bool isAvoided(const DeviceInfo& device) {
    return lowerCase(device.name).starts_with("amd sumo") || device.isSimulator() || device.unusableReason();
}

DeviceInfo automaticChoice(Devices devices) {
    const DeviceInfo& preferred = systemDefault(devices);
    if (!preferred.isGpu && !isAvoided(preferred)) {
        return preferred;
    }
    const std::array<DevicePredicate, 3> wishes{
        [](const DeviceInfo& device) { return !isAvoided(device) && device.isGpu; },
        [](const DeviceInfo& device) { return !isAvoided(device); },
        [&](const DeviceInfo& device) { return device.index != preferred.index; }};
    for (const DevicePredicate& wish : wishes) {
        if (const auto device = best(devices, wish)) {
            return *device;
        }
    }
    return preferred;
}

std::optional<DeviceInfo> byName(Devices devices, const std::string& name) {
    // The card's name comes last, so that what selected a device by its driver's name still does.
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
                            listed(matches));
    }
    return matches.empty() ? std::nullopt : std::optional(matches.front());
}

std::optional<DeviceInfo> selectOne(Devices devices, const std::string& selector) {
    if (selector.empty()) {
        return automaticChoice(devices);
    }
    if (selector == "system:default") {
        return systemDefault(devices);
    }
    if (selector == "bestgpu") {
        return best(devices, &DeviceInfo::isGpu);
    }
    if (selector == "bestcpu") {
        return best(devices, &DeviceInfo::isCpu);
    }
    if (selector.find_first_not_of("0123456789") == std::string::npos) {
        const auto index = parseNumber(selector);
        const auto matches = matching(
            devices, [&](const DeviceInfo& device) { return index == static_cast<Number>(device.index); });
        return matches.empty() ? std::nullopt : std::optional(matches.front());
    }
    return byName(devices, selector);
}

void requireAny(Devices devices) {
    if (devices.empty()) {
        throw NoDeviceError("{}", noDriverAdvice);
    }
}

std::vector<DeviceInfo> selectOnMachine(Devices devicesAndHost, const std::string& selector) {
    // The baseline runs only when it is asked for by name.
    if (auto host = matching(devicesAndHost, &DeviceInfo::isHost); selector == "host" && !host.empty()) {
        return host;
    }
    std::vector<DeviceInfo> devices = matching(devicesAndHost, std::not_fn(&DeviceInfo::isHost));
    if (selector == "all" || devices.empty()) {
        return devices;
    }
    const auto device = selectOne(devices, selector);
    return device ? std::vector{*device} : std::vector<DeviceInfo>();
}

} // namespace

DeviceInfo bestDevice(Devices devices, const DevicePredicate& predicate) {
    requireAny(devices);
    if (const auto device = best(devices, predicate, &DeviceInfo::computeUnits)) {
        return *device;
    }
    throw NoDeviceError("no device meets the condition; the devices are:{}", listed(devices));
}

std::vector<std::vector<DeviceInfo>> byMachine(Devices devices) {
    std::vector<std::vector<DeviceInfo>> machines;
    for (const DeviceInfo& device : devices) {
        const auto known =
            std::ranges::find(machines, device.route, [](const auto& each) { return each.front().route; });
        (known == machines.end() ? machines.emplace_back() : *known).push_back(device);
    }
    return machines;
}

DeviceInfo baselineBeside(Devices devices, const DeviceInfo& device) {
    const auto found =
        matching(devices, [&](const DeviceInfo& each) { return each.isHost && each.route == device.route; });
    return found.empty() ? DeviceInfo() : found.front();
}

std::vector<DeviceInfo> selectDevices(Devices devicesAndHosts, std::string_view selector) {
    const std::string wanted = lowerCase(trimmed(selector));
    // A CPU's name can contain an @ too, so it is a separator only if a known host follows it.
    const std::size_t at = wanted.rfind('@');
    const std::string host = at == std::string::npos ? "" : wanted.substr(at + 1);
    const std::vector<DeviceInfo> onHost = matching(devicesAndHosts, [&](const DeviceInfo& device) {
        return !host.empty() &&
               (host == localMachine
                    ? device.route.isLocal()
                    : host == lowerCase(device.host) || host == split(lowerCase(device.host), '.').front());
    });

    std::vector<DeviceInfo> selected;
    for (const std::vector<DeviceInfo>& machine : byMachine(onHost.empty() ? devicesAndHosts : onHost)) {
        std::ranges::copy(selectOnMachine(machine, onHost.empty() ? wanted : wanted.substr(0, at)),
                          std::back_inserter(selected));
    }
    if (selected.empty()) {
        const std::vector<DeviceInfo> devices = matching(devicesAndHosts, std::not_fn(&DeviceInfo::isHost));
        requireAny(devices);
        throw NoDeviceError("no device matches {}; the devices are:{}", excerpt(selector), listed(devices));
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
            if (std::ranges::none_of(selected, std::bind_front(&DeviceInfo::isSameAs, &device))) {
                selected.push_back(device);
            }
        }
    }
    return selected;
}

} // namespace kernelscope
