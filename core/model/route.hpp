#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kernelscope {

/// How a machine's worker is reached.
struct Route {
    std::string launcher;   ///< A command such as "ssh gpu1". Empty for this machine.
    std::string workerPath; ///< On that machine. Empty: where it is here, or else on the PATH.

    [[nodiscard]] bool isLocal() const { return launcher.empty(); }

    /// The program and the arguments that start `worker` there. Throws InputError.
    [[nodiscard]] std::vector<std::string> commandFor(const std::string& worker) const;

    auto operator<=>(const Route&) const = default;
};

/// As a launcher and as a host, it stands for this machine.
inline constexpr auto localMachine = "local";

/// From the options, each route once. `workerPaths` holds none, one for all, or one for each. Throws
/// InputError.
std::vector<Route> routesOf(const std::vector<std::string>& launchers,
                            const std::vector<std::string>& workerPaths);

/// Splits at spaces, and heeds quotes and backslashes as a shell does. Nothing is expanded. Throws
/// InputError.
std::vector<std::string> splitWords(std::string_view command);

/// Quoted, if need be, so that a POSIX shell takes it as it is.
std::string shellWord(std::string_view text);

} // namespace kernelscope
