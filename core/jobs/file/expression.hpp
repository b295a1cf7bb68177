#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

namespace kernelscope {

using Variables = std::map<std::string, double>;

/// Arithmetic as C or Python write it, such as "32 <= TILE * ROWS <= 256 and n % TILE == 0". Unlike in
/// either,
/// `^` is a power. All numbers are doubles.
class Expression {
public:
    /// Throws InputError.
    explicit Expression(std::string text);

    /// Throws InputError if it uses a name that `variables` lacks.
    [[nodiscard]] double evaluate(const Variables& variables) const;
    [[nodiscard]] std::vector<std::string> names() const;

private:
    class Parser;

    /// A number, a name, or an operation on the results of earlier steps. The last step gives the value.
    struct Step {
        double (*operation)(double, double, double) = nullptr;
        std::array<std::size_t, 3> operands{};
        double number = 0;
        std::string name;
    };

    std::string text_;
    std::vector<Step> steps_;
};

} // namespace kernelscope
