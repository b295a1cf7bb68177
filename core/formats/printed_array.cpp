#include "formats/printed_array.hpp"

#include "base/text.hpp"
#include "formats/table_cells.hpp"

namespace kernelscope {
namespace {

/// Splits printed text into words and brackets, and skips comments and separators.
class PrintedTokens {
public:
    explicit PrintedTokens(std::string_view text) : rest_(text) {}

    /// Moves to the next token. Returns false at the end.
    bool advance() {
        skipSeparatorsAndComments();
        if (rest_.empty()) {
            return false;
        }
        token = rest_.substr(0, lengthOfNextToken());
        rest_.remove_prefix(token.size());
        if (opens()) {
            ++depth;
        } else if (closes()) {
            --depth;
        }
        return true;
    }

    [[nodiscard]] bool opens() const { return token == "[" || token == "(" || token == "{"; }
    [[nodiscard]] bool closes() const { return token == "]" || token == ")" || token == "}"; }
    /// Whether `c` follows the token directly, with no blank between them.
    [[nodiscard]] bool isBefore(char c) const { return rest_.starts_with(c); }

    /// An error about the current token. `cause` continues a sentence whose subject is that token.
    [[nodiscard]] InputError refusal(std::string_view cause) const {
        return InputError(SourceLine{.line = line}, "this is a printed list, and {} {}", excerpt(token),
                          cause);
    }

    /// Skips "dtype=float32" or "shape=(2, 3)". The current token must be its first word.
    void skipKeyword() {
        const std::int64_t outerDepth = depth;
        advance();                 // the =
        bool hasToken = advance(); // the value, or its opening bracket
        while (hasToken && depth > outerDepth) {
            hasToken = advance();
        }
    }

    std::string_view token;
    std::int64_t depth = 0; ///< How many brackets are open after the token.
    std::uint64_t line = 1;
    std::uint64_t commas = 0; ///< How many commas stand between the token and the one before.

private:
    void skipSeparatorsAndComments() {
        commas = 0;
        while (!rest_.empty()) {
            const char next = rest_.front();
            if (isAtComment()) {
                rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
                continue;
            }
            if (next == ',') {
                ++commas;
            } else if (next == '\n') {
                ++line;
            } else if (next != ' ' && next != '\t' && next != ';') {
                return;
            }
            rest_.remove_prefix(1);
        }
    }

    /// A token is a text in double quotes, a word, a bracket or an =. Returns npos if it runs to the end.
    [[nodiscard]] std::size_t lengthOfNextToken() const {
        if (rest_.front() == '"') {
            const std::size_t closingQuote = std::min(rest_.find('"', 1), rest_.size() - 1);
            return closingQuote + 1;
        }
        // A bracket or an = is found at position 0, and is a token of one character.
        return std::max<std::size_t>(rest_.find_first_of(" \t\n,;[](){}="), 1);
    }

    /// Whether a comment starts here. A spreadsheet's #N/A also starts with a #, but is not a comment.
    [[nodiscard]] bool isAtComment() const {
        if (!rest_.starts_with('#')) {
            return false;
        }
        // isComment() judges a row of a table, so the word is passed as a row of one cell.
        const std::string word(rest_.substr(0, rest_.find_first_of(" \t\n,;])}")));
        return isComment({word}, /*mayBeLabel=*/false);
    }

