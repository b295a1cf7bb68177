#include "jobs/file/expression.hpp"

#include "base/text.hpp"

#include <cmath>
#include <utility>

namespace kernelscope {
namespace {

constexpr std::size_t maxNesting = 100;

// clang-format off
#define OPERATION(rule, result) Operation{+[]([[maybe_unused]] Number x, [[maybe_unused]] Number y, [[maybe_unused]] Number z) -> Number { return (result); }, WholeRule::rule}

enum Level : std::uint8_t { Or, And, Not, Comparing, Shift, Sum, Product, Sign };

struct Operator {
    std::string_view symbol;
    Level level;
    Operation operation;
};

constexpr auto operators = std::to_array<Operator>({
    {"||", Or, OPERATION(Sign, x != 0 || y != 0)},   {"or", Or, OPERATION(Or, x != 0 ? x : y)},
    {"&&", And, OPERATION(Sign, x != 0 && y != 0)},  {"and", And, OPERATION(And, x != 0 ? y : x)},
    {"<", Comparing, OPERATION(Compare, x < y)},     {"<=", Comparing, OPERATION(Compare, x <= y)},
    {">", Comparing, OPERATION(Compare, x > y)},     {">=", Comparing, OPERATION(Compare, x >= y)},
    {"==", Comparing, OPERATION(Compare, x == y)},   {"!=", Comparing, OPERATION(Compare, x != y)},
    {"+", Sum, OPERATION(Add, x + y)},               {"-", Sum, OPERATION(Subtract, x - y)},
    {"*", Product, OPERATION(Multiply, x * y)},      {"/", Product, OPERATION(None, x / y)},
    {"<<", Shift, OPERATION(ShiftLeft, x * std::exp2(y))},
    {">>", Shift, OPERATION(ShiftRight, std::floor(x / std::exp2(y)))},
    {"//", Product, OPERATION(FloorDivide, std::floor(x / y))},
    {"%", Product, OPERATION(Remainder, std::fmod(x, y))},
    {"mod", Product, OPERATION(Modulo, std::fmod(x, y) + (std::fmod(x, y) * y < 0 ? y : 0))}});

struct Function {
    std::string_view name;
    Operation operation;
    std::size_t argumentCount = 1; ///< 0 for any number, which are combined in pairs.
};

constexpr auto functions = std::to_array<Function>({
    {"min", OPERATION(Minimum, std::min(x, y)), 0},  {"max", OPERATION(Maximum, std::max(x, y)), 0},
    {"sum", OPERATION(Add, x + y), 0},               {"avg", OPERATION(Add, x + y), 0},
    {"pow", OPERATION(Power, std::pow(x, y)), 2},    {"atan2", OPERATION(None, std::atan2(x, y)), 2},
    {"ceil", OPERATION(Round, std::ceil(x))},        {"floor", OPERATION(Round, std::floor(x))},
    {"int", OPERATION(Round, std::trunc(x))},        {"rint", OPERATION(Round, std::floor(x + 0.5))},
    {"abs", OPERATION(Absolute, std::abs(x))},       {"sign", OPERATION(Sign, (x > 0) - (x < 0))},
    {"sqrt", OPERATION(None, std::sqrt(x))},         {"exp", OPERATION(None, std::exp(x))},
    {"log", OPERATION(None, std::log(x))},           {"ln", OPERATION(None, std::log(x))},
    {"log2", OPERATION(None, std::log2(x))},         {"log10", OPERATION(None, std::log10(x))},
    {"sin", OPERATION(None, std::sin(x))},           {"asin", OPERATION(None, std::asin(x))},
    {"cos", OPERATION(None, std::cos(x))},           {"acos", OPERATION(None, std::acos(x))},
    {"tan", OPERATION(None, std::tan(x))},           {"atan", OPERATION(None, std::atan(x))},
    {"sinh", OPERATION(None, std::sinh(x))},         {"asinh", OPERATION(None, std::asinh(x))},
    {"cosh", OPERATION(None, std::cosh(x))},         {"acosh", OPERATION(None, std::acosh(x))},
    {"tanh", OPERATION(None, std::tanh(x))},         {"atanh", OPERATION(None, std::atanh(x))}});

constexpr Operation choice = OPERATION(Choose, x != 0 ? y : z);
constexpr Operation both = OPERATION(And, x != 0 && y != 0);
constexpr Operation opposite = OPERATION(Sign, x == 0);
constexpr Operation negative = OPERATION(Negate, -x);
constexpr Operation power = OPERATION(Power, std::pow(x, y));
constexpr Operation quotient = OPERATION(None, x / y);
#undef OPERATION
// clang-format on

bool startsNumber(char c) {
    return c == '.' || (c >= '0' && c <= '9');
}

bool startsName(char c) {
    return c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

std::size_t lengthOfToken(std::string_view text) {
    if (!startsNumber(text.front()) && !startsName(text.front())) {
        const std::string_view pair = text.substr(0, 2);
        return pair == "**" || std::ranges::count(operators, pair, &Operator::symbol) > 0 ? pair.size() : 1;
    }
    std::size_t length = 1;
    const auto isSignOfExponent = [&] {
        return startsNumber(text.front()) && !text.starts_with("0x") &&
               (text[length] == '+' || text[length] == '-') &&
               (text[length - 1] == 'e' || text[length - 1] == 'E');
    };
    while (length < text.size() &&
           (startsNumber(text[length]) || startsName(text[length]) || isSignOfExponent())) {
        ++length;
    }
    return length;
}

ExactValue valueOfLiteral(std::string_view token) {
    if (token.size() > 2 && lowerCase(token).starts_with("0x") &&
        token.find_first_not_of("0123456789abcdefABCDEF", 2) == std::string_view::npos) {
        return ExactValue::ofDigits(token.substr(2), 16);
    }
    if (token.find_first_not_of("0123456789") == std::string_view::npos) {
        return ExactValue::ofDigits(token, 10);
    }
    if (const auto number = parseNumber(token)) {
        return {ExactValue::Kind::Float, asStored(*number)};
    }
    return ExactValue::of(parseCount(token));
}

} // namespace

/// Recursive descent. Each method appends the steps of what it reads, and returns the position of the last.
class Expression::Parser {
public:
    Parser(std::string_view text, std::vector<Step>& steps) : rest_(text), steps_(steps) { advance(); }

