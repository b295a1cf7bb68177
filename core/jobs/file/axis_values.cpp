// A JobAxis is a size or a parameter of a job file, with the list of its values. The values stay text, since
// those of a parameter become defines in the kernel's source, and may be words as well as numbers.
#include "jobs/file/axis_values.hpp"

#include "base/limits.hpp"
#include "base/tokens.hpp"
#include "jobs/file/expression.hpp"
#include "jobs/file/number_literal.hpp"

#include <cmath>

namespace kernelscope {
namespace {

constexpr std::string_view decimalDigits = "0123456789";

/// Empty unless the text is an expression without names, with a finite value.
std::optional<Number> constantOf(const std::string& text) {
    if (isIdentifier(text)) {
        return std::nullopt;
    }
    try {
        const Number value = Expression(text).evaluate({});
        if (!std::isfinite(value)) {
            return std::nullopt;
        }
        return value;
    } catch (const InexactError&) {
        // The value depends on the last digits of a number beyond 128 bits. If it were passed on as text, the
        // compiler would work out a different number.
        throw;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

bool isHexadecimal(const std::string& text) {
    return lowerCase(text).starts_with("0x") &&
           text.find_first_not_of("0123456789abcdefABCDEFuUlL", 2) == std::string::npos;
}

/// Respells a value that C would read differently from a job file: "064" becomes "64", and "2^10" "1024".
std::string plainValue(std::string text) {
    const bool hasSign = text.starts_with('-') || text.starts_with('+');
    const std::size_t start = hasSign ? 1 : 0;
    // In C a leading zero means octal.
    while (text.size() > start + 1 && text[start] == '0' &&
           decimalDigits.find(text[start + 1]) != std::string::npos) {
        text.erase(start, 1);
    }
    if (parseNumber(text) || isHexadecimal(text)) {
        return text;
    }
    // An expression is replaced by its value, and a word stays as it is.
    const auto value = constantOf(text);
    if (!value) {
        return text;
    }
    return numberLiteral(*value, text);
}

/// Parses "NAME=VALUES", with the rules that sizes and parameters share.
JobAxis parseAxis(std::string_view text) {
    const std::size_t equals = std::min(text.find('='), text.size());
    JobAxis axis{std::string(trimmed(text.substr(0, equals)))};
    if (!isIdentifier(axis.name)) {
        throw InputError("{} cannot name a parameter or a size; use letters, digits and _",
                         excerpt(axis.name));
    }
    // The parts between the commas are each a range, or one value that can be the text of a define.
    for (const std::string& part : splitOutsideBrackets(text.substr(std::min(equals + 1, text.size())))) {
        if (part.find("..") != std::string::npos) {
            for (const std::uint64_t count : parseCounts(part)) {
                axis.values.push_back(fmt::to_string(count));
            }
        } else if (const std::string value = plainValue(part);
                   !value.empty() && value.find_first_of(" \t\r\n\\=") == std::string::npos) {
            axis.values.push_back(value);
        } else {
            throw InputError("{0} needs numbers or single words as values, such as {0}=64,128", axis.name);
        }
        requireFewEnoughJobs(axis.values.size());
    }
    // `declared` keeps these values even if --set replaces `values` later.
    axis.declared = axis.values;
    return axis;
}

} // namespace

JobAxis parseJobParameter(std::string_view text) {
    JobAxis parameter = parseAxis(text);
    if (parameter.name == mainSizeName) {
        throw InputError("\"n\" cannot name a parameter, since it is the size");
    }
    return parameter;
}

JobAxis parseJobSize(std::string_view text) {
    JobAxis size = parseAxis(text);
    for (std::string& value : size.values) {
        const auto number = numberOfValue(value);
        if (!number || !std::isfinite(*number)) {
            throw InputError("the size {} must be a number, not {}", size.name, excerpt(value));
        }
        if (size.name == mainSizeName &&
            (*number < 1 || *number > maxElements || *number != std::floor(*number))) {
            throw InputError("n is {}; it must be a whole number from 1 to {}", value,
                             formatCount(maxElements));
        }
        if (*number == std::floor(*number)) {
            value = fmt::format("{:.0f}", *number);
        }
    }
    size.declared = size.values;
    return size;
}

JobAxis mainSizeOf(std::span<const std::uint64_t> counts) {
    JobAxis size{mainSizeName};
    for (const std::uint64_t count : counts) {
        size.values.push_back(fmt::to_string(count));
    }
    size.declared = size.values;
    return size;
}

std::optional<Number> numberOfValue(const std::string& value) {
    if (const auto number = parseNumber(value)) {
        return number;
    }
    if (value == "true" || value == "false") {
        return value == "true" ? 1 : 0;
    }
    if (isHexadecimal(value)) {
        return constantOf(value.substr(0, value.find_first_of("uUlL")));
    }
    if (isIdentifier(value)) {
        return std::nullopt;
    }
    const std::size_t startOfSuffix = value.find_last_not_of("uUlLfF") + 1;
    return parseNumber(value.substr(0, startOfSuffix));
}

void assignValues(JobFile& job, const std::string& assignment) {
    const std::string name = split(assignment, '=').front();
    if (const auto size = std::ranges::find(job.sizes, name, &JobAxis::name); size != job.sizes.end()) {
        size->values = parseJobSize(assignment).values;
        size->isAssigned = true;
        // A data file's length may set an `n` that has only its default, but not one that the user gave.
        if (name == mainSizeName) {
            job.hasDefaultSize = false;
        }
        return;
    }
    const JobAxis given = parseJobParameter(assignment);
    const auto parameter = std::ranges::find(job.parameters, name, &JobAxis::name);
    if (parameter == job.parameters.end()) {
        throw InputError("{} has no parameter {}, and no size of that name", job.name, name);
    }
    parameter->values = given.values;
    parameter->isAssigned = true;
}

void assignSize(JobFile& job, std::span<const std::uint64_t> counts) {
    auto size = std::ranges::find(job.sizes, mainSizeName, &JobAxis::name);
    if (job.sizes.size() == 1) {
        size = job.sizes.begin();
    }
    if (size != job.sizes.end()) {
        size->values = mainSizeOf(counts).values;
        job.hasDefaultSize = false;
        return;
    }
    if (job.ignoresUnusedSizeOption) {
        return;
    }
    if (job.sizes.empty()) {
        throw InputError("{} has no size n", job.name);
    }
    std::vector<std::string> names;
    for (const JobAxis& other : job.sizes) {
        names.push_back(other.name);
    }
    throw InputError("{} has no size n; give {} their values with --set", job.name, fmt::join(names, ", "));
}

} // namespace kernelscope
