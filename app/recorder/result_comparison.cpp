#include "result_comparison.hpp"

#include <cfloat>
#include <charconv>
#include <cmath>
#include <cstring>

namespace kernelscope::recorder {
namespace {

/// Terms that cancel leave a small value with the rounding error of large ones. A job measures the size of
/// those terms by running its kernel on changed inputs, which would cost a program too much. Here they count
/// as this many times the typical value.
constexpr double termsOverTypicalValue = 10;

template <typename T>
long double numberAs(const char* bytes) {
    T value{};
    std::memcpy(&value, bytes, sizeof value);
    return static_cast<long double>(value);
}

/// An f16 has a sign, five bits of exponent with a bias of 15, and ten bits of fraction.
long double halfAt(const char* bytes) {
    const auto bits = static_cast<unsigned>(numberAs<std::uint16_t>(bytes));
    const auto exponent = static_cast<int>((bits >> 10U) & 31U);
    const unsigned fraction = bits & 1023U;
    long double magnitude = std::ldexp(1024.0L + fraction, exponent - 25);
    if (exponent == 0) {
        magnitude = std::ldexp(static_cast<long double>(fraction), -24);
    } else if (exponent == 31) {
        magnitude = fraction == 0 ? HUGE_VALL : std::nanl("");
    }
    return (bits >> 15U) == 0 ? magnitude : -magnitude;
}

long double numberAt(const char* bytes, const Column& column) {
    if (column.kind == ksr::NumberKind::Float) {
        if (column.size == 2) {
            return halfAt(bytes);
        }
        return column.size == sizeof(float) ? numberAs<float>(bytes) : numberAs<double>(bytes);
    }
    std::uint64_t bits = 0; // The host is little-endian, so a short integer fills the low bytes.
    std::memcpy(&bits, bytes, column.size);
    if (column.kind == ksr::NumberKind::Unsigned) {
        return static_cast<long double>(bits);
    }
    const std::size_t unusedBits = 8 * (sizeof bits - column.size);
    return static_cast<long double>(static_cast<std::int64_t>(bits << unusedBits) >> unusedBits);
}

std::string textOf(long double number) {
    std::array<char, 32> digits{};
    constexpr int precision = 9;
    const auto end = std::to_chars(digits.begin(), digits.end(), static_cast<double>(number),
                                   std::chars_format::general, precision);
    return {digits.begin(), end.ptr};
}

/// Calls `action` with the position in bytes of each number of the column whose bits differ, until it returns
/// false.
void forEachUnequal(std::string_view expected, std::string_view actual, const Column& column,
                    const auto& action) {
    for (std::size_t at = column.offset; at + column.size <= expected.size(); at += column.stride) {
        if (std::memcmp(&expected[at], &actual[at], column.size) != 0 && !action(at)) {
            return;
        }
    }
}

/// The median magnitude of the expected values that the override does not match exactly. Values that both
/// agree on, such as a large mark for "none", therefore widen no tolerance.
double typicalValueOf(std::string_view expected, std::string_view actual, const Column& column) {
    std::vector<double> magnitudes;
    forEachUnequal(expected, actual, column, [&](std::size_t at) {
        const auto magnitude = static_cast<double>(std::abs(numberAt(&expected[at], column)));
        if (std::isfinite(magnitude)) {
            magnitudes.push_back(magnitude);
        }
        return true;
    });
    if (magnitudes.empty()) {
        return 0;
    }
    const auto median = magnitudes.begin() + static_cast<std::ptrdiff_t>((magnitudes.size() - 1) / 2);
    std::ranges::nth_element(magnitudes, median);
    return *median;
}

std::string describeDifferenceIn(std::string_view expected, std::string_view actual, const Column& column) {
    // An f16 is usually summed as an f32 and rounded once, so its tolerance covers the terms already.
    long double terms = 0;
    bool mustBeExact = false;
    if (column.kind == ksr::NumberKind::Float && column.size >= sizeof(float)) {
        const long double typical = typicalValueOf(expected, actual, column);
        terms = termsOverTypicalValue * typical;
        // Some kernels store integers through a pointer to floats. Those read as subnormal numbers, which any
        // tolerance would swallow.
        mustBeExact = typical > 0 && typical < (column.size == sizeof(float) ? FLT_MIN : DBL_MIN);
    }
    std::string difference;
    forEachUnequal(expected, actual, column, [&](std::size_t at) {
        const long double right = numberAt(&expected[at], column);
        const long double found = numberAt(&actual[at], column);
        const long double allowed =
            column.absoluteTolerance + (column.relativeTolerance * std::max(std::abs(right), terms));
        const bool isClose = std::isfinite(right) && std::abs(found - right) <= allowed;
        if (!mustBeExact && (isClose || (std::isnan(right) && std::isnan(found)))) {
            return true;
        }
        difference = "element " + std::to_string(at / column.stride) + " is " + textOf(found) +
                     " where the original gives " + textOf(right);
        return false;
    });
    return difference;
}

} // namespace

std::string describeDifference(std::string_view expected, std::string_view actual,
                               std::span<const Column> columns) {
    if (expected == actual) {
        return "";
    }
    if (columns.empty()) {
        return "byte " + std::to_string(std::ranges::mismatch(expected, actual).in1 - expected.begin()) +
               " differs";
    }
    for (const Column& column : columns) {
        if (std::string difference = describeDifferenceIn(expected, actual, column); !difference.empty()) {
            return difference;
        }
    }
    return "";
}

} // namespace kernelscope::recorder
