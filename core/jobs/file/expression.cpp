#include "jobs/file/expression.hpp"

#include "base/limits.hpp"

#include <muParser.h>

#include <cmath>
#include <functional>

namespace kernelscope {
namespace {

bool isWordCharacter(char c) {
    return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// Reuses one parser. Creating it costs far more than an evaluation, and a sweep can run a million of those.
mu::Parser& parser() {
    thread_local mu::Parser instance = [] {
        mu::Parser made;
        made.DefineFun("ceil", +[](double x) { return std::ceil(x); });
        made.DefineFun("floor", +[](double x) { return std::floor(x); });
        made.DefineOprtChars("%&|<>=!+-*/^?");
        made.DefineOprt("%", +[](double x, double y) { return std::fmod(x, y); }, mu::prMUL_DIV);
        return made;
    }();
    return instance;
}

} // namespace

double evaluate(const std::string& expression, const Variables& variables) {
    try {
        // Define the names as constants, so that mistyping `GROUP == 64` as `GROUP = 64` is an error.
        parser().ClearConst();
        for (const auto& [name, value] : variables) {
            parser().DefineConst(name, value);
        }
        parser().SetExpr(expression);
        const double value = parser().Eval();
        if (parser().GetNumResults() != 1) {
            throw mu::ParserError("A comma separates only a function's arguments");
        }
        return value;
    } catch (const mu::ParserError& error) {
        std::vector<std::string> names;
        std::ranges::transform(variables, std::back_inserter(names),
                               [](const auto& entry) { return entry.first; });
        throw InputError("{} cannot be worked out: {}. The names are {}", excerpt(expression),
                         error.GetMsg().substr(0, error.GetMsg().find_last_not_of('.') + 1),
                         fmt::join(names, ", "));
    }
}

Expressions::Expressions(const JobFile& file, std::uint64_t size, const Parameters& parameters)
    : file_(file), size_(size), parameters_(parameters), variables_{{"n", static_cast<double>(size)}} {
    for (const auto& [name, text] : parameters) {
        if (const auto value = parseNumber(text)) {
            variables_[name] = static_cast<double>(*value);
        }
    }
}

Number Expressions::valueOf(const LocatedText& expression) const {
    // A plain number keeps all 64 bits, which muParser's doubles would not.
    if (const auto number = parseNumber(expression.text)) {
        return *number;
    }
    return inContext(file_.place(expression.line), [&] { return evaluate(expression.text, variables_); });
}

std::uint64_t Expressions::countOf(const LocatedText& expression, std::string_view what) const {
    const Number value = valueOf(expression);
    if (!(value > 0 && value <= maxElements)) {
        throw InputError(file_.place(expression.line), "{} is {:g}{}; it must be from 1 to {}", what,
                         static_cast<double>(value), circumstances(), formatCount(maxElements));
    }
    // Allow for rounding error from divisions and roots, so that ceil() does not add a whole element.
    return static_cast<std::uint64_t>(std::ceil(value * (1 - 1e-14L)));
}

Extent Expressions::extentOf(const std::vector<LocatedText>& expressions, std::string_view what) const {
    const auto axis = [&](std::size_t index) {
        return index < expressions.size() ? countOf(expressions[index], what) : 1;
    };
    return {axis(0), axis(1), axis(2)};
}

std::uint64_t Expressions::totalOf(const LocatedText& expression) const {
    const Number value = valueOf(expression);
    if (!(value >= 0 && value < 0x1p63L)) {
        throw InputError(file_.place(expression.line), "it is {:g}{}; it must be from 0 to 2^63",
                         static_cast<double>(value), circumstances());
    }
    return static_cast<std::uint64_t>(std::round(value));
}

ArgumentValue Expressions::scalarOf(const LocatedText& expression, ElementType type) const {
    const Number value = valueOf(expression);
    return visitType(type, [&]<typename T>(T) {
        const bool isInRange =
            value >= std::numeric_limits<T>::lowest() && value <= std::numeric_limits<T>::max();
        const bool fits = std::is_integral_v<T> ? isInRange && value == std::floor(value)
                                                : isInRange || !std::isfinite(value);
        if (!fits) {
            throw InputError(file_.place(expression.line), "the value is {}{}, which {} does not hold",
                             static_cast<double>(value), circumstances(), nameOf(type));
        }
        return scalarValue(static_cast<T>(value));
    });
}

std::string Expressions::circumstances() const {
    std::string text = " with n = " + formatCount(size_);
    for (const auto& [name, value] : parameters_) {
        text += fmt::format(", {} = {}", name, value);
    }
    return text;
}

bool mentions(const LocatedText& expression, std::string_view name) {
    std::string words = expression.text;
    std::ranges::replace_if(words, std::not_fn(isWordCharacter), ' ');
    return std::ranges::count(split(words, ' '), name) > 0;
}

} // namespace kernelscope
