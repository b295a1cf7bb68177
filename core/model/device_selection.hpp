#pragma once

#include "model/device_info.hpp"

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace kernelscope {

using DevicePredicate = std::function<bool(const DeviceInfo&)>;

/// Returns the usable device with the most compute units among those that satisfy `predicate`. Throws
/// NoDeviceError if there is none.
DeviceInfo bestDevice(std::span<const DeviceInfo> devices, const DevicePredicate& predicate);

/// Groups the devices by machine, keeping their order.
std::vector<std::vector<DeviceInfo>> byMachine(std::span<const DeviceInfo> devices);

/// Returns the host baseline on the same machine as `device`, or a DeviceInfo with an empty name. The host
/// baseline is native C++ that is listed like a device, with `isHost` set.
DeviceInfo baselineBeside(std::span<const DeviceInfo> devices, const DeviceInfo& device);

/// Returns the devices that a selector picks. The selector is "", "SYSTEM:DEFAULT", "BESTGPU", "BESTCPU",
/// "all", "host", an index, or all or part of a name. It applies to each machine separately, unless it has
/// the form SELECTOR@HOST. If nothing matches, throws a NoDeviceError that lists the devices.
std::vector<DeviceInfo> selectDevices(std::span<const DeviceInfo> devices, std::string_view selector);

/// Returns the devices that any selector picks, without duplicates. An empty list gives the automatic choice.
std::vector<DeviceInfo> selectDevices(std::span<const DeviceInfo> devices,
                                      const std::vector<std::string>& selectors);

} // namespace kernelscope
