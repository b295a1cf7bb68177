// Reader's part for tokens, conditions, variables and whole functions. The text has all branches of each #if,
// one after another, and a token with `opensBranch` is the first of such a branch. require() throws
// Unreadable, with which the analysis gives up on the kernel.
#include "jobs/flow_reader.hpp"

#include "base/tokens.hpp"

#include <algorithm>

namespace kernelscope::flow {
namespace {

constexpr std::size_t maxReadingSteps = 4'000'000;
constexpr std::size_t maxNesting = 300;

} // namespace

Reader::NestingGuard::NestingGuard(Analysis& analysis) : analysis_(analysis) {
    require(analysis.nesting < maxNesting);
    ++analysis.nesting;
}

/// Counts work against the limit for one analysis, and throws Unreadable beyond it.
void Reader::spend(std::size_t steps) {
    analysis_.steps += steps;
    require(analysis_.steps <= maxReadingSteps);
}

std::string_view Reader::peek(std::size_t ahead) const {
    if (at_ + ahead >= text_.size()) {
        return "";
    }
    return text_[at_ + ahead].text;
}

std::string_view Reader::take() {
    require(at_ < text_.size());
    return text_[at_++].text;
}

bool Reader::accept(std::string_view token) {
    if (peek() != token) {
        return false;
    }
    ++at_;
    return true;
}

void Reader::expect(std::string_view token) {
    require(accept(token));
}

void Reader::skipPast(std::string_view token) {
    while (!accept(token)) {
        take();
    }
}

/// What lies between the bracket that comes next and its partner. The position does not move.
TextView Reader::peekInsideBrackets() {
    const TextView inside = text_.subspan(0, partnerOf(text_, at_)).subspan(at_ + 1);
    spend(inside.size());
    return inside;
}

/// The site of the current place in the source. Each call counts as one more occurrence of `what`.
Reader::Site Reader::siteOf(std::string_view what) {
    // This is the statement of the token that was read last, or of the first token if none has been read.
    const std::uint32_t statement = text_[std::max<std::size_t>(at_, 1) - 1].statement;
    return {statement, what, siteCounts_[{statement, what}]++};
}

/// A node for the current place in the source. Each version of the function gets the same one there.
Node Reader::nodeAt(std::string_view what) {
    if (!hasVersions_) {
        return graph_.add();
    }
    Node& node = nodes_[siteOf(what)];
    if (node == constant) {
        node = graph_.add();
    }
    return node;
}

/// Puts the code that follows under this condition, until the caller removes it from `conditions_`.
void Reader::enterCondition(Node condition) {
    const Node all = graph_.dependentOn(condition, enclosingConditions());
    conditions_.push_back({condition, all});
}

/// Depends on all conditions around the current statement, those of the callers included.
Node Reader::enclosingConditions() const {
    if (conditions_.empty()) {
        return call_.control;
    }
    return conditions_.back().all;
}

/// A node that decides whether the current statement runs: the conditions around it, and any earlier return.
Node Reader::control() {
    return graph_.either(enclosingConditions(), returned_);
}

/// Depends on the conditions around the current statement, apart from the outermost `depth` of them.
Node Reader::conditionsFrom(std::size_t depth) {
    if (depth >= conditions_.size()) {
        return constant;
    }
    spend(conditions_.size() - depth);
    const Node result = graph_.add();
    for (; depth < conditions_.size(); ++depth) {
        graph_.influence(conditions_[depth].own, result);
    }
    return result;
}

/// Records that the value decides an address or a loop, and that the current conditions guard that use. If
/// the value depends on an input, they steer too, since they may be all that keeps a bad index from use.
void Reader::steer(Node value) {
    if (value != constant) {
        graph_.steer(value);
        graph_.guard(value, control());
    }
}

const Variable* Reader::find(std::string_view name) const {
    if (const auto own = variables_.find(name); own != variables_.end()) {
        return &own->second;
    }
    if (const auto shared = analysis_.globals.find(name); shared != analysis_.globals.end()) {
        return &shared->second;
    }
    return nullptr;
}

bool Reader::isType(std::string_view word) const {
    if (find(word) != nullptr) {
        return false;
    }
    if (isNumberType(word) || analysis_.program.types.contains(word)) {
        return true;
    }
    if (word.starts_with("__")) {
        word.remove_prefix(2);
    }
    return isAmong(word, {"void", "const", "volatile", "signed", "unsigned", "struct", "union", "enum",
                          "typedef", "static", "global", "local", "private", "constant", "generic", "size_t",
                          "ptrdiff_t", "intptr_t", "uintptr_t"});
}

/// Adds a variable to the innermost scope.
Variable Reader::declare(const Declarator& declarator, bool isShared) {
    Variable variable{nodeAt(declarator.name), declarator, conditions_.size(), isShared};
    std::optional<Variable> hidden;
    if (const Variable* earlier = find(declarator.name)) {
        // Either declaration may be in a dead branch of an #if, so both become one variable.
        if (earlier->declarator.rank == declarator.rank &&
            earlier->declarator.isArray == declarator.isArray) {
            Variable both = *earlier;
            both.isShared = both.isShared || isShared;
            graph_.copy(both.node, variable.node);
            graph_.copy(variable.node, both.node);
            variable = both;
        } else {
            // Variables of different ranks cannot be merged, so they must not be in the same scope.
            spend(declared_.size() - firstInScope_);
            require(std::ranges::none_of(std::span(declared_).subspan(firstInScope_),
                                         [&](const auto& each) { return each.first == declarator.name; }));
        }
        hidden = *earlier;
    }
    declared_.emplace_back(declarator.name, hidden);
    variables_[declarator.name] = variable;
    return variable;
}

/// Returns the start of the outer scope, for closeScope().
std::size_t Reader::openScope() {
    const std::size_t outerScope = firstInScope_;
    firstInScope_ = declared_.size();
    return outerScope;
}

/// Forgets the names of the innermost scope, and brings back the variables that they hid.
void Reader::closeScope(std::size_t outerScope) {
    while (declared_.size() > firstInScope_) {
        const auto& [name, hidden] = declared_.back();
        if (hidden) {
            variables_[name] = *hidden;
        } else {
            variables_.erase(name);
        }
        declared_.pop_back();
    }
    firstInScope_ = outerScope;
}

bool Reader::isAtDeclaration() const {
    if (!isIdentifier(peek())) {
        return false;
    }
    // Two names in a row start a declaration. So does a type or `T *`, unless that name is a variable.
    return isIdentifier(peek(1)) || (find(peek()) == nullptr && (peek(1) == "*" || isType(peek())));
}

/// Reads a declaration of one or more names, with their initialisers, up to its semicolon.
void Reader::declaration() {
    const bool isTypedef = peek() == "typedef";
    bool isShared = false;
    do {
        // Find the end of the head, which is all that comes before this name's initialiser, as in `int a[4]`.
        const std::size_t first = at_;
        while (peek() != "=" && peek() != "," && peek() != ";") {
            if (nestingOf(peek()) > 0) {
                at_ += peekInsideBrackets().size() + 1;
            }
            take();
        }
        const TextView head = text_.subspan(first, at_ - first);
        const Declarator declarator = declaratorOf(head);
        isShared = isShared || hasAny(head, {"local", "__local", "global", "__global", "static"});
        // A head that ends in a brace only defines a struct, a union or an enum.
        const bool declaresVariable = !isTypedef && !head.empty() && head.back().text != "}";
        if (declaresVariable) {
            // In `local int* p`, the memory is shared, but the pointer is private.
            const Variable variable = declare(declarator, isShared && !declarator.hasStar);
            if (accept("=")) {
                // In both calls the variable receives. Only copy() also passes on where a value points.
                graph_.copy(initialiser(), variable.node);
                graph_.influence(conditionsFrom(variable.depth), variable.node);
            }
        }
    } while (accept(","));
    expect(";");
}

/// Reads a declaration outside all functions, and makes its variables known to all other readers.
void Reader::readGlobal(TextView declaration) {
    text_ = declaration;
    this->declaration();
    for (auto [name, variable] : variables_) {
        variable.isShared = true;
        analysis_.globals[name] = variable;
    }
}

/// Reads each version of the function that can take this many arguments. The caller connects its own values
/// to the nodes that are returned.
CallNodes Reader::readFunction(std::string_view name, std::size_t argumentCount) {
    const NestingGuard nested(analysis_);
    const std::vector<Program::Function>& versions = analysis_.program.functions.at(name);
    call_ = {.control = graph_.add(), .result = graph_.add()};
    for (std::size_t index = 0; index < argumentCount; ++index) {
        call_.arguments.push_back(graph_.add());
    }
    hasVersions_ = versions.size() > 1;
    // The versions need one node that they can all add their returns to.
    if (hasVersions_) {
        returned_ = graph_.add();
    }
    bool isRead = false;
    for (const Program::Function& function : versions) {
        spend(function.parameters.size() + 1);
        std::vector<TextView> parameters = splitAt(function.parameters, ",");
        if (function.parameters.empty() ||
            (function.parameters.size() == 1 && function.parameters[0].text == "void")) {
            parameters.clear();
        }
        // Overloads with another number of parameters are skipped. With an #if among the parameters, their
        // number is not known.
        if (parameters.size() == argumentCount ||
            std::ranges::any_of(function.parameters, &Token::opensBranch)) {
            readVersion(function, parameters);
            isRead = true;
        }
    }
    require(isRead);
    // A goto may form a loop, which a return may end, so the conditions of the returns steer.
    if (hasGoto_) {
        graph_.steer(returned_);
    }
    return call_;
}

/// Declares the version's parameters, gives them the call's arguments, and reads its body.
void Reader::readVersion(const Program::Function& function, const std::vector<TextView>& parameters) {
    text_ = function.body;
    at_ = 0;
    spend(text_.size());
    siteCounts_.clear();
    // If there is an #if among the parameters, only those before it have fixed positions. Each later one may
    // get any of the remaining arguments.
    std::size_t fixed = parameters.size();
    Node remaining = constant;
    if (fixed != call_.arguments.size()) {
        const auto branch = std::ranges::find_if(function.parameters, &Token::opensBranch);
        fixed = splitAt(TextView(function.parameters.begin(), branch), ",").size();
        if (branch->text != ",") {
            --fixed; // The #if starts within the last of these.
        }
        require(fixed <= call_.arguments.size());
        // A pointer in a branch that this call leaves out must still point somewhere.
        remaining = graph_.either(eitherOf(std::span(call_.arguments).subspan(fixed)),
                                  graph_.addressOf(graph_.add()));
    }
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        Declarator declarator = declaratorOf(parameters[index]);
        declarator.isArray = false; // A parameter that is declared as an array is a pointer.
        const Node argument = index < fixed ? call_.arguments[index] : remaining;
        graph_.copy(argument, declare(declarator, /*isShared=*/false).node);
    }
    block();
    closeScope(/*outerScope=*/0);
}

} // namespace kernelscope::flow
