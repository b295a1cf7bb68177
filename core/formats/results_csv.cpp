// Results files in CSV. A file may have been saved again by a spreadsheet, or joined from several files, so
// reading allows other separators, titles above the header, and repeated headers. ResultsParser finds the
// separator and the headers, and RowParser turns each row below a header into a Result. CsvLayout writes.

#include "formats/results_csv.hpp"

#include "formats/axis_columns.hpp"
#include "formats/csv.hpp"
#include "formats/files.hpp"
#include "formats/result_columns.hpp"
#include "formats/spreadsheet.hpp"

#include <QTextStream>

#include <algorithm>
#include <utility>

namespace kernelscope {
namespace {

constexpr std::size_t headerSearchBytes = 64 * KiB;

/// Turns a header's cells into the names of columns, so that "Median us" gives "median_us".
Row namesIn(const Row& cells) {
    Row names;
    for (const std::string& cell : cells) {
        std::string name(trimmed(cell));
        // An axis column, size_NAME or param_NAME, keeps its letter case, since a job file may have two
        // parameters that differ only in that.
        if (!isAxisColumn(name)) {
            name = lowerCase(name);
        }
        std::ranges::replace_if(name, [](char c) { return c == ' ' || c == '-'; }, '_');
        names.push_back(std::move(name));
    }
    return names;
}

/// Whether the cells name at least `leastColumns` of the required columns.
bool isHeader(const Row& cells, std::size_t leastColumns = leastHeaderColumns) {
    const Row names = namesIn(cells);
    const auto isNamed = [&](const char* name) { return std::ranges::count(names, name) > 0; };
    return std::cmp_greater_equal(std::ranges::count_if(requiredColumns, isNamed), leastColumns);
}

std::optional<char> separatorOfHeader(std::string_view text, std::size_t leastColumns = leastHeaderColumns) {
    return findSeparator(text.substr(0, headerSearchBytes),
                         [&](const Row& cells) { return isHeader(cells, leastColumns); });
}

/// Turns the rows below one header into results.
class RowParser {
public:
    RowParser(const Row& header, char separator)
        : separator_(separator), names_(namesIn(header)), statusIndex_(indexOf("status")),
          schemaIndex_(indexOf("schema")) {
        for (const char* name : requiredColumns) {
            if (std::ranges::count(names_, name) == 0) {
                throw InputError("the header has no column \"{}\"", name);
            }
        }
        for (const std::string& name : names_) {
            columns_.push_back(findColumn(name));
            if (columns_.back() != nullptr && std::ranges::count(names_, name) > 1) {
                throw InputError("the header has two columns \"{}\"", name);
            }
        }
        // Separators at the end of the header make no columns.
        while (names_.back().empty()) {
            names_.pop_back();
        }
    }

    [[nodiscard]] Result parse(Row cells) const {
        // The cells beyond the last column of the header must be empty.
        const auto surplus = std::span(cells).subspan(std::min(names_.size(), cells.size()));
        const bool isTooLong =
            std::ranges::any_of(surplus, [](const auto& cell) { return !trimmed(cell).empty(); });
        // Cells after the status may be missing, and then count as empty.
        const bool isTooShort = cells.size() <= statusIndex_;
        if (isTooShort || isTooLong) {
            throw InputError("the row has {} cells, and the header {}", cells.size(), names_.size());
        }
        // The "schema" column holds the version of the format. A file may lack it.
        if (schemaIndex_ < std::min(names_.size(), cells.size())) {
            requireKnownSchema(cells[schemaIndex_]);
        }
        cells.resize(names_.size());
        undoSpreadsheetChanges(cells, columns_, separator_);

        Result row;
        // Parsing the "automatic" column overwrites this. In a file without that column, the grid counts as
        // automatic, so that rows whose grid grows with the size still form one curve.
        row.automatic.grid = true;
        for (std::size_t index = 0; index < names_.size(); ++index) {
            if (const Column* column = columns_[index]) {
                std::string_view cell = cells[index];
                if (column->isText()) {
                    cell = unguardedText(cell);
                }
                column->parse(cell, row);
            }
        }
        // A rate that disagrees with the bytes and the time reveals a spreadsheet that read 707.125 as
        // 707125.
        requireConsistentRate(row);
        // Built-in names are in lower case. The names of a job file and its kernels are the user's own, so
        // those stay as they are.
        if (!row.isFromJobFile) {
            row.caseName = lowerCase(row.caseName);
            row.variant = lowerCase(row.variant);
        }
        return row;
    }

private:
    /// Returns the number of columns if there is none of this name.
    [[nodiscard]] std::size_t indexOf(const char* name) const {
        return static_cast<std::size_t>(std::ranges::find(names_, name) - names_.begin());
    }

