// Parses, prints and checks the shape of a launch. An *error* is a shape that no device could run, and a
// *refusal* is one that exceeds the limits of a given device.
//
// The messages use the terms of dispatch files, the small text files that store a shape: GridX, GroupY,
// WaveSize and so on. Such a file writes 0 for an unused Y or Z, which Extent::normalised() turns into 1.

#include "model/dispatch.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "model/device_info.hpp"

#include <algorithm>

namespace kernelscope {
namespace {

constexpr std::array axisNames{'X', 'Y', 'Z'};

/// Drivers store the number of work-groups in a signed 32-bit integer. NVIDIA's hardware has only 16 bits for
/// Y and Z.
std::array<std::uint64_t, 3> maxGroupsPerAxis(const DeviceInfo& device) {
    constexpr std::uint64_t wide = (1ULL << 31U) - 1;
    const std::uint64_t narrow = device.nvidiaMajor > 0 ? 65535 : wide;
    return {wide, narrow, narrow};
}

/// Describes the first axis on which the work-group does not fit the grid. Empty if it fits.
std::optional<std::string> mismatchError(const Extent& grid, const Extent& group) {
    // A dispatch file writes 0 for an unused Y or Z, so the grid must not use an axis that the group lacks.
    for (std::size_t axis = 1; axis < 3; ++axis) {
        if (grid.axes()[axis] > 1 && group.axes()[axis] == 0) {
            return fmt::format("Grid{0} ({1}) is above 1 while Group{0} is 0", axisNames[axis],
                               grid.axes()[axis]);
        }
    }
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (group.normalised().axes()[axis] > grid.normalised().axes()[axis]) {
            return fmt::format("Group{0} ({1}) is above Grid{0} ({2})", axisNames[axis], group.axes()[axis],
                               grid.normalised().axes()[axis]);
        }
    }
    return std::nullopt;
}

/// Describes the first device limit that the work-group exceeds. Empty if it exceeds none.
std::optional<std::string> groupRefusal(const Extent& group, const DeviceInfo& device) {
    if (group.volume() > device.maxGroupSize) {
        return fmt::format("a group of {} work-items is above the device's limit of {} "
                           "(CL_DEVICE_MAX_WORK_GROUP_SIZE)",
                           group.volume(), device.maxGroupSize);
    }
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (group.axes()[axis] > device.maxGroupExtent.axes()[axis]) {
            return fmt::format(
                "Group{} ({}) is above the device's limit of {} (CL_DEVICE_MAX_WORK_ITEM_SIZES)",
                axisNames[axis], group.axes()[axis], device.maxGroupExtent.axes()[axis]);
        }
    }
    return std::nullopt;
}

/// Describes the first limit that the grid or its number of work-groups exceeds. Empty if there is none.
std::optional<std::string> gridRefusal(const Dispatch& dispatch, const DeviceInfo& device) {
    // The number of work-items must fit in the device's addresses, and KernelScope allows 48 bits at most.
    constexpr std::uint64_t mostIndexBits = 48;
    const std::uint64_t indexBits = std::min(device.addressBits, mostIndexBits);
    if (dispatch.grid.volume() >= (std::uint64_t{1} << indexBits)) {
        return fmt::format("the grid is above the limit of 2^{} work-items", indexBits);
    }
    const auto limits = maxGroupsPerAxis(device);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (dispatch.grid.axes()[axis] > device.widestGrid()) {
            return fmt::format("Grid{} ({}) is above the device's limit of {} work-items", axisNames[axis],
                               dispatch.grid.axes()[axis], device.widestGrid());
        }
        if (dispatch.groups().axes()[axis] > limits[axis]) {
            return fmt::format("{} groups in {} are above the device's limit of {}",
                               dispatch.groups().axes()[axis], axisNames[axis], limits[axis]);
        }
    }
    // The limit for X also applies to the total over all axes.
    if (dispatch.groups().volume() > limits[0]) {
        return fmt::format("{} groups are above the limit of {}", dispatch.groups().volume(), limits[0]);
    }
    return std::nullopt;
}

/// The text of each axis of "16x16" or "(16, 16, 0)".
std::vector<std::string> splitIntoAxes(const std::string& extent) {
    const bool isTuple = extent.starts_with('(') && extent.ends_with(')');
    if (!isTuple) {
        return split(extent, 'x');
    }
    std::vector<std::string> axes = split(extent.substr(1, extent.size() - 2), ',');
    // A dispatch file writes 0 for a dimension that is not used.
    while (axes.size() > 1 && trimmed(axes.back()) == "0") {
        axes.pop_back();
    }
    return axes;
}

} // namespace

Extent Extent::normalised() const {
    return {x, std::max<std::uint64_t>(y, 1), std::max<std::uint64_t>(z, 1)};
}

