#include "base/tokens.hpp"

#include <algorithm>
#include <array>

namespace kernelscope {
namespace {

constexpr std::string_view wordCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

/// The length of the comment, string or blank that the text starts with, or 0.
std::size_t lengthOfFiller(std::string_view text) {
    if (text.starts_with("//")) {
        return std::min(text.find('\n'), text.size());
    }
    if (text.starts_with("/*")) {
        return std::min(text.find("*/", 2), text.size() - 2) + 2;
    }
    if (text.front() == '"' || text.front() == '\'') {
        std::size_t end = 1;
        while (end < text.size() && text[end] != text.front() && text[end] != '\n') {
            end += text[end] == '\\' ? 2 : 1;
        }
        return std::min(end + 1, text.size());
    }
    return static_cast<unsigned char>(text.front()) <= ' ' || text.front() == '\\' ? 1 : 0;
}

std::size_t lengthOfToken(std::string_view text) {
    if (const std::size_t word = std::min(text.find_first_not_of(wordCharacters), text.size()); word > 0) {
        return word;
    }
    constexpr auto operators =
        std::to_array<std::string_view>({"<<=", ">>=", "->", "++", "--", "==", "!=", "<=", ">=", "&&",
                                         "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="});
    const auto* found =
        std::ranges::find_if(operators, [&](std::string_view each) { return text.starts_with(each); });
    return found == operators.end() ? 1 : found->size();
}

} // namespace

std::vector<std::string_view> tokensOf(std::string_view source) {
    std::vector<std::string_view> tokens;
    while (!source.empty()) {
        const std::size_t filler = lengthOfFiller(source);
        source.remove_prefix(
            filler > 0 ? filler : tokens.emplace_back(source.substr(0, lengthOfToken(source))).size());
    }
    return tokens;
}

bool isIdentifier(std::string_view text) {
    return !text.empty() && (text.front() < '0' || text.front() > '9') &&
           text.find_first_not_of(wordCharacters) == std::string_view::npos;
}

bool isAmong(std::string_view token, std::initializer_list<std::string_view> choices) {
    return std::ranges::find(choices, token) != choices.end();
}

std::string_view gapBetween(std::string_view token, std::string_view next) {
    const char* first = token.data() + token.size();
    return {first, static_cast<std::size_t>(next.data() - first)};
}

bool endsLine(std::string_view token, std::string_view next) {
    std::string_view gap = gapBetween(token, next);
    while (!gap.empty() && gap.front() != '\n') {
        std::size_t last = 0;
        if (gap.starts_with("/*")) {
            last = std::min(gap.find("*/", 2), gap.size()) + 1;
        } else if (gap.starts_with("//")) {
            last = gap.find_last_not_of("\\\r", gap.find('\n') - 1);
        } else if (gap.front() == '"') {
            last = std::min(gap.find('"', 1), gap.find('\n') - 1);
        } else if (gap.front() == '\\') {
            last = gap.find_first_not_of(" \t\r", 1);
        }
        gap.remove_prefix(std::min(last, gap.size() - 1) + 1);
    }
    return !gap.empty();
}

std::span<const std::string_view> directiveAtStartOf(std::span<const std::string_view> tokens) {
    std::size_t length = 1;
    while (length < tokens.size() && !endsLine(tokens[length - 1], tokens[length])) {
        ++length;
    }
    return tokens.first(length);
}

} // namespace kernelscope
