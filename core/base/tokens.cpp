#include "base/tokens.hpp"

#include <algorithm>
#include <array>

namespace kernelscope {
namespace {

bool isDecimalDigit(char c) {
    return c >= '0' && c <= '9';
}

bool isWordCharacter(char c) {
    return isDecimalDigit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool startsWithNumber(std::string_view text) {
    if (text.starts_with('.')) {
        text.remove_prefix(1);
    }
    return !text.empty() && isDecimalDigit(text.front());
}

std::size_t lengthOfWord(std::string_view text) {
    std::size_t length = 0;
    while (length < text.size() && isWordCharacter(text[length])) {
        ++length;
    }
    return length;
}

/// The length includes the number's point, exponent and suffix.
std::size_t lengthOfNumber(std::string_view text) {
    std::size_t length = 1;
    while (length < text.size()) {
        const char c = text[length];
        // An exponent follows an e, or a p in a hexadecimal float such as 0x1p-3.
        const bool isSignOfExponent = (c == '+' || c == '-') &&
                                      isAmong(text.substr(length - 1, 1), {"e", "E", "p", "P"}) &&
                                      startsWithNumber(text.substr(length + 1));
        if (!isWordCharacter(c) && c != '.' && !isSignOfExponent) {
            break;
        }
        ++length;
    }
    return length;
}

std::size_t lengthOfOperator(std::string_view text) {
    // The longer of two operators that start alike comes first.
    constexpr auto operators =
        std::to_array<std::string_view>({"<<=", ">>=", "<<", ">>", "->", "++", "--", "==", "!=", "<=", ">=",
                                         "&&",  "||",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##"});
    for (const std::string_view candidate : operators) {
        if (text.starts_with(candidate)) {
            return candidate.size();
        }
    }
    return 1;
}

/// Scans a string or a character literal. `text` starts with its opening quote.
Lexeme quotedAtStartOf(std::string_view text) {
    const char quote = text.front();
    std::size_t end = 1;
    while (end < text.size() && text[end] != quote && text[end] != '\n') {
        if (text[end] == '\\') {
            ++end; // Skip the escaped character too.
        }
        ++end;
    }
    const bool isClosed = end < text.size() && text[end] == quote;
    if (!isClosed) {
        return {Lexeme::Kind::String, text.substr(0, end)};
    }
    // A character literal such as 'a' counts as a token, as a number does.
    return {quote == '\'' ? Lexeme::Kind::Token : Lexeme::Kind::String, text.substr(0, end + 1)};
}

/// A backslash at the end of the comment is left out, so that it still continues a macro's definition.
std::size_t lengthOfLineComment(std::string_view text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    return line.find_last_not_of("\\\r") + 1;
}

std::size_t lengthOfBlockComment(std::string_view text) {
    const std::size_t end = text.find("*/", 2);
    return end == std::string_view::npos ? text.size() : end + 2;
}

/// If only blanks follow a backslash on its line, its lexeme includes them and the line end.
std::size_t lengthOfBackslash(std::string_view text) {
    const std::size_t next = text.find_first_not_of(" \t\r", 1);
    if (next != std::string_view::npos && text[next] == '\n') {
        return next + 1;
    }
    return 1;
}

Lexeme lexemeAtStartOf(std::string_view text) {
    using enum Lexeme::Kind;
    const char first = text.front();
    if (first == '\n') {
        return {LineEnd, text.substr(0, 1)};
    }
    if (static_cast<unsigned char>(first) <= ' ') {
        return {Blank, text.substr(0, 1)};
    }
    if (first == '\\') {
        return {Blank, text.substr(0, lengthOfBackslash(text))};
    }
    if (first == '"' || first == '\'') {
        return quotedAtStartOf(text);
    }
    if (startsWithNumber(text)) {
        return {Token, text.substr(0, lengthOfNumber(text))};
    }
    if (isWordCharacter(first)) {
        return {Token, text.substr(0, lengthOfWord(text))};
    }
    if (text.starts_with("//")) {
        return {Comment, text.substr(0, lengthOfLineComment(text))};
    }
    if (text.starts_with("/*")) {
        return {Comment, text.substr(0, lengthOfBlockComment(text))};
    }
    return {Token, text.substr(0, lengthOfOperator(text))};
}

/// A line end that follows a backslash, or lies within a block comment, does not count.
bool lineEndsBetween(std::string_view token, std::string_view next) {
    std::string_view gap = gapBetween(token, next);
    while (!gap.empty()) {
        if (takeLexeme(gap).kind == Lexeme::Kind::LineEnd) {
            return true;
        }
    }
    return false;
}

} // namespace

Lexeme takeLexeme(std::string_view& source) {
    if (source.empty()) {
        return {};
    }
    const Lexeme lexeme = lexemeAtStartOf(source);
    source.remove_prefix(lexeme.text.size());
    return lexeme;
}

std::vector<std::string_view> tokensOf(std::string_view source) {
    std::vector<std::string_view> tokens;
    while (!source.empty()) {
        const Lexeme lexeme = takeLexeme(source);
        if (lexeme.kind == Lexeme::Kind::Token) {
            tokens.push_back(lexeme.text);
        }
    }
    return tokens;
}

bool isIdentifier(std::string_view text) {
    return !text.empty() && !isDecimalDigit(text.front()) && lengthOfWord(text) == text.size();
}

bool isLiteral(std::string_view token) {
    return startsWithNumber(token) || token.starts_with('\'');
}

bool isAmong(std::string_view token, std::initializer_list<std::string_view> choices) {
    return std::ranges::find(choices, token) != choices.end();
}

int nestingOf(std::string_view token) {
    if (token == "(" || token == "[" || token == "{") {
        return 1;
    }
    if (token == ")" || token == "]" || token == "}") {
        return -1;
    }
    return 0;
}

std::string_view gapBetween(std::string_view token, std::string_view next) {
    const char* first = token.data() + token.size();
    return {first, static_cast<std::size_t>(next.data() - first)};
}

std::span<const std::string_view> directiveAtStartOf(std::span<const std::string_view> tokens) {
    std::size_t length = 1;
    while (length < tokens.size() && !lineEndsBetween(tokens[length - 1], tokens[length])) {
        ++length;
    }
    return tokens.first(length);
}

} // namespace kernelscope