    std::string_view rest_;
};

std::optional<Number> printedValueOf(std::string_view token) {
    if (token == "True") {
        return 1;
    }
    if (token == "False") {
        return 0;
    }
    return parseNumber(token);
}

bool isPrintedAsInteger(std::string_view token) {
    // An e marks an exponent, and an n marks "inf" or "nan".
    return token == "True" || token == "False" || token.find_first_of(".eEnN") == std::string_view::npos;
}

/// Whether a call of this name stands for just the numbers that are written in it. array([1, 5]) does, and
/// range(1, 5) does not.
bool isWrapperCall(std::string_view name) {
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

/// The text before the first bracket is skipped as a title. This refuses a line there that has only numbers,
/// since it is data that would be lost.
void requireOnlyTitles(std::string_view text) {
    std::uint64_t titleLine = 0; // The last line that had a word.
    // A copy of the scanner at the first number of a line that has had no word so far.
    std::optional<PrintedTokens> strayNumber;
    PrintedTokens tokens(text);
    while (tokens.advance() && !tokens.opens()) {
        if (strayNumber && strayNumber->line != tokens.line) {
            break; // The number's line has ended without a word.
        }
        // A list within double quotes counts as data, like a number.
        const bool isWord = !printedValueOf(tokens.token) && !tokens.token.starts_with("\"[");
        if (isWord) {
            titleLine = tokens.line;
            strayNumber.reset();
        } else if (!strayNumber && tokens.line != titleLine) {
            strayNumber = tokens;
        }
    }
    if (strayNumber) {
        throw strayNumber->refusal("is not a part of it");
    }
}

/// Refuses the "..." of a shortened array, and a token after two commas within a list, as in [1,,3].
void requireNothingLeftOut(const PrintedTokens& tokens) {
    if (tokens.token == "...") {
        throw tokens.refusal("stands for values that were left out; save the array with numpy.save");
    }
    // `depth` already counts an opening bracket, although the commas before it stand outside it.
    const std::int64_t depthOutsideList = tokens.opens() ? 1 : 0;
    if (tokens.commas > 1 && tokens.depth > depthOutsideList) {
        throw tokens.refusal("follows a missing value");
    }
}

} // namespace

bool isPrintedArray(std::string_view opening) {
    std::uint64_t inBrackets = 0;
    std::uint64_t outside = 0;
    PrintedTokens tokens(opening);
    while (tokens.advance()) {
        if (!printedValueOf(tokens.token)) {
            continue;
        }
        if (tokens.depth > 0) {
            ++inBrackets;
        } else {
            ++outside;
        }
    }
    return inBrackets > outside;
}

void readPrintedArray(std::string_view text, const std::function<void(Number, bool)>& onValue) {
    requireOnlyTitles(text);
    PrintedTokens tokens(text);
    // Brackets and calls such as array( are passed over. Any other token is judged by where it stands.
    // Outside all brackets, it must be a title above the first value. Inside, it must be a number, or a
    // remark such as dtype=float32.
    std::string_view outerBracket;
    bool hasValues = false;
    while (tokens.advance()) {
        requireNothingLeftOut(tokens);
        if (tokens.opens() && tokens.depth == 1) {
            // Several lists in a row are the rows of one array, if they have the same kind of bracket.
            if (hasValues && tokens.token != outerBracket) {
                throw tokens.refusal("starts something else; keep only the list");
            }
            outerBracket = tokens.token;
            continue;
        }
        // A closing bracket that has no opening one makes the depth negative, and is refused below.
        const bool isBracket = tokens.opens() || (tokens.closes() && tokens.depth >= 0);
        if (isBracket || (tokens.isBefore('(') && isWrapperCall(tokens.token))) {
            continue;
        }
        if (tokens.depth <= 0) {
            const bool isTitle = tokens.depth == 0 && !hasValues && !tokens.isBefore('(');
            if (!isTitle) {
                throw tokens.refusal("is not a part of it");
            }
        } else if (tokens.isBefore('=') && describesArray(tokens.token)) {
            tokens.skipKeyword();
        } else if (const auto value = printedValueOf(tokens.token)) {
            onValue(*value, isPrintedAsInteger(tokens.token));
            hasValues = true;
        } else {
            throw tokens.refusal("is not a number");
        }
    }
    if (tokens.depth != 0) {
        throw InputError("this is a printed list, and it ends before its closing bracket");
    }
}

} // namespace kernelscope
