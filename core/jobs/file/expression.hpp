#pragma once

#include "base/arithmetic.hpp"

#include <array>
#include <map>
#include <string>
#include <vector>

namespace kernelscope {

using Variables = std::map<std::string, Number>;

/// Arithmetic as C or Python write it, such as "32 <= TILE * ROWS <= 256 and n % TILE == 0". Unlike in
/// either,
/// `^` is a power.
class Expression {
public:
    /// Throws InputError.
    explicit Expression(std::string text);

    /// Throws InputError if it uses a name that `variables` lacks.
    [[nodiscard]] Number evaluate(const Variables& variables) const;
    [[nodiscard]] std::vector<std::string> names() const;

private:
    class Parser;

    /// A number, a name, or an operation on the results of earlier steps. The last step gives the value.
    struct Step {
        Number (*operation)(Number, Number, Number) = nullptr;
        std::array<std::size_t, 3> operands{};
        Number number = 0;
        std::string name;
    };

    std::string text_;
    std::vector<Step> steps_;
};

} // namespace kernelscope
