// Reader's part for expressions. It computes no values, but builds a graph of what depends on what. The node
// `constant`, which an empty Operand has too, depends on nothing.
//
// graph_.copy(a, b) and graph_.influence(a, b) both make b depend on a, but only copy() also lets b point
// where a does. Likewise, a result of either() may point where its arguments do, and one of dependentOn() is
// no pointer. require() throws Unreadable, with which the analysis gives up on the kernel.
#include "base/tokens.hpp"
#include "jobs/flow_reader.hpp"

#include <algorithm>

namespace kernelscope::flow {
namespace {

/// Coarser than C's levels. The analysis needs only to know which operand && and || guard, and what is added
/// to a pointer.
enum Precedence : std::uint8_t { None, LogicalOr, LogicalAnd, Bitwise, Comparison, Additive, Multiplicative };

Precedence precedenceOf(std::string_view token) {
    static const std::map<std::string_view, Precedence> operators{
        {"||", LogicalOr},     {"&&", LogicalAnd},     {"|", Bitwise},         {"^", Bitwise},
        {"&", Bitwise},        {"==", Comparison},     {"!=", Comparison},     {"<", Comparison},
        {"<=", Comparison},    {">", Comparison},      {">=", Comparison},     {"+", Additive},
        {"-", Additive},       {"<<", Multiplicative}, {">>", Multiplicative}, {"*", Multiplicative},
        {"/", Multiplicative}, {"%", Multiplicative}};
    const auto found = operators.find(token);
    if (found == operators.end()) {
        return None;
    }
    return found->second;
}

} // namespace

/// The node of the operand's value. For a place in memory, this records a load from its address.
Node Reader::valueOf(const Operand& operand) {
    if (operand.kind != Operand::Kind::Memory) {
        return operand.node;
    }
    const Node value = graph_.add();
    graph_.load(operand.node, value);
    return value;
}

/// Records `place = value`. The place also comes to depend on the conditions around the assignment.
void Reader::assign(const Operand& place, Node value) {
    require(place.kind != Operand::Kind::Value);
    if (place.kind == Operand::Kind::Memory) {
        graph_.store(graph_.either(value, control()), place.node);
    } else {
        graph_.copy(value, place.node);
        // control() stands for all conditions that decide whether this statement runs. A private variable
        // exists only while the conditions around its declaration hold, so conditionsFrom() leaves those out.
        if (place.variable.isShared) {
            graph_.influence(control(), place.node);
        } else {
            graph_.influence(conditionsFrom(place.variable.depth), place.node);
        }
    }
}

/// The place that a pointer leads to. This also makes the pointer steer, which means that it decides an
/// address. With a `rank` above 1, the place is a row of an array, and so is still an address.
Reader::Operand Reader::dereference(Node pointer, std::size_t rank) {
    steer(pointer);
    // If it turns out to point nowhere, the source was misread, and all the kernel's inputs count as
    // steering.
    graph_.expectPointer(pointer, analysis_.kernelInputs);
    if (rank > 1) {
        return {pointer, rank - 1};
    }
    return {pointer, 0, Operand::Kind::Memory};
}

/// A pointer to the operand. A plain value has no place, so it is first copied to a temporary one.
Node Reader::addressOf(const Operand& operand) {
    if (operand.kind == Operand::Kind::Memory || (operand.kind == Operand::Kind::Value && operand.rank > 0)) {
        return operand.node;
    }
    if (operand.kind == Operand::Kind::Variable) {
        return graph_.addressOf(operand.node);
    }
    const Node temporary = graph_.add();
    graph_.copy(operand.node, temporary);
    return graph_.addressOf(temporary);
}

Reader::Operand Reader::expression() {
    Operand last = assignment();
    // A vector literal such as (float2)(a, b) looks like a comma expression, so the value depends on all
    // parts, and not only on the last.
    while (accept(",")) {
        const Node earlier = valueOf(last);
        last = assignment();
        last = {graph_.either(earlier, valueOf(last)), last.rank};
    }
    return last;
}

Reader::Operand Reader::assignment() {
    const NestingGuard nested(analysis_);
    const Operand place = conditional();
    // conditional() has read any comparison, so a token that ends in = is now an assignment, such as = or +=.
    if (!peek().ends_with('=')) {
        return place;
    }
    // The graph ignores the order of statements, so `x += v` adds no more to x than `x = v` does.
    const bool isUpdate = take() != "=";
    const Node value = valueOf(assignment());
    assign(place, value);
    if (isUpdate) {
        return {graph_.either(value, valueOf(place)), place.rank};
    }
    return {value, place.rank};
}

Reader::Operand Reader::conditional() {
    const Operand first = binary(LogicalOr);
    if (!accept("?")) {
        return first;
    }

    const Node condition = valueOf(first);
    enterCondition(condition);
    // In Clang's `a ?: b`, the condition is also the first choice.
    Operand chosen = first;
    if (peek() != ":") {
        chosen = expression();
    }
    expect(":");
    const Node value = graph_.either(valueOf(chosen), valueOf(assignment()));
    conditions_.pop_back();
    return {graph_.either(value, graph_.dependentOn(condition, constant)), chosen.rank};
}

/// Reads operands that are joined by operators of this precedence, or of a higher one.
Reader::Operand Reader::binary(int lowestPrecedence) {
    Operand left = unary();
    while (precedenceOf(peek()) >= lowestPrecedence) {
        const Precedence precedence = precedenceOf(take());
        const Node first = valueOf(left);
        const std::size_t depth = conditions_.size();
        // The left side of && or || decides whether the right side is evaluated.
        if (precedence <= LogicalAnd) {
            enterCondition(first);
        }
        const Operand right = binary(precedence + 1);
        conditions_.resize(depth);
        // Only these operators can give a pointer, as in p + 1 or in an address that is aligned with &.
        if (precedence == Additive || precedence == Bitwise) {
            // An array plus a number is still an array, and the difference of two arrays is a number.
            const bool areBothArrays = left.rank > 0 && right.rank > 0;
            const std::size_t rank = areBothArrays ? 0 : left.rank + right.rank;
            left = {graph_.either(first, valueOf(right)), rank};
        } else {
            left = {graph_.dependentOn(first, valueOf(right))};
        }
    }
    return left;
}

/// Whether the bracket that comes next opens a cast. Not all types are known here, so it is partly a guess.
bool Reader::isAtCast() const {
    // A cast starts with a name in a bracket, and that name is not a variable.
    if (peek() != "(" || !isIdentifier(peek(1)) || find(peek(1)) != nullptr) {
        return false;
    }
    // A known type, two names in a row, or `(name*)`.
    if (isType(peek(1)) || isIdentifier(peek(2)) || (peek(2) == "*" && peek(3) == ")")) {
        return true;
    }
    // An unknown name in brackets is a type if an operand follows. But `(M_PI) * x` is a product, so before a
    // star, a name with an underscore counts as a built-in constant unless it ends in _t.
    const bool mayBeConstant = peek(1).find('_') != std::string_view::npos && !peek(1).ends_with("_t");
    return peek(2) == ")" && (isIdentifier(peek(3)) || isLiteral(peek(3)) || peek(3) == "(" ||
                              (peek(3) == "*" && !mayBeConstant));
}

Reader::Operand Reader::unary() {
    const NestingGuard nested(analysis_);
    if (isAtCast()) {
        const TextView type = peekInsideBrackets();
        const Declarator declarator = declaratorOf(type);
        at_ += type.size() + 2; // The type and its two brackets.
        if (peek() == "{") {
            // It is a compound literal, such as (int[]){1, 2}.
            const Operand literal{initialiser()};
            if (declarator.isArray) {
                return postfix({addressOf(literal), declarator.rank});
            }
            return postfix(literal);
        }
        return {valueOf(unary()), declarator.rank};
    }
    if (accept("*")) {
        const Operand pointer = unary();
        return dereference(valueOf(pointer), pointer.rank);
    }
    if (accept("&")) {
        const Operand place = unary();
        if (place.kind == Operand::Kind::Value) {
            // The operand is an array, and a pointer to it takes one more subscript to reach memory.
            return {addressOf(place), place.rank + 1};
        }
        return {addressOf(place)};
    }
    if (accept("++") || accept("--")) {
        const Operand place = unary();
        assign(place, constant); // A step by 1 makes the place depend only on the conditions around it.
        return place;
    }
    if (accept("-") || accept("+") || accept("!") || accept("~")) {
        return {valueOf(unary())};
    }
    // These give a constant, whatever their operand's value is.
    if (accept("sizeof") || accept("vec_step")) {
        if (peek() == "(") {
            at_ += peekInsideBrackets().size() + 2;
        } else {
            unary();
        }
        return {};
    }
    return postfix(primary());
}

/// Reads the subscripts, fields, ++ and -- that follow an operand, and applies them to it.
Reader::Operand Reader::postfix(Operand operand) {
    while (true) {
        if (accept("[")) {
            steer(valueOf(expression()));
            expect("]");
            operand = dereference(valueOf(operand), operand.rank);
        } else if (accept(".")) {
            operand = member(operand);
        } else if (accept("->")) {
            operand = member(dereference(valueOf(operand), /*rank=*/0));
        } else if (accept("++") || accept("--")) {
            assign(operand, constant);
        } else {
            return operand;
        }
    }
}

/// Reads the name of a field. The graph has one node for a struct, so a field stands for all of it.
Reader::Operand Reader::member(const Operand& object) {
    // The struct's type is not known, so this looks up the ranks that fields of this name have in any struct.
    // They are sorted, so the last is the highest.
    const auto ranks = analysis_.program.fieldRanks.find(take());
    if (ranks == analysis_.program.fieldRanks.end() || *ranks->second.rbegin() == 0) {
        return object; // No struct has an array of this name.
    }
    // An array field gives an address. All structs that have the field must agree on its rank.
    require(ranks->second.size() == 1);
    return {addressOf(object), *ranks->second.begin()};
}

Reader::Operand Reader::primary() {
    if (accept("(")) {
        const Operand inner = expression();
        expect(")");
        return inner;
    }
    // The operand is missing. It may have been a string, since strings have no tokens.
    if (peek() == "," || peek() == ")" || peek() == ";") {
        return {};
    }
    if (isIdentifier(peek()) && peek(1) == "(") {
        return {call()};
    }
    const std::string_view token = take();
    const Variable* variable = find(token);
    if (variable == nullptr) {
        // A literal, or a name such as an enumerator, is a constant.
        require(isIdentifier(token) || isLiteral(token));
        return {};
    }
    if (variable->declarator.isArray) {
        return {graph_.addressOf(variable->node), variable->declarator.rank};
    }
    return {variable->node, variable->declarator.rank, Operand::Kind::Variable, *variable};
}

/// Reads an expression, or a list in braces. One node stands for all the values of a list.
Node Reader::initialiser() {
    const NestingGuard nested(analysis_);
    if (!accept("{")) {
        return valueOf(assignment());
    }
    Node all = constant;
    while (!accept("}")) {
        if (peek() == "." || peek() == "[") {
            skipPast("="); // a designator, as in {.x = 1}
        }
        all = graph_.either(all, initialiser());
        require(accept(",") || peek() == "}");
    }
    return all;
}

} // namespace kernelscope::flow
