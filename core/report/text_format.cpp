// Prints a Report as plain text for a terminal. formats.hpp declares formatText().

#include "base/text.hpp"
#include "report/formats.hpp"
#include "report/text_table.hpp"

namespace kernelscope {
namespace {

/// A note's text follows its headline on the same line. A text of several lines goes below it, indented.
std::string textOfNote(const Note& note) {
    if (note.headline.empty() && note.text.empty()) {
        return "";
    }
    if (note.headline.empty()) {
        return note.text + '\n';
    }
    if (note.text.find('\n') == std::string::npos) {
        // lead() is the headline with a full stop, unless it ends in a colon.
        return note.lead() + ' ' + note.text + '\n';
    }
    std::string text = note.headline + '\n';
    for (const std::string& line : split(note.text, '\n')) {
        text += "   " + line + '\n';
    }
    return text;
}

std::string textOfTable(const Table& table) {
    std::vector<TextTable::Heading> headings;
    for (const Table::Column& column : table.columns) {
        headings.push_back({column.title, column.content == Table::Content::Numbers});
    }
    TextTable layout(headings);
    for (const Table::Row& row : table.rows) {
        layout.makeRoomFor(row.cells);
    }
    std::string text;
    if (table.hasHeader()) {
        text = layout.header();
    }
    for (const Table::Row& row : table.rows) {
        text += layout.line(row.cells);
    }
    return text;
}

/// Everything below the headline.
std::string textOfBody(const Report& report) {
    std::string text;
    for (const Figure& figure : report.figures) {
        text += fmt::format("{} ({})\n", figure.value, figure.caption);
    }
    text += textOfNote(report.change);
    for (const Caveat& caveat : report.caveats) {
        text += "warning: " + caveat.text() + '\n';
    }
    for (const Note& note : report.notes) {
        text += textOfNote(note);
    }
    for (const Table& table : report.tables) {
        if (table.rows.empty()) {
            continue;
        }
        if (!text.empty()) {
            text += '\n';
        }
        text += textOfTable(table);
    }
    return text;
}

} // namespace

std::string formatText(const Report& report, std::string_view indent) {
    std::string text = report.headline;
    if (!report.subject.empty()) {
        text += " (" + report.subject + ')';
    }
    if (!text.empty()) {
        text += '\n';
    }
    // Append the body, with `indent` before each line that is not empty.
    bool isAtStartOfLine = true;
    for (const char character : textOfBody(report)) {
        if (isAtStartOfLine && character != '\n') {
            text += indent;
        }
        text += character;
        isAtStartOfLine = character == '\n';
    }
    // Control characters become spaces, so that text from a file cannot send escape sequences to a terminal.
    return printable(text);
}

std::string formatText(std::span<const Report> sections) {
    std::string text;
    for (const Report& section : sections) {
        const std::string part = formatText(section);
        if (!text.empty() && !part.empty()) {
            text += '\n';
        }
        text += part;
    }
    return text;
}

} // namespace kernelscope
