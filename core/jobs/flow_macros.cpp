// The preprocessor of the data-flow analysis. It cannot tell which branch of an #if the compiler takes, so a
// statement is expanded with every definition that its macros may have. To keep the expansions few, those of
// one shape (see shapeOf()) count as one. require() throws Unreadable.
#include "jobs/flow_macros.hpp"

#include <algorithm>
#include <utility>

namespace kernelscope::flow {
namespace {

constexpr std::size_t maxExpandedTokens = 3'000'000;
constexpr std::size_t maxExpansions = 512;
constexpr std::size_t maxArgumentDepth = 64;
/// A token whose `statement` has this value is only a mark. In the text that waits to be expanded, it shows
/// where the body of the macro that it names ends.
constexpr std::uint32_t endOfMacro = UINT32_MAX;

/// Follows the conditional directives while their branches are joined into one text.
class BranchJoiner {
public:
    /// `name` is the word after the #. "if" also covers ifdef and ifndef, and "el" covers else and elif.
    void addDirective(std::string_view name) {
        std::string_view last = ";";
        if (!text.empty()) {
            last = text.back().text;
        }
        if (name.starts_with("if")) {
            startsMidStatement_.push_back(!isAmong(last, {";", "{", "}", ")", ":", "else"}));
            opensBranch_ = true;
        } else if (name.starts_with("el") && !startsMidStatement_.empty()) {
            // Joining the branches of `x = #if a; #else b; #endif` gives `x = a; b;`, which hides that b
            // reaches x. So an @ goes between the branches, which makes the function unreadable.
            if (startsMidStatement_.back() && last == ";") {
                text.push_back({"@"});
            }
            opensBranch_ = true;
        } else if (name == "endif" && !startsMidStatement_.empty()) {
            startsMidStatement_.pop_back();
        }
    }

    void add(std::string_view token) {
        text.push_back({.text = token, .opensBranch = opensBranch_});
        opensBranch_ = false;
    }

