#include "base/text.hpp"

#include "base/limits.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>

namespace kernelscope {
namespace {

constexpr Number countLimit = 0x1p63L; // 2^63

/// Like parseNumber(), but also takes a power such as "2^20", and the suffixes k, m and g for 2^10, 2^20 and
/// 2^30.
std::optional<Number> parseScaledNumber(std::string_view text) {
    if (text.empty()) {
        return std::nullopt;
    }
    if (const auto caret = text.find('^'); caret != std::string_view::npos) {
        const auto base = parseNumber(text.substr(0, caret));
        const auto exponent = parseNumber(text.substr(caret + 1));
        if (base && exponent && *base >= 0) {
            return std::pow(*base, *exponent);
        }
        return std::nullopt;
    }
    constexpr std::string_view suffixes = "kmg";
    const auto suffix = suffixes.find(text.back());
    if (suffix == std::string_view::npos) {
        return parseNumber(text);
    }
    const auto value = parseNumber(text.substr(0, text.size() - 1));
    if (!value) {
        return std::nullopt;
    }
    // `suffix` is 0 for k, 1 for m and 2 for g, and each step multiplies by 2^10.
    return std::ldexp(*value, 10 * static_cast<int>(suffix + 1));
}

/// Appends the counts of "FIRST..LAST" or "FIRST..LAST:STEP". `dots` is the position of the "..".
void appendRange(std::string_view range, std::size_t dots, std::vector<std::uint64_t>& counts) {
    const std::size_t colon = std::min(range.find(':', dots), range.size());
    const std::uint64_t first = parseCount(range.substr(0, dots));
    const std::uint64_t last = parseCount(range.substr(dots + 2, colon - dots - 2));
    const bool hasStep = colon < range.size();
    if (!hasStep) {
        if (first == 0 || first > last) {
            throw InputError("the range {} must rise from a start above 0, since it doubles", excerpt(range));
        }
        for (std::uint64_t count = first; count <= last; count *= 2) {
            counts.push_back(count);
        }
        return;
    }
    const std::uint64_t step = parseCount(range.substr(colon + 1));
    if (step == 0 || first > last) {
        throw InputError("the range {} must rise, in steps above 0", excerpt(range));
    }
    requireFewEnoughJobs(counts.size() + ((last - first) / step) + 1);
    for (std::uint64_t count = first; count <= last; count += step) {
        counts.push_back(count);
    }
}

} // namespace

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) {
        if (c >= 'A' && c <= 'Z') {
            c = static_cast<char>(c - 'A' + 'a');
        }
    }
    return lower;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks(" \t\r\n\0", 5); // The length includes the zero byte.
    const auto first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) {
        return {};
    }
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(separator, start), text.size());
        parts.emplace_back(trimmed(text.substr(start, end - start)));
        start = end + 1;
    }
    return parts;
}

std::vector<std::string> splitOutsideBrackets(std::string_view text) {
    std::vector<std::string> parts;
    // Split at every comma, and join a part to the one before it while a bracket is still open.
    std::ptrdiff_t depth = 0;
    for (const std::string& part : split(text, ',')) {
        if (depth > 0) {
            parts.back() += ',' + part;
        } else {
            parts.push_back(part);
        }
        depth += std::ranges::count(part, '(') - std::ranges::count(part, ')');
    }
    return parts;
}

std::string truncated(std::string_view text, std::size_t mostBytes) {
    std::size_t length = std::min(text.size(), mostBytes);
    // Each of a character's bytes after the first starts with the bits 10.
    const auto continuesCharacter = [](char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U; };
    while (length < text.size() && length > 0 && continuesCharacter(text[length])) {
        --length;
    }
    return std::string(text.substr(0, length));
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t mostBytes = 60;
    std::string shown = truncated(text, mostBytes);
    // Control characters become spaces, so that the message stays on one line.
    std::ranges::replace_if(shown, [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
    if (shown.size() < text.size()) {
        shown += "...";
    }
    return fmt::format("\"{}\"", shown);
}

std::optional<Number> parseNumber(std::string_view text) {
    text = trimmed(text);
    // std::from_chars() takes no plus sign, so it is removed. In "+-1" it stays, since "-1" would be
    // accepted.
    if (text.starts_with('+') && !text.starts_with("+-")) {
        text.remove_prefix(1);
    }
    Number value = 0;
    const auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc() || stop != text.end()) {
        return std::nullopt;
    }
    return value;
}

std::uint64_t parseCount(std::string_view text) {
    const auto value = parseScaledNumber(lowerCase(trimmed(text)));
    if (!value || *value < 0 || *value != std::floor(*value)) {
        throw InputError("{} is not a count; write a whole number such as 1000, 1e6, 2^20 or 16M",
                         excerpt(text));
    }
    if (*value >= countLimit) {
        throw InputError("{} is too large; counts stay below 2^63", excerpt(text));
    }
    return static_cast<std::uint64_t>(*value);
}

std::vector<std::uint64_t> parseCounts(std::string_view text) {
    std::vector<std::uint64_t> counts;
    for (const std::string& part : split(text, ',')) {
        // A part such as the "000" of "1,000" shows that the comma was meant to group thousands.
        const bool isGroupOfThousands = part.size() == 3 && part.front() == '0' &&
                                        part.find_first_not_of("0123456789") == std::string::npos;
        if (isGroupOfThousands) {
            throw InputError("commas separate the values in {}; write a number without them", excerpt(text));
        }
        if (const auto dots = part.find(".."); dots != std::string::npos) {
            appendRange(part, dots, counts);
        } else {
            counts.push_back(parseCount(part));
        }
        requireFewEnoughJobs(counts.size());
    }
    return counts;
}

std::string formatCount(std::uint64_t count) {
    if (count >= KiB && std::has_single_bit(count)) {
        return fmt::format("2^{}", std::countr_zero(count));
    }
    return fmt::to_string(count);
}

std::string withThousands(std::uint64_t count) {
    return fmt::format("{}", fmt::group_digits(count));
}

std::string counted(std::uint64_t count, std::string_view noun, std::string_view plural) {
    if (count == 1) {
        return fmt::format("1 {}", noun);
    }
    if (plural.empty()) {
        return fmt::format("{} {}s", withThousands(count), noun);
    }
    return fmt::format("{} {}", withThousands(count), plural);
}

std::string formatBytes(std::uint64_t bytes) {
    constexpr std::array units{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    auto value = static_cast<double>(bytes);
    std::size_t unit = 0;
    while (value >= KiB) {
        value /= KiB;
        ++unit;
    }
    const int decimals = value == std::floor(value) ? 0 : 1;
    return fmt::format("{:.{}f} {}", value, decimals, units.at(unit));
}

std::string formatRounded(double value, int digits) {
    int decimals = 0;
    if (std::isfinite(value) && value != 0) {
        // `magnitude` is the power of ten of the first digit: 2 for 347, and -2 for 0.05.
        const auto magnitude = static_cast<int>(std::floor(std::log10(std::abs(value))));
        decimals = std::clamp(digits - 1 - magnitude, 0, 6);
    }
    return fmt::format("{:.{}f}", value, decimals);
}

std::string formatTime(double microseconds) {
    // The unit changes where three digits would round up to 1000, so 999.7 µs is shown in ms.
    if (microseconds >= 999'500) {
        return formatRounded(microseconds / 1e6, 3) + " s";
    }
    if (microseconds >= 999.5) {
        return formatRounded(microseconds / 1e3, 3) + " ms";
    }
    return formatRounded(microseconds, 3) + " µs";
}

} // namespace kernelscope
