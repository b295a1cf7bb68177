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

/// LocatedText one up takes far longer than an evaluation, and a sweep makes a million of those.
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
        // As constants, so that `GROUP = 64` for `GROUP == 64` is an error and no assignment.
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

Expressions::Expressions(const JobFile& file, const Problem& problem) : file_(file), problem_(problem) {}

Number Expressions::valueOf(const LocatedText& setting) const {
    // A plain number keeps all 64 bits, which muParser's doubles would not.
    if (const auto number = parseNumber(setting.text)) {
        return *number;
    }
    Variables variables{{"n", static_cast<double>(problem_.size)}};
    for (const auto& [name, text] : problem_.parameters) {
        if (const auto value = parseNumber(text)) {
            variables[name] = static_cast<double>(*value);
        }
    }
    return inContext(file_.place(setting.line), [&] { return evaluate(setting.text, variables); });
}

std::uint64_t Expressions::countOf(const LocatedText& setting, std::string_view what) const {
    const Number value = valueOf(setting);
    if (!(value > 0 && value <= maxElements)) {
        throw InputError(file_.place(setting.line), "{} is {:g}{}; it must be from 1 to {}", what,
                         static_cast<double>(value), circumstances(), formatCount(maxElements));
    }
    // Division and roots leave a trace of rounding, which must not cost a whole element more.
    return static_cast<std::uint64_t>(std::ceil(value * (1 - 1e-14L)));
}

Extent Expressions::extentOf(const std::vector<LocatedText>& settings, std::string_view what) const {
    const auto axis = [&](std::size_t index) {
        return index < settings.size() ? countOf(settings[index], what) : 1;
    };
    return {axis(0), axis(1), axis(2)};
}

std::string Expressions::circumstances() const {
    std::string text = " with n = " + formatCount(problem_.size);
    for (const auto& [name, value] : problem_.parameters) {
        text += fmt::format(", {} = {}", name, value);
    }
    return text;
}

bool mentions(const LocatedText& setting, std::string_view name) {
    std::string words = setting.text;
    std::ranges::replace_if(words, std::not_fn(isWordCharacter), ' ');
    return std::ranges::count(split(words, ' '), name) > 0;
}

} // namespace kernelscope
