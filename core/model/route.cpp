#include "model/route.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace kernelscope {
namespace {

bool isSsh(const std::string& word) {
    return word == "ssh" || word.ends_with("/ssh");
}

/// Quotes a path for a remote shell, but leaves a leading "~/" for it to expand.
std::string quotedForRemoteShell(const std::string& path) {
    if (path.starts_with("~/")) {
        return "~/" + shellWord(path.substr(2));
    }
    return shellWord(path);
}

/// The route for one value of --launcher and of --worker. Throws InputError.
Route routeOf(std::string_view launcher, const std::string& workerPath) {
    if (launcher.empty() || lowerCase(launcher) == localMachine) {
        return {};
    }
    Route route{.launcher = std::string(launcher)};
    // "auto" leaves the path empty, which means that the worker is looked for in the usual places.
    if (workerPath != "auto") {
        route.workerPath = workerPath;
    }
    // The words are not needed yet. Splitting them now finds an unclosed quote, and inContext() reports that
    // as an error in --launcher.
    inContext(Option{"--launcher"}, [&] { return splitWords(route.launcher); });
    return route;
}

/// Whether a backslash escapes the character `next`. `quote` is the open quote, or 0 outside quotes.
bool isEscapable(char next, char quote) {
    if (quote == '"') {
        return next == '"' || next == '\\' || next == '$' || next == '`';
    }
    return quote == 0;
}

} // namespace

std::vector<std::string> Route::commandFor(const std::string& worker) const {
    std::vector<std::string> words = splitWords(launcher);
    if (std::ranges::any_of(words, isSsh)) {
        words.push_back(quotedForRemoteShell(worker)); // ssh passes its arguments to a remote shell.
    } else {
        words.push_back(worker);
    }
    return words;
}

std::vector<Route> routesOf(const std::vector<std::string>& launchers,
                            const std::vector<std::string>& workerPaths) {
    const bool hasOnePathForAll = workerPaths.size() == 1 && !launchers.empty();
    const bool hasOnePathForEach = workerPaths.size() == launchers.size();
    if (!workerPaths.empty() && !hasOnePathForAll && !hasOnePathForEach) {
        throw InputError("{} is the worker's path behind a {}; give it once, or once for each",
                         Option{"--worker"}, Option{"--launcher"});
    }
    if (launchers.empty()) {
        return {Route()};
    }
    std::vector<Route> routes;
    for (std::size_t index = 0; index < launchers.size(); ++index) {
        std::string workerPath;
        if (hasOnePathForEach) {
            workerPath = workerPaths[index];
        } else if (hasOnePathForAll) {
            workerPath = workerPaths.front();
        }
        const Route route = routeOf(trimmed(launchers[index]), workerPath);
        if (std::ranges::count(routes, route) == 0) {
            routes.push_back(route);
        }
    }
    return routes;
}

std::vector<std::string> splitWords(std::string_view command) {
    std::vector<std::string> words;
    bool isInWord = false;
    char quote = 0; // The quote that is open, or 0 outside quotes.
    for (std::size_t at = 0; at < command.size(); ++at) {
        const char c = command[at];
        if (quote == 0 && (c == ' ' || c == '\t' || c == '\n')) {
            isInWord = false;
            continue;
        }
        if (!isInWord) {
            words.emplace_back();
            isInWord = true;
        }
        if (quote == 0 && (c == '\'' || c == '"')) {
            quote = c;
        } else if (c == quote) {
            quote = 0;
        } else if (c == '\\' && at + 1 < command.size() && isEscapable(command[at + 1], quote)) {
            ++at;
            words.back() += command[at];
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
    if (!text.empty() && std::ranges::all_of(text, isPlain)) {
        return std::string(text);
    }
    std::string word = "'";
    for (const char c : text) {
        if (c == '\'') {
            word += R"('\'')"; // Close the quotes, add an escaped quote, and open them again.
        } else {
            word += c;
        }
    }
    return word + "'";
}

std::string shellWords(const std::vector<std::string>& words) {
    std::vector<std::string> quoted;
    for (const std::string& word : words) {
        quoted.push_back(shellWord(word));
    }
    return fmt::to_string(fmt::join(quoted, " "));
}

} // namespace kernelscope
