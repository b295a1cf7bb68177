// A frozen copy lets a kernel as it is now serve as the reference for its later edits. The source is cut into
// items (directives, functions and other declarations), the names that the kernel reaches are collected, and
// the items that define those names are copied with the names changed.
#include "jobs/file/frozen_copy.hpp"

#include "base/tokens.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

namespace kernelscope {
namespace {

/// The tokens are views into the source, and leave out its comments and strings.
using TokenSpan = std::span<const std::string_view>;
using NameSet = std::set<std::string_view>;

/// A directive, a function or another declaration outside all functions.
struct SourceItem {
    TokenSpan tokens;
    NameSet definedNames;

    [[nodiscard]] bool isDirective(std::initializer_list<std::string_view> names) const {
        return tokens.size() > 1 && tokens[0] == "#" && isAmong(tokens[1], names);
    }
};

/// The declaration or function that the tokens start with, and the names that it defines. A name is known by
/// the token after it: a round bracket makes it a function, and one of ; = [ , { a variable or a type. The
/// names in the braces of an enum count too.
SourceItem declarationAtStartOf(TokenSpan tokens) {
    SourceItem item{tokens};
    std::string_view function; // Its name, once the item has turned out to be a function.
    bool isEnum = false;
    bool isInInitialiser = false;
    int depth = 0;
    for (std::size_t at = 1; at < tokens.size(); ++at) {
        const std::string_view before = tokens[at - 1];
        const std::string_view token = tokens[at];
        const bool followsName =
            isIdentifier(before) && !isAmong(before, {"struct", "union", "enum", "__attribute__"});
        const bool isEnumerator = isEnum && depth == 1 && at > 1 && isAmong(tokens[at - 2], {"{", ","});
        // The declarator is the part outside all brackets and before any =, where the declared names are.
        const bool isInDeclarator = depth == 0 && !isInInitialiser;
        const bool endsDeclaredName = isInDeclarator && isAmong(token, {";", "=", "[", ",", "{"});
        if (followsName && isInDeclarator && token == "(") {
            function = before;
        } else if (followsName && (isEnumerator || endsDeclaredName)) {
            item.definedNames.insert(before);
        }
        if (depth == 0 && before == "enum") {
            isEnum = true;
        }
        if (depth == 0 && isAmong(token, {"=", ","})) {
            isInInitialiser = token == "=";
        }
        depth += nestingOf(token);
        if (depth <= 0 && (token == ";" || (token == "}" && !function.empty()))) {
            item.tokens = tokens.first(at + 1);
            break;
        }
    }
    if (!function.empty()) {
        item.definedNames = {function};
    }
    return item;
}

/// Cuts a whole source into its items.
std::vector<SourceItem> itemsOf(TokenSpan tokens) {
    NameSet defaults; // Macros that #ifndef tests. A job may define them, so they are not copied.
    std::vector<SourceItem> items;
    while (!tokens.empty()) {
        if (tokens.front() == "#") {
            items.push_back({directiveAtStartOf(tokens)});
        } else if (tokens.front() == ";") {
            items.push_back({tokens.first(1)});
        } else {
            items.push_back(declarationAtStartOf(tokens));
        }
        SourceItem& item = items.back();
        // `#if !defined X` means the same as `#ifndef X`. In any directive, token 2 is the first after its
        // name.
        const bool asksIfUndefined = item.isDirective({"if"}) && item.tokens.size() > 3 &&
                                     item.tokens[2] == "!" && item.tokens[3] == "defined";
        if (item.isDirective({"ifndef"}) || asksIfUndefined) {
            defaults.insert(item.tokens.begin(), item.tokens.end());
        } else if (item.isDirective({"define", "undef"}) && item.tokens.size() > 2 &&
                   !defaults.contains(item.tokens[2])) {
            item.definedNames = {item.tokens[2]};
        }
        tokens = tokens.subspan(item.tokens.size());
    }
    return items;
}

/// The names that the source defines and the kernel reaches. All conditions of #if count as reached.
NameSet namesReachedBy(std::string_view kernel, std::span<const SourceItem> items) {
    std::multimap<std::string_view, const SourceItem*> definitions;
    std::vector<std::string_view> waiting{kernel};
    for (const SourceItem& item : items) {
        for (const std::string_view name : item.definedNames) {
            definitions.emplace(name, &item);
        }
        if (item.isDirective({"if", "ifdef", "elif"})) {
            // The condition follows the # and the directive's name.
            waiting.insert(waiting.end(), item.tokens.begin() + 2, item.tokens.end());
        }
    }
    NameSet reached;
    std::set<const SourceItem*> followed;
    while (!waiting.empty()) {
        const std::string_view name = waiting.back();
        waiting.pop_back();
        if (!definitions.contains(name) || !reached.insert(name).second) {
            continue;
        }
        for (auto [each, end] = definitions.equal_range(name); each != end; ++each) {
            if (followed.insert(each->second).second) {
                waiting.insert(waiting.end(), each->second->tokens.begin(), each->second->tokens.end());
            }
        }
    }
    return reached;
}

/// The items that define a reached name, and the conditions around them.
std::vector<const SourceItem*> itemsToCopy(std::span<const SourceItem> items, const NameSet& reached) {
    std::vector<const SourceItem*> copied;
    for (const SourceItem& item : items) {
        const bool isReached = std::ranges::any_of(
            item.definedNames, [&](std::string_view name) { return reached.contains(name); });
        // At an #endif, drop the last branches if nothing was copied from them. If that leaves the #if
        // empty, drop it too.
        if (item.isDirective({"endif"})) {
            while (!copied.empty() && copied.back()->isDirective({"else", "elif"})) {
                copied.pop_back();
            }
            if (!copied.empty() && copied.back()->isDirective({"if", "ifdef", "ifndef"})) {
                copied.pop_back();
                continue;
            }
        }
        if (isReached || item.isDirective({"if", "ifdef", "ifndef", "elif", "else", "endif"})) {
            copied.push_back(&item);
        }
    }
    return copied;
}

/// The text of the tokens, with their comments and spacing, and with `suffix` after each of the `names`.
std::string renamedText(TokenSpan tokens, const NameSet& names, const std::string& suffix) {
    const bool declaresMembers = isAmong(tokens.front(), {"typedef", "struct", "union"}) &&
                                 tokens.back() == ";" && std::ranges::count(tokens, "enum") == 0;
    std::string text;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        // A struct's member may have the same name as a function, and must not be renamed. In a typedef, the
        // name before the last semicolon is the type's own, and not a member.
        const bool isMember = (at > 0 && isAmong(tokens[at - 1], {".", "->"})) ||
                              (declaresMembers && at + 2 < tokens.size() && tokens[at + 1] == ";");
        text += tokens[at];
        if (names.contains(tokens[at]) && !isMember) {
            text += suffix;
        }
        if (at + 1 < tokens.size()) {
            text += gapBetween(tokens[at], tokens[at + 1]);
        }
    }
    return text;
}

} // namespace

std::string frozenCopy(std::string_view source, const std::string& kernel, const std::string& suffix) {
    const std::vector<std::string_view> tokens = tokensOf(source);
    const std::vector<SourceItem> items = itemsOf(tokens);
    const NameSet reached = namesReachedBy(kernel, items);
    const auto definesKernel = [&](const SourceItem& item) {
        return item.definedNames.contains(kernel) && item.tokens.back() == "}" && item.tokens.front() != "#";
    };
    if (std::ranges::none_of(items, definesKernel)) {
        return "";
    }
    std::string copy;
    for (const SourceItem* item : itemsToCopy(items, reached)) {
        copy += renamedText(item->tokens, reached, suffix);
        // A directive may end in a string, for which there is no token, so the rest of its line is copied
        // too.
        if (item->tokens.front() == "#") {
            const std::string_view rest(item->tokens.back().end(), source.end());
            copy += rest.substr(0, std::min(rest.find('\n'), rest.find("/*")));
        }
        copy += '\n';
    }
    return copy;
}

} // namespace kernelscope
