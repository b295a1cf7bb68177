#include "formats/table_layout.hpp"

#include "base/text.hpp"
#include "formats/csv.hpp"
#include "formats/table_preamble.hpp"

#include <QRegularExpression>

#include <algorithm>
#include <functional>

namespace kernelscope {
namespace {

using Rows = std::vector<NumberedRow>;

Rows rowsOf(std::string_view text, char separator) {
    Rows rows;
    CsvReader reader(separator, [&](Row cells, std::uint64_t line) {
        while (trimmed(cells.back()).empty()) {
            cells.pop_back();
        }
        const bool isCommentRow = isComment(cells, separator != ' ');
        rows.push_back({std::move(cells), line, isCommentRow});
    });
    reader.feed(text);
    reader.finish();
    return rows;
}

bool holdsData(const NumberedRow& row) {
    return !row.isComment && std::ranges::any_of(row.cells, isNumberCell);
}

std::ptrdiff_t countDataRows(const Rows& rows) {
    return std::ranges::count_if(rows, holdsData);
}

/// Returns the second half of the rows with numbers. They are typical of the data, since titles come first.
Rows laterRows(const Rows& rows) {
    Rows later;
    for (const NumberedRow& row : rows) {
        if (holdsData(row)) {
            later.push_back(row);
        }
    }
    later.erase(later.begin(), later.begin() + (std::ssize(later) / 2));
    return later;
}

template <typename Predicate>
bool holdsForMost(const Rows& rows, const Predicate& predicate) {
    return 2 * std::ranges::count_if(rows, predicate, &NumberedRow::cells) > std::ssize(rows);
}

std::string headingOf(std::string_view cell) {
    cell = trimmed(cell);
    if (cell.starts_with('#')) {
        cell.remove_prefix(1);
    }
    return std::string(trimmed(cell));
}

/// "1,5" on every line is two columns or one with a decimal comma. Only a header or --column tells which.
bool commaSeparates(const Rows& rows, const std::string& column) {
    static const QRegularExpression oneNumber(R"(^[-+]?[\d.]+(?:,\d+(?:[eE][-+]?\d+)?)?$)");
    const auto isHeading = [](const NumberedRow& row) {
        return std::ranges::none_of(row.cells, isValueCell);
    };
    const auto data = std::ranges::find_if_not(rows, isHeading);
    const bool mayBeOneNumber = std::all_of(data, rows.end(), [&](const NumberedRow& row) {
        const std::string joined = fmt::to_string(fmt::join(row.cells, ","));
        return isHeading(row) || (cellMatches(oneNumber, joined) && isNumberCell(joined));
    });
    if (!mayBeOneNumber) {
        return true;
    }
    if (data != rows.begin()) {
        return std::prev(data)->cells.size() > 1;
    }
    const auto pair = std::ranges::find(rows, 2, [](const NumberedRow& row) { return row.cells.size(); });
    if (column.empty() && pair != rows.end()) {
        throw InputError(SourceLine{.line = pair->line},
                         "in \"{}\" the comma may be a decimal comma or a separator; add a header line, "
                         "or pick a column with {} 1",
                         fmt::join(pair->cells, ","), Option{"--column"});
    }
    return true;
}

/// For text that has only one column, returns a separator that splits none of its numbers, usually a tab.
char findSeparator(std::string_view text, const std::string& column) {
    const auto splitsRows = [](const Rows& rows) {
        const auto isSplit = [](const NumberedRow& row) { return row.cells.size() > 1; };
        return std::ranges::any_of(laterRows(rows), isSplit) ||
               std::ranges::any_of(rows, [&](const NumberedRow& row) {
                   return isSplit(row) && std::ranges::all_of(row.cells, isNumberCell);
               });
    };
    const Rows byCommas = rowsOf(text, ',');
    for (const char separator : {';', '\t', '|'}) {
        const Rows rows = rowsOf(text, separator);
        // A character that only occurs in a few labels of a comma-separated table is not the separator.
        if (splitsRows(rows) && 2 * countDataRows(rows) >= countDataRows(byCommas)) {
            return separator;
        }
    }
    if (splitsRows(byCommas)) {
        return commaSeparates(byCommas, column) ? ',' : '\t';
    }
    if (splitsRows(rowsOf(text, ' '))) {
        return ' ';
    }
    // One column, whose heading may hold spaces and whose lines may end in a separator.
    const auto ending = text.find_last_not_of(" \t\n");
    if (ending != std::string_view::npos && (text[ending] == ',' || text[ending] == ';')) {
        return text[ending];
    }
    return '\t';
}

/// The indexes of the columns in which most rows have a number.
std::vector<std::size_t> numericColumns(const Rows& data) {
    std::vector<std::size_t> columns;
    for (std::size_t index = 0;; ++index) {
        const auto hasCell = [index](const Row& cells) { return index < cells.size(); };
        const auto hasNumber = [&](const Row& cells) { return hasCell(cells) && isNumberCell(cells[index]); };
        if (!holdsForMost(data, hasCell)) {
            return columns;
        }
        if (holdsForMost(data, hasNumber)) {
            columns.push_back(index);
        }
    }
}

Row headingsOf(const NumberedRow& row, char separator) {
    Row headings;
    for (const std::string& cell : row.cells) {
        headings.push_back(headingOf(cell));
    }
    if (separator == ' ' && headings.front().empty()) {
        headings.erase(headings.begin()); // the # of "# x y"
    }
    return headings;
}

/// pandas prints and saves its index as a first column without a heading, and numbers columns that have no
/// names. This gives those columns headings such as "(index)" and "(0)", so that neither the index nor the
/// header is taken for data.
void nameColumnsOfPandas(std::string_view opening, char separator, Rows& rows) {
    static const QRegularExpression series(R"(\A0 {3,}\S+\n1 {3,}\S+(\n2 |\n?\z|\n\D))");
    const QString text = QString::fromUtf8(opening);
    if (separator == ' ' && series.match(text).hasMatch()) {
        rows.insert(rows.begin(), {{pandasIndex, "(values)"}});
        return;
    }
    Row& header = rows.front().cells;
    const Rows later = laterRows(rows);
    const bool isIndented = separator == ' ' && text.startsWith("  ") && rows.size() > 1 &&
                            !text.section('\n', 1, 1).startsWith("  ");
    if (isIndented && rows[1].cells.size() == 1 && !holdsData(rows[1])) {
        rows.erase(rows.begin() + 1); // The index has a name, on a line of its own.
    }
    const bool isPrinted = isIndented && rows.size() > 1 && header.size() + 1 == later.back().cells.size() &&
                           rows[1].cells.size() == header.size() + 1;
    const bool isSaved =
        separator != ' ' && header.size() > 1 && header[0].empty() &&
        (header[1] == "0" || !isValueCell(header[1])) &&
        std::ranges::all_of(later, [](const NumberedRow& row) { return isNumberCell(row.cells[0]); });
    if (isPrinted) {
        header.insert(header.begin(), "");
    }
    if (isPrinted || isSaved) {
        header.front() = pandasIndex;
        for (std::string& heading : header) {
            if (isNumberCell(heading)) {
                heading = fmt::format("({})", heading);
            }
        }
    }
}

/// Looks for a heading `name`. If there is one, sets the layout's column and first line, and returns true.
bool findNamedColumn(const Rows& rows, const std::string& name, TableLayout& layout) {
    const auto isWanted = [&](const std::string& heading) {
        return lowerCase(heading) == lowerCase(trimmed(name));
    };
    bool found = false;
    for (const NumberedRow& row : rows) {
        const Row headings = headingsOf(row, layout.separator);
        const bool holdsNumbers = std::ranges::any_of(headings, isNumberCell);
        if (holdsNumbers && (found || std::ranges::all_of(headings, isNumberCell))) {
            break;
        }
        if (std::ranges::count_if(headings, isWanted) > 1) {
            throw InputError(SourceLine{.line = row.line}, "two columns are named {}; pick one by its number",
                             excerpt(name));
        }
        // A title may contain the name too, so use the last match before the numbers.
        if (const auto heading = std::ranges::find_if(headings, isWanted);
            heading != headings.end() && !(holdsNumbers && isNumberCell(name))) {
            layout.column = static_cast<std::size_t>(heading - headings.begin());
            layout.firstLine = row.line + 1;
            found = true;
        }
    }
    return found;
}

std::string describeColumns(const Row& headings, std::size_t width) {
    if (headings.empty()) {
        return fmt::format("the columns have no names; they are 1 to {}", width);
    }
    return fmt::format("the columns are {}", fmt::join(headings, ", "));
}

/// Sets the layout's first line and column, when no heading is named `column`. That is then a number counted
/// from 1, or empty to choose the only column of numbers.
void findUnnamedColumn(std::string_view opening, const Rows& rows, const std::string& column,
                       TableLayout& layout) {
    const Rows later = laterRows(rows);
    const std::vector<std::size_t> numeric = numericColumns(later);
    const auto data = std::ranges::find_if(rows, [&](const NumberedRow& row) {
        const auto holdsValue = [&](std::size_t index) {
            return index < row.cells.size() && isValueCell(row.cells[index]);
        };
        const bool isProse = layout.separator == ' ' && numeric.size() >= later.back().cells.size() &&
                             !std::ranges::all_of(row.cells, isValueCell);
        return !row.isComment && !isProse && std::ranges::any_of(numeric, holdsValue);
    });
    if (data == rows.end()) {
        throw InputError("no column holds numbers");
    }
    layout.firstLine = data->line;
    requireNoDataInPreamble(opening, {rows.begin(), data}, layout, numeric);
    const std::size_t width = later.back().cells.size();
    Row headings;
    if (data != rows.begin()) {
        headings = headingsOf(*std::prev(data), layout.separator);
    }
    if (headings.size() < width || (layout.separator == ' ' && headings.size() != width)) {
        headings.clear(); // the line is a title, not a header
    }
    const std::string choices = describeColumns(headings, width);
    if (!column.empty()) {
        const auto number = parseNumber(column);
        if (!number || !(*number >= 1 && *number <= std::max(width, headings.size()))) {
            throw InputError("there is no column {}; {}", excerpt(column), choices);
        }
        layout.column = static_cast<std::size_t>(*number) - 1;
        return;
    }
    const bool isTable =
        std::next(data) != rows.end() && layout.separator != ' ' && data->cells.size() == width;
    const bool isList = headings.size() < 2 && numeric.size() >= width && (!isTable || width == 1);
    if (isList) {
        return; // without a column, every cell is read
    }
    const bool isIndexAndValues = headings.size() == 2 && headings.front() == pandasIndex;
    const bool findsOnlyIndex = !headings.empty() && headings.front() == pandasIndex && numeric.back() == 0;
    if ((numeric.size() > 1 || findsOnlyIndex) && !isIndexAndValues) {
        throw InputError("several columns hold numbers; pick one with {} ({})", Option{"--column"}, choices);
    }
    layout.column = isIndexAndValues ? 1 : numeric.front();
}

struct NumberedCell {
    std::string text;
    std::uint64_t line = 0;
};

/// The first of the layout's data cells that satisfies `predicate`.
template <typename Predicate>
std::optional<NumberedCell> findCell(const Rows& rows, const TableLayout& layout,
                                     const Predicate& predicate) {
    for (const NumberedRow& row : rows) {
        if (row.line < layout.firstLine || row.isComment) {
            continue;
        }
        for (std::size_t index = 0; index < row.cells.size(); ++index) {
            const bool isRead = !layout.column || *layout.column == index;
            if (isRead && predicate(row.cells[index])) {
                return NumberedCell{row.cells[index], row.line};
            }
        }
    }
    return std::nullopt;
}

/// Infers the decimal mark from the first cell that parses with only one of '.' and ','.
std::optional<char> markShownBy(const Rows& rows, const TableLayout& layout) {
    const auto cell = findCell(rows, layout, [](const std::string& text) {
        return parseCell(text, '.').has_value() != parseCell(text, ',').has_value();
    });
    if (!cell) {
        return std::nullopt;
    }
    return parseCell(cell->text, '.') ? '.' : ',';
}

std::optional<NumberedCell> firstNumberWith(char mark, const Rows& rows, const TableLayout& layout) {
    return findCell(rows, layout, [mark](const std::string& text) {
        return text.find(mark) != std::string::npos && isNumberCell(text);
    });
}

char findDecimalMark(const Rows& rows, const TableLayout& layout) {
    if (const auto mark = markShownBy(rows, layout)) {
        return *mark;
    }
    const auto comma = firstNumberWith(',', rows, layout);
    if (layout.separator != ';') {
        if (comma) {
            throw InputError(
                SourceLine{.line = comma->line},
                "in {} the comma may be a decimal comma or group thousands; write the numbers without it",
                excerpt(comma->text));
        }
        return '.';
    }
    // Where semicolons separate, a comma is the usual decimal mark, and a point may group thousands.
    if (const auto point = firstNumberWith('.', rows, layout); point && !comma) {
        const TableLayout wholeRows{.firstLine = layout.firstLine};
        if (const auto mark = markShownBy(rows, wholeRows)) {
            return *mark;
        }
        throw InputError(
            SourceLine{.line = point->line},
            "in {} the point may be a decimal point or group thousands; remove the points, or give "
            "one number a fourth decimal",
            excerpt(point->text));
    }
    return comma ? ',' : '.';
}

/// Returns an example line for the "no numbers" error. The usual cause is a unit or currency in the cells.
std::string whyNoNumbers(const Rows& rows) {
    static const QRegularExpression digit(R"(\d)");
    const auto row = std::ranges::find_if(rows.rbegin(), rows.rend(), [](const NumberedRow& each) {
        return std::ranges::any_of(each.cells, std::bind_front(cellMatches, std::cref(digit)));
    });
    if (row == rows.rend()) {
        return "";
    }
    return fmt::format(" that stand alone in their cells; line {} is {}", row->line,
                       excerpt(fmt::to_string(fmt::join(row->cells, " "))));
}

} // namespace

TableLayout findLayout(std::string_view opening, const std::string& column) {
    TableLayout layout{.separator = findSeparator(opening, column)};
    Rows rows = rowsOf(opening, layout.separator);
    const Rows later = laterRows(rows);
    if (later.empty()) {
        throw InputError("the file holds no numbers{}", whyNoNumbers(rows));
    }
    nameColumnsOfPandas(opening, layout.separator, rows);
    layout.width = later.back().cells.size();
    layout.startsWithLabels =
        layout.separator != ' ' &&
        std::ranges::none_of(later, [](const NumberedRow& row) { return isNumberCell(row.cells.front()); });
    if (column.empty() || !findNamedColumn(rows, column, layout)) {
        findUnnamedColumn(opening, rows, column, layout);
    }
    layout.decimalMark = findDecimalMark(rows, layout);
    return layout;
}

} // namespace kernelscope
