#include "base/includes.hpp"

#include "base/text.hpp"
#include "base/tokens.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <optional>

namespace kernelscope {
namespace {

/// Removes the next token or string from a line, with the blanks and comments before it. Empty at the end.
std::string_view takeTokenOrString(std::string_view& line) {
    while (!line.empty()) {
        const Lexeme lexeme = takeLexeme(line);
        if (lexeme.kind == Lexeme::Kind::Token || lexeme.kind == Lexeme::Kind::String) {
            return lexeme.text;
        }
    }
    return {};
}

/// If `line` starts with the tokens `first` and `second`, returns the text that follows them.
std::optional<std::string_view> textAfter(std::string_view line, std::string_view first,
                                          std::string_view second) {
    line = trimmed(line);
    if (takeLexeme(line).text != first || takeTokenOrString(line) != second) {
        return std::nullopt;
    }
    return line;
}

/// Returns FILE if the text starts with "FILE" or <FILE>, and otherwise nothing. It does not use the scanner,
/// because a backslash or a // has no special meaning in a file's name.
std::string_view headerNameIn(std::string_view text) {
    text = trimmed(text);
    if (!text.starts_with('"') && !text.starts_with('<')) {
        return {};
    }
    return text.substr(1, text.find_first_of("\">", 1) - 1);
}

/// Adds every #include and __has_include that occurs anywhere in the line.
void addIncludesOfLine(std::string_view line, PossibleIncludes& includes) {
    for (std::size_t at = 0; at < line.size(); ++at) {
        std::optional<std::string_view> operand;
        if (line[at] == '#') {
            operand = textAfter(line.substr(at), "#", "include");
        } else if (line.substr(at).starts_with("__has_include")) {
            operand = textAfter(line.substr(at), "__has_include", "(");
        }
        if (!operand) {
            continue;
        }
        if (const std::string_view name = headerNameIn(*operand); !name.empty()) {
            includes.names.push_back(name);
            continue;
        }
        // The operand is not a file's name, so it is taken for a macro. The exception is an #include that
        // follows other words on its line, which is only a mention in a comment.
        const std::string_view before = trimmed(line.substr(0, at));
        const bool isMentionInComment = line[at] == '#' && !before.empty() && !before.ends_with("*/");
        if (!isMentionInComment) {
            includes.includesByMacro = true;
        }
    }
}

/// The lines of a text, each with its line end.
std::vector<std::string_view> wholeLinesOf(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find('\n'), text.size() - 1);
        lines.push_back(text.substr(0, end + 1));
        text.remove_prefix(end + 1);
    }
    return lines;
}

/// The place that `#line NUMBER "FILE"` gives. Empty for any other line.
std::optional<SourceLine> placeInLineMark(std::string_view line) {
    std::optional<std::string_view> operands = textAfter(line, "#", "line");
    if (!operands) {
        return std::nullopt;
    }
    const Number number = parseNumber(takeTokenOrString(*operands)).value_or(0);
    const std::string_view file = takeTokenOrString(*operands);
    if (!file.starts_with('"')) {
        return std::nullopt;
    }
    const std::string_view name = trimmed(file.substr(1, file.find('"', 1) - 1));
    // The source may hold any number, and converting one that is out of range would be undefined.
    constexpr Number highestLine = 1e9;
    return SourceLine{std::string(name),
                      static_cast<std::uint64_t>(std::clamp<Number>(number, 0, highestLine))};
}

} // namespace

std::string_view includedFile(std::string_view line) {
    if (const auto operand = textAfter(line, "#", "include")) {
        return headerNameIn(*operand);
    }
    return {};
}

PossibleIncludes possibleIncludesOf(std::string_view source) {
    PossibleIncludes includes;
    for (const std::string_view line : wholeLinesOf(source)) {
        addIncludesOfLine(line, includes);
    }
    return includes;
}

std::string pathBeside(std::string_view includer, std::string_view name) {
    return (std::filesystem::path(includer).parent_path() / name).lexically_normal().generic_string();
}

std::string lineMark(const SourceLine& place) {
    std::string label = place.file;
    // These characters would end the directive's string, or start an escape in it.
    std::ranges::replace_if(label, [](char c) { return c == '"' || c == '\\' || c == '\n'; }, '_');
    return fmt::format("#line {} \"{}\"\n", place.line, label);
}

std::string withoutLineMarks(std::string_view source) {
    std::string text;
    for (const std::string_view line : wholeLinesOf(source)) {
        if (textAfter(line, "#", "line")) {
            text += "// ";
        }
        text += line;
    }
    return text;
}

std::vector<SourceLine> originsOfLines(std::string_view source) {
    std::vector<SourceLine> origins(1); // Lines count from 1, so entry 0 is unused.
    // `next` is the origin of the line that comes next. A program starts with the defines that KernelScope
    // adds, above the first #line directive. Those lines are in no file, and are reported under this name.
    SourceLine next{"(defines)", 1};
    for (const std::string& line : split(source, '\n')) {
        origins.push_back(next);
        ++next.line;
        if (const auto place = placeInLineMark(line)) {
            next = *place;
        }
    }
    return origins;
}

std::string withOriginalLines(std::string_view buildLog, std::string_view name, std::string_view source) {
    const std::string prefix = fmt::format("{}:", name);
    std::string log(buildLog);
    const std::vector<SourceLine> origins = originsOfLines(source);
    for (std::size_t at = log.find(prefix); at != std::string::npos; at = log.find(prefix, at + 1)) {
        // A compiler's message starts with its place. The name anywhere else in a line is left as it is.
        const bool startsLine = at == 0 || log[at - 1] == '\n';
        const std::uint64_t line = std::strtoull(&log[at + prefix.size()], nullptr, 10);
        if (startsLine && line > 0 && line < origins.size()) {
            const std::size_t placeLength = prefix.size() + fmt::to_string(line).size();
            log.replace(at, placeLength, fmt::format("{}:{}", origins[line].file, origins[line].line));
        }
    }
    return log;
}

} // namespace kernelscope
