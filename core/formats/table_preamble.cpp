// A data file may have titles and a header above its numbers, and those rows are skipped. A first row of data
// with a bad value, such as "apple,$10", would be skipped with them and lost without a word. This file
// detects such a row, and makes it an error.

#include "formats/table_preamble.hpp"

#include "base/text.hpp"

#include <QRegularExpression>
#include <QStringList>

#include <algorithm>

namespace kernelscope {
namespace {

/// Tells the titles and the header above the first number from rows of data whose value cannot be read.
class Preamble {
public:
    Preamble(std::string_view opening, std::span<const NumberedRow> rows, const TableLayout& layout,
             std::vector<std::size_t> numericColumns)
        : lines_(QString::fromUtf8(opening).split('\n')), layout_(layout),
          numeric_(std::move(numericColumns)) {
        static const QRegularExpression rule(R"(^[-=_:+|]{3,}$)"); // as under the header of a Markdown table
        for (const NumberedRow& row : rows) {
            if (!row.isComment && !cellMatches(rule, fmt::to_string(fmt::join(row.cells, "")))) {
                rows_.push_back(row);
            }
        }
    }

    /// Throws InputError for the first row that may be data. If the preamble has a header, every row below
    /// the header is such a row. Otherwise they are the rows at the bottom that resemble data, and the row
    /// above those if it lacks only its value.
    void requireNoData() const {
        std::size_t first = rows_.size(); // the first row that may be data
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

    /// The distance in lines to the next row, or to the data below the last row. It is 1 if no line lies
    /// between them.
    [[nodiscard]] std::uint64_t gapBelow(std::size_t index) const {
        if (index + 1 == rows_.size()) {
            return layout_.firstLine - rows_[index].line;
        }
        return rows_[index + 1].line - rows_[index].line;
    }

    /// Whether the row looks more like data than like a title or a header. It uses three tests of a cell,
    /// each wider than the one before: isNumberCell() accepts a number, isValueCell() also a mistyped one or
    /// a placeholder such as "n/a", and resemblesValue() also the likes of "$10" and "10 kg".
    [[nodiscard]] bool resemblesData(const NumberedRow& row) const {
        if (row.cells.front() == pandasIndex) {
            return false; // This is the header of a table from pandas.
        }
        // In a table of bare numbers, blanks separate the cells and every column is numeric.
        const bool isBareNumbers = layout_.separator == ' ' && numeric_.size() >= layout_.width;
        if (isBareNumbers) {
            // The majority of the cells decides: "1 2 x" is data, and "Readings of 2024" is a title. In a
            // tie, the row is data if it has the usual width or starts with a number.
            const auto values = static_cast<std::size_t>(std::ranges::count_if(row.cells, resemblesValue));
            const bool fitsTheRows = row.cells.size() == layout_.width || isNumberCell(row.cells.front());
            if (2 * values == row.cells.size()) {
                return fitsTheRows;
            }
            return 2 * values > row.cells.size();
        }
        const bool hasLabelColumn = numeric_.front() > 0;
        if (row.cells.size() == 1 && layout_.width > 1 && hasLabelColumn) {
            // A single cell above rows of labels and numbers is a title, unless it is a row that was written
            // with another separator, such as "apple;10".
            static const QRegularExpression otherSeparator(R"(\S[,;|\t][-+]?\d)");
            return cellMatches(otherSeparator, row.cells.front());
        }
        // A row that starts with a value, such as a date, is data whatever its other cells hold.
        const bool startsWithValue = row.cells.size() > 1 && isValueCell(row.cells.front());
        return startsWithValue || std::ranges::any_of(numeric_, [&](std::size_t index) {
                   return index < row.cells.size() && resemblesValue(row.cells[index]);
               });
    }

    /// Whether the row has enough cells to be the header of a table with several columns. Where blanks
    /// separate, it must have exactly the table's width. Elsewhere it needs two cells, and must reach the
    /// last column of numbers.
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

    /// Whether the row `upper` is a title although it spans the table. It is one if, compared with the row
    /// `lower`, it reads as a sentence, has fewer filled cells, or is set further apart.
    [[nodiscard]] bool isTitleAbove(std::size_t upper, std::size_t lower) const {
        // The column of labels often has no heading, so it does not count.
        const auto countFilledCells = [&](std::size_t index) {
            const Row& cells = rows_[index].cells;
            return std::count_if(cells.begin() + 1, cells.end(),
                                 [](const auto& cell) { return !cell.empty(); });
        };
        const bool isSentence = hasProseComma(rows_[upper].line) && !hasProseComma(rows_[lower].line);
        return isSentence || countFilledCells(upper) < countFilledCells(lower) ||
               gapBelow(upper) > gapBelow(lower);
    }

    /// Returns the index of the header among the rows before `end`, if there is one. The search goes upwards
    /// through the rows that span the table, and stops at a title. The header is the highest row that it has
    /// passed, since those below it may be data.
    [[nodiscard]] std::optional<std::size_t> findHeader(std::size_t end) const {
        std::optional<std::size_t> header;
        for (std::size_t below = end; below > 0; --below) {
            const std::size_t index = below - 1;
            if (!spansTheTable(rows_[index])) {
                continue;
            }
            if (header && isTitleAbove(index, *header)) {
                break;
            }
            header = index;
        }
        if (!header) {
            return std::nullopt;
        }
        // A title with a comma in it can span the table by chance. It is taken for one if it reads as a
        // sentence, unlike the data, and another title follows it.
        const bool isSentence = hasProseComma(rows_[*header].line) && !hasProseComma(layout_.firstLine);
        const bool isAboveTitle = *header + 1 < rows_.size() && !spansTheTable(rows_[*header + 1]);
        if (isSentence && isAboveTitle) {
            return std::nullopt; // a sentence among the titles of a table without a header
        }
        return header;
    }

    /// Whether the row is data with an empty last cell, such as "apple," directly above "pear,20".
    [[nodiscard]] bool lacksOnlyItsValue(std::size_t index) const {
        const QString text = textOf(rows_[index].line);
        const bool hasLabelColumn = numeric_.front() > 0;
        // Excel may start a file with a line such as "sep=;", which also ends in the separator.
        const bool isExcelHint = text.startsWith("sep=");
        return layout_.separator != ' ' && hasLabelColumn && gapBelow(index) == 1 &&
               text.endsWith(layout_.separator) && !isExcelHint;
    }

    /// Throws an InputError about the first numeric column in which the row has no number.
    [[noreturn]] void refuse(const NumberedRow& row) const {
        const auto column = std::ranges::find_if(numeric_, [&](std::size_t index) {
            return index >= row.cells.size() || !isNumberCell(row.cells[index]);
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
    std::vector<NumberedRow> rows_; ///< Without comments and rules.
    const TableLayout& layout_;
    std::vector<std::size_t> numeric_; ///< The indexes of the columns that hold numbers.
};

} // namespace

void requireNoDataInPreamble(std::string_view opening, std::span<const NumberedRow> rows,
                             const TableLayout& layout, const std::vector<std::size_t>& numericColumns) {
    Preamble(opening, rows, layout, numericColumns).requireNoData();
}

} // namespace kernelscope
