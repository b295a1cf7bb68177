#include "formats/dispatch_file.hpp"

#include "formats/files.hpp"
#include "model/text.hpp"

#include <QRegularExpression>

#include <map>

namespace kernelscope {
namespace {

constexpr auto example = "  grid_size (8192, 0, 0)\n"
                         "  group_size (512, 0, 0)\n"
                         "  wave_size 64\n"
                         "  comment any text, optional";

struct Line {
    std::size_t number = 0;
    std::string value;
};

/// The lines that begin with a known word. Any other is a title or a note.
std::map<std::string, Line> knownLines(const std::vector<std::string>& lines) {
    static const QRegularExpression keyAndValue(
        R"(^(?|(grid_size|group_size|wave_size)\b\s*[:=]?|(comment)\b:?)(.*)$)",
        QRegularExpression::CaseInsensitiveOption);
    std::map<std::string, Line> known;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const auto match = keyAndValue.match(QString::fromStdString(lines[index]));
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

std::vector<std::uint64_t> numbersOf(const std::string& key, const Line& line, std::size_t most) {
    static const QRegularExpression list(
        R"(^\(?\s*(\d+(?:(?:\s*[,;x]\s*|\s+)\d+)*)\s*\)?\s*;?\s*(?:(?:#|//).*)?$)");
    static const QRegularExpression separator(R"(\D+)");
    const QStringList parts =
        list.match(QString::fromStdString(line.value)).captured(1).split(separator, Qt::SkipEmptyParts);
    if (parts.empty() || static_cast<std::size_t>(parts.size()) > most) {
        throw InputError("line {}: {} needs {}, not {}", line.number, key,
                         most == 1 ? "a whole number such as 64" : "whole numbers such as (512, 0, 0)",
                         excerpt(line.value));
    }
    std::vector<std::uint64_t> numbers;
    for (const QString& part : parts) {
        if (part.size() == 3 && part.front() == '0') {
            throw InputError("line {}: commas separate the axes in {}; write a number without them",
                             line.number, excerpt(line.value));
        }
        numbers.push_back(
            inContext(fmt::format("line {}", line.number), [&] { return parseCount(part.toStdString()); }));
    }
    numbers.resize(most, 0);
    return numbers;
}

Extent extentOf(const std::string& key, const Line& line) {
    const auto numbers = numbersOf(key, line, 3);
    return {numbers[0], numbers[1], numbers[2]};
}

std::string quotedContents(const std::vector<std::string>& lines) {
    constexpr std::size_t mostLines = 10;
    std::vector<std::string> shown;
    for (const std::string& line : lines) {
        if (!line.empty() && shown.size() < mostLines) {
            const std::string quoted = excerpt(line);
            shown.push_back("  " + quoted.substr(1, quoted.size() - 2));
        }
    }
    return shown.empty() ? "  (nothing)" : fmt::to_string(fmt::join(shown, "\n"));
}

} // namespace

DispatchFile parseDispatchSyntax(std::string_view text) {
    const std::vector<std::string> lines = split(text, '\n');
    std::map<std::string, Line> known = knownLines(lines);
    std::vector<std::string> missing{"grid_size", "group_size", "wave_size"};
    std::erase_if(missing, [&](const std::string& key) { return known.contains(key); });
    if (!missing.empty()) {
        throw InputError(
            "there is no line for {}. A valid dispatch file looks like this:\n{}\nThis one holds:\n{}",
            fmt::join(missing, ", "), example, quotedContents(lines));
    }
    return {{extentOf("grid_size", known["grid_size"]), extentOf("group_size", known["group_size"]),
             numbersOf("wave_size", known["wave_size"], 1).front()},
            known["comment"].value};
}

DispatchFile parseDispatchFile(std::string_view text) {
    DispatchFile file = parseDispatchSyntax(text);
    if (const auto error = dispatchError(DispatchRequest::of(file.dispatch))) {
        throw InputError("{}", *error);
    }
    return file;
}

DispatchFile readDispatchFile(const std::string& path) {
    const std::string text = readTextFile(path, maxDispatchFileBytes);
    return inContext(path, [&] { return parseDispatchFile(text); });
}

std::string formatDispatchFile(const DispatchFile& file) {
    const auto& [grid, group, wave] = file.dispatch;
    std::string text = fmt::format("grid_size ({})\ngroup_size ({})\nwave_size {}\n",
                                   fmt::join(grid.axes(), ", "), fmt::join(group.axes(), ", "), wave);
    if (!trimmed(file.comment).empty()) {
        text += fmt::format("comment {}\n", fmt::join(split(file.comment, '\n'), " "));
    }
    return text;
}

} // namespace kernelscope
