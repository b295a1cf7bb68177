#pragma once

#include "recording/recording.hpp"

namespace kernelscope {

/// Picks some of a program's launches. Apart from the kernel, a member that is empty or 0 matches anything.
struct LaunchFilter {
    std::string kernel;
    std::optional<Extent> grid;
    std::string device;
    // Hashes of the source and the build options of the kernel's OpenCL program.
    std::uint32_t sourceHash = 0;
    std::uint32_t optionsHash = 0;
    std::map<std::string, std::uint32_t> headerHashes; ///< Of the files that it includes, as in JobOrigin.

    /// "blur", or "blur with grid 1280x720".
    [[nodiscard]] std::string describe() const;
    /// Sets the two hashes from a text such as "1f0c22ab-811c9dc5". Throws InputError if it has another form.
    void setProgram(const std::string& mark);
    bool operator==(const LaunchFilter&) const = default;
};

/// A change to some launches of a program, as an overrides file gives it.
struct Override {
    LaunchFilter launches;
    std::optional<Extent> group;
    std::string source; ///< The path of the source that replaces the kernel's.
    bool isUnchecked =
        false; ///< It is meant to change the results, so they are not compared with the original's.

    bool operator==(const Override&) const = default;
};

/// Reads an overrides file. Its sources' paths are relative to the file, and are returned as absolute paths.
/// Throws InputError.
std::vector<Override> readOverrides(const std::string& path);
/// Like readOverrides() for the file's text, but leaves the paths as they are written.
std::vector<Override> parseOverrides(std::string_view text);

std::string formatOverrides(const std::vector<Override>& overrides);

} // namespace kernelscope
