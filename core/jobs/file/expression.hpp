#pragma once

#include "base/errors.hpp"
#include "jobs/file/exact_value.hpp"

#include <array>
#include <map>
#include <string>
#include <vector>

namespace kernelscope {

using Variables = std::map<std::string, Number>;

/// An expression is well formed, but its value depends on the last digits of a number beyond 128 bits.
class InexactError : public InputError {
public:
    using InputError::InputError;
};

/// Arithmetic as C or Python write it, such as "32 <= TILE * ROWS <= 256 and n % TILE == 0". Unlike in
/// either, `^` is a power. Where the two differ, `/` never truncates, as in Python, and `%` has the sign of
/// the dividend, as in C. `mod` is Python's remainder.
class Expression {
public:
    /// Throws InputError.
    explicit Expression(std::string text);

    /// Throws InputError if the expression uses a name that `variables` lacks, and InexactError if its value
    /// cannot be worked out exactly.
    [[nodiscard]] Number evaluate(const Variables& variables) const;
    /// The variables that the expression uses, each as often as it occurs.
    [[nodiscard]] std::vector<std::string> names() const;

private:
    class Parser;

    /// A number, a name, or an operation on the results of earlier steps. The last step gives the value.
    struct Step {
        Operation operation;
        std::array<std::size_t, 3> operands{}; ///< Positions in `steps_`.
        ExactValue literal;
        std::string name;
    };

    /// Evaluates with whole numbers of 128 bits. evaluate() turns to this when a value is large.
    [[nodiscard]] Number evaluateExactly(const Variables& variables) const;

    std::string text_;
    std::vector<Step> steps_;
};

} // namespace kernelscope
