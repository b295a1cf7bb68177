// Nothing is run as Python. ListReader understands the few forms of a list that such files use, and an
// Expression evaluates the arithmetic in them. An Entry is a value in the file's JSON. Its refuse() and
// withLocation() give errors the key and the line.
#include "jobs/file/t1_parameters.hpp"

#include "base/limits.hpp"
#include "base/tokens.hpp"
#include "jobs/file/axis_values.hpp"
#include "jobs/file/job_toml.hpp"
#include "jobs/file/t1_expressions.hpp"

#include <cmath>
#include <set>
#include <variant>

namespace kernelscope::t1 {
namespace {

using Value = std::variant<Number, std::string>;
using Values = std::vector<Value>;
using Parts = std::vector<std::string_view>;

constexpr int deepestList = 16;

/// Splits at each `separator` that is outside brackets and quotes. A keyword separates only as a whole word.
Parts splitAtTopLevel(std::string_view text, std::string_view separator) {
    // Whether the character is a letter, a digit or _. A position of -1 wraps around, and so is not.
    const auto isWordCharacter = [&](std::size_t at) {
        return at < text.size() && isIdentifier(std::string{'_', text[at]});
    };
    // Whether a keyword at this position is only a part of a longer word, as "in" is in "min".
    const auto isInsideWord = [&](std::size_t at) {
        return isWordCharacter(at) && (isWordCharacter(at - 1) || isWordCharacter(at + separator.size()));
    };
    Parts parts;
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (c == '(' || c == '[') {
            ++depth;
        } else if (c == ')' || c == ']') {
            --depth;
        }
        if (c == '\'' || c == '"') {
            at = std::min(text.find(c, at + 1), text.size());
        } else if (depth == 0 && text.substr(at).starts_with(separator) && !isInsideWord(at)) {
            parts.push_back(trimmed(text.substr(start, at - start)));
            start = at + separator.size();
        }
    }
    parts.push_back(trimmed(text.substr(start)));
    return parts;
}

/// What is between the brackets, if the text is `function` followed by the two brackets of `pair`.
///
///     textInside("range(1, 9)", "range", "()") == "1, 9"
std::optional<std::string_view> textInside(std::string_view text, std::string_view function,
                                           std::string_view pair) {
    if (!text.starts_with(function)) {
        return std::nullopt;
    }
    const std::string_view rest = trimmed(text.substr(function.size()));
    if (rest.size() < 2 || rest.front() != pair.front() || rest.back() != pair.back()) {
        return std::nullopt;
    }
    return rest.substr(1, rest.size() - 2);
}

Expression expressionOf(std::string_view python) {
    return Expression(fromPython(std::string(python), /*namesMayBeNegative=*/true));
}

/// Evaluates Python's lists. One reader serves a whole file, so that the limit on the number of values holds
/// for all lists together.
class ListReader {
public:
    /// Reads a list, or several that are joined by +.
    Values read(std::string_view text, int depth = 0) {
        if (depth > deepestList) {
            throw InputError("the lists are nested more than {} deep", deepestList);
        }
        Values all;
        for (const std::string_view term : splitAtTopLevel(text, "+")) {
            for (Value& value : readTerm(term, depth + 1)) {
                all.push_back(std::move(value));
            }
        }
        return all;
    }

    /// Reads one item of a list: a word in quotes, or an expression.
    Value readItem(std::string_view text) {
        countValues(1);
        for (const std::string_view quotes : {"''", "\"\""}) {
            if (const auto word = textInside(text, "", quotes);
                word && word->find(quotes.front()) == std::string_view::npos) {
                return std::string(*word);
            }
        }
        return expressionOf(text).evaluate({});
    }

private:
    /// Counts values against the limit for the file, and throws InputError beyond it.
    void countValues(Number count) {
        valueCount_ += count;
        if (valueCount_ > 2 * maxJobs) {
            throw InputError("the lists go through more than the limit of {} values",
                             withThousands(2 * maxJobs));
        }
    }

    /// Reads one operand of +: list(...), range(...), a comprehension, or items in brackets.
    Values readTerm(std::string_view text, int depth) {
        if (const auto list = textInside(text, "list", "()")) {
            return read(*list, depth);
        }
        if (const auto bounds = textInside(text, "range", "()")) {
            return readRange(*bounds);
        }
        const auto body = textInside(text, "", text.starts_with('(') ? "()" : "[]");
        if (!body) {
            throw InputError("{} is not a list, a range(...) or a comprehension, and no other Python is read",
                             excerpt(text));
        }
        if (const Parts clauses = splitAtTopLevel(*body, "for"); clauses.size() > 1) {
            return readComprehension(clauses, depth);
        }
        Parts items = splitAtTopLevel(*body, ",");
        if (items.back().empty()) {
            items.pop_back(); // The list is empty, or ends with a comma.
        }
        Values values;
        for (const std::string_view item : items) {
            values.push_back(readItem(item));
        }
        return values;
    }

    /// `text` is what stands between the brackets of range(end), range(first, end) or range(first, end,
    /// step).
    Values readRange(std::string_view text) {
        std::vector<Number> bounds;
        for (const std::string_view bound : splitAtTopLevel(text, ",")) {
            bounds.push_back(expressionOf(bound).evaluate({}));
        }
        if (bounds.size() == 1) {
            bounds.insert(bounds.begin(), 0);
        }
        if (bounds.size() == 2) {
            bounds.push_back(1);
        }
        const Number first = bounds[0];
        const Number end = bounds[1];
        const Number step = bounds[2];
        const auto isWhole = [](Number bound) { return std::isfinite(bound) && bound == std::floor(bound); };
        if (bounds.size() > 3 || step == 0 || !std::ranges::all_of(bounds, isWhole)) {
            throw InputError("a range takes one to three whole numbers, and its step cannot be 0");
        }
        const Number count = std::max<Number>(std::ceil((end - first) / step), 0);
        countValues(count);
        Values values(static_cast<std::size_t>(count));
        for (std::size_t index = 0; index < values.size(); ++index) {
            values[index] = first + (step * index);
        }
        return values;
    }

