#include "jobs/flow_reader.hpp"

#include "base/tokens.hpp"

#include <algorithm>

namespace kernelscope::flow {
namespace {

constexpr std::size_t maxReadingSteps = 4'000'000;
constexpr std::size_t maxNesting = 300;

} // namespace

Reader::Nested::Nested(Analysis& analysis) : analysis_(analysis) {
    require(analysis.nesting < maxNesting);
    ++analysis.nesting;
}

void Reader::spend(std::size_t steps) {
    analysis_.steps += steps;
    require(analysis_.steps <= maxReadingSteps);
}

std::string_view Reader::peek(std::size_t ahead) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead].text : "";
}

std::string_view Reader::take() {
    require(at_ < text_.size());
    return text_[at_++].text;
}

bool Reader::accept(std::string_view token) {
    const bool isThere = peek() == token;
    at_ += isThere ? 1 : 0;
    return isThere;
}

void Reader::expect(std::string_view token) {
    require(accept(token));
}

/// What lies between the bracket that comes next and its partner.
TextView Reader::bracketed() {
    const TextView inside = text_.subspan(0, partnerOf(text_, at_)).subspan(at_ + 1);
    spend(inside.size());
    return inside;
}

Reader::Site Reader::siteOf(std::string_view what) {
    const std::uint32_t statement = text_[std::max<std::size_t>(at_, 1) - 1].statement;
    return {statement, what, siteCounts_[{statement, what}]++};
}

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

void Reader::enter(Node condition) {
    conditions_.push_back(
        {condition, graph_.mixed(condition, conditions_.empty() ? call_.control : conditions_.back().all)});
}

/// Decides whether the current statement runs.
Node Reader::control() {
    return graph_.either(conditions_.empty() ? call_.control : conditions_.back().all, returned_);
}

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
    const auto global = analysis_.globals.find(name);
    return global == analysis_.globals.end() ? nullptr : & global->second;
}

bool Reader::isType(std::string_view word) const {
    if (find(word) != nullptr) {
        return false;
    }
    return isNumberType(word) || analysis_.program.types.contains(word) ||
           isAmong(word.substr(word.starts_with("__") ? 2 : 0),
                   {"void", "const", "volatile", "signed", "unsigned", "struct", "union", "enum", "typedef",
                    "static", "global", "local", "private", "constant", "generic", "size_t", "ptrdiff_t",
                    "intptr_t", "uintptr_t"});
}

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

void Reader::closeScope(std::size_t firstName) {
    for (; declared_.size() > firstName; declared_.pop_back()) {
        const auto& [name, hidden] = declared_.back();
        if (hidden) {
            variables_[name] = *hidden;
        } else {
            variables_.erase(name);
        }
    }
}

bool Reader::isAtDeclaration() const {
    if (!isIdentifier(peek())) {
        return false;
    }
    return isIdentifier(peek(1)) || (find(peek()) == nullptr && (peek(1) == "*" || isType(peek())));
}

void Reader::declaration() {
    const bool isTypedef = peek() == "typedef";
    bool isShared = false;
    do {
        const std::size_t first = at_;
        while (peek() != "=" && peek() != "," && peek() != ";") {
            at_ += nestingOf(peek()) > 0 ? bracketed().size() + 1 : 0;
            take();
        }
        const TextView head = text_.subspan(first, at_ - first);
        const Declarator declarator = declaratorOf(head);
        isShared = isShared || hasAny(head, {"local", "__local", "global", "__global", "static"});
        if (!isTypedef && !head.empty() && head.back().text != "}") {
            const Variable variable = declare(declarator, isShared && !declarator.hasStar);
            if (accept("=")) {
                graph_.copy(initialiser(), variable.node);
                graph_.influence(conditionsFrom(variable.depth), variable.node);
            }
        }
    } while (accept(","));
    expect(";");
}

void Reader::readGlobal(TextView declaration) {
    text_ = declaration;
    this->declaration();
    for (auto [name, variable] : variables_) {
        variable.isShared = true;
        analysis_.globals[name] = variable;
    }
}

Call Reader::readFunction(std::string_view name, std::size_t argumentCount) {
    const Nested nested(analysis_);
    const std::vector<Program::Function>& versions = analysis_.program.functions.at(name);
    call_ = {{}, graph_.add(), graph_.add()};
    std::generate_n(std::back_inserter(call_.arguments), argumentCount, [&] { return graph_.add(); });
    hasVersions_ = versions.size() > 1;
    returned_ = hasVersions_ ? graph_.add() : constant;
    bool isRead = false;
    for (const Program::Function& function : versions) {
        spend(function.parameters.size() + 1);
        std::vector<TextView> parameters = splitAt(function.parameters, ",");
        if (function.parameters.empty() ||
            (function.parameters.size() == 1 && function.parameters[0].text == "void")) {
            parameters.clear();
        }
        if (parameters.size() == argumentCount ||
            std::ranges::any_of(function.parameters, &Token::opensBranch)) {
            readVersion(function, parameters);
            isRead = true;
        }
    }
    require(isRead);
    if (hasGoto_) {
        graph_.steer(returned_);
    }
    return call_;
}

void Reader::readVersion(const Program::Function& function, const std::vector<TextView>& parameters) {
    text_ = function.body;
    at_ = 0;
    spend(text_.size());
    siteCounts_.clear();
    // From an #if among the parameters on, each of them may be any of the remaining arguments.
    std::size_t fixed = parameters.size();
    Node remaining = constant;
    if (fixed != call_.arguments.size()) {
        const auto branch = std::ranges::find_if(function.parameters, &Token::opensBranch);
        fixed = splitAt(TextView(function.parameters.begin(), branch), ",").size() -
                (branch->text == "," ? 0 : 1);
        require(fixed <= call_.arguments.size());
        // A pointer in a branch that this call leaves out must still point somewhere.
        remaining = graph_.either(combined(std::span(call_.arguments).subspan(fixed)),
                                  graph_.addressOf(graph_.add()));
    }
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        Declarator declarator = declaratorOf(parameters[index]);
        declarator.isArray = false;
        graph_.copy(index < fixed ? call_.arguments[index] : remaining, declare(declarator, false).node);
    }
    block();
    closeScope(0);
}

} // namespace kernelscope::flow