    Text text;

private:
    std::vector<bool> startsMidStatement_; ///< For each open #if, whether it began inside a statement.
    bool opensBranch_ = false;
};

/// Whether the tokens start with the `asm` of one shfl or redux that writes %0 and has its value in %0 or %1.
bool isWaveAssembly(std::span<const std::string_view> tokens) {
    // Strings have no tokens, so `asm volatile("shfl..." : ...` has its colon right after the bracket.
    if (tokens.size() < 4 || tokens[0] != "asm" || tokens[1] != "volatile" || tokens[2] != "(" ||
        tokens[3] != ":") {
        return false;
    }
    // The instruction's string, with its quotes, lies in the gap between those two tokens.
    const std::string_view code = gapBetween(tokens[2], tokens[3]);
    const std::string_view operands = code.substr(std::min(code.find(' '), code.size()));
    constexpr std::size_t afterTwoOperands = 8; // The length of " %0, %1,".
    return (code.starts_with("\"shfl.") || code.starts_with("\"redux.")) &&
           std::ranges::count(code, ';') == 1 &&
           (operands.starts_with(" %0, %1,") || operands.starts_with(" %0, %0,")) &&
           operands.find("%0", afterTwoOperands) == std::string_view::npos &&
           operands.find("%1", afterTwoOperands) == std::string_view::npos;
}

/// The text's shape, in which every number type becomes "int", and every number that starts with 1 to 9
/// becomes "1". The analysis treats texts of one shape alike. A 0 stays, since `while (0)` does not repeat.
std::string shapeOf(TextView body) {
    std::string shape;
    for (const Token& token : body) {
        if (isNumberType(token.text)) {
            shape += "int";
        } else if (token.text.front() >= '1' && token.text.front() <= '9') {
            shape += '1';
        } else {
            shape += token.text;
        }
        shape += ' ';
    }
    return shape;
}

} // namespace

Text Macros::read(std::string_view source) {
    const std::vector<std::string_view> tokens = tokensOf(source);
    spend(tokens.size());
    BranchJoiner branches;
    std::span<const std::string_view> rest(tokens);
    while (!rest.empty()) {
        if (rest.front() != "#") {
            branches.add(isWaveAssembly(rest) ? waveAssembly : rest.front());
            rest = rest.subspan(1);
            continue;
        }
        const auto directive = directiveAtStartOf(rest);
        rest = rest.subspan(directive.size());
        if (directive.size() > 2 && directive[1] == "define") {
            Text nameAndBody;
            for (const std::string_view token : directive.subspan(2)) {
                nameAndBody.push_back({token});
            }
            define(nameAndBody);
        } else if (directive.size() > 1) {
            branches.addDirective(directive[1]);
        }
    }
    return std::move(branches.text);
}

/// `directive` is what follows #define.
void Macros::define(TextView directive) {
    const std::string_view name = directive[0].text;
    Definition definition;
    std::size_t bodyStart = 1;
    // A bracket opens a list of parameters only if it touches the name.
    if (directive.size() > 1 && directive[1].text == "(" && gapBetween(name, directive[1].text).empty()) {
        bodyStart = partnerOf(directive, 1) + 1;
        definition.takesArguments = true;
        // The 3 tokens before the body that are not in the list are the name and the two brackets.
        for (const TextView parameter : splitAt(directive.subspan(2, bodyStart - 3), ",")) {
            if (!parameter.empty()) {
                // The tokens of "..." are three dots.
                definition.isVariadic = parameter.back().text == ".";
                const std::string_view parameterName =
                    parameter[0].text == "." ? "__VA_ARGS__" : parameter[0].text;
                definition.parameters.emplace(parameterName, definition.parameters.size());
            }
        }
    }
    const TextView rest = directive.subspan(bodyStart);
    definition.body.assign(rest.begin(), rest.end());
    add(name, std::move(definition));
}

/// Adds a definition to a macro: at the front if its shape is new, and otherwise at the back. A definition's
/// shape is its list of parameters together with the shape of its body.
void Macros::add(std::string_view name, Definition definition) {
    std::string shape;
    if (definition.takesArguments) {
        shape = "(";
    }
    for (const auto& [parameter, position] : definition.parameters) {
        shape.append(parameter).append(" ").append(std::to_string(position)).append(",");
    }
    Macro& macro = macros_[name];
    if (macro.shapes.insert(shape + '\n' + shapeOf(definition.body)).second) {
        macro.definitions.push_front(std::move(definition));
    } else {
        macro.definitions.push_back(std::move(definition));
    }
}

void Macros::allowUnexpanded(std::string_view name) {
    if (macros_.contains(name)) {
        add(name, {.body = {{name}}});
    }
}

void Macros::addWordsOf(std::string_view macro, std::set<std::string_view>& words) const {
    for (const Definition& definition : macros_.at(macro).definitions) {
        for (const Token& token : definition.body) {
            words.insert(token.text);
        }
    }
}

void Macros::spend(std::size_t tokens) {
    spent_ += tokens;
    require(spent_ <= maxExpandedTokens);
}

std::vector<Text> Macros::expansionsOf(TextView statement, std::set<std::string_view>& used) {
    std::vector<Text> expansions;
    std::set<std::string> shapes;
    hasPasted_ = false;
    std::size_t count = 0;
    do {
        require(++count <= maxExpansions);
        Text text = expand(statement, /*depth=*/0);
        // Without any choice this is the only expansion. Otherwise one expansion of each shape is kept.
        if (choices_.empty() || shapes.insert(shapeOf(text)).second) {
            expansions.push_back(std::move(text));
        }
    } while (chooseNext());
    used.merge(met_);
    met_.clear();
    return expansions;
}

const Macros::Definition& Macros::choose(const Macro& macro) {
    if (macro.definitions.size() == 1) {
        return macro.definitions.front();
    }
    spend(choices_.size());
    const auto choice = std::ranges::find(choices_, &macro, &Choice::macro);
    if (choice != choices_.end()) {
        return macro.definitions[choice->definition];
    }
    choices_.push_back({&macro});
    return macro.definitions.front();
}

/// Steps to the next combination of definitions, as an odometer does. Returns false after the last.
bool Macros::chooseNext() {
    while (!choices_.empty()) {
        Choice& choice = choices_.back();
        // One definition of each shape is enough, unless ## may have made a number or a type part of a name.
        const std::size_t count = hasPasted_ ? choice.macro->definitions.size() : choice.macro->shapes.size();
        ++choice.definition;
        if (choice.definition < count) {
            return true;
        }
        choices_.pop_back();
    }
    return false;
}

// A macro's body goes back onto the tokens that wait to be read, so the macros in it are expanded in turn. An
// endOfMacro mark follows the body, and the macro itself is not expanded again until that mark is reached.
Text Macros::expand(TextView text, std::size_t depth) {
    require(depth <= maxArgumentDepth);
    // read() has already counted a statement's first expansion.
    if (depth > 0 || !choices_.empty()) {
        spend(text.size());
    }
    Text done;
    Text pending(text.rbegin(), text.rend()); // The next token is at the back.
    while (!pending.empty()) {
        const Token token = pending.back();
        pending.pop_back();
        const auto found = macros_.find(token.text);
        if (token.statement == endOfMacro) {
            found->second.isExpanding = false;
            continue;
        }
        if (found == macros_.end() || found->second.isExpanding) {
            done.push_back(token);
            continue;
        }
        met_.insert(token.text);
        const Definition& definition = choose(found->second);
        Text arguments;
        if (definition.takesArguments) {
            dropEndsOfMacros(pending);
            // Without a bracket after it, the name of a macro with parameters is a plain word.
            if (pending.empty() || pending.back().text != "(") {
                done.push_back(token);
                continue;
            }
            arguments = takeArguments(pending);
        }
        const Text body = substitute(definition, arguments, depth);
        found->second.isExpanding = true;
        pending.push_back({token.text, endOfMacro});
        pending.insert(pending.end(), body.rbegin(), body.rend());
        pending.back().opensBranch = token.opensBranch;
    }
    return done;
}

/// Removes the endOfMacro marks that come next, so that their macros may be expanded again.
void Macros::dropEndsOfMacros(Text& pending) {
    while (!pending.empty() && pending.back().statement == endOfMacro) {
        macros_.at(pending.back().text).isExpanding = false;
        pending.pop_back();
    }
}

/// Removes the brackets that come next in `pending`, and returns what is between them.
Text Macros::takeArguments(Text& pending) {
    Text arguments;
    pending.pop_back();
    int depth = 1;
    while (true) {
        dropEndsOfMacros(pending);
        require(!pending.empty());
        const Token token = pending.back();
        pending.pop_back();
        depth += nestingOf(token.text);
        if (depth == 0) {
            spend(arguments.size());
            return arguments;
        }
        arguments.push_back(token);
    }
}

/// The macro's body with the arguments in place of its parameters.
Text Macros::substitute(const Definition& definition, TextView arguments, std::size_t depth) {
    std::vector<TextView> values = splitAt(arguments, ",");
    const std::size_t count = definition.parameters.size();
    if (definition.isVariadic && values.size() > count) {
        // The last parameter takes all the remaining arguments, with their commas.
        values[count - 1] =
            arguments.subspan(static_cast<std::size_t>(values[count - 1].data() - arguments.data()));
    }
    const Text& body = definition.body;
    spend(body.size() + 1);
    Text result;
    bool hasLeftOperand = false; // Whether the chain of ## so far has given a token to paste onto.
    for (std::size_t at = 0; at < body.size(); ++at) {
        std::string_view before;
        if (at > 0) {
            before = body[at - 1].text;
        }
        // A # turns the parameter after it into a string, and strings are left out.
        if (body[at].text == "##" || body[at].text == "#" || before == "#") {
            continue;
        }
        Text piece{body[at]};
        if (const auto parameter = definition.parameters.find(body[at].text);
            parameter != definition.parameters.end()) {
            TextView value;
            if (parameter->second < values.size()) {
                value = values[parameter->second];
            }
            const bool isPasted = before == "##" || (at + 1 < body.size() && body[at + 1].text == "##");
            // As in C, an argument is expanded first, unless it is next to a ##.
            if (isPasted) {
                piece.assign(value.begin(), value.end());
            } else {
                piece = expand(value, depth + 1);
            }
        }
        hasLeftOperand = hasLeftOperand && before == "##";
        append(result, piece, /*pastes=*/hasLeftOperand);
        hasLeftOperand = hasLeftOperand || !piece.empty();
    }
    return result;
}

/// Appends `more` to `text`. With `pastes`, the last token of `text` and the first of `more` become one, as
/// ## asks.
void Macros::append(Text& text, TextView more, bool pastes) {
    spend(more.size());
    // Nothing is pasted onto a comma, as in GNU's `, ## __VA_ARGS__`.
    if (pastes && !more.empty() && text.back().text != ",") {
        const std::string word = std::string(text.back().text).append(more.front().text);
        spend(word.size());
        hasPasted_ = true;
        text.back().text = *pastedWords_.insert(word).first;
        more = more.subspan(1);
    }
    text.insert(text.end(), more.begin(), more.end());
}

} // namespace kernelscope::flow