    /// `clauses` are the two sides of the `for` in [ELEMENT for NAME in LIST if CONDITION].
    Values readComprehension(const Parts& clauses, int depth) {
        const Parts filtered = splitAtTopLevel(clauses[1], "if"); // "NAME in LIST", and any CONDITION
        const Parts loop = splitAtTopLevel(filtered[0], "in");    // NAME and LIST
        if (clauses.size() > 2 || filtered.size() > 2 || loop.size() != 2 || !isIdentifier(loop[0])) {
            throw InputError("a comprehension must have the form [2**i for i in LIST], with at most one if");
        }
        const Expression element = expressionOf(clauses[0]);
        const Expression condition = expressionOf(filtered.size() > 1 ? filtered[1] : "1");
        const Values sources = read(loop[1], depth);
        // Long expressions take long to evaluate, so their length counts against the limit too.
        constexpr std::size_t charactersPerValue = 64;
        const std::size_t length = clauses[0].size() + clauses[1].size() - loop[1].size();
        countValues(real(sources.size() * (length / charactersPerValue)));
        Values values;
        for (const Value& source : sources) {
            if (!std::holds_alternative<Number>(source)) {
                throw InputError("a comprehension can go only through numbers");
            }
            if (const Variables variable{{std::string(loop[0]), std::get<Number>(source)}};
                condition.evaluate(variable) != 0) {
                values.emplace_back(element.evaluate(variable));
            }
        }
        return values;
    }

    /// The values gone through so far. One from a long expression counts as several.
    Number valueCount_ = 0;
};

/// Whether --set would read the word as this one value. If not, the command that repeats a row would define
/// something else.
bool staysOneWord(const std::string& word) {
    try {
        return word.find("..") == std::string::npos &&
               parseJobParameter("P=" + word).values == std::vector{word};
    } catch (const InputError&) {
        return false;
    }
}

/// The value as the text of a #define. Refuses a value that is not of `type`, the parameter's Type.
std::string defineOf(const Value& value, std::string_view type) {
    if (const auto* word = std::get_if<std::string>(&value)) {
        if (type != "string") {
            throw InputError("{} is not of the Type {}", excerpt(*word), type);
        }
        if (!staysOneWord(*word)) {
            throw InputError("{} is not a single word, such as float4", excerpt(*word));
        }
        return *word;
    }
    const Number number = std::get<Number>(value);
    const auto rounded = static_cast<double>(number);
    const bool isWhole = number == std::floor(number) && std::abs(number) < 0x1p64L;
    const bool isReal = type == "float" || type == "double";
    bool fits = isWhole;
    if (type == "bool") {
        fits = number == 0 || number == 1;
    } else if (type == "uint") {
        fits = isWhole && number >= 0;
    }
    if (!std::isfinite(rounded) || !(fits || isReal || type == "string")) {
        throw InputError("{} is not of the Type {}", rounded, type);
    }
    if (!isWhole) {
        return fmt::to_string(rounded);
    }
    std::string define = fmt::format("{:.0f}", number + 0); // Adding 0 turns -0 into 0.
    if (isReal) {
        define += ".0"; // Without it, C would divide by an integer.
    }
    return define;
}

JobAxis parameterIn(const Entry& entry, ListReader& reader) {
    entry.allowOnly({"Name", "Type", "Values", "Default"});
    JobAxis parameter{entry["Name"].text().text};
    if (!isIdentifier(parameter.name) || parameter.name == mainSizeName) {
        entry["Name"].refuse("{} cannot name a parameter; use letters, digits and _, and not n alone",
                             excerpt(parameter.name));
    }
    const std::string_view type = entry["Type"].choice({"int", "uint", "float", "double", "bool", "string"});
    const Entry list = entry["Values"];
    std::set<std::string> seen;
    // If Values is not a JSON list, items() gives that value itself as the only item.
    for (const Entry& item : list.items(maxJobs)) {
        const std::string text = item.text().text;
        item.withLocation([&] {
            Values values;
            // Values is either one string that holds a Python list, or a JSON list of single values.
            if (!list.isList()) {
                values = reader.read(text);
            } else if (type == "string") {
                values.emplace_back(text);
            } else {
                values.push_back(reader.readItem(text));
            }
            for (const Value& value : values) {
                if (std::string define = defineOf(value, type); seen.insert(define).second) {
                    parameter.values.push_back(std::move(define));
                }
            }
            requireFewEnoughJobs(parameter.values.size());
        });
    }
    if (parameter.values.empty()) {
        list.refuse("{} has no values", parameter.name);
    }
    // --set may replace `values` later, and `declared` keeps those of the file.
    parameter.declared = parameter.values;
    return parameter;
}

} // namespace

std::vector<JobAxis> parametersIn(const Entry& list) {
    ListReader reader;
    std::vector<JobAxis> parameters;
    for (const Entry& entry : list.items(maxJobParameters)) {
        parameters.push_back(parameterIn(entry, reader));
        const std::string& name = parameters.back().name;
        if (std::ranges::count(parameters, name, &JobAxis::name) > 1) {
            entry["Name"].refuse("there is already a parameter {}", name);
        }
    }
    return parameters;
}

} // namespace kernelscope::t1
