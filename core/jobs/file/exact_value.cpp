// Exact arithmetic for the expressions in job files, in which a seed or a hash may be a whole number of more
// digits than floating point holds. `x`, `y` and `z` are the operands of an operation.
#include "jobs/file/exact_value.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

namespace kernelscope {
namespace {

using Int128 = __int128_t;
using ValueKind = ExactValue::Kind;

/// -2^127, in two steps because +2^127 does not fit the type.
constexpr Int128 lowestInt128 = -(Int128{1} << 126) * 2;
/// Rounded values that differ by no more than this fraction cannot be put in order.
constexpr Number closestOrderable = 1e-9L;

bool isWholeIn64Bits(Number value) {
    return value == std::floor(value) && std::abs(value) <= 0x1p64L;
}

ExactValue wholeValue(Int128 value) {
    return {ValueKind::Whole, asStored(static_cast<Number>(value)), value};
}

/// Empty on overflow. The lowest value counts as an overflow, so that every result can be negated.
std::optional<Int128> checkedSum(Int128 x, Int128 y) {
    Int128 sum = 0;
    if (__builtin_add_overflow(x, y, &sum) || sum == lowestInt128) {
        return std::nullopt;
    }
    return sum;
}

std::optional<Int128> checkedProduct(Int128 x, Int128 y) {
    Int128 product = 0;
    if (__builtin_mul_overflow(x, y, &product) || product == lowestInt128) {
        return std::nullopt;
    }
    return product;
}

/// Returns factor * base^exponent. Empty on overflow.
std::optional<Int128> timesPower(Int128 factor, Int128 base, Int128 exponent) {
    // From an exponent of 128 on, only the powers of -1, 0 and 1 do not overflow. For those, only the
    // exponent's parity matters, so the loop can be cut short.
    exponent = std::min(exponent, 128 + (exponent % 2));
    std::optional result = factor;
    for (; result && exponent > 0; --exponent) {
        result = checkedProduct(*result, base);
    }
    return result;
}

Int128 floorQuotient(Int128 x, Int128 y) {
    const bool isNegativeFraction = x % y != 0 && (x < 0) != (y < 0);
    if (isNegativeFraction) {
        return (x / y) - 1;
    }
    return x / y;
}

/// Empty on overflow.
std::optional<Int128> wholeResult(WholeRule rule, Int128 x, Int128 y) {
    switch (rule) {
    case WholeRule::Add:
        return checkedSum(x, y);
    case WholeRule::Subtract:
        return checkedSum(x, -y);
    case WholeRule::Multiply:
        return checkedProduct(x, y);
    case WholeRule::FloorDivide:
        return floorQuotient(x, y);
    case WholeRule::Remainder:
        return x % y;
    case WholeRule::Modulo:
        // The two quotients differ just when C's remainder has the opposite sign of the divisor.
        if (floorQuotient(x, y) != x / y) {
            return (x % y) + y;
        }
        return x % y;
    case WholeRule::ShiftLeft:
        return timesPower(x, 2, y);
    case WholeRule::ShiftRight:
        // A shift by 128 or more is undefined, and one by 127 already leaves only the sign.
        return x >> std::min<Int128>(y, 127);
    case WholeRule::Power:
        return timesPower(1, x, y);
    case WholeRule::Negate:
        return -x;
    case WholeRule::Absolute:
        return std::max(x, -x);
    default: // Only Round gets here, and it leaves a whole number as it is.
        return x;
    }
}

/// Whether whole operands give a whole result, which 1 // 0 and 2 ** -1 do not. `y` is the right operand.
bool staysWhole(WholeRule rule, Number y) {
    switch (rule) {
    case WholeRule::None:
        return false;
    case WholeRule::FloorDivide:
    case WholeRule::Remainder:
    case WholeRule::Modulo:
        return y != 0;
    case WholeRule::ShiftLeft:
    case WholeRule::ShiftRight:
    case WholeRule::Power:
        return y >= 0;
    default:
        return true;
    }
}

/// Whether the result is still nearly right if an operand has lost its last digits. A product is, but a
/// difference or a remainder may be far off.
bool toleratesRounding(WholeRule rule, const ExactValue& y) {
    if (rule == WholeRule::Power || rule == WholeRule::ShiftLeft) {
        return y.kind == ValueKind::Whole;
    }
    return rule == WholeRule::Multiply || rule == WholeRule::Negate || rule == WholeRule::Absolute ||
           rule == WholeRule::Round;
}

/// A comparison, a minimum or a maximum.
ExactValue applyComparison(Operation operation, const ExactValue& x, const ExactValue& y) {
    Number left = x.number;
    Number right = y.number;
    const bool areFarApart =
        std::abs(left - right) > closestOrderable * std::min(std::abs(left), std::abs(right));
    if (x.kind == ValueKind::Whole && y.kind == ValueKind::Whole) {
        // A Number cannot hold all 128 bits, so two small numbers in the same order stand in.
        left = x.whole > y.whole ? 1 : 0;
        right = x.whole < y.whole ? 1 : 0;
    } else if (x.kind != ValueKind::Float && y.kind != ValueKind::Float && !areFarApart) {
        return {ValueKind::Unknown}; // One is Rounded, and they are so close that its lost digits decide.
    }
    if (operation.rule == WholeRule::Compare) {
        return ExactValue::of(operation.onNumbers(left, right, 0));
    }
    if (operation.rule == WholeRule::Minimum) {
        return right < left ? y : x;
    }
    return left < right ? y : x;
}

/// An arithmetic operation or a function: any rule that neither compares nor chooses an operand.
ExactValue applyArithmetic(Operation operation, const ExactValue& x, const ExactValue& y) {
    const Number number = operation.onNumbers(x.number, y.number, 0);
    // Rounding a float gives a whole number, if that fits in 128 bits.
    if (operation.rule == WholeRule::Round && x.kind == ValueKind::Float && std::abs(number) < 0x1p127L) {
        return wholeValue(static_cast<Int128>(number));
    }
    if (x.kind == ValueKind::Float || y.kind == ValueKind::Float || !staysWhole(operation.rule, y.number)) {
        return {ValueKind::Float, asStored(number)};
    }
    if (x.kind == ValueKind::Rounded || y.kind == ValueKind::Rounded) {
        return {toleratesRounding(operation.rule, y) ? ValueKind::Rounded : ValueKind::Unknown, number};
    }
    if (const auto whole = wholeResult(operation.rule, x.whole, y.whole)) {
        return wholeValue(*whole);
    }
    return {ValueKind::Rounded, number};
}

} // namespace

Number asStored(Number value) {
    return isWholeIn64Bits(value) ? value : static_cast<double>(value);
}

ExactValue ExactValue::of(Number value) {
    if (isWholeIn64Bits(value)) {
        return {Kind::Whole, value, static_cast<Int128>(value)};
    }
    return {Kind::Float, asStored(value)};
}

ExactValue ExactValue::ofDigits(std::string_view digits, int base) {
    // The value is built up both exactly and in floating point. `whole` becomes empty once it overflows.
    std::optional<Int128> whole = 0;
    Number rounded = 0;
    for (const char& character : digits) {
        int digit = 0;
        std::from_chars(&character, &character + 1, digit, base);
        rounded = (rounded * base) + digit;
        if (whole) {
            whole = checkedProduct(*whole, base);
        }
        if (whole) {
            whole = checkedSum(*whole, digit);
        }
    }
    if (whole) {
        return wholeValue(*whole);
    }
    return {Kind::Rounded, rounded};
}

ExactValue applyExactly(Operation operation, const ExactValue& x, const ExactValue& y, const ExactValue& z) {
    if (x.kind == ValueKind::Unknown) {
        return x;
    }
    // These rules choose one operand, so it does no harm if the other one is unknown.
    switch (operation.rule) {
    case WholeRule::Choose:
        return x.number != 0 ? y : z;
    case WholeRule::Or:
        return x.number != 0 ? x : y;
    case WholeRule::And:
        return x.number != 0 ? y : x;
    default:
        break;
    }
    if (y.kind == ValueKind::Unknown) {
        return y;
    }
    switch (operation.rule) {
    case WholeRule::Sign:
        return ExactValue::of(operation.onNumbers(x.number, y.number, 0));
    case WholeRule::Compare:
    case WholeRule::Minimum:
    case WholeRule::Maximum:
        return applyComparison(operation, x, y);
    default:
        return applyArithmetic(operation, x, y);
    }
}

} // namespace kernelscope
