// Infers how a text file of numbers is laid out, in three steps: the separator, then the column and the first
// line of data, and then the decimal mark. `column` is always the user's --column: a name, a number from 1,
// or empty.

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

/// Splits text into rows, without blank rows and without the empty cells at the end of a row.
Rows rowsOf(std::string_view text, char separator) {
    Rows rows;
    CsvReader reader(separator, [&](Row cells, std::uint64_t line) {
        while (trimmed(cells.back()).empty()) {
            cells.pop_back();
        }
        const bool isCommentRow = isComment(cells, /*mayBeLabel=*/separator != ' ');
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
Rows typicalDataRows(const Rows& rows) {
    Rows typical;
    for (const NumberedRow& row : rows) {
        if (holdsData(row)) {
            typical.push_back(row);
        }
    }
    typical.erase(typical.begin(), typical.begin() + (std::ssize(typical) / 2));
    return typical;
}

/// Whether more than half of the rows satisfy `predicate`, which gets a row's cells.
template <typename Predicate>
bool holdsForMost(const Rows& rows, const Predicate& predicate) {
    return 2 * std::ranges::count_if(rows, predicate, &NumberedRow::cells) > std::ssize(rows);
}

/// The cell without surrounding blanks, and without the # of a header that is written as a comment.
std::string headingOf(std::string_view cell) {
    cell = trimmed(cell);
    if (cell.starts_with('#')) {
        cell.remove_prefix(1);
    }
    return std::string(trimmed(cell));
}

/// Whether the commas in `rows`, which were split at commas, separate columns. "1,5" on every line may be two
/// columns, or one with a decimal comma. Only a header or --column tells which, and without either this
/// throws InputError.
bool commaSeparates(const Rows& rows, const std::string& column) {
    // Digits and points, and perhaps a decimal comma with more digits and an exponent: "1.234,5".
    static const QRegularExpression oneNumber(R"(^[-+]?[\d.]+(?:,\d+(?:[eE][-+]?\d+)?)?$)");
    // A value cell is a number, but also a mistyped number or a placeholder such as "n/a". Those must cause
    // an error later, and not be skipped as headings.
    const auto isHeading = [](const NumberedRow& row) {
        return std::ranges::none_of(row.cells, isValueCell);
    };
    const auto data = std::ranges::find_if_not(rows, isHeading);
    // Join each row of data again. If any of them is then not a single number, the commas must separate.
    const bool mayBeOneNumber = std::all_of(data, rows.end(), [&](const NumberedRow& row) {
        const std::string joined = fmt::to_string(fmt::join(row.cells, ","));
        return isHeading(row) || (cellMatches(oneNumber, joined) && isNumberCell(joined));
    });
    if (!mayBeOneNumber) {
        return true;
    }
    if (data != rows.begin()) {
        return std::prev(data)->cells.size() > 1; // The header shows whether there are several columns.
    }
    // Without a header, only --column can say that a row of two cells really is two columns.
    const auto twoCells = std::ranges::find(rows, 2, [](const NumberedRow& row) { return row.cells.size(); });
    if (column.empty() && twoCells != rows.end()) {
        throw InputError(SourceLine{.line = twoCells->line},
                         "in \"{}\" the comma may be a decimal comma or a separator; add a header line, "
                         "or pick a column with {} 1",
                         fmt::join(twoCells->cells, ","), Option{"--column"});
    }
    return true;
}

/// Tries a semicolon, a tab, a bar, a comma and blanks, in that order. For text that has only one column,
/// returns a separator that splits none of its numbers, usually a tab.
char findSeparator(std::string_view text, const std::string& column) {
    // Whether a separator has split any typical row, or has split any row into nothing but numbers.
    const auto splitsRows = [](const Rows& rows) {
        const auto isSplit = [](const NumberedRow& row) { return row.cells.size() > 1; };
        return std::ranges::any_of(typicalDataRows(rows), isSplit) ||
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
        // If the comma is a decimal mark, there is one column, and a tab leaves its cells whole.
        return commaSeparates(byCommas, column) ? ',' : '\t';
    }
    if (splitsRows(rowsOf(text, ' '))) {
        return ' ';
    }
    // There is only one column. If its lines end in a comma or a semicolon, that is the separator. Otherwise
    // a tab is used, so that a heading with spaces stays one cell.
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

/// The cells of a row, read as the headings of columns.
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
    // A printed Series has no header. Its lines are the index 0, 1, 2 and so on, three or more spaces, and a
    // value.
    static const QRegularExpression series(R"(\A0 {3,}\S+\n1 {3,}\S+(\n2 |\n?\z|\n\D))");
    const QString text = QString::fromUtf8(opening);
    if (separator == ' ' && series.match(text).hasMatch()) {
        rows.insert(rows.begin(), {{pandasIndex, "(values)"}});
        return;
    }
    Row& header = rows.front().cells;
    const Rows typical = typicalDataRows(rows);
    // A printed DataFrame indents its header, since the index below it has no heading.
    const bool isIndented = separator == ' ' && text.startsWith("  ") && rows.size() > 1 &&
                            !text.section('\n', 1, 1).startsWith("  ");
    if (isIndented && rows[1].cells.size() == 1 && !holdsData(rows[1])) {
        rows.erase(rows.begin() + 1); // The index has a name, on a line of its own.
    }
    // The rows of a printed DataFrame have one cell more than its header, which is the index.
    const bool isPrintedFrame = isIndented && rows.size() > 1 &&
                                header.size() + 1 == typical.back().cells.size() &&
                                rows[1].cells.size() == header.size() + 1;
    // A DataFrame that was saved with to_csv() has an empty first heading, above an index of numbers. The
    // next heading is a name, or "0" if the columns have no names.
    const bool isSavedFrame =
        separator != ' ' && header.size() > 1 && header[0].empty() &&
        (header[1] == "0" || !isValueCell(header[1])) &&
        std::ranges::all_of(typical, [](const NumberedRow& row) { return isNumberCell(row.cells[0]); });
    if (isPrintedFrame) {
        header.insert(header.begin(), "");
    }
    if (isPrintedFrame || isSavedFrame) {
        // Name the index, and put brackets around the headings that would pass for numbers.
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
        // The data starts at a row of only numbers, or at any row with a number once the heading has been
        // found.
        if (holdsNumbers && (found || std::ranges::all_of(headings, isNumberCell))) {
            break;
        }
        if (std::ranges::count_if(headings, isWanted) > 1) {
            throw InputError(SourceLine{.line = row.line}, "two columns are named {}; pick one by its number",
                             excerpt(name));
        }
        // A title may contain the name too, so use the last match before the numbers.
        const auto heading = std::ranges::find_if(headings, isWanted);
        const bool mayBeValue = holdsNumbers && isNumberCell(name); // as the 2 of "--column 2" in a data row
        if (heading != headings.end() && !mayBeValue) {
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

/// Sets the layout's first line and column, when no heading is named `column`. `column` is then a number
/// counted from 1, or empty to choose the only column of numbers.
void findUnnamedColumn(std::string_view opening, const Rows& rows, const std::string& column,
                       TableLayout& layout) {
    const Rows typical = typicalDataRows(rows);
    const std::vector<std::size_t> numeric = numericColumns(typical);
    // First find where the data starts: at the first row that has a value in a numeric column.
    const auto data = std::ranges::find_if(rows, [&](const NumberedRow& row) {
        const auto holdsValue = [&](std::size_t index) {
            return index < row.cells.size() && isValueCell(row.cells[index]);
        };
        // Where blanks separate nothing but numbers, a line with any word is a title, even if it has a
        // number.
        const bool isProse = layout.separator == ' ' && numeric.size() >= typical.back().cells.size() &&
                             !std::ranges::all_of(row.cells, isValueCell);
        return !row.isComment && !isProse && std::ranges::any_of(numeric, holdsValue);
    });
    if (data == rows.end()) {
        throw InputError("no column holds numbers");
    }
    layout.firstLine = data->line;
    // Throws if a row above the data is more likely data that cannot be read, such as "apple,$10".
    requireNoDataInPreamble(opening, {rows.begin(), data}, layout, numeric);
    const std::size_t width = typical.back().cells.size();
    // Then take the row above the data as the header, if it has enough cells.
    Row headings;
    if (data != rows.begin()) {
        headings = headingsOf(*std::prev(data), layout.separator);
    }
    if (headings.size() < width || (layout.separator == ' ' && headings.size() != width)) {
        headings.clear(); // the line is a title, not a header
    }
    // Last, choose the column: the one that --column numbers, none for a plain list, or else the only one
    // that holds numbers. `choices` describes the columns for an error message.
    const std::string choices = describeColumns(headings, width);
    if (!column.empty()) {
        const auto number = parseNumber(column);
        if (!number || *number != std::floor(*number) ||
            !(*number >= 1 && *number <= std::max(width, headings.size()))) {
            throw InputError("there is no column {}; {}", excerpt(column), choices);
        }
        layout.column = static_cast<std::size_t>(*number) - 1;
        return;
    }
    // A list is numbers that merely run over several lines. A table has columns, of which one must be chosen.
    const bool hasTableShape =
        std::next(data) != rows.end() && layout.separator != ' ' && data->cells.size() == width;
    const bool isList = headings.size() < 2 && numeric.size() >= width && (!hasTableShape || width == 1);
    if (isList) {
        return; // without a column, every cell is read
    }
    // The index of a table from pandas is never the data. Beside a single other column, that one is taken.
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

/// The first of the layout's data cells that is a number and contains `mark`.
std::optional<NumberedCell> firstNumberWith(char mark, const Rows& rows, const TableLayout& layout) {
    return findCell(rows, layout, [mark](const std::string& text) {
        return text.find(mark) != std::string::npos && isNumberCell(text);
    });
}

/// Throws InputError if a mark could be a decimal mark or group thousands, and nothing shows which.
char findDecimalMark(const Rows& rows, const TableLayout& layout) {
    if (const auto mark = markShownBy(rows, layout)) {
        return *mark;
    }
    // Every number parses with both marks, as 12 and 1,234 do, so only the separator can still decide.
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
        // This layout has no column, so the numbers in the other columns may show the mark.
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

/// Returns the end of the sentence "the file holds no numbers". It quotes the last row that has a digit,
/// since the usual cause is a unit or a currency in the cells. Empty if no row has a digit.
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
    const Rows typical = typicalDataRows(rows);
    if (typical.empty()) {
        throw InputError("the file holds no numbers{}", whyNoNumbers(rows));
    }
    nameColumnsOfPandas(opening, layout.separator, rows);
    layout.width = typical.back().cells.size();
    layout.startsWithLabels =
        layout.separator != ' ' &&
        std::ranges::none_of(typical, [](const NumberedRow& row) { return isNumberCell(row.cells.front()); });
    if (column.empty() || !findNamedColumn(rows, column, layout)) {
        findUnnamedColumn(opening, rows, column, layout);
    }
    layout.decimalMark = findDecimalMark(rows, layout);
    return layout;
}

} // namespace kernelscope
