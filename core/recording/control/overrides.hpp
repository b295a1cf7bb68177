#pragma once

#include "recording/recording.hpp"

namespace kernelscope {

/// Says which launches are meant. What is left empty matches anything.
struct LaunchFilter {
    std::string kernel;
    std::optional<Extent> grid;
    std::string device;
    std::uint32_t sourceHash = 0;
    std::uint32_t optionsHash = 0;

    /// "blur", or "blur with grid 1280x720".
    [[nodiscard]] std::string describe() const;
    bool operator==(const LaunchFilter&) const = default;
};

/// A change to some launches of a program.
struct Override {
    LaunchFilter launches;
    std::optional<Extent> group;
    std::string source; ///< The path of the source that replaces the kernel's.

    bool operator==(const Override&) const = default;
};

// Both throw InputError. The file's paths are relative to it, and become absolute.
std::vector<Override> readOverrides(const std::string& path);
std::vector<Override> parseOverrides(std::string_view text);

std::string formatOverrides(const std::vector<Override>& overrides);

} // namespace kernelscope
