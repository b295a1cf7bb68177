#include "model/route.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <utility>

namespace kernelscope {

std::vector<std::string> Route::commandFor(const std::string& worker) const {
    std::vector<std::string> words = splitWords(launcher);
    // ssh passes its arguments to a remote shell, so quote the path, except for a leading ~ to expand.
    const bool meetsShell = std::ranges::any_of(
        words, [](const std::string& word) { return word == "ssh" || word.ends_with("/ssh"); });
    const std::size_t home = worker.starts_with("~/") ? 2 : 0;
    words.push_back(meetsShell ? worker.substr(0, home) + shellWord(worker.substr(home)) : worker);
    return words;
}

std::vector<Route> routesOf(const std::vector<std::string>& launchers,
                            const std::vector<std::string>& workerPaths) {
    if (!workerPaths.empty() &&
        (launchers.empty() || (workerPaths.size() > 1 && workerPaths.size() != launchers.size()))) {
        throw InputError("{} is the worker's path behind a {}; give it once, or once for each",
                         Option{"--worker"}, Option{"--launcher"});
    }
    std::vector<Route> routes;
    for (std::size_t index = 0; index < std::max<std::size_t>(launchers.size(), 1); ++index) {
        Route route;
        if (index < launchers.size() && !trimmed(launchers[index]).empty() &&
            lowerCase(trimmed(launchers[index])) != localMachine) {
            route = {std::string(trimmed(launchers[index])),
                     workerPaths.empty() ? "" : workerPaths[index % workerPaths.size()]};
            route.workerPath = route.workerPath == "auto" ? std::string() : route.workerPath;
            inContext(Option{"--launcher"}, [&] { return splitWords(route.launcher); });
        }
        if (std::ranges::count(routes, route) == 0) {
            routes.push_back(route);
        }
    }
    return routes;
}

std::vector<std::string> splitWords(std::string_view command) {
    std::vector<std::string> words;
    bool isInWord = false;
    char quote = 0;
    for (std::size_t at = 0; at < command.size(); ++at) {
        const char c = command[at];
        if (quote == 0 && (c == ' ' || c == '\t' || c == '\n')) {
            isInWord = false;
            continue;
        }
        if (!std::exchange(isInWord, true)) {
            words.emplace_back();
        }
        const std::string_view next = command.substr(at + 1, 1);
        if (quote == 0 && (c == '\'' || c == '"')) {
            quote = c;
        } else if (c == quote) {
            quote = 0;
        } else if (c == '\\' && !next.empty() &&
                   (quote == 0 || (quote == '"' && next.find_first_of("\"\\$`") == 0))) {
            words.back() += command[++at];
        } else {
            words.back() += c;
        }
    }
    if (quote != 0) {
        throw InputError("a {} in {} is never closed", quote, excerpt(command));
    }
    return words;
}

std::string shellWord(std::string_view text) {
    const auto isPlain = [](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
               std::string_view("_-+.,:/=").find(c) != std::string_view::npos;
    };
    if (std::ranges::all_of(text, isPlain)) {
        return std::string(text);
    }
    std::string word = "'";
    for (const char c : text) {
        word += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
    }
    return word + "'";
}

} // namespace kernelscope