    char separator_;
    Row names_;
    std::size_t statusIndex_;
    std::size_t schemaIndex_;
    std::vector<const Column*> columns_; ///< Null for an unknown column.
};

/// Parses text that arrives in pieces. The first piece must contain the header.
class ResultsParser {
public:
    /// Is called for each row of the file. `row` is null for a title or a header.
    using Handler = std::function<void(const Row& cells, Result* row)>;

    explicit ResultsParser(Handler handler) : handler_(std::move(handler)) {}

    void feed(std::string_view text) {
        if (!reader_) {
            const auto separator = separatorOfHeader(text);
            if (!separator) {
                throw InputError("this is not a results file: no header names the columns {}",
                                 fmt::join(requiredColumns, ", "));
            }
            separator_ = *separator;
            reader_ = std::make_unique<CsvReader>(separator_, std::bind_front(&ResultsParser::handle, this));
        }
        reader_->feed(text);
    }

    /// Parses the last line if it has no line ending.
    void finish() {
        feed(""); // If nothing has been fed, this throws the error for a missing header.
        try {
            reader_->finish();
        } catch (const InputError& error) {
            Diagnostic withRemedy = error.diagnostic();
            withRemedy.text +=
                ". The file ends there in mid-line; if a run was interrupted, --resume mends it";
            throw InputError(withRemedy);
        }
    }

    [[nodiscard]] char separator() const { return separator_; }

private:
    void handle(const Row& cells, std::uint64_t line) {
        std::optional<Result> row;
        onLine(line, [&] {
            // Concatenated files repeat the header. isHeader() is slow, so after the first header it is tried
            // only on rows whose first cell ends like that header's. Only the end is compared, since a byte
            // order mark may stand before a repeated header.
            const bool mayBeHeader = !parser_ || cells.front().ends_with(firstName_);
            if (mayBeHeader && isHeader(cells)) {
                parser_.emplace(cells, separator_);
                firstName_ = cells.front();
            } else if (parser_) {
                row = parser_->parse(cells);
            }
        });
        handler_(cells, row ? &*row : nullptr);
    }

