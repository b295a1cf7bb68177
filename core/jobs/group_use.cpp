#include "jobs/group_use.hpp"

#include "base/tokens.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace kernelscope {
namespace {

using Tokens = std::vector<std::string_view>;

/// Whether code with this token may behave differently with another group size.
bool dependsOnGroup(std::string_view token) {
    for (const std::string_view part : {"get_local_", "get_enqueued_", "get_group_id", "get_num_groups",
                                        "barrier", "work_group", "sub_group", "__builtin_"}) {
        if (token.find(part) != std::string_view::npos) {
            return true;
        }
    }
    return isAmong(token, {"local", "__local", "asm", "__asm", "__asm__"});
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
                const auto directive = directiveAtStartOf(std::span(tokens).subspan(at));
                addDirective(directive);
                at += directive.size() - 1;
                continue;
            }
            current.push_back(tokens[at]);
            if (tokens[at] == "{") {
                ++depth;
            } else if (tokens[at] == "}") {
                --depth;
            }
            if (depth < 0) {
                areBracesBalanced = false;
            }
            if (depth == 0 && (tokens[at] == "}" || tokens[at] == ";")) {
                addDeclaration(current);
                current.clear();
            }
        }
        // Braces can be unbalanced in valid code, when two branches of an #if each open a brace that is
        // closed once.
        if (depth != 0) {
            areBracesBalanced = false;
        }
    }

    /// For each name, the positions in `bodies` of all that may define it.
    std::multimap<std::string_view, std::size_t> byName;
    std::vector<Tokens> bodies; ///< The tokens of each macro or declaration.
    std::set<std::string_view> macros;
    std::set<std::string_view> declaredNames; ///< Of functions and types.
    bool areBracesBalanced = true;            ///< If not, the cuts cannot be trusted.

private:
    /// Files a #define under the name of its macro. Other directives are ignored.
    void addDirective(std::span<const std::string_view> directive) {
        if (directive.size() > 2 && directive[1] == "define") {
            macros.insert(directive[2]);
            byName.emplace(directive[2], bodies.size());
            bodies.emplace_back(directive.begin() + 2, directive.end());
        }
    }

    /// Files a declaration under each name that it may define: any name in its head that a round bracket
    /// follows, and the last name of a typedef.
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

/// The options, with each -D as a #define, followed by all files of the source.
std::string allTextOf(const CustomSource& source, std::string_view options) {
    std::string text(options);
    for (std::size_t at = text.find("-D"); at != std::string::npos; at = text.find("-D", at)) {
        text.replace(at, 2, "\n#define ");
    }
    for (const auto& [path, included] : source.includes.texts) {
        text += '\n' + included;
    }
    for (const LinkedUnit& unit : source.includes.linked) {
        text += '\n' + unit.text;
    }
    for (const SourceFile& file : source.before) {
        text += '\n' + file.text;
    }
    return text + '\n' + source.text;
}

/// Whether the kernel, or anything that it uses, may have a token that `isSought`.
bool mayReach(const CustomSource& whole, std::string_view options, std::string_view kernel,
              bool (*isSought)(std::string_view)) {
    const std::string source = allTextOf(whole, options);
    const Definitions definitions(source);
    // This is the cautious answer, for when it is unclear which functions the kernel calls.
    const bool isAnywhere = std::ranges::any_of(tokensOf(source), isSought);
    if (!definitions.areBracesBalanced || !definitions.byName.contains(kernel)) {
        return isAnywhere;
    }
    std::set<std::string_view> seen{kernel};
    // If a function's head has a macro in place of its name, the real name is unknown, so the function counts
    // as called.
    for (const std::string_view macro : definitions.macros) {
        if (definitions.declaredNames.contains(macro)) {
            seen.insert(macro);
        }
    }
    // Follow each name to its definitions, and the names in those to theirs.
    Tokens waiting(seen.begin(), seen.end());
    while (!waiting.empty()) {
        const auto [first, end] = definitions.byName.equal_range(waiting.back());
        waiting.pop_back();
        for (auto definition = first; definition != end; ++definition) {
            for (const std::string_view token : definitions.bodies[definition->second]) {
                if (isSought(token)) {
                    return true;
                }
                // A macro that pastes names together can reach any function.
                if (token == "#" || token == "##") {
                    return isAnywhere;
                }
                if (seen.insert(token).second) {
                    waiting.push_back(token);
                }
            }
        }
    }
    return false;
}

} // namespace

bool mayObserveItsGroup(const CustomSource& whole, std::string_view options, std::string_view kernel) {
    return mayReach(whole, options, kernel, dependsOnGroup);
}

bool mayUseLocalMemory(const CustomSource& whole, std::string_view options, std::string_view kernel) {
    return mayReach(whole, options, kernel,
                    [](std::string_view token) { return isAmong(token, {"local", "__local"}); });
}

} // namespace kernelscope
