// Reader's part for statements. It turns a kernel's text into a graph of what depends on what, to find the
// values that "steer": those that decide an address or the length of a loop.
//
// graph_.influence(a, b) makes b depend on a. nodeAt() gives a node for this place in the source, and its
// word is only a label. enterCondition() puts the code that follows under a condition, until that is removed
// from `conditions_`. control() is the node that decides whether the current statement runs. require() and
// expect() throw Unreadable, and all that the kernel can read then steers.
#include "base/tokens.hpp"
#include "jobs/flow_reader.hpp"

#include <algorithm>

namespace kernelscope::flow {
namespace {

bool isCompareAndSwap(const Token& token) {
    return token.text.starts_with("atom") &&
           (token.text.ends_with("_cmpxchg") || token.text.starts_with("atomic_compare_exchange"));
}

bool isAlwaysTrue(TextView condition) {
    return condition.empty() || (condition.size() == 1 && isAmong(condition[0].text, {"1", "true"}));
}

/// The names in `name = ...` and `name.field = ...`.
std::set<std::string_view> assignedIn(TextView text) {
    std::set<std::string_view> names;
    for (std::size_t at = 1; at < text.size(); ++at) {
        if (text[at].text != "=") {
            continue;
        }
        const bool isField = at > 2 && text[at - 2].text == ".";
        const std::size_t name = isField ? at - 3 : at - 1;
        names.insert(text[name].text);
    }
    return names;
}

/// Whether the loop only repeats a compare-and-swap until no other work-item interferes, so that no buffer's
/// values decide its length. Such a loop renews the value that it expects. A loop that waits for a fixed
/// value, as a lock does, is not one.
bool isRetryLoop(TextView loop, TextView condition) {
    const auto compareAndSwap =
        static_cast<std::size_t>(std::ranges::find_if(loop, isCompareAndSwap) - loop.begin());
    if (compareAndSwap + 1 >= loop.size() || loop[compareAndSwap + 1].text != "(" ||
        hasAny(condition, {"||", "|"})) {
        return false;
    }
    const std::size_t open = compareAndSwap + 1;
    const std::vector<TextView> arguments = splitAt(loop.first(partnerOf(loop, open)).subspan(open + 1), ",");
    // A compare-and-swap takes the place, the expected value and the new value.
    if (arguments.size() < 3) {
        return false;
    }
    const std::set<std::string_view> assigned = assignedIn(loop);
    const auto renewed =
        std::ranges::find_if(arguments[1], [&](const Token& token) { return assigned.contains(token.text); });
    if (renewed == arguments[1].end()) {
        // The loop does not assign the expected value. It is still a retry loop in the form `while
        // (!atomic_compare_exchange(...))`, since that function renews the value by itself. The one name that
        // such a loop may assign is the new value.
        return !loop[compareAndSwap].text.ends_with("_cmpxchg") && assigned.size() <= 1 &&
               std::ranges::any_of(condition, isCompareAndSwap);
    }
    // The loop assigns the expected value. It must also end as soon as the swap succeeds.
    if (isAlwaysTrue(condition)) {
        // The loop must be left by a single `if`, as in `if (seen == expected) break;`.
        return hasAny(loop, {"=="}) && std::ranges::count(loop, "if", &Token::text) == 1;
    }
    // The condition holds the compare-and-swap itself, or is like `while (seen != expected)`.
    return std::ranges::any_of(condition, isCompareAndSwap) ||
           (hasAny(condition, {"!="}) && std::ranges::count(condition, renewed->text, &Token::text) > 0);
}

/// Whether a for loop's condition compares a variable that its head also steps, as in `i < n; ++i`.
bool isCounting(TextView condition, TextView step) {
    if (!hasAny(condition, {"<", "<=", ">", ">="}) || hasAny(condition, {"||", "|"})) {
        return false;
    }
    std::set<std::string_view> stepped;
    for (const TextView part : splitAt(step, ",")) {
        if (part.size() < 2) {
            continue;
        }
        if (isIdentifier(part[0].text)) {
            stepped.insert(part[0].text);
        } else {
            stepped.insert(part[1].text); // as in ++i
        }
    }
    return std::ranges::any_of(condition, [&](const Token& token) { return stepped.contains(token.text); });
}

} // namespace

void Reader::statement() {
    const NestingGuard nested(analysis_);
    const std::string_view first = peek();
    if (first == "{") {
        block();
    } else if (accept("if")) {
        ifStatement();
    } else if (accept("switch")) {
        switchStatement();
    } else if (first == "for" || first == "while" || first == "do") {
        loop();
    } else if (isAmong(first, {"break", "continue", "return", "goto"})) {
        jump();
    } else if (isAmong(first, {"asm", "__asm", "__asm__"}) || first == waveAssembly) {
        assembly();
    } else if (accept("case") || (isIdentifier(first) && peek(1) == ":")) {
        skipPast(":"); // A case or a label.
        if (peek() != "}" && peek() != "case") {
            statement();
        }
    } else {
        require(first != "else");
        simpleStatement();
    }
}

void Reader::block() {
    expect("{");
    const std::size_t depth = conditions_.size();
    const std::size_t outerScope = openScope();
    while (!accept("}")) {
        statement();
    }
    closeScope(outerScope);
    conditions_.resize(depth);
}

void Reader::simpleStatement() {
    if (isAtDeclaration()) {
        declaration();
    } else {
        expression();
        expect(";");
    }
}

void Reader::ifStatement() {
    const std::size_t depth = conditions_.size();
    const Node condition = nodeAt("if");
    expect("(");
    graph_.influence(valueOf(expression()), condition);
    expect(")");
    enterCondition(condition);
    // The branches of an #if stand one after another in the text. This is set if one of them starts right
    // after the `if (...)` or the `else`.
    bool isPickedByDirective = false;
    const auto readBranch = [&] {
        isPickedByDirective = isPickedByDirective || (at_ < text_.size() && text_[at_].opensBranch);
        statement();
    };
    readBranch();
    if (accept("else")) {
        readBranch();
    }
    // If an #if picks the statement, any later one in this block may be the one under the condition. The
    // condition then stays until block() removes it.
    if (!isPickedByDirective && conditions_.size() == depth + 1) {
        conditions_.pop_back();
    }
}

/// Reads a switch after its keyword. Its whole body is under one condition, `nodes.left`, which depends on
/// the selector and on the conditions of the breaks.
void Reader::switchStatement() {
    const Breakable nodes{conditions_.size(), nodeAt("switch")};
    expect("(");
    graph_.influence(valueOf(expression()), nodes.left);
    expect(")");
    enterCondition(nodes.left);
    breakables_.push_back(nodes);
    block();
    breakables_.pop_back();
    conditions_.resize(nodes.depth);
}

/// Reads a for, while or do loop, and then makes all that decides its length steer.
void Reader::loop() {
    const std::size_t first = at_;
    const std::string_view keyword = take();
    const Node condition = nodeAt("while");
    // These become `nodes.left`, which decides whether a break or a return leaves the loop, and
    // `nodes.skipped`, which decides whether a continue cuts an iteration short.
    const Breakable nodes{conditions_.size(), nodeAt("break"), nodeAt("continue")};
    breakables_.push_back(nodes);
    TextView test;
    bool hasOwnBound = false; // Whether it ends even if no break is ever taken.
    if (keyword == "for") {
        const std::vector<TextView> head = splitAt(forLoop(condition, nodes), ";");
        require(head.size() == 3);
        test = head[1];
        hasOwnBound = isCounting(test, head[2]);
    } else {
        enterCondition(graph_.either(condition, nodes.left));
        if (keyword == "do") {
            loopBody(nodes.skipped);
            expect("while");
        }
        test = peekInsideBrackets();
        expect("(");
        graph_.influence(valueOf(expression()), condition);
        expect(")");
        if (keyword == "do") {
            accept(";");
        } else {
            loopBody(nodes.skipped);
        }
        // As in the `do { } while (0)` of a macro.
        hasOwnBound = test.size() == 1 && isAmong(test[0].text, {"0", "false"});
    }
    breakables_.pop_back();
    conditions_.resize(nodes.depth);
    // isRetryLoop() scans the loop's tokens again, which counts against the limit on the reader's work.
    spend(at_ - first);
    // Whatever decides how long the loop runs steers: its condition, the conditions of its breaks if it has
    // no bound of its own, and for an endless loop, whether it is entered at all.
    if (!isRetryLoop(text_.subspan(first, at_ - first), test)) {
        steer(condition);
        if (!hasOwnBound) {
            steer(nodes.left);
        }
        if (isAlwaysTrue(test)) {
            steer(control());
        }
    }
}

/// Reads a for loop after its keyword, and returns the text in the brackets of its head.
TextView Reader::forLoop(Node condition, const Breakable& nodes) {
    const TextView head = peekInsideBrackets();
    expect("(");
    const std::size_t outerScope = openScope();
    simpleStatement();
    enterCondition(graph_.either(condition, nodes.left));
    // These are the variables that the loop's head declares, such as i. The loop's condition only cuts short
    // the values that they take, so they must not depend on it. A variable ignores the outermost `depth`
    // conditions, so one more leaves out the condition that was just entered. A name that hides an earlier
    // variable may have been merged with it, and is left alone.
    for (const auto& [name, hidden] : std::span(declared_).subspan(firstInScope_)) {
        if (!hidden) {
            ++variables_.at(name).depth;
        }
    }
    graph_.influence(valueOf(expression()), condition);
    expect(";");
    expression();
    expect(")");
    loopBody(nodes.skipped);
    closeScope(outerScope);
    return head;
}

/// Reads the loop's body. `skipped` decides whether a continue cuts it short, so it is a condition of the
/// body.
void Reader::loopBody(Node skipped) {
    // Give up if a branch of an #if starts at the body, since the body could then be any of the branches.
    require(at_ < text_.size() && !text_[at_].opensBranch);
    const std::size_t depth = conditions_.size();
    enterCondition(skipped);
    statement();
    require(conditions_.size() == depth + 1);
    conditions_.pop_back();
}

/// Reads a goto, a return, a break or a continue.
void Reader::jump() {
    const std::string_view keyword = take();
    // A goto may form a loop, so the conditions around it steer: they may decide how long that loop runs.
    if (keyword == "goto") {
        take();
        hasGoto_ = true;
        graph_.steer(control());
    } else if (keyword == "return") {
        // The result also depends on which return is taken. `returned_` decides whether an earlier one was.
        graph_.copy(valueOf(expression()), call_.result);
        const Node taken = graph_.either(conditionsFrom(/*depth=*/0), returned_);
        graph_.influence(taken, call_.result);
        // The several definitions (versions) of a function share one `returned_`, so it is not replaced.
        if (hasVersions_) {
            graph_.influence(taken, returned_);
        } else {
            returned_ = taken;
        }
        // A return also leaves every loop and switch around it.
        for (const Breakable& around : breakables_) {
            graph_.influence(conditionsFrom(around.depth), around.left);
        }
    } else {
        // A break belongs to the innermost loop or switch, and a continue to the innermost loop. A switch is
        // told by its `skipped`, which is the node `constant`.
        auto around = breakables_.rbegin();
        while (around != breakables_.rend() && keyword == "continue" && around->skipped == constant) {
            ++around;
        }
        require(around != breakables_.rend());
        if (keyword == "break") {
            graph_.influence(conditionsFrom(around->depth), around->left);
        } else {
            // The + 1 leaves out the loop's own condition.
            graph_.influence(conditionsFrom(around->depth + 1), around->skipped);
        }
    }
    expect(";");
}

/// Reads an `asm` statement. Every operand steers, except for the result and the value of a known exchange
/// within a wave.
void Reader::assembly() {
    const bool isKnown = peek() == waveAssembly;
    skipPast("(");
    graph_.steer(control());
    std::vector<Operand> operands;
    // Strings have no tokens, so of `"=r"(x) : "r"(y)` only the operands in their brackets and the colon
    // remain.
    while (!accept(")")) {
        if (take() == "(") {
            operands.push_back(expression());
            expect(")");
        }
    }
    expect(";");
    for (std::size_t index = 0; index < operands.size(); ++index) {
        // Operand 0 is the result. The value that is exchanged is in operand 0 or 1.
        if (isKnown && index < 2) {
            assign(operands[0], valueOf(operands[index]));
        } else {
            passToUnknownCode(valueOf(operands[index]));
        }
    }
}

} // namespace kernelscope::flow
