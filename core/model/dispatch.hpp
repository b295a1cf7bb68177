#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kernelscope {

struct DeviceInfo;

/// A size in up to three dimensions.
struct Extent {
    std::uint64_t x = 1;
    std::uint64_t y = 1;
    std::uint64_t z = 1;

    [[nodiscard]] std::array<std::uint64_t, 3> axes() const { return {x, y, z}; }

    /// Returns a copy in which a Y or Z of 0 is replaced by 1.
    [[nodiscard]] Extent normalised() const;

    /// The product of the normalised axes. Returns the maximum on overflow.
    [[nodiscard]] std::uint64_t volume() const;

    bool operator==(const Extent&) const = default;
};

/// "256", "16x16" or "8x8x4".
std::string formatExtent(const Extent& extent);
/// Returns an empty string if there is no extent.
std::string formatExtent(const std::optional<Extent>& extent);

/// Extents and ranges, separated by commas: "16x16, 64..1024", or "(64, 64, 4)" as in a dispatch
/// file. Throws InputError.
std::vector<Extent> parseExtents(std::string_view text);

/// The shape of a launch. Grid and group both count work-items.
struct Dispatch {
    Extent grid;
    Extent group;
    std::uint64_t wave = 1; ///< The number of work-items in a wave.

    /// The number of whole work-groups in each dimension. Valid only if dispatchError() finds no error.
    [[nodiscard]] Extent groups() const;

    /// Whether the launch has more than one dimension, so this is true for a 2D launch too.
    [[nodiscard]] bool is3d() const;

    bool operator==(const Dispatch&) const = default;
};

/// The launch settings that the user gave. Those left empty are chosen automatically.
struct DispatchSettings {
    std::optional<Extent> grid;
    std::optional<Extent> group;
    std::optional<std::uint64_t> wave;
    std::optional<std::uint64_t> items; ///< The number of elements for each work-item and step.

    static DispatchSettings of(const Dispatch& dispatch) {
        return {dispatch.grid, dispatch.group, dispatch.wave, {}};
    }
    bool operator==(const DispatchSettings&) const = default;
};

/// "grid 8192, group 256, wave 32, items 4". Settings that are not given are omitted.
std::string formatDispatch(const DispatchSettings& settings);

/// Describes the first device-independent rule that the settings break. Empty if they break none.
std::optional<std::string> dispatchError(const DispatchSettings& settings);

/// Describes the first device limit that the settings exceed. Empty if they exceed none.
std::optional<std::string> dispatchRefusal(const DispatchSettings& settings, const DeviceInfo& device);

/// Warns of valid settings that may not do what the user expects, such as a rounded-down grid. `device` may
/// be null. The settings must have passed dispatchError().
std::vector<std::string> dispatchWarnings(const DispatchSettings& settings, const DeviceInfo* device);

} // namespace kernelscope
