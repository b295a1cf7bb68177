// Prints a Report as Markdown, for a comment on a pull request. formats.hpp declares formatMarkdown().

#include "base/text.hpp"
#include "report/formats.hpp"
#include "report/text_table.hpp"

#include <QString>

namespace kernelscope {
namespace {

/// Wraps the text in a code span. Only there is a user's text safe from becoming markup, a link or a mention.
std::string codeSpan(const std::string& text) {
    if (text.empty()) {
        return "";
    }
    QString code = QString::fromStdString(printable(text));
    // A newline or a bar would end a table's cell, even inside a code span. So a newline becomes a space, and
    // a bar gets a backslash before it. If the text has a backslash there already, a space is first put
    // between the two, since that backslash would otherwise cancel the new one.
    code.replace('\n', ' ').replace(R"(\|)", R"(\ |)").replace('|', R"(\|)");
    // The fence is the backticks around the span. It must be longer than any run of backticks in the text,
    // and must not touch one.
    QString fence = "`";
    while (code.contains(fence)) {
        fence += '`';
    }
    if (fence.size() > 1) {
        code = ' ' + code + ' ';
    }
    return (fence + code + fence).toStdString();
}

/// A note's headline, which lead() gives with its full stop, is in bold. A verbatim note holds text from a
/// user or a driver, so both of its parts go into code spans instead.
std::string markdownOfNote(const Note& note) {
    std::string lead = note.lead();
    std::string text = note.text;
    if (note.isVerbatim) {
        lead = codeSpan(lead);
        text = codeSpan(text);
    } else if (!lead.empty()) {
        lead = "**" + lead + "**";
    }
    return std::string(trimmed(lead + ' ' + text));
}

std::string markdownOfTable(const Table& table) {
    std::string header = "|";
    // `alignment` is the line below the header. "--:" in it aligns a column to the right.
    std::string alignment = "|";
    for (const Table::Column& column : table.columns) {
        header += ' ' + column.title + " |";
        alignment += column.content == Table::Content::Numbers ? "--:|" : "---|";
    }
    std::string text = header + '\n' + alignment;
    for (const Table::Row& row : table.rows) {
        text += "\n|";
        for (std::size_t index = 0; index < row.cells.size(); ++index) {
            const Table::Content content = table.columns.at(index).content;
            std::string cell = row.cells[index];
            // Names come from a user or a driver, and Words are KernelScope's own.
            if (content == Table::Content::Names) {
                cell = codeSpan(cell);
            } else if (content == Table::Content::Words && row.isHighlighted) {
                cell = fmt::format("**{}**", cell);
            }
            text += ' ' + cell + " |";
        }
    }
    return text;
}

} // namespace

std::string formatMarkdown(const Report& report) {
    std::vector<std::string> paragraphs;
    if (!report.headline.empty()) {
        paragraphs.push_back("**" + report.headline + "**");
        if (!report.subject.empty()) {
            paragraphs.back() += " (" + report.subject + ')';
        }
    }
    for (const Figure& figure : report.figures) {
        paragraphs.push_back(fmt::format("{} ({})", figure.value, figure.caption));
    }
    paragraphs.push_back(markdownOfNote(report.change));
    for (const Caveat& caveat : report.caveats) {
        paragraphs.push_back("Warning: " +
                             markdownOfNote({.text = caveat.text() + '.', .isVerbatim = caveat.isVerbatim}));
    }
    for (const Note& note : report.notes) {
        paragraphs.push_back(markdownOfNote(note));
    }
    for (const Table& table : report.tables) {
        if (!table.rows.empty()) {
            paragraphs.push_back(markdownOfTable(table));
        }
    }
    std::erase(paragraphs, "");
    return fmt::format("{}\n", fmt::join(paragraphs, "\n\n"));
}

} // namespace kernelscope