    void readAll() {
        conditional();
        if (!token_.empty()) {
            throw InputError("{} is out of place{}", excerpt(token_),
                             token_ == "=" ? "; compare with ==" : "");
        }
    }

private:
    std::string_view advance() {
        rest_ = trimmed(rest_);
        const std::string_view next = rest_.substr(0, rest_.empty() ? 0 : lengthOfToken(rest_));
        rest_.remove_prefix(next.size());
        return std::exchange(token_, next);
    }

    bool takes(std::string_view symbol) { return token_ == symbol && !advance().empty(); }

    void expect(std::string_view symbol) {
        if (!takes(symbol)) {
            throw InputError("\"{}\" is missing", symbol);
        }
    }

    std::size_t add(Step step) {
        steps_.push_back(std::move(step));
        return steps_.size() - 1;
    }

    std::size_t apply(Operation operation, std::size_t x, std::optional<std::size_t> y = {},
                      std::optional<std::size_t> z = {}) {
        return add({operation, {x, y.value_or(x), z.value_or(x)}});
    }

    template <typename Read>
    std::size_t nested(const Read& read) {
        if (++depth_ > maxNesting) {
            throw InputError("it is nested more than {} deep", maxNesting);
        }
        const std::size_t step = read();
        --depth_;
        return step;
    }

    std::size_t inner() {
        return nested([this] { return conditional(); });
    }

    std::size_t conditional() {
        const std::size_t first = binary(Or);
        const bool isInC = takes("?");
        if (!isInC && !takes("if")) {
            return first;
        }
        const std::size_t second = inner();
        expect(isInC ? ":" : "else");
        return apply(choice, isInC ? first : second, isInC ? second : first, inner());
    }

    std::size_t binary(Level level) {
        if (level == Sign) {
            return withSign();
        }
        if (level == Not && takes("not")) {
            return apply(opposite, nested([this] { return binary(Not); }));
        }
        const auto tighter = static_cast<Level>(level + 1);
        std::size_t result = binary(tighter);
        std::optional<std::size_t> compared;
        while (true) {
            const auto* found = std::ranges::find(operators, token_, &Operator::symbol);
            if (found == operators.end() || found->level != level) {
                return result;
            }
            advance();
            const std::size_t right = binary(tighter);
            // As in Python, a < b < c means a < b and b < c.
            const std::size_t step = apply(found->operation, compared.value_or(result), right);
            result = compared ? apply(both, result, step) : step;
            compared = level == Comparing ? std::optional(right) : std::nullopt;
        }
    }

