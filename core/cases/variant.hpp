#pragma once

#include "model/device_info.hpp"

#include <functional>
#include <map>
#include <string>

namespace kernelscope {

class PlanBuilder;

/// Devices that want the same kernels and the same shapes.
enum class DeviceFamily : std::uint8_t { Generic, Gpu, Nvidia, Cpu };

DeviceFamily familyOf(const DeviceInfo& device);

/// What a variant is launched with where the user leaves it open.
struct Tuning {
    std::uint64_t group = 256;
    std::uint64_t items = 1;
    /// Groups for each compute unit, striding over the data. 0 launches one group for each tile.
    std::uint64_t groupsPerUnit = 0;
    /// If set, `items` is for elements of four bytes, and other types get as many bytes.
    bool scalesWithType = false;
};

/// One implementation of a case.
struct Variant {
    std::string name;
    std::string description;
    std::string sourceFile; ///< Below kernels/.
    /// A family that is not listed takes the Generic entry.
    std::map<DeviceFamily, Tuning> tuning;
    /// Adds buffers and launches. Throws Unsupported if it cannot take the device or the dispatch.
    std::function<void(PlanBuilder&)> plan;
};

} // namespace kernelscope
