#pragma once

#include "base/tokens.hpp"

#include <cstdint>
#include <exception>
#include <span>
#include <string_view>
#include <vector>

// The tokens that the data-flow analysis works on. Its entry point is in data_flow.hpp.

namespace kernelscope::flow {

/// Thrown for source that the data-flow analysis does not understand, or that passes one of its limits.
struct Unreadable : std::exception {};

/// Throws Unreadable if the source is not as expected.
inline void require(bool isUnderstood) {
    if (!isUnderstood) {
        throw Unreadable();
    }
}

/// Whether the word is one of OpenCL's scalar or vector types.
bool isNumberType(std::string_view word);

struct Token {
    std::string_view text;
    /// The number of the token's statement in the unexpanded source. It is the same whichever way a macro is
    /// expanded.
    std::uint32_t statement = 0;
    /// Whether the token is the first after an #if, #elif or #else.
    bool opensBranch = false;
};
using Text = std::vector<Token>;
using TextView = std::span<const Token>;

/// The position of the bracket that closes the one at `open`. Throws Unreadable if there is none.
std::size_t partnerOf(TextView text, std::size_t open);
/// Splits at each separator that is outside all brackets.
std::vector<TextView> splitAt(TextView text, std::string_view separator);
/// Whether the text has one of the tokens.
bool hasAny(TextView text, std::initializer_list<std::string_view> tokens);

} // namespace kernelscope::flow