    std::size_t withSign() {
        const auto operand = [this] { return nested([this] { return withSign(); }); };
        if (takes("+")) {
            return operand();
        }
        if (token_ == "-" || token_ == "!") {
            const Operation operation = advance() == "-" ? negative : opposite;
            return apply(operation, operand());
        }
        const std::size_t base = primary();
        return takes("^") || takes("**") ? apply(power, base, operand()) : base;
    }

    std::size_t primary() {
        const std::string_view token = advance();
        if (token == "(") {
            const std::size_t step = inner();
            expect(")");
            return step;
        }
        if (!token.empty() && startsNumber(token.front())) {
            return add({.literal = valueOfLiteral(token)});
        }
        if (token.empty() || !startsName(token.front())) {
            throw InputError("a number or a name is missing {}",
                             token.empty() ? "at the end" : "before " + excerpt(token));
        }
        return takes("(") ? call(token) : add({.name = std::string(token)});
    }

    std::size_t call(std::string_view name) {
        const auto* function = std::ranges::find(functions, name, &Function::name);
        if (function == functions.end()) {
            throw InputError("there is no function {}", excerpt(name));
        }
        std::size_t result = inner();
        std::size_t count = 1;
        for (; takes(","); ++count) {
            result = apply(function->operation, result, inner());
        }
        expect(")");
        if (function->argumentCount > 0 && count != function->argumentCount) {
            throw InputError("{} takes {}, not {}", name,
                             function->argumentCount == 1 ? "one value" : "two values", count);
        }
        if (name == "avg") {
            return apply(quotient, result, add({.literal = ExactValue::of(count)}));
        }
        return function->argumentCount == 1 ? apply(function->operation, result) : result;
    }

    std::string_view rest_;
    std::string_view token_; ///< Empty at the end.
    std::vector<Step>& steps_;
    std::size_t depth_ = 0;
};

Expression::Expression(std::string text) : text_(std::move(text)) {
    inContext(excerpt(text_) + " cannot be worked out", [&] { Parser(text_, steps_).readAll(); });
}

Number Expression::evaluate(const Variables& variables) const {
    std::vector<Number> values;
    values.reserve(steps_.size());
    bool isLarge = false;
    for (const Step& step : steps_) {
        if (step.operation.onNumbers != nullptr) {
            const auto [x, y, z] = step.operands;
            values.push_back(asStored(step.operation.onNumbers(values[x], values[y], values[z])));
        } else if (step.name.empty()) {
            values.push_back(step.literal.number);
        } else if (const auto variable = variables.find(step.name); variable != variables.end()) {
            values.push_back(asStored(variable->second));
        } else {
            std::vector<std::string> known;
            std::ranges::transform(variables, std::back_inserter(known), &Variables::value_type::first);
            throw InputError("{} cannot be worked out: no size or numeric parameter is named {}{}{}",
                             excerpt(text_), step.name, known.empty() ? "" : ". The names are ",
                             fmt::join(known, ", "));
        }
        isLarge = isLarge || std::abs(values.back()) >= 0x1p53L;
    }
    // Below 2^53 no digit of a whole number is lost, so most expressions need no second pass.
    return isLarge ? evaluateExactly(variables) : values.back();
}

Number Expression::evaluateExactly(const Variables& variables) const {
    std::vector<ExactValue> values;
    values.reserve(steps_.size());
    for (const Step& step : steps_) {
        if (step.operation.onNumbers != nullptr) {
            const auto [x, y, z] = step.operands;
            values.push_back(applyExactly(step.operation, values[x], values[y], values[z]));
        } else if (step.name.empty()) {
            values.push_back(step.literal);
        } else {
            values.push_back(ExactValue::of(variables.at(step.name)));
        }
    }
    if (values.back().kind == ExactValue::Kind::Unknown) {
        throw InexactError("{} cannot be worked out exactly: a whole number in it reaches 2^127; take the "
                           "remainder after each product",
                           excerpt(text_));
    }
    return asStored(values.back().number);
}

std::vector<std::string> Expression::names() const {
    std::vector<std::string> names;
    for (const Step& step : steps_) {
        names.insert(names.end(), step.name.empty() ? 0 : 1, step.name);
    }
    return names;
}

} // namespace kernelscope
