#include "formats/printed_array.hpp"

#include "base/text.hpp"
#include "formats/table_layout.hpp"

#include <utility>

namespace kernelscope {
namespace {

/// Splits printed text into words and brackets, and skips comments and separators.
class PrintedTokens {
public:
    explicit PrintedTokens(std::string_view text) : rest_(text) {}

    /// Moves to the next token. Returns false at the end.
    bool advance() {
        commas = 0;
        while (!rest_.empty() &&
               (std::string_view(" \t\n,;").find(rest_.front()) != std::string_view::npos || isAtComment())) {
            commas += rest_.front() == ',' ? 1 : 0;
            line += rest_.front() == '\n' ? 1 : 0;
            rest_.remove_prefix(rest_.front() == '#' ? std::min(rest_.find('\n'), rest_.size()) : 1);
        }
        if (rest_.empty()) {
            return false;
        }
        const std::size_t length = rest_.front() == '"' ? std::min(rest_.find('"', 1), rest_.size() - 1) + 1
                                                        : rest_.find_first_of(" \t\n,;[](){}=");
        token = rest_.substr(0, std::max<std::size_t>(length, 1));
        rest_.remove_prefix(token.size());
        depth += opens() ? 1 : closes() ? -1 : 0;
        return true;
    }

    [[nodiscard]] bool opens() const { return token == "[" || token == "(" || token == "{"; }
    [[nodiscard]] bool closes() const { return token == "]" || token == ")" || token == "}"; }
    [[nodiscard]] bool isBefore(char c) const { return rest_.starts_with(c); }

    [[nodiscard]] InputError refusal(std::string_view cause) const {
        return InputError(SourceLine{.line = line}, "this is a printed list, and {} {}", excerpt(token),
                          cause);
    }

    /// Skips "dtype=float32" or "shape=(2, 3)", from its first word.
    void skipKeyword() {
        const std::int64_t outer = depth;
        for (int skipped = 0; (skipped < 2 || depth > outer) && advance();) {
            skipped = std::min(skipped + 1, 2);
        }
    }

    std::string_view token;
    std::int64_t depth = 0;
    std::uint64_t line = 1;
    std::uint64_t commas = 0; ///< Between the token and the one before.

private:
    /// A spreadsheet's #N/A is not a comment.
    [[nodiscard]] bool isAtComment() const {
        return rest_.starts_with('#') &&
               isComment({std::string(rest_.substr(0, rest_.find_first_of(" \t\n,;])}")))}, false);
    }

    std::string_view rest_;
};

std::optional<Number> printedValueOf(std::string_view token) {
    return token == "True" ? 1 : token == "False" ? 0 : parseNumber(token);
}

/// Whether a call of this name gives back the numbers that are written in it, as range(1, 5) does not.
bool onlyWraps(std::string_view name) {
    return name.starts_with("np.float") || name.starts_with("np.int") || name.starts_with("np.uint") ||
           name.ends_with("array") || name.ends_with("matrix") || name.ends_with("tensor") ||
           name.ends_with("Index");
}

/// Whether NumPy, pandas or PyTorch print `name=...` after the values.
bool describesArray(std::string_view name) {
    constexpr std::array<std::string_view, 8> names{"dtype", "shape",  "size",    "length",
                                                    "name",  "device", "grad_fn", "requires_grad"};
    return std::ranges::count(names, name) > 0;
}

/// What comes before the first bracket is a title, but a line without a word is data that would be lost.
void requireOnlyTitles(std::string_view text) {
    std::uint64_t titleLine = 0;
    std::optional<PrintedTokens> stray;
    for (PrintedTokens tokens(text); tokens.advance() && !tokens.opens();) {
        if (stray && stray->line != tokens.line) {
            break;
        }
        if (!printedValueOf(tokens.token) && !tokens.token.starts_with("\"[")) {
            titleLine = tokens.line;
            stray.reset();
        } else if (!stray && tokens.line != titleLine) {
            stray = tokens;
        }
    }
    if (stray) {
        throw stray->refusal("is not a part of it");
    }
}

void requireNothingLeftOut(const PrintedTokens& tokens) {
    if (tokens.token == "...") {
        throw tokens.refusal("stands for values that were left out; save the array with numpy.save");
    }
    if (tokens.commas > 1 && tokens.depth > (tokens.opens() ? 1 : 0)) {
        throw tokens.refusal("follows a missing value");
    }
}

} // namespace

bool isPrintedArray(std::string_view opening) {
    std::int64_t surplus = 0;
    for (PrintedTokens tokens(opening); tokens.advance();) {
        surplus += !printedValueOf(tokens.token) ? 0 : tokens.depth > 0 ? 1 : -1;
    }
    return surplus > 0;
}

void readPrintedArray(std::string_view text, const std::function<void(Number, bool)>& onValue) {
    requireOnlyTitles(text);
    PrintedTokens tokens(text);
    std::string_view outerBracket; // several lists in a row are the rows of one array, if they look alike
    bool hasValues = false;
    while (tokens.advance()) {
        const auto value = printedValueOf(tokens.token);
        requireNothingLeftOut(tokens);
        if (tokens.opens() && tokens.depth == 1) {
            if (std::exchange(outerBracket, tokens.token) != tokens.token && hasValues) {
                throw tokens.refusal("starts something else; keep only the list");
            }
        } else if (tokens.opens() || (tokens.closes() && tokens.depth >= 0) ||
                   (tokens.isBefore('(') && onlyWraps(tokens.token))) {
            continue;
        } else if (tokens.depth > 0 && tokens.isBefore('=') && describesArray(tokens.token)) {
            tokens.skipKeyword();
        } else if (tokens.depth > 0 && value) {
            onValue(*value, tokens.token.find_first_of(".eEnN") == std::string_view::npos ||
                                tokens.token.back() == 'e');
            hasValues = true;
        } else if (tokens.depth != 0 || hasValues ||
                   tokens.isBefore('(')) { // what comes before it is a title
            throw tokens.refusal(tokens.depth > 0 ? "is not a number" : "is not a part of it");
        }
    }
    if (tokens.depth != 0) {
        throw InputError("this is a printed list, and it ends before its closing bracket");
    }
}

} // namespace kernelscope
