#include "jobs/flow_text.hpp"

#include <algorithm>

namespace kernelscope::flow {
namespace {

bool startsWithDigit(std::string_view token) {
    return token.front() >= '0' && token.front() <= '9';
}

bool areOneToken(std::string_view first, std::string_view second) {
    if (first.data() + first.size() != second.data()) {
        return false;
    }
    if (startsWithDigit(first)) {
        return second == "." || (first.back() == '.' && (startsWithDigit(second) || isIdentifier(second)));
    }
    return (first == "." && startsWithDigit(second)) ||
           (first == second && isAmong(first, {"|", "<", ">", "#"}));
}

/// The literal such as 'a' that stands alone between two tokens, if there is one.
std::string_view characterBetween(std::string_view token, std::string_view next) {
    const std::string_view gap = gapBetween(token, next);
    const std::size_t first = gap.find_first_not_of(" \t\r\n");
    if (first == std::string_view::npos || gap[first] != '\'') {
        return {};
    }
    return gap.substr(first,
                      std::min(gap.substr(0, gap.find('\n', first)).rfind('\''), first + 5) - first + 1);
}

} // namespace

bool isNumberType(std::string_view word) {
    const std::size_t digits = word.find_last_not_of("0123456789") + 1;
    return (digits == word.size() || isAmong(word.substr(digits), {"2", "3", "4", "8", "16"})) &&
           isAmong(word.substr(0, digits), {"bool", "char", "uchar", "short", "ushort", "int", "uint", "long",
                                            "ulong", "half", "float", "double"});
}

int nestingOf(std::string_view token) {
    if (token == "(" || token == "[" || token == "{") {
        return 1;
    }
    return token == ")" || token == "]" || token == "}" ? -1 : 0;
}

std::size_t partnerOf(TextView text, std::size_t open) {
    int depth = 0;
    for (std::size_t at = open; at < text.size(); ++at) {
        depth += nestingOf(text[at].text);
        if (depth <= 0) {
            require(at > open);
            return at;
        }
    }
    throw Unreadable();
}

std::vector<TextView> splitAt(TextView text, std::string_view separator) {
    std::vector<TextView> parts;
    std::size_t first = 0;
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        depth += nestingOf(text[at].text);
        if (depth == 0 && text[at].text == separator) {
            parts.push_back(text.subspan(first, at - first));
            first = at + 1;
        }
    }
    parts.push_back(text.subspan(first));
    return parts;
}

bool hasAny(TextView text, std::initializer_list<std::string_view> tokens) {
    return std::ranges::any_of(text, [&](const Token& token) { return isAmong(token.text, tokens); });
}

Text textOf(std::string_view source) {
    Text text;
    for (const std::string_view token : tokensOf(source)) {
        if (const std::string_view character = text.empty() ? "" : characterBetween(text.back().text, token);
            !character.empty()) {
            text.push_back({character});
        }
        if (!text.empty() && areOneToken(text.back().text, token)) {
            text.back().text = {text.back().text.data(), text.back().text.size() + token.size()};
        } else {
            text.push_back({token});
        }
    }
    return text;
}

} // namespace kernelscope::flow
