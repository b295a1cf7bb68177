#include "jobs/group_use.hpp"

#include "base/tokens.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

namespace kernelscope {
namespace {

using Tokens = std::vector<std::string_view>;

bool tellsOfTheGroup(std::string_view token) {
    constexpr std::array parts{"get_local_", "get_enqueued_", "get_group_id", "get_num_groups",
                               "barrier",    "work_group",    "sub_group",    "__builtin_"};
    return token == "local" || token == "__local" || token == "asm" || token == "__asm__" ||
           token == "__asm" || std::ranges::any_of(parts, [&](const char* part) {
               return token.find(part) != std::string_view::npos;
           });
}

/// Cuts a source into its macros, functions and other declarations, without expanding anything.
class Definitions {
public:
    explicit Definitions(std::string_view source) {
        const Tokens tokens = tokensOf(source);
        Tokens current;
        std::ptrdiff_t depth = 0;
        for (std::size_t at = 0; at < tokens.size(); ++at) {
            if (tokens[at] == "#") {
                at = takeDirective(tokens, at);
                continue;
            }
            current.push_back(tokens[at]);
            depth += (tokens[at] == "{" ? 1 : 0) - (tokens[at] == "}" ? 1 : 0);
            isSound = isSound && depth >= 0;
            if (depth == 0 && (tokens[at] == "}" || tokens[at] == ";")) {
                addDeclaration(std::exchange(current, {}));
            }
        }
        // Branches of an #if that each open a brace leave one open.
        isSound = isSound && depth == 0;
    }

    std::multimap<std::string_view, std::size_t> byName;
    std::vector<Tokens> bodies;
    std::set<std::string_view> macros;
    std::set<std::string_view> declaredNames;
    bool isSound = true;

private:
    /// Returns the position of the directive's last token.
    std::size_t takeDirective(const Tokens& tokens, std::size_t first) {
        const auto body = directiveAtStartOf(std::span(tokens).subspan(first));
        const std::size_t last = first + body.size() - 1;
        if (body.size() > 2 && body[1] == "define") {
            macros.insert(body[2]);
            byName.emplace(body[2], bodies.size());
            bodies.emplace_back(body.begin() + 2, body.end());
        }
        return last;
    }

    /// Any name before a bracket in its head may be the one that it defines. For a typedef, any name at all.
    void addDeclaration(Tokens body) {
        const auto brace = std::ranges::find(body, "{");
        for (auto token = body.begin(); token != brace && std::next(token) != body.end(); ++token) {
            const bool isName =
                *std::next(token) == "(" || (body.front() == "typedef" && *std::next(token) == ";");
            if (isName && isIdentifier(*token) && *token != "__attribute__") {
                declaredNames.insert(*token);
                byName.emplace(*token, bodies.size());
            }
        }
        bodies.push_back(std::move(body));
    }
};

/// The defines among the options come first, as macros.
std::string allTextOf(const CustomSource& source, std::string_view options) {
    std::string text(options);
    for (std::size_t at = 0; (at = text.find("-D", at)) != std::string::npos;) {
        text.replace(at, 2, "\n#define ");
    }
    for (const auto& [path, included] : source.includes.texts) {
        text += '\n' + included;
    }
    for (const SourceFile& file : source.before) {
        text += '\n' + file.text;
    }
    return text + '\n' + source.text;
}

} // namespace

bool mayObserveItsGroup(const CustomSource& whole, std::string_view options, std::string_view kernel) {
    const std::string source = allTextOf(whole, options);
    const Definitions definitions(source);
    const auto anyInTheSource = [&] { return std::ranges::any_of(tokensOf(source), tellsOfTheGroup); };
    if (!definitions.isSound || !definitions.byName.contains(kernel)) {
        return anyInTheSource();
    }
    std::set<std::string_view> seen{kernel};
    // A function whose head has a macro in place of its name may be called by any name.
    std::ranges::copy_if(definitions.macros, std::inserter(seen, seen.end()),
                         [&](std::string_view macro) { return definitions.declaredNames.contains(macro); });
    for (Tokens open(seen.begin(), seen.end()); !open.empty();) {
        const auto [first, end] = definitions.byName.equal_range(open.back());
        open.pop_back();
        for (auto definition = first; definition != end; ++definition) {
            const Tokens& body = definitions.bodies[definition->second];
            // A macro that pastes names together can reach anything.
            if (std::ranges::any_of(body, tellsOfTheGroup) || std::ranges::count(body, "#") > 0 ||
                std::ranges::count(body, "##") > 0) {
                return anyInTheSource();
            }
            std::ranges::copy_if(body, std::back_inserter(open),
                                 [&](std::string_view token) { return seen.insert(token).second; });
        }
    }
    return false;
}

} // namespace kernelscope
