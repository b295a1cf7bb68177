#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

// The scanner of C source. It expands no macro and evaluates no #if, and it takes any text without failing.
// All views that it returns point into the text that it was given.

namespace kernelscope {

/// A stretch of source text. Every character of a source belongs to exactly one lexeme.
struct Lexeme {
    enum class Kind : std::uint8_t {
        Token,   ///< A name, a number such as 1.5e-3f, a character such as 'a', or an operator.
        String,  ///< Includes its quotes. A quote that is never closed takes the rest of the line.
        Comment, ///< Without the line end that follows a // comment.
        Blank,   ///< White space within a line, or a backslash that joins two lines.
        LineEnd
    };

    Kind kind = Kind::Blank;
    std::string_view text;
};

/// Removes the first lexeme from `source`, and returns it. An empty source gives an empty Blank.
Lexeme takeLexeme(std::string_view& source);

/// The tokens of a source, without its comments and strings.
///
///     tokensOf("x <<= 1.5f; // y") == {"x", "<<=", "1.5f", ";"}
std::vector<std::string_view> tokensOf(std::string_view source);

/// Whether the text is a name in C, in Python and in a job file.
bool isIdentifier(std::string_view text);

/// Whether the token is a number or a character literal.
bool isLiteral(std::string_view token);

bool isAmong(std::string_view token, std::initializer_list<std::string_view> choices);

/// 1 for an opening bracket of any kind, -1 for a closing one, and otherwise 0.
int nestingOf(std::string_view token);

/// The blanks, comments and strings between two neighbouring tokens of one source.
std::string_view gapBetween(std::string_view token, std::string_view next);

/// The tokens up to the end of the first one's line, which a backslash may continue. If the first is "#",
/// they are a preprocessor directive. `tokens` must come from tokensOf(), and must not be empty.
std::span<const std::string_view> directiveAtStartOf(std::span<const std::string_view> tokens);

} // namespace kernelscope
