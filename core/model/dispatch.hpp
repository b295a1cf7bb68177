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

    /// A 0 in Y or Z means 1.
    [[nodiscard]] Extent normalised() const;

    [[nodiscard]] std::uint64_t volume() const;

    bool operator==(const Extent&) const = default;
};

/// "256", "16x16" or "8x8x4".
std::string formatExtent(const Extent& extent);
/// Empty for none.
std::string formatExtent(const std::optional<Extent>& extent);

/// Extents and ranges, separated by commas: "16x16, 64..1024". Throws InputError.
std::vector<Extent> parseExtents(std::string_view text);

/// The shape of a launch. Grid and group both count work-items.
struct Dispatch {
    Extent grid;
    Extent group;
    std::uint64_t wave = 1;

    /// Whole groups in each dimension. Meaningful only without a dispatchError().
    [[nodiscard]] Extent groups() const;

    [[nodiscard]] bool is3d() const;

    bool operator==(const Dispatch&) const = default;
};

/// What a user fixed. The rest is automatic.
struct DispatchRequest {
    std::optional<Extent> grid;
    std::optional<Extent> group;
    std::optional<std::uint64_t> wave;
    std::optional<std::uint64_t> items;

    static DispatchRequest of(const Dispatch& dispatch) {
        return {dispatch.grid, dispatch.group, dispatch.wave, {}};
    }
    bool operator==(const DispatchRequest&) const = default;
};

/// "grid 8192, group 256, wave 32, items 4", without what is left open.
std::string formatDispatch(const DispatchRequest& request);

/// The first rule that the given values break, whatever the device.
std::optional<std::string> dispatchError(const DispatchRequest& request);

/// The first limit of the device that the given values exceed.
std::optional<std::string> dispatchRefusal(const DispatchRequest& request, const DeviceInfo& device);

/// What will run, but perhaps not as the user thinks. `device` may be null.
std::vector<std::string> dispatchWarnings(const DispatchRequest& request, const DeviceInfo* device);

} // namespace kernelscope
