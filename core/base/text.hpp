#pragma once

#include "base/arithmetic.hpp"
#include "base/errors.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kernelscope {

std::string lowerCase(std::string_view text);
/// Removes spaces, tabs, line ends and zero bytes from both ends.
std::string_view trimmed(std::string_view text);

/// The trimmed parts between separators, empty ones included.
std::vector<std::string> split(std::string_view text, char separator);

/// Like split() at commas, but keeps "min(a, b)" together.
std::vector<std::string> splitOutsideBrackets(std::string_view text);

/// The start of the text, of at most `mostBytes`. It cuts no character of UTF-8 in two.
std::string truncated(std::string_view text, std::size_t mostBytes);

/// Quotes a user's text and truncates it, for use in a message.
std::string excerpt(std::string_view text);

/// Parses a decimal number, "inf" or "nan", whatever the locale. Empty for any other text.
std::optional<Number> parseNumber(std::string_view text);

/// A count written as 1000, 1e6, 2^20 or 16M. Throws InputError.
std::uint64_t parseCount(std::string_view text);

/// Counts and ranges, separated by commas: "1000, 2^10..2^26, 32..256:32". A range without a step doubles.
/// Throws InputError.
std::vector<std::uint64_t> parseCounts(std::string_view text);

/// "2^20" for a power of two from 2^10 up, else the digits.
std::string formatCount(std::uint64_t count);

/// "1,048,576".
std::string withThousands(std::uint64_t count);

/// A count with its noun, such as "1 row" or "2,000 rows". `plural` is needed only if it is not the noun with
/// an "s".
std::string counted(std::uint64_t count, std::string_view noun, std::string_view plural = {});

/// "48 KiB", "19.8 GiB".
std::string formatBytes(std::uint64_t bytes);

/// Shows at least `digits` significant digits, but at most six decimals, and never an exponent.
std::string formatRounded(double value, int digits = 4);

/// "347 µs", "59.9 ms", "1.20 s".
std::string formatTime(double microseconds);

/// Gives an enum its names. Specialise it with `names`, in the order of the enumerators, and with `what`, the
/// noun that parseEnum() uses in its error message.
template <typename Enum>
struct EnumNames;

template <typename Enum>
std::string nameOf(Enum value) {
    return EnumNames<Enum>::names.at(static_cast<std::size_t>(value));
}

/// Looks up an enumerator by name, ignoring case.
template <typename Enum>
std::optional<Enum> findEnum(std::string_view text) {
    const auto& names = EnumNames<Enum>::names;
    const auto found = std::ranges::find(names, lowerCase(trimmed(text)));
    if (found == names.end()) {
        return std::nullopt;
    }
    return static_cast<Enum>(found - names.begin());
}

/// Like findEnum(), but throws an InputError that lists the names.
template <typename Enum>
Enum parseEnum(std::string_view text) {
    if (const auto value = findEnum<Enum>(text)) {
        return *value;
    }
    throw InputError("{} is not a {}; choose from {}", excerpt(text), EnumNames<Enum>::what,
                     fmt::join(EnumNames<Enum>::names, ", "));
}

} // namespace kernelscope
