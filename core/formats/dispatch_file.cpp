// Reads and writes dispatch files: small text files that give the shape of a launch, with one key and its
// value on each line. `dispatchExample` below shows one.

#include "formats/dispatch_file.hpp"

#include "base/text.hpp"
#include "formats/files.hpp"

#include <QRegularExpression>

#include <map>

namespace kernelscope {
namespace {

constexpr auto dispatchExample = "  grid_size (8192, 0, 0)\n"
                                 "  group_size (512, 0, 0)\n"
                                 "  wave_size 64\n"
                                 "  comment any text, optional";

/// A line that starts with a key: its number from 1, and the text after the key.
struct Line {
    std::size_t number = 0;
    std::string value;
};

/// Returns the lines that begin with a known key, by their key in lower case. Other lines are ignored as
/// titles or notes.
std::map<std::string, Line> knownLines(const std::vector<std::string>& lines) {
    // The pattern has three alternatives for the key:
    // - grid_size, group_size or wave_size, with an optional : or = after it;
    // - items or variant. These are also ordinary words, so they count as keys only if a fitting value
    //   follows: a digit after items, and CASE:NAME or a lone name of four or more characters after variant;
    // - comment, with an optional colon.
    //
    // Because of the (?| that encloses them, group 1 is the key in every alternative. Group 2 is the value.
    static const QRegularExpression keyAndValue(
        R"(^(?|(grid_size|group_size|wave_size)\b\s*[:=]?|(items(?=[\s:=]+\d)|variant(?=[\s:=]+(?:\w+:|[a-z-]{4,}$)))\s*[:=]?|(comment)\b:?)(.*)$)",
        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression colourCode(R"(\x1B\[[\d;]*m)"); // in text that was copied from a terminal
    std::map<std::string, Line> known;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const auto match = keyAndValue.match(QString::fromStdString(lines[index]).remove(colourCode));
        if (!match.hasMatch()) {
            continue;
        }
        const Line line{index + 1, match.captured(2).trimmed().toStdString()};
        const auto [entry, isNew] = known.emplace(match.captured(1).toLower().toStdString(), line);
        if (!isNew && entry->second.value != line.value) {
            throw InputError("lines {} and {} both give {}; keep one", entry->second.number, line.number,
                             entry->first);
        }
    }
    return known;
}

/// Reads a list such as "(512, 2)" or "512x2", and fills it up with zeros to `most` numbers.
std::vector<std::uint64_t> numbersOf(const std::string& key, const Line& line, std::size_t most) {
    // Group 1 is the numbers, with a comma, a semicolon, an x or blanks between them. Brackets may surround
    // them, and a semicolon and a # or // comment may follow.
    static const QRegularExpression list(
        R"(^\(?\s*(\d+(?:(?:\s*[,;x]\s*|\s+)\d+)*)\s*\)?\s*;?\s*(?:(?:#|//).*)?$)");
    static const QRegularExpression separator(R"(\D+)");
    const QStringList parts =
        list.match(QString::fromStdString(line.value)).captured(1).split(separator, Qt::SkipEmptyParts);
    if (parts.empty() || static_cast<std::size_t>(parts.size()) > most) {
        throw InputError(SourceLine{.line = line.number}, "{} needs {}, not {}", key,
                         most == 1 ? "a whole number such as 64" : "whole numbers such as (512, 0, 0)",
                         excerpt(line.value));
    }
    std::vector<std::uint64_t> numbers;
    for (const QString& part : parts) {
        const bool isGroupOfThousands = part.size() == 3 && part.front() == '0'; // as in 1,024
        if (isGroupOfThousands) {
            throw InputError(SourceLine{.line = line.number},
                             "commas separate the axes in {}; write a number without them",
                             excerpt(line.value));
        }
        numbers.push_back(onLine(line.number, [&] { return parseCount(part.toStdString()); }));
    }
    numbers.resize(most, 0);
    return numbers;
}

Extent extentOf(const std::string& key, const Line& line) {
    const auto numbers = numbersOf(key, line, /*most=*/3);
    return {numbers[0], numbers[1], numbers[2]};
}

/// The first lines that are not empty, shortened and indented for an error message.
std::string indentedExcerpt(const std::vector<std::string>& lines) {
    constexpr std::size_t mostLines = 10;
    std::vector<std::string> shown;
    for (const std::string& line : lines) {
        if (!line.empty() && shown.size() < mostLines) {
            const std::string quoted = excerpt(line);
            shown.push_back("  " + quoted.substr(1, quoted.size() - 2)); // without the quotes
        }
    }
    if (shown.empty()) {
        return "  (nothing)";
    }
    return fmt::to_string(fmt::join(shown, "\n"));
}

/// The key of the first of the grid, the group and the wave that is not given. One of them must be missing.
const char* firstMissingKey(const DispatchSettings& values) {
    if (!values.grid) {
        return "grid_size";
    }
    return values.group ? "wave_size" : "group_size";
}

} // namespace

DispatchDraft parseDispatchDraft(std::string_view text) {
    DispatchDraft draft;
    for (const auto& [key, line] : knownLines(split(text, '\n'))) {
        if (key == "comment") {
            draft.comment = line.value;
        } else if (key == "variant") {
            draft.variant = lowerCase(line.value);
        } else if (key == "items") {
            draft.values.items = numbersOf(key, line, /*most=*/1).front();
        } else if (key == "wave_size") {
            draft.values.wave = numbersOf(key, line, /*most=*/1).front();
        } else if (key == "grid_size") {
            draft.values.grid = extentOf(key, line);
        } else {
            draft.values.group = extentOf(key, line);
        }
    }
    return draft;
}

DispatchFile parseDispatchFile(std::string_view text) {
    const auto [values, comment, variant] = parseDispatchDraft(text);
    if (!values.grid || !values.group || !values.wave) {
        throw InputError(
            "there is no line for {}. A valid dispatch file looks like this:\n{}\nThis one holds:\n{}",
            firstMissingKey(values), dispatchExample, indentedExcerpt(split(text, '\n')));
    }
    if (const auto error = dispatchError(values)) {
        throw InputError("{}", *error);
    }
    return {{*values.grid, *values.group, *values.wave}, comment, values.items, variant};
}

DispatchFile readDispatchFile(const std::string& path) {
    const std::string text = readTextFile(path, maxDispatchFileBytes);
    return inFile(path, [&] { return parseDispatchFile(text); });
}

std::string formatDispatchDraft(const DispatchDraft& draft) {
    std::string text;
    const auto& [grid, group, wave, items] = draft.values;
    if (grid) {
        text += fmt::format("grid_size ({})\n", fmt::join(grid->axes(), ", "));
    }
    if (group) {
        text += fmt::format("group_size ({})\n", fmt::join(group->axes(), ", "));
    }
    if (wave) {
        text += fmt::format("wave_size {}\n", *wave);
    }
    if (items) {
        text += fmt::format("items {}\n", *items);
    }
    if (!draft.variant.empty()) {
        text += fmt::format("variant {}\n", draft.variant);
    }
    if (!trimmed(draft.comment).empty()) {
        text += fmt::format("comment {}\n", fmt::join(split(draft.comment, '\n'), " "));
    }
    return text;
}

std::string formatDispatchFile(const DispatchFile& file) {
    const auto& [grid, group, wave] = file.dispatch;
    return formatDispatchDraft({{grid, group, wave, file.items}, file.comment, file.variant});
}

DispatchFile dispatchFileOf(const Result& row) {
    const auto grid = row.grid();
    const auto group = row.group();
    if (!grid || !group || !row.wave) {
        throw InputError("{} has no grid, group and wave to put in a dispatch file", row.label());
    }
    return {{*grid, *group, *row.wave},
            fmt::format("for {} on {}", row.label(), row.device),
            row.items,
            row.caseName + ':' + row.variant};
}

} // namespace kernelscope
