#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kernelscope {

/// How a machine's worker is reached.
struct Route {
    std::string launcher; ///< A command such as "ssh gpu1". Empty for this machine.
    /// The worker's path on that machine. If empty, the local worker's path is tried, and then the PATH.
    std::string workerPath;

    [[nodiscard]] bool isLocal() const { return launcher.empty(); }

    /// The program and the arguments that start `worker` on the route's machine. Throws InputError.
    [[nodiscard]] std::vector<std::string> commandFor(const std::string& worker) const;

    auto operator<=>(const Route&) const = default;
};

/// The launcher or host name that stands for this machine.
inline constexpr auto localMachine = "local";

/// Builds the routes from --launcher and --worker, without duplicates. `workerPaths` is empty, has one path
/// for all launchers, or has one for each. Throws InputError.
std::vector<Route> routesOf(const std::vector<std::string>& launchers,
                            const std::vector<std::string>& workerPaths);

/// Splits into words as a shell does, with quotes and backslashes but no expansion. Throws InputError.
std::vector<std::string> splitWords(std::string_view command);

/// Quotes the text if necessary, so that a POSIX shell takes it literally.
std::string shellWord(std::string_view text);
/// Quotes each word in that way, and joins them with spaces.
std::string shellWords(const std::vector<std::string>& words);

} // namespace kernelscope