    Handler handler_;
    char separator_ = ',';
    std::unique_ptr<CsvReader> reader_;
    std::optional<RowParser> parser_; ///< For the last header. Empty before the first.
    std::string firstName_;           ///< The first cell of the last header.
};

/// Returns a handler that passes results to `onRow`, and ignores titles and headers.
ResultsParser::Handler rowsTo(const RowHandler& onRow) {
    return [onRow](const Row& /*cells*/, Result* row) {
        if (row != nullptr) {
            onRow(std::move(*row));
        }
    };
}

void feedFile(ResultsParser& parser, const std::string& path) {
    readTextPieces(path, maxResultsFileBytes,
                   [&](std::string_view piece) { inFile(path, [&] { parser.feed(piece); }); });
}

/// Whether the file is missing or empty, or was cut off within the header that KernelScope writes.
bool holdsLessThanAHeader(const std::string& path) {
    QFile file(QString::fromStdString(path));
    const std::string header = resultsCsvHeader();
    if (!file.open(QIODevice::ReadOnly)) {
        return !file.exists();
    }
    // Only the standard columns are compared, since a job file's columns may follow them.
    const std::string start = file.read(headerSearchBytes).toStdString();
    const std::size_t common = std::min(start.size(), header.find_first_of("\r\n"));
    const bool endsInFirstLine = start.find('\n') == std::string::npos && file.atEnd();
    return endsInFirstLine && header.starts_with(start.substr(0, common));
}

/// The row's cell in the column `name`. Empty for an unknown column, or an axis that the row does not have.
/// guardedText() puts an apostrophe before text that a spreadsheet would take for a formula.
std::string csvCellOf(const std::string& name, const Result& row, const ParameterList& axisCells) {
    if (const Column* column = findColumn(name)) {
        if (column->isText()) {
            return guardedText(column->text(row));
        }
        return column->text(row);
    }
    const auto axisCell = std::ranges::find(axisCells, name, &Parameter::name);
    if (axisCell != axisCells.end()) {
        if (isPlainNumber(axisCell->value)) {
            return axisCell->value;
        }
        return guardedText(axisCell->value);
    }
    if (name == "schema") {
        return fmt::to_string(resultsSchema);
    }
    return "";
}

} // namespace

void requireKnownSchema(const std::string& cell) {
    // A spreadsheet may have written the number with a decimal comma, as "1,00".
    const auto schema = parseNumber(split(cell, ',').front());
    // `schema` is empty if the cell is no number, which gives the second error.
    if (schema > resultsSchema) {
        throw InputError("schema {} is newer than this KernelScope reads (schema {})", cell, resultsSchema);
    }
    if (schema != resultsSchema) {
        throw InputError("schema: {} is not a format version", excerpt(cell));
    }
}

const CsvLayout& CsvLayout::standard() {
    static const CsvLayout layout = [] {
        CsvLayout all{{"schema"}};
        for (const Column& column : resultColumns()) {
            all.names.emplace_back(column.name);
        }
        return all;
    }();
    return layout;
}

CsvLayout CsvLayout::forRows(const std::deque<Result>& rows) {
    CsvLayout layout = standard();
    for (const std::string& name : axisColumnsOf(rows)) {
        layout.names.push_back(name);
    }
    return layout;
}

std::string CsvLayout::header() const {
    return formatCsvRow(names, separator);
}

std::string CsvLayout::format(const Result& row) const {
    const ParameterList axisCells = axisCellsOf(row);
    Row cells;
    for (const std::string& name : names) {
        cells.push_back(csvCellOf(name, row, axisCells));
    }
    return formatCsvRow(cells, separator);
}

std::string resultsCsvHeader() {
    return CsvLayout::standard().header();
}

std::string resultsCsvRow(const Result& row) {
    return CsvLayout::standard().format(row);
}

void readResultsCsv(const std::string& path, const RowHandler& onRow) {
    ResultsParser parser(rowsTo(onRow));
    feedFile(parser, path);
    inFile(path, [&] { parser.finish(); });
}

std::vector<Result> readResultsCsv(const std::string& path) {
    std::vector<Result> rows;
    readResultsCsv(path, [&](Result row) { rows.push_back(std::move(row)); });
    return rows;
}

std::vector<Result> parseResultsCsv(std::string_view text) {
    std::vector<Result> rows;
    ResultsParser parser(rowsTo([&](Result row) { rows.push_back(std::move(row)); }));
    parser.feed(text);
    parser.finish();
    return rows;
}

bool isResultsCsv(const std::string& path, std::size_t leastColumns) {
    QFile file(QString::fromStdString(path));
    return file.open(QIODevice::ReadOnly) &&
           separatorOfHeader(QTextStream(&file).read(headerSearchBytes).toStdString(), leastColumns);
}

void writeResultsCsv(const std::string& path, const std::deque<Result>& rows) {
    AtomicFile file(path);
    const CsvLayout layout = CsvLayout::forRows(rows);
    file.write(layout.header());
    for (const Result& row : rows) {
        file.write(layout.format(row));
    }
    file.commit();
}

MendedCsv mendResultsCsv(const std::string& path, const std::vector<std::string>& axisColumns) {
    MendedCsv mended;
    if (holdsLessThanAHeader(path)) {
        writeFileAtomically(path, "");
        return mended;
    }
    AtomicFile file(path);
    std::vector<std::string> neededColumns;
    for (const Column& column : resultColumns()) {
        // Old rows get empty cells, so only a column that may be empty can be added.
        if (column.mayBeEmpty()) {
            neededColumns.emplace_back(column.name);
        }
    }
    neededColumns.insert(neededColumns.end(), axisColumns.begin(), axisColumns.end());
    std::size_t width = 0; // The number of columns in the last header, with the added ones.
    // Copy the file row by row. Each header gets the missing columns, and the rows below it get empty cells.
    ResultsParser parser([&](Row cells, Result* row) {
        if (row != nullptr && row->status == Status::Cancelled) {
            return;
        }
        if (row == nullptr && isHeader(cells)) {
            CsvLayout& layout = mended.layout.emplace(namesIn(cells), parser.separator());
            for (const std::string& name : neededColumns) {
                if (std::ranges::count(layout.names, name) == 0) {
                    layout.names.push_back(name);
                    cells.push_back(name);
                }
            }
            width = cells.size();
        }
        cells.resize(std::max(cells.size(), width));
        file.write(formatCsvRow(cells, parser.separator()));
        if (row != nullptr) {
            mended.rows.push_back(std::move(*row));
        }
    });
    feedFile(parser, path); // finish() is not called, which drops an incomplete last line
    if (!mended.layout) {
        throw InputError("{} ends within its header; remove it, or add the line end", path);
    }
    file.commit();
    return mended;
}

} // namespace kernelscope
