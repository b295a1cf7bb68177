// An expression is parsed once into a list of steps. Evaluating it runs through the steps in floating point,
// and a second time with exact whole numbers if any value was large.
#include "jobs/file/expression.hpp"

#include "base/text.hpp"

#include <cmath>
#include <utility>

namespace kernelscope {
namespace {

constexpr std::size_t maxNesting = 100;
/// Below this, a double holds every whole number.
constexpr Number exactDoubleLimit = 0x1p53L;

/// Python's %, whose result has the sign of `y`.
Number floorRemainder(Number x, Number y) {
    const Number remainder = std::fmod(x, y);
    if (remainder * y < 0) {
        return remainder + y;
    }
    return remainder + 0; // Adding 0 turns -0 into 0.
}

// clang-format off
// Makes an Operation from its WholeRule and a formula in the operands x, y and z. The rule names the exact
// calculation that stands for the formula on whole numbers. `None` always gives a float, and `Sign` needs
// only the operands' signs; it has nothing to do with the Level of that name.
#define OPERATION(rule, result) Operation{+[]([[maybe_unused]] Number x, [[maybe_unused]] Number y, [[maybe_unused]] Number z) -> Number { return (result); }, WholeRule::rule}

/// Precedence, from the loosest to the tightest.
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
    {"mod", Product, OPERATION(Modulo, floorRemainder(x, y))}});

struct Function {
    std::string_view name;
    Operation operation;
    std::size_t argumentCount = 1; ///< 0 for any number of arguments, which are folded from the left.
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

/// The operations that the parser applies by itself, without looking them up in the tables above.
constexpr Operation choice = OPERATION(Choose, x != 0 ? y : z);
constexpr Operation logicalAnd = OPERATION(And, x != 0 && y != 0);
constexpr Operation logicalNot = OPERATION(Sign, x == 0);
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

/// The length of the token that `text` starts with. C's tokens would not do, since here // and ** are
/// operators, and 16M is a number.
std::size_t lengthOfToken(std::string_view text) {
    // An operator or a bracket has one or two characters.
    if (!startsNumber(text.front()) && !startsName(text.front())) {
        const std::string_view pair = text.substr(0, 2);
        if (pair == "**" || std::ranges::count(operators, pair, &Operator::symbol) > 0) {
            return pair.size();
        }
        return 1;
    }
    std::size_t length = 1;
    // A number or a name runs over all letters, digits and dots, and over the sign in a number such as 1e-5.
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
    return ExactValue::of(parseCount(token)); // A count with a suffix, such as 16M.
}

[[noreturn]] void refuseUnknownName(const std::string& text, const std::string& name,
                                    const Variables& variables) {
    std::string message =
        fmt::format("{} cannot be worked out: no size or numeric parameter is named {}", excerpt(text), name);
    std::vector<std::string> known;
    for (const auto& [knownName, value] : variables) {
        known.push_back(knownName);
    }
    if (!known.empty()) {
        message += fmt::format(". The names are {}", fmt::join(known, ", "));
    }
    throw InputError("{}", message);
}

} // namespace

/// Recursive descent. Each method appends the steps of what it reads, and returns the position of the last.
class Expression::Parser {
public:
    Parser(std::string_view text, std::vector<Step>& steps) : rest_(text), steps_(steps) { advance(); }

    void readAll() {
        conditional();
        if (token_ == "=") {
            throw InputError("\"=\" is out of place; compare with ==");
        }
        if (!token_.empty()) {
            throw InputError("{} is out of place", excerpt(token_));
        }
    }

private:
    /// Moves on to the next token, and returns the one that was current.
    std::string_view advance() {
        const std::string_view taken = token_;
        rest_ = trimmed(rest_);
        token_ = {};
        if (!rest_.empty()) {
            token_ = rest_.substr(0, lengthOfToken(rest_));
            rest_.remove_prefix(token_.size());
        }
        return taken;
    }

    bool accept(std::string_view symbol) {
        if (token_ != symbol) {
            return false;
        }
        advance();
        return true;
    }

    void expect(std::string_view symbol) {
        if (!accept(symbol)) {
            throw InputError("\"{}\" is missing", symbol);
        }
    }

    std::size_t add(Step step) {
        steps_.push_back(std::move(step));
        return steps_.size() - 1;
    }

    /// Appends a step that applies the operation to the results of the steps at these positions. An operand
    /// that is not given repeats the first.
    std::size_t apply(Operation operation, std::size_t x, std::optional<std::size_t> y = {},
                      std::optional<std::size_t> z = {}) {
        return add({operation, {x, y.value_or(x), z.value_or(x)}});
    }

    /// Calls `read` one level deeper, and limits the depth of the recursion.
    template <typename Read>
    std::size_t nested(const Read& read) {
        if (++depth_ > maxNesting) {
            throw InputError("it is nested more than {} deep", maxNesting);
        }
        const std::size_t step = read();
        --depth_;
        return step;
    }

    /// Reads a whole expression inside another, such as one in brackets.
    std::size_t subexpression() {
        return nested([this] { return conditional(); });
    }

