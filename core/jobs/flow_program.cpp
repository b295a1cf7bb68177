// The first stage of the data-flow analysis. A Text is a list of tokens. It has all branches of each #if, one
// after another, so a macro may have several definitions and a statement several expansions. partnerOf()
// finds the bracket that closes another. require() throws Unreadable, for source that is not understood.
#include "jobs/flow_program.hpp"

#include "base/tokens.hpp"

#include <algorithm>
#include <utility>

namespace kernelscope::flow {
namespace {

/// Takes tokens one at a time, and finds where the declarations outside all functions end: at a semicolon
/// outside all brackets, or at the brace that closes a function.
class DeclarationEnds {
public:
    void add(std::string_view token) {
        if (depth_ == 0) {
            isFunction_ = token == "{" && last_ == ")";
        }
        last_ = token;
        depth_ += nestingOf(token);
        require(depth_ >= 0);
        isAtEnd_ = depth_ == 0 && (token == ";" || isFunction_);
    }

    /// Whether the tokens so far are whole declarations.
    [[nodiscard]] bool isAtEnd() const { return isAtEnd_; }

private:
    bool isAtEnd_ = true;
    int depth_ = 0;
    bool isFunction_ = false;
    std::string_view last_;
};

/// The length up to the first ; { or } outside round brackets, so that a macro's arguments are never cut.
std::size_t lengthOfStatement(TextView text) {
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at].text == "(") {
            at = partnerOf(text, at);
        } else if (text[at].text == ";" || text[at].text == "{" || text[at].text == "}") {
            return at + 1;
        }
    }
    return text.size();
}

/// Drops each __attribute__ and _Pragma with its brackets, and gives the other tokens the statement's number.
/// With `opensBranch`, the first token is marked as the first of a branch of an #if. A dropped token passes
/// that mark on to the next.
Text withoutAttributes(TextView text, std::uint32_t statement, bool opensBranch) {
    Text rest;
    for (std::size_t at = 0; at < text.size(); ++at) {
        opensBranch = opensBranch || text[at].opensBranch;
        if (text[at].text.front() == '_' &&
            isAmong(text[at].text, {"__attribute__", "__attribute", "_Pragma"})) {
            at = partnerOf(text, at + 1);
        } else {
            rest.push_back({text[at].text, statement, opensBranch});
            opensBranch = false;
        }
    }
    return rest;
}

/// Whether the text ends in `) {`, as the head of a function does.
bool opensFunction(TextView text) {
    return text.size() > 1 && text.back().text == "{" && text[text.size() - 2].text == ")";
}

/// The names of the functions that the text defines, which look like `type name(...) {`.
std::vector<std::string_view> functionNamesIn(TextView text) {
    std::vector<std::string_view> names;
    int depth = 0;
    std::size_t open = 0; // The latest ( outside all brackets. The name and the end of the type precede it.
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (depth == 0 && text[at].text == "(") {
            open = at;
        } else if (depth == 0 && text[at].text == "{" && open > 1 && text[at - 1].text == ")" &&
                   (text[open - 2].text == "*" || isIdentifier(text[open - 2].text))) {
            names.push_back(text[open - 1].text);
        }
        depth += nestingOf(text[at].text);
    }
    return names;
}

} // namespace

Declarator declaratorOf(TextView text) {
    Declarator declarator;
    bool isInBrackets = false;
    for (std::size_t at = 0; at < text.size() && text[at].text != "=" && text[at].text != ":"; ++at) {
        const std::string_view token = text[at].text;
        if (token == "[") {
            ++declarator.rank;
            at = partnerOf(text, at);
        } else if (token == "{") {
            at = partnerOf(text, at);
        } else if (token == "(") {
            // The only round brackets that are understood are those of a pointer to an array, as in (*a)[3].
            require(at + 1 < text.size() && text[at + 1].text == "*");
            isInBrackets = true;
        } else if (token == "*") {
            declarator.hasStar = true;
        } else if (token == ")") {
            // In (*a)[3], the pointer in brackets takes one subscript itself.
            require(declarator.rank == 0);
            declarator.rank = 1;
        } else {
            // The type's words come first, so the last word is the name.
            require(isIdentifier(token) && declarator.rank == 0);
            declarator.name = token;
        }
    }
    declarator.isArray = declarator.rank > 0 && !isInBrackets;
    return declarator;
}

Program::Program(std::span<const std::string> sources) {
    // A vector's components are fields too, and are never arrays.
    for (const char* component : {"x", "y", "z", "w", "lo", "hi", "even", "odd"}) {
        fieldRanks[component] = {0};
    }
    // All sources are read before any is expanded, so that the macros of each are known in the others.
    std::vector<Text> texts;
    for (const std::string& source : sources) {
        texts.push_back(macros.read(source));
    }
    for (const Text& text : texts) {
        for (const std::string_view name : functionNamesIn(text)) {
            // The name may also be a macro, in another branch of an #if. This lets it stay as it is too.
            macros.allowUnexpanded(name);
        }
    }
    for (const Text& text : texts) {
        addSource(text);
    }
}

