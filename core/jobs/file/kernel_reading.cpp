// Guesses from a kernel's tokens which of its pointers it reads and writes, and how many dimensions its grid
// has. The draft of a job file is made from these guesses.
#include "jobs/file/kernel_reading.hpp"

#include "base/tokens.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace kernelscope {
namespace {

constexpr std::size_t maxCallDepth = 16;
/// The most casts and brackets around a pointer that are looked through.
constexpr std::size_t maxPointerWrappings = 16;

bool isUpdate(std::string_view token) {
    return isAmong(token, {"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "++", "--"});
}

/// The number of dimensions that a grid needs for get_global_id(axis).
std::size_t dimensionsUpTo(std::string_view axis) {
    if (axis == "2") {
        return 3;
    }
    if (axis == "1") {
        return 2;
    }
    return 1;
}

/// Finds the functions of a source, and follows a pointer through them. Positions are unsigned, so one before
/// the first token wraps around to a huge number. token() gives an empty token for it, so no caller has to
/// test the bounds.
class SourceReader {
public:
    explicit SourceReader(std::string_view source) : tokens_(tokensOf(source)), brackets_(tokens_.size()) {
        matchBrackets();
        for (std::size_t at = 0; at < tokens_.size(); ++at) {
            // A function's definition looks like `name(...) {`.
            if (isIdentifier(tokens_[at]) && token(at + 1) == "(" && token(partnerOf(at + 1) + 1) == "{" &&
                !isAmong(tokens_[at], {"if", "for", "while", "switch"})) {
                functions_.emplace(tokens_[at], at + 1);
            }
        }
    }

    [[nodiscard]] bool defines(std::string_view function) const { return functions_.contains(function); }

    /// The number of dimensions whose ids the function, or one that it calls, asks for.
    std::size_t dimensionsOf(std::string_view function, std::size_t depth = 0) {
        std::size_t dimensions = 1;
        if (depth > maxCallDepth || !defines(function) || !followed_.emplace(function, "").second) {
            return dimensions;
        }
        const auto [first, end] = bodyOf(function);
        for (std::size_t at = first; at < end; ++at) {
            if (isAmong(tokens_[at], {"get_global_id", "get_local_id", "get_group_id"})) {
                // The axis follows the function's name and its bracket.
                dimensions = std::max(dimensions, dimensionsUpTo(token(at + 2)));
            } else if (token(at + 1) == "(") {
                dimensions = std::max(dimensions, dimensionsOf(tokens_[at], depth + 1));
            }
        }
        return dimensions;
    }

    /// What the function, and those that it calls, do with the pointer of this name.
    ParameterUse useOf(std::string_view function, std::string_view pointer) {
        followed_.clear();
        use_ = {};
        follow(function, pointer, 0);
        return use_;
    }

private:
    /// Where one token lies among the brackets. SIZE_MAX stands for no position.
    struct Brackets {
        /// If the token is a bracket, the position of the matching one.
        std::size_t partner = SIZE_MAX;
        std::size_t enclosing = SIZE_MAX; ///< The innermost bracket that is open at this token.
        std::size_t commasBefore = 0;     ///< Between that bracket and this token.
    };

    /// Fills in `brackets_`.
    void matchBrackets() {
        // One entry for each bracket that is open, after a first one for the tokens outside all brackets.
        std::vector<Brackets> open(1);
        for (std::size_t at = 0; at < tokens_.size(); ++at) {
            brackets_[at] = open.back();
            if (nestingOf(tokens_[at]) > 0) {
                open.push_back({.enclosing = at});
            } else if (nestingOf(tokens_[at]) < 0 && open.size() > 1) {
                brackets_[at].partner = open.back().enclosing;
                brackets_[open.back().enclosing].partner = at;
                open.pop_back();
            } else if (tokens_[at] == ",") {
                ++open.back().commasBefore;
            }
        }
    }

    /// Empty beyond either end.
    [[nodiscard]] std::string_view token(std::size_t at) const {
        if (at >= tokens_.size()) {
            return "";
        }
        return tokens_[at];
    }

    /// The position of the matching bracket, or the end of the tokens if there is none.
    [[nodiscard]] std::size_t partnerOf(std::size_t at) const {
        if (at >= tokens_.size()) {
            return tokens_.size();
        }
        return std::min(brackets_[at].partner, tokens_.size());
    }

    /// The positions of the function's opening and closing braces.
    [[nodiscard]] std::pair<std::size_t, std::size_t> bodyOf(std::string_view function) const {
        const std::size_t brace = partnerOf(functions_.at(function)) + 1;
        return {brace, partnerOf(brace)};
    }

    /// The name of the function's parameter at this position. Empty if it has none.
    [[nodiscard]] std::string_view parameterOf(std::string_view function, std::size_t position) const {
        const std::size_t open = functions_.at(function);
        std::string_view name;
        for (std::size_t at = open; at < partnerOf(open); ++at) {
            if (brackets_[at].enclosing == open && brackets_[at].commasBefore == position &&
                isIdentifier(tokens_[at])) {
                name = tokens_[at];
            }
        }
        return name;
    }

    /// Notes in `use_` what the function does with the pointer of this name.
    void follow(std::string_view function, std::string_view pointer, std::size_t depth) {
        if (depth > maxCallDepth || !defines(function) || !followed_.emplace(function, pointer).second) {
            return;
        }
        const auto [first, end] = bodyOf(function);
        for (std::size_t at = first; at < end; ++at) {
            if (tokens_[at] == pointer && !isAmong(token(at - 1), {".", "->"})) {
                readMention(function, at, depth);
            }
        }
    }

    /// Whether the bracket at `close` ends a cast to a pointer, as in `(global int*)`.
    [[nodiscard]] bool isCast(std::size_t close) const {
        return token(close) == ")" && token(close - 1) == "*";
    }
    [[nodiscard]] bool isCall(std::size_t open) const {
        return token(open) == "(" && isIdentifier(token(open - 1));
    }

    /// Widens the range of tokens from `first` to `last`, which is a pointer, over the casts and bracketed
    /// sums around it. For example, `p` becomes `(global int*)(p + 1)`.
    void widenPointer(std::size_t& first, std::size_t& last) const {
        for (std::size_t step = 0; step < maxPointerWrappings; ++step) {
            // A subscript or an arrow binds more tightly than a cast, which then applies to the element.
            if (isCast(first - 1) && partnerOf(first - 1) < first && !isAmong(token(last + 1), {"[", "->"})) {
                first = partnerOf(first - 1);
            } else if (token(first - 1) == "(" && !isCall(first - 1) &&
                       isAmong(token(last + 1), {")", "+", "-"})) {
                --first;
                last = partnerOf(first);
            }
        }
    }

    /// Notes what the function does with the pointer whose name is at position `at`.
    void readMention(std::string_view function, std::size_t at, std::size_t depth) {
        std::size_t first = at;
        std::size_t last = at;
        widenPointer(first, last);
        // A star after a name is a product or a declaration, and not a dereference.
        const bool hasStar = token(first - 1) == "*" && !isIdentifier(token(first - 2));
        if (!hasStar && !isAmong(token(last + 1), {"[", "->"})) {
            readPointer(function, first, depth);
            return;
        }
        // Widen the tokens to the whole element, such as *p++ or p[i].x.
        if (hasStar) {
            --first;
        }
        if (hasStar && isAmong(token(last + 1), {"++", "--"})) {
            ++last;
        }
        while (isAmong(token(last + 1), {"[", ".", "->"})) {
            if (token(last + 1) == "[") {
                last = partnerOf(last + 1);
            } else {
                last += 2; // The . or ->, and the name of the field.
            }
        }
        // An & before the element makes it a pointer again, unless the & is a bitwise and.
        const bool takesAddress =
            token(first - 1) == "&" && (isAmong(token(first - 2), {"(", ",", "="}) || isCast(first - 2));
        if (takesAddress) {
            --first;
            widenPointer(first, last);
            readPointer(function, first, depth);
            return;
        }
        // The tokens are now one element. It is assigned to, or else read and perhaps updated.
        if (token(last + 1) == "=") {
            use_.isWritten = true;
            return;
        }
        use_.isRead = true;
        if (isUpdate(token(last + 1)) || isAmong(token(first - 1), {"++", "--"})) {
            use_.isWritten = true;
        }
    }

    /// Handles a pointer, starting at `first`, that is not dereferenced here. If it is copied to a variable
    /// or passed to a function, this follows it there. A built-in function is judged by its name.
    void readPointer(std::string_view function, std::size_t first, std::size_t depth) {
        if (token(first - 1) == "=") {
            // The variable is the name before the "=".
            follow(function, token(first - 2), depth + 1);
            return;
        }
        const std::size_t open = brackets_[first].enclosing;
        if (!isCall(open)) {
            return;
        }
        const std::string_view callee = token(open - 1);
        const std::size_t position = brackets_[first].commasBefore;
        if (defines(callee)) {
            follow(callee, parameterOf(callee, position), depth + 1);
            return;
        }
        const bool isAtomic = callee.starts_with("atom");
        // The first argument of an asynchronous copy is its destination.
        const bool writes = callee.starts_with("vstore") || callee.starts_with("write_image") ||
                            (callee.starts_with("async_work_group") && position == 0);
        if (isAtomic) {
            use_.isAtomic = true;
        }
        if (isAtomic || writes) {
            use_.isWritten = true;
        }
        // Asking for an image's size, or testing a pointer with `if (p)`, reads no element.
        if (!writes && !callee.starts_with("get_image") && callee != "if") {
            use_.isRead = true;
        }
        if (callee.starts_with("read_image") || callee.starts_with("write_image")) {
            use_.imageFunction = callee;
        }
    }

    std::vector<std::string_view> tokens_;
    std::vector<Brackets> brackets_;
    /// For each function, the position of the bracket that opens its parameters.
    std::map<std::string_view, std::size_t> functions_;
    /// The pairs of a function and a pointer that have been followed, so that none is followed twice.
    std::set<std::pair<std::string_view, std::string_view>> followed_;
    ParameterUse use_;
};

} // namespace

KernelReading readKernel(std::string_view source, const std::string& kernel,
                         const std::vector<std::string>& parameters) {
    SourceReader reader(source);
    KernelReading reading{.dimensions = reader.dimensionsOf(kernel)};
    for (const std::string& parameter : parameters) {
        reading.uses.push_back(reader.useOf(kernel, parameter));
    }
    return reading;
}

} // namespace kernelscope
