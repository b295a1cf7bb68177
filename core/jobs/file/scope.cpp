#include "jobs/file/scope.hpp"

#include "base/limits.hpp"
#include "jobs/file/axis_values.hpp"
#include "model/kernel_signature.hpp"

#include <cmath>

namespace kernelscope {

Variables variablesOf(const JobPoint& point) {
    Variables variables;
    for (const Parameters* values : {&point.sizes, &point.parameters}) {
        for (const auto& [name, text] : *values) {
            if (const auto value = numberOfValue(text)) {
                variables[name] = *value;
            }
        }
    }
    return variables;
}

Scope::Scope(const JobFile& file, const JobPoint& point, ParsedExpressions& parsed)
    : file_(file), point_(point), parsed_(parsed), variables_(variablesOf(point)) {}

Number Scope::valueOf(const LocatedText& expression) const {
    // A plain number bypasses Expression, which would take "inf" and "nan" for names.
    if (const auto number = parseNumber(expression.text); number && !variables_.contains(expression.text)) {
        return *number;
    }
    return inContext(file_.place(expression.line), [&] {
        // The text is both the key and what the Expression is made from. It is parsed only if the key is new.
        const auto entry = parsed_.try_emplace(expression.text, expression.text).first;
        return entry->second.evaluate(variables_);
    });
}

std::uint64_t Scope::countOf(const LocatedText& expression, std::string_view what) const {
    const Number value = valueOf(expression);
    // Here and below, the test is negated so that it refuses NaN too.
    if (!(value > 0 && value <= maxElements)) {
        refuse(expression.line, "{} is {:g}{}; it must be from 1 to {}", what, static_cast<double>(value),
               pointSuffix(), formatCount(maxElements));
    }
    // Allow for rounding error from divisions and roots, so that ceil() does not add a whole element.
    return static_cast<std::uint64_t>(std::ceil(value * (1 - 1e-14L)));
}

Extent Scope::extentOf(const std::vector<LocatedText>& expressions, std::string_view what) const {
    std::array<std::uint64_t, 3> lengths{1, 1, 1};
    for (std::size_t axis = 0; axis < expressions.size(); ++axis) {
        lengths.at(axis) = countOf(expressions[axis], what);
    }
    return {lengths[0], lengths[1], lengths[2]};
}

std::uint64_t Scope::nonNegativeIntegerOf(const LocatedText& expression) const {
    const Number value = valueOf(expression);
    if (!(value >= 0 && value < 0x1p63L)) {
        refuse(expression.line, "it is {:g}{}; it must be from 0 to 2^63", static_cast<double>(value),
               pointSuffix());
    }
    return static_cast<std::uint64_t>(std::round(value));
}

ValueBytes Scope::bytesOf(const LocatedText& expression, ElementType type) const {
    const Number value = valueOf(expression);
    const auto bytes = kernelscope::bytesOf(value, type);
    if (!bytes) {
        refuse(expression.line, "the value is {}{}, which {} does not hold", static_cast<double>(value),
               pointSuffix(), nameOf(type));
    }
    return *bytes;
}

const std::string& Scope::substituteParameter(const LocatedText& word) const {
    const auto parameter = point_.parameters.find(word.text);
    if (parameter == point_.parameters.end()) {
        return word.text;
    }
    return parameter->second;
}

ElementType Scope::typeOf(const LocatedText& type) const {
    const auto named = typeNamed(substituteParameter(type));
    if (!named) {
        refuse(type.line, "{} is not a type; choose from {}, or name a parameter that has such values",
               excerpt(substituteParameter(type)), fmt::join(EnumNames<ElementType>::names, ", "));
    }
    return *named;
}

std::string Scope::pointSuffix() const {
    std::vector<std::string> values;
    for (const auto& [name, value] : point_.sizes) {
        if (name == mainSizeName) {
            values.push_back(fmt::format("{} = {}", name, formatCount(parseCount(value))));
        } else {
            values.push_back(fmt::format("{} = {}", name, value));
        }
    }
    for (const auto& [name, value] : point_.parameters) {
        values.push_back(fmt::format("{} = {}", name, value));
    }
    if (values.empty()) {
        return "";
    }
    return fmt::format(" with {}", fmt::join(values, ", "));
}

std::optional<ElementType> typeNamed(std::string_view word) {
    const std::string name = lowerCase(word);
    if (const auto type = findEnum<ElementType>(name)) {
        return type;
    }
    // The unorm types are for images, whose integers a kernel then reads as floats from 0 to 1.
    if (name == "unorm8") {
        return ElementType::U8;
    }
    if (name == "unorm16") {
        return ElementType::U16;
    }
    // OpenCL C's own names count too, such as "uint", but not those of vectors.
    if (const auto builtIn = TypeFacts::ofBuiltIn(name); builtIn && builtIn->width == 1) {
        return builtIn->element;
    }
    return std::nullopt;
}

} // namespace kernelscope
