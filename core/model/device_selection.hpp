#pragma once

#include "model/device_info.hpp"

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace kernelscope {

using DevicePredicate = std::function<bool(const DeviceInfo&)>;

/// Of the usable devices that satisfy `predicate`, the one with most compute units.
/// Throws NoDeviceError when there is none.
DeviceInfo bestDevice(std::span<const DeviceInfo> devices, const DevicePredicate& predicate);

/// The devices in lists of one machine each, in their order.
std::vector<std::vector<DeviceInfo>> byMachine(std::span<const DeviceInfo> devices);

/// The host baseline of `device`'s machine. It has no name if there is none.
DeviceInfo baselineBeside(std::span<const DeviceInfo> devices, const DeviceInfo& device);

/// The devices that a selector picks: "", "SYSTEM:DEFAULT", "BESTGPU", "BESTCPU", "all", "host", an index, or
/// a name or part of one. It picks on each machine, unless it ends in @HOST. Throws a NoDeviceError that
/// lists the candidates.
std::vector<DeviceInfo> selectDevices(std::span<const DeviceInfo> devices, std::string_view selector);

/// The devices that any of the selectors pick, each once. No selector at all is the automatic choice.
std::vector<DeviceInfo> selectDevices(std::span<const DeviceInfo> devices,
                                      const std::vector<std::string>& selectors);

} // namespace kernelscope