    /// Reads `a ? b : c`, Python's `b if a else c`, or an expression without either.
    std::size_t conditional() {
        const std::size_t first = binary(Or);
        if (accept("?")) {
            const std::size_t ifTrue = subexpression();
            expect(":");
            return apply(choice, first, ifTrue, subexpression());
        }
        if (accept("if")) {
            const std::size_t condition = subexpression();
            expect("else");
            return apply(choice, condition, first, subexpression());
        }
        return first;
    }

    /// Reads operands that are joined by operators of this level, or of tighter ones.
    std::size_t binary(Level level) {
        if (level == Sign) {
            return unary();
        }
        if (level == Not && accept("not")) {
            return apply(logicalNot, nested([this] { return binary(Not); }));
        }
        const auto tighter = static_cast<Level>(level + 1);
        std::size_t result = binary(tighter);
        std::optional<std::size_t> previousRight; // The right side of the comparison before, if there is one.
        while (true) {
            const auto* found = std::ranges::find(operators, token_, &Operator::symbol);
            if (found == operators.end() || found->level != level) {
                return result;
            }
            advance();
            const std::size_t right = binary(tighter);
            if (previousRight) {
                // As in Python, a < b < c means a < b and b < c.
                const std::size_t comparison = apply(found->operation, *previousRight, right);
                result = apply(logicalAnd, result, comparison);
            } else {
                result = apply(found->operation, result, right);
            }
            if (level == Comparing) {
                previousRight = right;
            }
        }
    }

    /// Reads an operand with any +, - or ! before it, and any power after it.
    std::size_t unary() {
        const auto operand = [this] { return nested([this] { return unary(); }); };
        if (accept("+")) {
            return operand();
        }
        if (accept("-")) {
            return apply(negative, operand());
        }
        if (accept("!")) {
            return apply(logicalNot, operand());
        }
        const std::size_t base = primary();
        if (accept("^") || accept("**")) {
            return apply(power, base, operand());
        }
        return base;
    }

    /// Reads a number, a name, a call, or an expression in brackets.
    std::size_t primary() {
        const std::string_view token = advance();
        if (token == "(") {
            const std::size_t step = subexpression();
            expect(")");
            return step;
        }
        if (token.empty()) {
            throw InputError("a number or a name is missing at the end");
        }
        if (startsNumber(token.front())) {
            return add({.literal = valueOfLiteral(token)});
        }
        if (!startsName(token.front())) {
            throw InputError("a number or a name is missing before {}", excerpt(token));
        }
        if (accept("(")) {
            return call(token);
        }
        return add({.name = std::string(token)});
    }

    /// Reads the arguments of a function, whose opening bracket has been read.
    std::size_t call(std::string_view name) {
        const auto* function = std::ranges::find(functions, name, &Function::name);
        if (function == functions.end()) {
            throw InputError("there is no function {}", excerpt(name));
        }
        std::size_t result = subexpression();
        std::size_t count = 1;
        // With several arguments, the operation is applied to the result so far and each further argument.
        while (accept(",")) {
            result = apply(function->operation, result, subexpression());
            ++count;
        }
        expect(")");
        if (function->argumentCount > 0 && count != function->argumentCount) {
            throw InputError("{} takes {}, not {}", name,
                             function->argumentCount == 1 ? "one value" : "two values", count);
        }
        // The table's operation for avg only sums the arguments.
        if (name == "avg") {
            return apply(quotient, result, add({.literal = ExactValue::of(count)}));
        }
        if (function->argumentCount == 1) {
            return apply(function->operation, result);
        }
        return result;
    }

    std::string_view rest_;
    std::string_view token_; ///< Empty at the end.
    std::vector<Step>& steps_;
    std::size_t depth_ = 0;
};

Expression::Expression(std::string text) : text_(std::move(text)) {
    inContext(excerpt(text_) + " cannot be worked out", [&] { Parser(text_, steps_).readAll(); });
}

// `values` gets the result of each step. asStored() keeps a whole number of up to 64 bits as it is, and
// rounds any other value to a double.
Number Expression::evaluate(const Variables& variables) const {
    std::vector<Number> values;
    values.reserve(steps_.size());
    bool isLarge = false;
    for (const Step& step : steps_) {
        if (step.operation.onNumbers != nullptr) {
            // The step is an operation, and `onNumbers` is its formula in floating point.
            const auto [x, y, z] = step.operands;
            values.push_back(asStored(step.operation.onNumbers(values[x], values[y], values[z])));
        } else if (step.name.empty()) {
            values.push_back(step.literal.number);
        } else if (const auto variable = variables.find(step.name); variable != variables.end()) {
            values.push_back(asStored(variable->second));
        } else {
            refuseUnknownName(text_, step.name, variables);
        }
        isLarge = isLarge || std::abs(values.back()) >= exactDoubleLimit;
    }
    // Below 2^53 no digit of a whole number is lost, so most expressions need no second pass.
    if (isLarge) {
        return evaluateExactly(variables);
    }
    return values.back();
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
        if (!step.name.empty()) {
            names.push_back(step.name);
        }
    }
    return names;
}

} // namespace kernelscope
