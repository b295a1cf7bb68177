#pragma once

#include "model/device_info.hpp"

#include <functional>
#include <map>
#include <string>

namespace kernelscope {

class PlanBuilder;
struct Problem;

/// A class of devices that run best with the same variants and launch shapes. Hopper includes NVIDIA's
/// later GPUs, which can also prefetch whole tiles.
enum class DeviceFamily : std::uint8_t { Generic, Gpu, Nvidia, Hopper, Cpu };

DeviceFamily familyOf(const DeviceInfo& device);

/// Returns the next more general family, such as Gpu for Nvidia. The most general is Generic.
DeviceFamily broaderFamily(DeviceFamily family);

/// Returns the entry for the device's most specific family. There must be an entry for Generic.
template <typename Value>
const Value& entryFor(const std::map<DeviceFamily, Value>& entries, const DeviceInfo& device) {
    DeviceFamily family = familyOf(device);
    while (family != DeviceFamily::Generic && !entries.contains(family)) {
        family = broaderFamily(family);
    }
    return entries.at(family);
}

/// The launch settings that a variant uses where the user gives none.
/// A tile is what one work-group takes at a time: `group` times `items` elements.
struct DefaultShape {
    std::uint64_t group = 256; ///< Work-items per work-group.
    std::uint64_t items = 1;   ///< Elements that a work-item takes at a time.
    /// Work-groups per compute unit, in a grid-stride loop. 0 launches one work-group per tile.
    std::uint64_t groupsPerUnit = 0;
    /// If set, `items` is for 4-byte elements, and is scaled for other types to cover as many bytes.
    bool scalesWithType = false;
    /// The upper limit of `items` after that scaling.
    std::uint64_t mostItems = UINT64_MAX;
    /// How far ahead of its tile a work-group prefetches input into the L2 cache, in bytes per compute unit.
    std::uint64_t prefetchBytesPerUnit = 0;
};

/// One implementation of a case.
struct Variant {
    std::string name;
    std::string description;
    std::string sourceFile; ///< Relative to kernels/.
    std::map<DeviceFamily, DefaultShape> defaultShapes;
    /// Adds buffers and launches. Throws Unsupported if the variant cannot run with this device or dispatch.
    std::function<void(PlanBuilder&)> plan;
    /// Changes the default shape, before its scaling, if one shape does not suit every size and type.
    std::function<void(DefaultShape&, const Problem&, const DeviceInfo&)> adaptShape{};
};

} // namespace kernelscope
