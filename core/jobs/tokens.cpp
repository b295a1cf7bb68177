#include "jobs/tokens.hpp"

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

} // namespace kernelscope