void Program::addSource(TextView text) {
    DeclarationEnds ends;
    // The expansions of each statement of the current declaration, and the macros in them.
    std::vector<std::vector<Text>> statements;
    std::set<std::string_view> used;
    while (!text.empty()) {
        const TextView statement = text.first(lengthOfStatement(text));
        text = text.subspan(statement.size());
        ++statements_;
        statements.push_back(macros.expansionsOf(statement, used));
        for (Text& expansion : statements.back()) {
            expansion = withoutAttributes(expansion, statements_, statement.front().opensBranch);
        }
        // If one branch of an #if has a macro with this function's name, expanding it spoils the function's
        // head. No compiler sees both branches, so those expansions are dropped.
        if (ends.isAtEnd() && std::ranges::any_of(statements.back(), opensFunction)) {
            std::erase_if(statements.back(), [](const Text& each) {
                return !each.empty() && each.back().text == "{" && !opensFunction(each);
            });
        }
        // The first expansion alone decides where the declaration ends.
        for (const Token& token : statements.back().front()) {
            ends.add(token.text);
        }
        if (ends.isAtEnd()) {
            addVersions(statements, std::move(used));
            statements.clear();
            used.clear();
        }
    }
    require(ends.isAtEnd());
}

/// Adds a declaration once for each way to expand it. The nth version takes the nth expansion of each
/// statement. Other combinations of expansions need no versions of their own, because Reader lets all
/// versions of a function share their variables and conditions.
void Program::addVersions(const std::vector<std::vector<Text>>& statements, std::set<std::string_view> used) {
    const auto shared = std::make_shared<const std::set<std::string_view>>(std::move(used));
    const std::size_t versions = std::ranges::max_element(statements, {}, &std::vector<Text>::size)->size();
    for (std::size_t version = 0; version < versions; ++version) {
        DeclarationEnds ends;
        Text declaration;
        for (const std::vector<Text>& expansions : statements) {
            // A statement with fewer expansions starts over with its first.
            const Text& expansion = expansions[version % expansions.size()];
            if (version > 0) {
                // Each further version counts against the limit on the tokens of one program.
                macros.spend(expansion.size() + 1);
            }
            for (const Token& token : expansion) {
                declaration.push_back(token);
                ends.add(token.text);
                // One macro may expand to several declarations.
                if (ends.isAtEnd()) {
                    addDeclaration(declaration, shared);
                    declaration.clear();
                }
            }
        }
        require(ends.isAtEnd());
    }
}

void Program::addDeclaration(TextView text, const std::shared_ptr<const std::set<std::string_view>>& used) {
    addTypes(text);
    if (text.back().text == ";") {
        globals.emplace_back(text.begin(), text.end());
        return;
    }
    // Branches of an #if may give one body several heads. These are the positions at which their lists of
    // parameters open.
    std::vector<std::size_t> heads;
    std::size_t at = 0;
    for (; text[at].text != "{"; ++at) {
        if (nestingOf(text[at].text) > 0) {
            heads.push_back(at);
            at = partnerOf(text, at);
            require(at + 1 < text.size());
        }
    }
    for (const std::size_t open : heads) {
        if (open != heads.front()) {
            macros.spend(text.size());
        }
        const TextView parameters = text.subspan(open + 1, partnerOf(text, open) - open - 1);
        const TextView body = text.subspan(at);
        std::string_view name;
        if (open > 0) {
            name = text[open - 1].text;
        }
        functions[name].push_back({{parameters.begin(), parameters.end()}, {body.begin(), body.end()}, used});
    }
}

void Program::addTypes(TextView text) {
    for (std::size_t at = 0; at + 2 < text.size(); ++at) {
        if (text[at].text == "typedef") {
            std::size_t end = at;
            for (; end < text.size() && text[end].text != ";"; ++end) {
                if (text[end].text == "{") {
                    end = partnerOf(text, end);
                }
            }
            addTypedef(text.subspan(at, end - at));
        } else if (text[at].text == "struct" || text[at].text == "union") {
            const bool hasTag = text[at + 1].text != "{";
            const std::size_t open = hasTag ? at + 2 : at + 1;
            if (text[open].text == "{") {
                addFields(text.subspan(open + 1, partnerOf(text, open) - open - 1));
            }
        }
    }
}

void Program::addTypedef(TextView text) {
    macros.spend(text.size());
    for (const TextView part : splitAt(text, ",")) {
        const Declarator declarator = declaratorOf(part);
        types.insert(declarator.name);
        if (declarator.hasStar) {
            pointerTypes.insert(declarator.name);
        }
    }
}

void Program::addFields(TextView text) {
    macros.spend(text.size());
    for (const TextView line : splitAt(text, ";")) {
        for (const TextView part : splitAt(line, ",")) {
            const Declarator field = declaratorOf(part);
            fieldRanks[field.name].insert(field.isArray ? field.rank : 0);
        }
    }
}

} // namespace kernelscope::flow
