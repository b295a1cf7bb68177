// Reads the names of a struct's members from source text, since OpenCL has no query for them. addSource()
// splits a file into tokens and notes where each type is defined. The Parser later reads one definition, and
// gives up on whatever it cannot be sure of without a preprocessor.

#include "opencl/struct_members.hpp"

#include "base/record_layout.hpp"
#include "base/tokens.hpp"

#include <algorithm>
#include <utility>

namespace kernelscope {
namespace {

/// What `token` adds to the depth of nesting in one kind of bracket.
int nestingOf(std::string_view token, std::string_view opening, std::string_view closing) {
    if (token == opening) {
        return 1;
    }
    if (token == closing) {
        return -1;
    }
    return 0;
}

/// The source's tokens without qualifiers and attributes. A directive becomes the one token "#".
std::vector<std::string> declarationTokensOf(std::string_view source) {
    const std::vector<std::string_view> all = tokensOf(source);
    std::vector<std::string> tokens;
    bool isInAttribute = false;
    int attributeDepth = 0;
    for (std::size_t at = 0; at < all.size(); ++at) {
        const std::string_view token = all[at];
        if (token == "#") {
            tokens.emplace_back(token);
            at += directiveAtStartOf(std::span(all).subspan(at)).size() - 1;
        } else if (token == "__attribute__") {
            isInAttribute = true;
            attributeDepth = 0;
        } else if (isInAttribute) {
            attributeDepth += nestingOf(token, "(", ")");
            isInAttribute = attributeDepth > 0;
        } else if (token != "const" && token != "volatile") {
            tokens.emplace_back(token);
        }
    }
    return tokens;
}

/// Whether the word can be one of several in a type, as in "unsigned long int".
bool isIntegerKeyword(std::string_view word) {
    return isAmong(word, {"signed", "unsigned", "char", "short", "int", "long"});
}

} // namespace

/// Reads declarations. It describes a type by the suffixes that lead from a value of that type to its
/// innermost members, such as ".id" and ".at[0]". A type that is not known to be a struct has the one suffix
/// "".
class StructFinder::Parser {
public:
    using Suffixes = std::vector<std::string>;

    /// Thrown at anything but plain members: a union, a bit field, a pointer or a directive.
    struct NotPlain : std::exception {};

    explicit Parser(const StructFinder& finder) : finder_(finder) {}

    /// Finds the definition of `type` and reads it. A type without exactly one definition is not treated as a
    /// struct. The compiler may find it to be a number, as with a `real` that is defined under #if.
    Suffixes suffixesOf(const std::string& type) {
        if (finder_.definitions_.count(type) != 1 ||
            finder_.macroArguments_.contains(split(type, ' ').back())) {
            return {""};
        }
        // Jump to the definition, and come back afterwards, since this may be a member's type inside a
        // struct.
        const std::size_t resume = next_;
        next_ = finder_.definitions_.find(type)->second;
        Suffixes suffixes = readType();
        if (!type.starts_with("struct ")) {
            // A typedef may declare several names, each with its own dimensions.
            while (!takeIf(type)) {
                skipPast(",");
            }
            suffixes = prefixed(readDimensions(), suffixes);
        }
        next_ = resume;
        if (suffixes != Suffixes{""}) {
            members.structs.insert(split(type, ' ').back());
        }
        return suffixes;
    }

    StructMembers members;

private:
    // These limits end the reading of a definition that refers to itself, or that is huge.
    static constexpr std::size_t maxNesting = 32;
    static constexpr std::size_t maxTypesRead = 16 * RecordLayout::mostFields;

    static void require(bool isPlain) {
        if (!isPlain) {
            throw NotPlain();
        }
    }

    /// Puts `start` in front of each suffix.
    static Suffixes prefixed(const std::string& start, Suffixes suffixes) {
        for (std::string& suffix : suffixes) {
            suffix.insert(0, start);
        }
        return suffixes;
    }

    [[nodiscard]] const std::string& peek() const {
        require(next_ < finder_.tokens_.size() && finder_.tokens_[next_] != "#");
        return finder_.tokens_[next_];
    }

    const std::string& take() {
        const std::string& token = peek();
        ++next_;
        return token;
    }

    /// Takes the next token only if it is this one, and returns whether it was.
    bool takeIf(std::string_view token) {
        if (peek() != token) {
            return false;
        }
        ++next_;
        return true;
    }

    /// Takes all tokens up to and including `end`, which must come before the next semicolon.
    void skipPast(std::string_view end) {
        while (!takeIf(end)) {
            require(take() != ";");
        }
    }

