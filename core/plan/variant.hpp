#pragma once

#include "model/device_info.hpp"

#include <functional>
#include <map>
#include <string>

namespace kernelscope {

class PlanBuilder;

/// Devices that want the same kernels and the same shapes.
enum class DeviceFamily : std::uint8_t { Generic, Gpu, Nvidia, Hopper, Cpu };

DeviceFamily familyOf(const DeviceInfo& device);

/// The family that a family is a special kind of. It ends at Generic.
DeviceFamily broaderFamily(DeviceFamily family);

/// The entry of the narrowest family that the device belongs to. There must be one for Generic.
template <typename Value>
const Value& entryFor(const std::map<DeviceFamily, Value>& entries, const DeviceInfo& device) {
    DeviceFamily family = familyOf(device);
    while (family != DeviceFamily::Generic && !entries.contains(family)) {
        family = broaderFamily(family);
    }
    return entries.at(family);
}

/// What a variant is launched with where the user leaves it open.
struct DefaultShape {
    std::uint64_t group = 256;
    std::uint64_t items = 1;
    /// Groups for each compute unit, striding over the data. 0 launches one group for each tile.
    std::uint64_t groupsPerUnit = 0;
    /// If set, `items` is for elements of four bytes, and other types get as many bytes.
    bool scalesWithType = false;
    /// For each compute unit, how far ahead of its own tile a group asks the shared cache for input.
    std::uint64_t prefetchBytesPerUnit = 0;
};

/// One implementation of a case.
struct Variant {
    std::string name;
    std::string description;
    std::string sourceFile; ///< Below kernels/.
    std::map<DeviceFamily, DefaultShape> defaultShapes;
    /// Adds buffers and launches. Throws Unsupported if it cannot take the device or the dispatch.
    std::function<void(PlanBuilder&)> plan;
};

} // namespace kernelscope
