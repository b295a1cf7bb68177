#include "jobs/declared_variables.hpp"

#include "base/tokens.hpp"

#include <algorithm>

namespace kernelscope {
namespace {

using TokenSpan = std::span<const std::string_view>;

bool hasAny(TokenSpan tokens, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(tokens, [&](std::string_view token) { return isAmong(token, words); });
}

/// Whether a name is followed by a round bracket, outside square ones. An attribute does not count.
bool declaresFunction(TokenSpan head) {
    int depth = 0;
    for (std::size_t at = 0; at + 1 < head.size(); ++at) {
        if (depth == 0 && head[at + 1] == "(" && isIdentifier(head[at]) && head[at] != "__attribute__") {
            return true;
        }
        depth += nestingOf(head[at]);
    }
    return false;
}

/// `head` is a declaration up to its semicolon or its initialiser, without what stands between braces.
bool declaresVariable(TokenSpan head, bool isGlobalByDefault) {
    const bool isTypeAlone =
        hasAny(head, {"struct", "union", "enum"}) && (head.size() <= 2 || !isIdentifier(head.back()));
    if (head.size() < 2 || (isTypeAlone && head.back() != "]") || declaresFunction(head) ||
        hasAny(head, {"typedef", "constant", "__constant", "sampler_t"})) {
        return false;
    }
    const bool isConstant = hasAny(head, {"const"}) && !hasAny(head, {"*"});
    return !isConstant && (isGlobalByDefault || hasAny(head, {"global", "__global"}));
}

} // namespace

bool declaresGlobalVariable(std::string_view source, bool isGlobalByDefault) {
    const std::vector<std::string_view> tokens = tokensOf(source);
    std::vector<std::string_view> outer; // the declaration so far, outside all braces
    std::vector<std::string_view> inner; // the statement so far, inside them
    int braces = 0;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const std::string_view token = tokens[at];
        if (token == "#") {
            at += directiveAtStartOf(std::span(tokens).subspan(at)).size() - 1;
            continue;
        }
        if (isAmong(token, {"{", "}"})) {
            braces += nestingOf(token);
            inner.clear();
            // A function ends with its brace. After a struct's, the name of a variable may follow.
            if (braces == 0 && declaresFunction(outer) && !hasAny(outer, {"="})) {
                outer.clear();
            }
            continue;
        }
        std::vector<std::string_view>& head = braces == 0 ? outer : inner;
        if (isAmong(token, {";", "="}) && !hasAny(head, {"="}) && (braces == 0 || hasAny(head, {"static"})) &&
            declaresVariable(head, isGlobalByDefault)) {
            return true;
        }
        head.push_back(token);
        if (token == ";") {
            head.clear();
        }
    }
    return false;
}

} // namespace kernelscope
