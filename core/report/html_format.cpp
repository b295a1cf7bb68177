// Prints a Report as a fragment of a web page. formats.hpp declares the functions.

#include "base/text.hpp"
#include "report/formats.hpp"

#include <QString>

namespace kernelscope {
namespace {

std::string escaped(const std::string& text) {
    return QString::fromStdString(text).toHtmlEscaped().toStdString();
}

/// A paragraph, with the headline in bold before the text. Note::lead() is the headline with its full stop.
std::string htmlOfNote(const Note& note) {
    if (!note.headline.empty()) {
        return fmt::format("<p><b>{}</b> {}</p>\n", escaped(note.lead()), escaped(note.text));
    }
    if (!note.text.empty()) {
        return htmlElement("p", note.text);
    }
    return "";
}

/// `tag` is "th" or "td".
std::string htmlOfRow(const Table& table, const std::vector<std::string>& cells, const char* tag) {
    std::string html = "<tr>";
    for (std::size_t index = 0; index < cells.size(); ++index) {
        std::string attributes;
        if (table.columns.at(index).content == Table::Content::Numbers) {
            attributes = R"( class="number")";
        }
        html += fmt::format("<{0}{1}>{2}</{0}>", tag, attributes, escaped(cells[index]));
    }
    return html + "</tr>\n";
}

std::string htmlOfTable(const Table& table) {
    std::string html;
    std::span<const Table::Row> rows = table.rows;
    if (rows.size() > mostRowsInHtml) {
        html += htmlElement("p", fmt::format("The first {} of {} rows.", mostRowsInHtml, rows.size()));
        rows = rows.first(mostRowsInHtml);
    }
    html += "<div><table>\n";
    std::vector<std::string> titles;
    for (const Table::Column& column : table.columns) {
        titles.push_back(column.title);
    }
    if (table.hasHeader()) {
        html += htmlOfRow(table, titles, "th");
    }
    for (const Table::Row& row : rows) {
        html += htmlOfRow(table, row.cells, "td");
    }
    return html + "</table></div>\n";
}

} // namespace

std::string htmlElement(std::string_view tag, const std::string& text) {
    return fmt::format("<{0}>{1}</{0}>\n", tag, escaped(text));
}

std::string formatHtml(const Report& report, int headingLevel) {
    std::string html;
    if (!report.headline.empty()) {
        html += htmlElement(fmt::format("h{}", headingLevel), report.headline);
    }
    html += htmlOfNote({.text = report.subject});
    for (const Figure& figure : report.figures) {
        html += fmt::format("<p><b>{}</b> ({})</p>\n", escaped(figure.value), escaped(figure.caption));
    }
    html += htmlOfNote(report.change);
    for (const Caveat& caveat : report.caveats) {
        html += htmlOfNote({"Warning:", caveat.text() + '.'});
    }
    for (const Note& note : report.notes) {
        html += htmlOfNote(note);
    }
    for (const Table& table : report.tables) {
        if (!table.rows.empty()) {
            html += htmlOfTable(table);
        }
    }
    return html;
}

} // namespace kernelscope
