#pragma once

#include "base/arithmetic.hpp"

#include <string_view>

namespace kernelscope {

/// Rounds a Number, which is a long double, to the precision of an expression. Whole numbers keep all 64
/// bits, as a seed or a mask needs. Any other value becomes a double, as in C and Python.
Number asStored(Number value);

/// Tells applyExactly() which exact calculation stands for an operation when its operands are whole numbers.
enum class WholeRule : std::uint8_t {
    None, ///< It gives a float, as `/` and sqrt do.
    Add,
    Subtract,
    Multiply,
    FloorDivide,
    Remainder, ///< `%`, whose result has the sign of the dividend, as in C.
    Modulo,    ///< `mod`, whose result has the sign of the divisor, as in Python.
    ShiftLeft,
    ShiftRight,
    Power,
    Negate,
    Absolute,
    Round, ///< `ceil`, `floor`, `int` and `rint`.
    Compare,
    Minimum,
    Maximum,
    Sign,  ///< It needs only the signs of its operands, as `not`, `&&`, `||` and `sign` do.
    Or,    ///< Python's `or`, which gives one of its operands.
    And,   ///< Python's `and`, likewise.
    Choose ///< `x ? y : z`
};

/// One operation of an expression. It always gets three operands; any that it does not use are copies of the
/// first.
struct Operation {
    /// Calculates the result in floating point.
    Number (*onNumbers)(Number, Number, Number) = nullptr;
    WholeRule rule = WholeRule::None;
};

/// A value within an expression. As in Python, arithmetic on whole numbers is exact, here up to 128 bits.
struct ExactValue {
    enum class Kind : std::uint8_t {
        Float,
        Whole,
        Rounded, ///< A whole number beyond 128 bits. Its size is known, but not its last digits.
        Unknown  ///< A result that depends on the last digits of a Rounded value.
    };

    Kind kind = Kind::Float;
    Number number = 0;    ///< Set for Kind::Whole too, where it is rounded beyond 64 bits.
    __int128_t whole = 0; ///< Only for Kind::Whole.

    /// Gives Kind::Whole if `value` is a whole number within 64 bits, and otherwise Kind::Float.
    static ExactValue of(Number value);
    /// All of `digits` must be digits of the base, which is 10 or 16.
    static ExactValue ofDigits(std::string_view digits, int base);
};

/// Applies the operation, without rounding if the operands and the result are whole numbers within 128 bits.
ExactValue applyExactly(Operation operation, const ExactValue& x, const ExactValue& y, const ExactValue& z);

} // namespace kernelscope
