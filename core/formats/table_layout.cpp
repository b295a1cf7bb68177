#include "formats/table_layout.hpp"

#include "base/text.hpp"
#include "formats/csv.hpp"

#include <QRegularExpression>

#include <algorithm>
#include <functional>

namespace kernelscope {
namespace {

constexpr auto pandasIndex = "(index)";

struct NumberedRow {
    Row cells;
    std::uint64_t line = 0;
    bool isComment = false;
};

using Rows = std::vector<NumberedRow>;

bool matches(const QRegularExpression& pattern, std::string_view text) {
    return pattern.match(QString::fromUtf8(trimmed(text))).hasMatch();
}

bool isNumber(const std::string& cell) {
    return parseCell(cell, '.') || parseCell(cell, ',');
}

/// Whether a cell is a number, a mistyped number or a placeholder such as "n/a". The last two must cause an
/// error rather than be skipped as headings.
bool isValue(const std::string& cell) {
    static const QRegularExpression broken(R"(^(?:[-+.]?\d\S*|n/?a|#n/?[abdv]|null|none|[-?]|#\S+[!?])$)",
                                           QRegularExpression::CaseInsensitiveOption);
    return isNumber(cell) || matches(broken, cell);
}

/// Whether a cell is more likely a value that cannot be read than a heading: "$10", "10 kg", "O.5" or "TBD".
bool resemblesValue(const std::string& cell) {
    static const QRegularExpression pattern(
        R"(^(?:(?=.*\d)(?:[^\p{L}]|[OolI])+)"                     // signs, or letters typed for 0 and 1
        R"(|(?!(?:19|20)\d\d \p{L}{4})[^\p{L}\d]*\d[^\p{L}]*\S*)" // a unit, but not "2024 sales"
        R"(|(?:[A-Z]{1,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|Rs|kr|ca|approx|about)\.? ?[-+]?\d[\d.,]*)"
        R"(|=\S*\d\S*)"                 // a formula
        R"(|.*\S[,;|\t][-+]?\d[\d.,]*)" // a row with another separator
        R"(|\p{Pd}{1,2}|[.?*]{1,3}|\x{2026})"
        R"(|(?i:n\.[ad]\.?|<na>|nil|missing|unknown|undefined|tb[acd]|true|false))$)",
        QRegularExpression::UseUnicodePropertiesOption);
    return isValue(cell) || matches(pattern, cell);
}

Rows rowsOf(std::string_view text, char separator) {
    Rows rows;
    CsvReader reader(separator, [&](Row cells, std::uint64_t line) {
        while (trimmed(cells.back()).empty()) {
            cells.pop_back();
        }
        const bool isNote = isComment(cells, separator != ' ');
        rows.push_back({std::move(cells), line, isNote});
    });
    reader.feed(text);
    reader.finish();
    return rows;
}

bool holdsData(const NumberedRow& row) {
    return !row.isComment && std::ranges::any_of(row.cells, isNumber);
}

/// Returns the second half of the rows with numbers. They are typical of the data, since titles come first.
Rows laterRows(const Rows& rows) {
    Rows later;
    std::ranges::copy_if(rows, std::back_inserter(later), holdsData);
    later.erase(later.begin(), later.begin() + (std::ssize(later) / 2));
    return later;
}

template <typename Predicate>
bool holdsForMost(const Rows& rows, const Predicate& predicate) {
    return 2 * std::ranges::count_if(rows, predicate, &NumberedRow::cells) > std::ssize(rows);
}

std::string headingOf(std::string_view cell) {
    cell = trimmed(cell);
    return std::string(trimmed(cell.substr(cell.starts_with('#') ? 1 : 0)));
}

/// "1,5" on every line is two columns or one with a decimal comma. Only a header or --column tells which.
bool commaSeparates(const Rows& rows, const std::string& column) {
    static const QRegularExpression oneNumber(R"(^[-+]?[\d.]+(?:,\d+(?:[eE][-+]?\d+)?)?$)");
    const auto isHeading = [](const NumberedRow& row) { return std::ranges::none_of(row.cells, isValue); };
    const auto data = std::ranges::find_if_not(rows, isHeading);
    const bool mayBeOneNumber = std::all_of(data, rows.end(), [&](const NumberedRow& row) {
        const std::string joined = fmt::to_string(fmt::join(row.cells, ","));
        return isHeading(row) || (matches(oneNumber, joined) && isNumber(joined));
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

char findSeparator(std::string_view text, const std::string& column) {
    const auto splitsRows = [](const Rows& rows) {
        const auto isSplit = [](const NumberedRow& row) { return row.cells.size() > 1; };
        return std::ranges::any_of(laterRows(rows), isSplit) ||
               std::ranges::any_of(rows, [&](const NumberedRow& row) {
                   return isSplit(row) && std::ranges::all_of(row.cells, isNumber);
               });
    };
    const Rows byCommas = rowsOf(text, ',');
    for (const char separator : {';', '\t', '|'}) {
        // A character that only occurs in a few labels of a comma-separated table is not the separator.
        if (const Rows rows = rowsOf(text, separator);
            splitsRows(rows) &&
            2 * std::ranges::count_if(rows, holdsData) >= std::ranges::count_if(byCommas, holdsData)) {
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
    return ending != std::string_view::npos && (text[ending] == ',' || text[ending] == ';') ? text[ending]
                                                                                            : '\t';
}

std::vector<std::size_t> numericColumns(const Rows& data) {
    std::vector<std::size_t> columns;
    for (std::size_t index = 0; holdsForMost(data, [&](const Row& cells) { return index < cells.size(); });
         ++index) {
        if (holdsForMost(data,
                         [&](const Row& cells) { return index < cells.size() && isNumber(cells[index]); })) {
            columns.push_back(index);
        }
    }
    return columns;
}

Row headingsOf(const NumberedRow& row, char separator) {
    Row headings;
    std::ranges::transform(row.cells, std::back_inserter(headings), headingOf);
    if (separator == ' ' && headings.front().empty()) {
        headings.erase(headings.begin()); // the # of "# x y"
    }
    return headings;
}

/// pandas prints and saves its index as a first column without a heading, and numbers columns that have no
/// names. Gives these headings, so that neither the index nor the header is taken for data.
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
        (header[1] == "0" || !isValue(header[1])) &&
        std::ranges::all_of(later, [](const NumberedRow& row) { return isNumber(row.cells[0]); });
    if (isPrinted) {
        header.insert(header.begin(), "");
    }
    for (std::size_t index = 0; (isPrinted || isSaved) && index < header.size(); ++index) {
        header[index] = index == 0                ? pandasIndex
                        : isNumber(header[index]) ? '(' + header[index] + ')'
                                                  : header[index];
    }
}

bool findNamedColumn(const Rows& rows, const std::string& name, TableLayout& layout) {
    const auto isWanted = [&](const std::string& heading) {
        return lowerCase(heading) == lowerCase(trimmed(name));
    };
    bool found = false;
    for (const NumberedRow& row : rows) {
        const Row headings = headingsOf(row, layout.separator);
        const bool holdsNumbers = std::ranges::any_of(headings, isNumber);
        if (holdsNumbers && (found || std::ranges::all_of(headings, isNumber))) {
            break;
        }
        if (std::ranges::count_if(headings, isWanted) > 1) {
            throw InputError(SourceLine{.line = row.line}, "two columns are named {}; pick one by its number",
                             excerpt(name));
        }
        // A title may contain the name too, so use the last match before the numbers.
        if (const auto heading = std::ranges::find_if(headings, isWanted);
            heading != headings.end() && !(holdsNumbers && isNumber(name))) {
            layout.column = static_cast<std::size_t>(heading - headings.begin());
            layout.firstLine = row.line + 1;
            found = true;
        }
    }
    return found;
}

/// Tells the titles and the header above the first number from rows of data whose value cannot be read.
class Preamble {
public:
    Preamble(std::string_view opening, std::span<const NumberedRow> rows, const TableLayout& layout,
             std::vector<std::size_t> numericColumns)
        : lines_(QString::fromUtf8(opening).split('\n')), layout_(layout),
          numeric_(std::move(numericColumns)) {
        static const QRegularExpression rule(R"(^[-=_:+|]{3,}$)"); // as under the header of a Markdown table
        std::ranges::copy_if(rows, std::back_inserter(rows_), [](const NumberedRow& row) {
            return !row.isComment && !matches(rule, fmt::to_string(fmt::join(row.cells, "")));
        });
    }

    /// Throws InputError for the first row that may be data.
    void requireNoData() const {
        std::size_t first = rows_.size();
        while (first > 0 && resemblesData(rows_[first - 1])) {
            --first;
        }
        if (const auto header = findHeader(first)) {
            first = *header + 1;
        } else if (first > 0 && lacksOnlyItsValue(first - 1)) {
            --first;
        }
        if (first < rows_.size()) {
            refuse(rows_[first]);
        }
    }

private:
    [[nodiscard]] QString textOf(std::uint64_t line) const {
        return lines_.value(static_cast<qsizetype>(line) - 1);
    }

    /// The distance in lines to the next row. Above 1, the row is set apart.
    [[nodiscard]] std::uint64_t gapBelow(std::size_t index) const {
        return (index + 1 < rows_.size() ? rows_[index + 1].line : layout_.firstLine) - rows_[index].line;
    }

    [[nodiscard]] bool resemblesData(const NumberedRow& row) const {
        if (row.cells.front() == pandasIndex) {
            return false;
        }
        if (layout_.separator == ' ' && numeric_.size() >= layout_.width) {
            // Among bare numbers, "1 2 x" is data and "Readings of 2024" is a title.
            const auto values = static_cast<std::size_t>(std::ranges::count_if(row.cells, resemblesValue));
            const bool fitsTheRows = row.cells.size() == layout_.width || isNumber(row.cells.front());
            return 2 * values + (fitsTheRows ? 1 : 0) > row.cells.size();
        }
        if (row.cells.size() == 1 && layout_.width > 1 && numeric_.front() > 0) {
            static const QRegularExpression otherSeparator(R"(\S[,;|\t][-+]?\d)");
            return matches(otherSeparator, row.cells.front());
        }
        const bool startsWithDate = row.cells.size() > 1 && isValue(row.cells.front());
        return startsWithDate || std::ranges::any_of(numeric_, [&](std::size_t index) {
                   return index < row.cells.size() && resemblesValue(row.cells[index]);
               });
    }

    [[nodiscard]] bool spansTheTable(const NumberedRow& row) const {
        if (layout_.separator == ' ') {
            return layout_.width > 1 && row.cells.size() == layout_.width;
        }
        return layout_.width > 1 && row.cells.size() > std::max<std::size_t>(numeric_.back(), 1);
    }

    /// Whether a comma in the line is followed by a space, as in prose, outside any quotes.
    [[nodiscard]] bool hasProseComma(std::uint64_t line) const {
        static const QRegularExpression quoted(R"("[^"]*")");
        return layout_.separator == ',' && textOf(line).remove(quoted).contains(", ");
    }

    /// Whether a row that spans the table is still a title above the row `lower`.
    [[nodiscard]] bool isTitleAbove(std::size_t upper, std::size_t lower) const {
        // The column of labels often has no heading, so it does not count.
        const auto filled = [&](std::size_t index) {
            const Row& cells = rows_[index].cells;
            return std::count_if(cells.begin() + 1, cells.end(),
                                 [](const auto& cell) { return !cell.empty(); });
        };
        const bool isSentence = hasProseComma(rows_[upper].line) && !hasProseComma(rows_[lower].line);
        return isSentence || filled(upper) < filled(lower) || gapBelow(upper) > gapBelow(lower);
    }

    /// The header is the topmost of the last rows before `end` that span the table.
    [[nodiscard]] std::optional<std::size_t> findHeader(std::size_t end) const {
        std::optional<std::size_t> header;
        for (std::size_t index = end; index-- > 0;) {
            if (!spansTheTable(rows_[index])) {
                continue;
            }
            if (header && isTitleAbove(index, *header)) {
                break;
            }
            header = index;
        }
        if (header && hasProseComma(rows_[*header].line) && !hasProseComma(layout_.firstLine) &&
            *header + 1 < rows_.size() && !spansTheTable(rows_[*header + 1])) {
            return std::nullopt; // a sentence among the titles of a table without a header
        }
        return header;
    }

    /// Such as "apple," directly above "pear,20".
    [[nodiscard]] bool lacksOnlyItsValue(std::size_t index) const {
        const QString text = textOf(rows_[index].line);
        return layout_.separator != ' ' && numeric_.front() > 0 && gapBelow(index) == 1 &&
               text.endsWith(layout_.separator) && !text.startsWith("sep="); // Excel's hint
    }

    [[noreturn]] void refuse(const NumberedRow& row) const {
        const auto column = std::ranges::find_if(numeric_, [&](std::size_t index) {
            return index >= row.cells.size() || !isNumber(row.cells[index]);
        });
        std::string fault = "a value is missing";
        if (column != numeric_.end() && *column < row.cells.size() && !row.cells[*column].empty()) {
            fault = excerpt(row.cells[*column]) + " is not a number";
        }
        throw InputError(
            SourceLine{.line = row.line},
            "{}. If this row is not data, put # before it; if it is the header, name the column with {}",
            fault, Option{"--column"});
    }

    QStringList lines_;
    Rows rows_;
    const TableLayout& layout_;
    std::vector<std::size_t> numeric_;
};

void findUnnamedColumn(std::string_view opening, const Rows& rows, const std::string& column,
                       TableLayout& layout) {
    const Rows later = laterRows(rows);
    const std::vector<std::size_t> numeric = numericColumns(later);
    const auto data = std::ranges::find_if(rows, [&](const NumberedRow& row) {
        const auto holdsValue = [&](std::size_t index) {
            return index < row.cells.size() && isValue(row.cells[index]);
        };
        const bool isProse = layout.separator == ' ' && numeric.size() >= later.back().cells.size() &&
                             !std::ranges::all_of(row.cells, isValue);
        return !row.isComment && !isProse && std::ranges::any_of(numeric, holdsValue);
    });
    if (data == rows.end()) {
        throw InputError("no column holds numbers");
    }
    layout.firstLine = data->line;
    Preamble(opening, {rows.begin(), data}, layout, numeric).requireNoData();
    const std::size_t width = later.back().cells.size();
    Row headings = data == rows.begin() ? Row() : headingsOf(*std::prev(data), layout.separator);
    if (headings.size() < width || (layout.separator == ' ' && headings.size() != width)) {
        headings.clear(); // the line is a title, not a header
    }
    const std::string choices = headings.empty()
                                    ? fmt::format("the columns have no names; they are 1 to {}", width)
                                    : fmt::format("the columns are {}", fmt::join(headings, ", "));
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
        return;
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
            if (layout.column.value_or(index) == index && predicate(row.cells[index])) {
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
    return cell ? std::optional(parseCell(cell->text, '.') ? '.' : ',') : std::nullopt;
}

std::optional<NumberedCell> firstNumberWith(char mark, const Rows& rows, const TableLayout& layout) {
    return findCell(rows, layout, [mark](const std::string& text) {
        return text.find(mark) != std::string::npos && isNumber(text);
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
        return std::ranges::any_of(each.cells, std::bind_front(matches, std::cref(digit)));
    });
    return row == rows.rend() ? ""
                              : fmt::format(" that stand alone in their cells; line {} is {}", row->line,
                                            excerpt(fmt::to_string(fmt::join(row->cells, " "))));
}

} // namespace

bool isComment(const Row& cells, bool mayBeLabel) {
    static const QRegularExpression tag(R"(^#[^\s#])");
    static const QRegularExpression serial(R"(^#\d+$)");
    if (!trimmed(cells.front()).starts_with('#') || isValue(cells.front())) {
        return false;
    }
    const bool hasValue = std::any_of(cells.begin() + 1, cells.end(), resemblesValue);
    const bool hasSerial = cells.size() > 1 && matches(serial, cells.front());
    return !(mayBeLabel && matches(tag, cells.front()) && (hasValue || hasSerial));
}

std::optional<Number> parseCell(std::string_view cell, char decimalMark) {
    if (cell.find_first_of("\xC2\xE2") != std::string_view::npos) {
        static const QRegularExpression thousandsSpace(R"((?<=\d)[\x{A0}\x{202F}](?=\d{3}\b))");
        const std::string joined = QString::fromUtf8(cell).remove(thousandsSpace).trimmed().toStdString();
        return joined.size() < cell.size() ? parseCell(joined, decimalMark) : std::nullopt;
    }
    const char groupMark = decimalMark == '.' ? ',' : '.';
    if (cell.find(groupMark) == std::string_view::npos &&
        (decimalMark == '.' || cell.find(',') == std::string_view::npos)) {
        return parseNumber(cell);
    }
    static const QRegularExpression groupedByCommas(R"(^[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?$)");
    static const QRegularExpression groupedByPoints(R"(^[-+]?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d*)?$)");
    std::string plain(cell);
    if (std::erase(plain, groupMark) > 0 &&
        !matches(groupMark == ',' ? groupedByCommas : groupedByPoints, cell)) {
        return std::nullopt;
    }
    std::ranges::replace(plain, ',', '.');
    return parseNumber(plain);
}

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
        std::ranges::none_of(later, [](const NumberedRow& row) { return isNumber(row.cells.front()); });
    if (column.empty() || !findNamedColumn(rows, column, layout)) {
        findUnnamedColumn(opening, rows, column, layout);
    }
    layout.decimalMark = findDecimalMark(rows, layout);
    return layout;
}

} // namespace kernelscope