    /// Reads any array dimensions, and returns "[0]" for each.
    std::string readDimensions() {
        std::string indices;
        while (takeIf("[")) {
            skipPast("]");
            indices += "[0]";
        }
        return indices;
    }

    /// Reads a type: a name, or a struct or an enum with its body.
    Suffixes readType() {
        ++depth_;
        ++typesRead_;
        require(depth_ <= maxNesting && typesRead_ <= maxTypesRead);
        Suffixes suffixes{""};
        std::string type = take();
        require(isIdentifier(type) && type != "union");
        if (type == "struct" || type == "enum") {
            std::string tag;
            if (isIdentifier(peek())) {
                tag = take();
            }
            if (!takeIf("{")) {
                suffixes = suffixesOf(type + ' ' + tag);
            } else if (type == "enum") {
                skipPast("}");
            } else {
                suffixes = readBody();
            }
        } else if (isIntegerKeyword(type)) {
            while (isIntegerKeyword(peek())) {
                take();
            }
        } else {
            members.types.insert(type);
            suffixes = suffixesOf(type);
        }
        --depth_;
        return suffixes;
    }

    /// Reads a struct's members, from after its opening brace to its closing brace.
    Suffixes readBody() {
        Suffixes suffixes;
        while (!takeIf("}")) {
            const Suffixes type = readType();
            do {
                const std::string& name = take();
                require(isIdentifier(name));
                members.names.insert(name);
                const std::string member = '.' + name + readDimensions();
                for (const std::string& suffix : type) {
                    suffixes.push_back(member + suffix);
                }
                require(suffixes.size() <= RecordLayout::mostFields);
            } while (takeIf(","));
            require(takeIf(";"));
        }
        return suffixes;
    }

    const StructFinder& finder_;
    std::size_t next_ = 0; ///< The position of the next token to read.
    std::size_t depth_ = 0;
    std::size_t typesRead_ = 0;
};

void StructFinder::addSource(std::string_view text) {
    const std::size_t start = tokens_.size();
    for (std::string& token : declarationTokensOf(text)) {
        tokens_.push_back(std::move(token));
    }
    tokens_.emplace_back("#"); // No declaration continues into the next file.
    // Note where each typedef and each `struct Tag {` starts.
    for (std::size_t at = start; at + 2 < tokens_.size(); ++at) {
        if (tokens_[at] == "typedef") {
            noteTypedef(at + 1);
        } else if (tokens_[at] == "struct" && tokens_[at + 2] == "{") {
            definitions_.emplace("struct " + tokens_[at + 1], at);
        }
    }
    // A type that is passed to a macro cannot be trusted: the macro may define it, while an #if leaves out
    // the definition that was found above.
    int braces = 0;
    int parentheses = 0;
    for (std::size_t at = start + 1; at + 1 < tokens_.size(); ++at) {
        braces += nestingOf(tokens_[at], "{", "}");
        parentheses += nestingOf(tokens_[at], "(", ")");
        const bool isArgument = parentheses > 0 && (tokens_[at - 1] == "(" || tokens_[at - 1] == ",") &&
                                (tokens_[at + 1] == ")" || tokens_[at + 1] == ",");
        const bool isSizeofOperand = at >= 2 && tokens_[at - 2] == "sizeof"; // sizeof(T) defines nothing.
        if (braces == 0 && isArgument && !isSizeofOperand) {
            macroArguments_.insert(tokens_[at]);
        }
    }
}

void StructFinder::noteTypedef(std::size_t start) {
    // Up to the semicolon that ends the typedef, a declared name is a word outside braces that is followed by
    // one of ; , or [.
    int depth = 0;
    for (std::size_t at = start; at + 1 < tokens_.size() && (depth > 0 || tokens_[at] != ";"); ++at) {
        const std::string& token = tokens_[at];
        const std::string& next = tokens_[at + 1];
        depth += nestingOf(token, "{", "}");
        if (depth == 0 && isIdentifier(token) && (next == ";" || next == "," || next == "[")) {
            definitions_.emplace(token, start);
        }
    }
}

std::optional<StructMembers> StructFinder::membersOf(const std::string& type) const {
    try {
        Parser parser(*this);
        for (const std::string& suffix : parser.suffixesOf(type)) {
            // Only a struct's suffixes start with a member. Anything else is a number or an array.
            if (!suffix.starts_with('.')) {
                return std::nullopt;
            }
            parser.members.paths.push_back(suffix.substr(1));
        }
        if (parser.members.paths.empty()) {
            return std::nullopt;
        }
        return parser.members;
    } catch (const Parser::NotPlain&) {
        return std::nullopt;
    }
}

} // namespace kernelscope