std::uint64_t Extent::volume() const {
    const Extent whole = normalised();
    return saturatingProduct(saturatingProduct(whole.x, whole.y), whole.z);
}

std::string formatExtent(const Extent& extent) {
    if (extent.z > 1) {
        return fmt::format("{}x{}x{}", extent.x, extent.y, extent.z);
    }
    if (extent.y > 1) {
        return fmt::format("{}x{}", extent.x, extent.y);
    }
    return fmt::to_string(extent.x);
}

std::string formatExtent(const std::optional<Extent>& extent) {
    if (!extent) {
        return "";
    }
    return formatExtent(*extent);
}

std::vector<Extent> parseExtents(std::string_view text) {
    std::vector<Extent> extents;
    for (const std::string& part : splitOutsideBrackets(lowerCase(text))) {
        std::vector<std::string> axes = splitIntoAxes(part);
        if (axes.size() > 3) {
            throw InputError("{} has more than three dimensions; write X, XxY or XxYxZ", excerpt(part));
        }
        axes.resize(3, "1");
        // Only X may be a range.
        const std::uint64_t y = parseCount(axes[1]);
        const std::uint64_t z = parseCount(axes[2]);
        for (const std::uint64_t x : parseCounts(axes[0])) {
            extents.push_back({x, y, z});
        }
        // Each extent becomes a job of the sweep, so this throws if there are too many.
        requireFewEnoughJobs(extents.size());
    }
    return extents;
}

Extent Dispatch::groups() const {
    const Extent gridSize = grid.normalised();
    const Extent groupSize = group.normalised();
    return {gridSize.x / groupSize.x, gridSize.y / groupSize.y, gridSize.z / groupSize.z};
}

bool Dispatch::is3d() const {
    return std::max({grid.y, grid.z, group.y, group.z}) > 1;
}

std::string formatDispatch(const DispatchSettings& settings) {
    const auto& [grid, group, wave, items] = settings;
    std::vector<std::string> parts;
    if (grid) {
        parts.push_back("grid " + formatExtent(*grid));
    }
    if (group) {
        parts.push_back("group " + formatExtent(*group));
    }
    if (wave) {
        parts.push_back(fmt::format("wave {}", *wave));
    }
    if (items) {
        parts.push_back(fmt::format("items {}", *items));
    }
    return fmt::to_string(fmt::join(parts, ", "));
}

std::optional<std::string> dispatchError(const DispatchSettings& settings) {
    const auto& [grid, group, wave, items] = settings;
    if (grid && grid->x == 0) {
        return "GridX is 0; it must be at least 1";
    }
    if (group && group->x == 0) {
        return "GroupX is 0; it must be at least 1";
    }
    if (wave == 0U) {
        return "WaveSize is 0; it must be at least 1";
    }
    if (wave && group && *wave > group->x) {
        return fmt::format("WaveSize ({}) is above GroupX ({})", *wave, group->x);
    }
    if (grid && group) {
        return mismatchError(*grid, *group);
    }
    if (wave && grid && *wave > grid->x) {
        return fmt::format("WaveSize ({}) is above GridX ({}), so no GroupX fits between them", *wave,
                           grid->x);
    }
    return std::nullopt;
}

std::optional<std::string> dispatchRefusal(const DispatchSettings& settings, const DeviceInfo& device) {
    const std::uint64_t widestGroup = std::min(device.maxGroupSize, device.maxGroupExtent.x);
    if (!settings.group && settings.wave && *settings.wave > widestGroup) {
        return fmt::format("WaveSize ({}) is above the device's limit of {} work-items in a group",
                           *settings.wave, widestGroup);
    }
    if (!settings.group) {
        return std::nullopt; // The remaining tests need the group.
    }
    if (auto refusal = groupRefusal(*settings.group, device)) {
        return refusal;
    }
    if (settings.grid) {
        return gridRefusal({*settings.grid, *settings.group}, device);
    }
    return std::nullopt;
}

std::vector<std::string> dispatchWarnings(const DispatchSettings& settings, const DeviceInfo* device) {
    std::vector<std::string> warnings;
    if (settings.grid && settings.group) {
        const auto grid = settings.grid->normalised().axes();
        const auto group = settings.group->normalised().axes();
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (const std::uint64_t rest = grid[axis] % group[axis]; rest != 0) {
                warnings.push_back(fmt::format("Grid{} ({}) is rounded down to {}, a whole number of groups",
                                               axisNames[axis], grid[axis], grid[axis] - rest));
            }
        }
    }
    if (settings.wave && device != nullptr && device->waveSize != 0 && *settings.wave != device->waveSize) {
        warnings.push_back(fmt::format("WaveSize ({}) is not the device's own wave size ({})", *settings.wave,
                                       device->waveSize));
    }
    return warnings;
}

} // namespace kernelscope
