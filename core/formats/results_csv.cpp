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

Row namesIn(const Row& cells) {
    Row names;
    for (const std::string& cell : cells) {
        // Parameters may differ only in their letter case.
        names.push_back(isAxisColumn(trimmed(cell)) ? std::string(trimmed(cell)) : lowerCase(trimmed(cell)));
        std::ranges::replace_if(names.back(), [](char c) { return c == ' ' || c == '-'; }, '_');
    }
    return names;
}

bool isHeader(const Row& cells, std::size_t leastColumns = tellingColumns) {
    const Row names = namesIn(cells);
    const auto isNamed = [&](const char* name) { return std::ranges::count(names, name) > 0; };
    return std::cmp_greater_equal(std::ranges::count_if(requiredColumns, isNamed), leastColumns);
}

/// Returns the separator that makes one of the first rows parse as a header.
std::optional<char> separatorOfHeader(std::string_view text, std::size_t leastColumns = tellingColumns) {
    for (const char separator : {',', ';', '\t', '|'}) {
        bool found = false;
        CsvReader reader(separator, [&](const Row& cells, std::uint64_t) {
            found = found || isHeader(cells, leastColumns);
        });
        reader.feed(text.substr(0, headerSearchBytes));
        reader.finish();
        if (found) {
            return separator;
        }
    }
    return std::nullopt;
}

class RowParser {
public:
    RowParser(const Row& header, char separator)
        : separator_(separator), names_(namesIn(header)), status_(placeOf("status")),
          schema_(placeOf("schema")) {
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
        while (names_.back().empty()) {
            names_.pop_back();
        }
    }

    [[nodiscard]] Result parse(Row cells) const {
        const auto surplus = std::span(cells).subspan(std::min(names_.size(), cells.size()));
        if (cells.size() <= status_ ||
            std::ranges::any_of(surplus, [](const auto& cell) { return !trimmed(cell).empty(); })) {
            throw InputError("the row has {} cells, and the header {}", cells.size(), names_.size());
        }
        if (schema_ < std::min(names_.size(), cells.size())) {
            requireKnownSchema(cells[schema_]);
        }
        cells.resize(names_.size());
        restoreSpelling(cells, columns_, separator_);

        Result row;
        // The default for files without an "automatic" column, so that rows whose grid grows with the size
        // still form one curve.
        row.automatic.grid = true;
        for (std::size_t index = 0; index < names_.size(); ++index) {
            if (const Column* column = columns_[index]) {
                const std::string_view cell = cells[index];
                column->parse(column->isText() ? unguardedText(cell) : cell, row);
            }
        }
        requireConsistentRate(row);
        // Job file names and their kernel names are chosen by the user, so keep their letter case.
        if (!row.isFromJobFile) {
            row.caseName = lowerCase(row.caseName);
            row.variant = lowerCase(row.variant);
        }
        return row;
    }

private:
    [[nodiscard]] std::size_t placeOf(const char* name) const {
        return static_cast<std::size_t>(std::ranges::find(names_, name) - names_.begin());
    }

    char separator_;
    Row names_;
    std::size_t status_;
    std::size_t schema_;
    std::vector<const Column*> columns_; ///< Null for an unknown column.
};

/// Parses text that arrives in pieces. The first piece must contain the header.
class ResultsParser {
public:
    /// `row` is null for a title or a header.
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
        feed("");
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
            // Concatenated files repeat the header.
            if ((!parser_ || cells.front().ends_with(firstName_)) && isHeader(cells)) {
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
    std::optional<RowParser> parser_;
    std::string firstName_;
};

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

bool holdsLessThanAHeader(const std::string& path) {
    QFile file(QString::fromStdString(path));
    const std::string header = resultsCsvHeader();
    if (!file.open(QIODevice::ReadOnly)) {
        return !file.exists();
    }
    // A job file's columns may follow the usual ones.
    const std::string start = file.read(headerSearchBytes).toStdString();
    const std::size_t common = std::min(start.size(), header.find_first_of("\r\n"));
    return start.find('\n') == std::string::npos && file.atEnd() &&
           header.starts_with(start.substr(0, common));
}

} // namespace

void requireKnownSchema(const std::string& cell) {
    const auto schema = parseNumber(split(cell, ',').front());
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
    std::ranges::copy(axisColumnsOf(rows), std::back_inserter(layout.names));
    return layout;
}

std::string CsvLayout::header() const {
    return formatCsvRow(names, separator);
}

std::string CsvLayout::format(const Result& row) const {
    const ParameterList axisCells = axisCellsOf(row);
    Row cells;
    for (const std::string& name : names) {
        if (const Column* column = findColumn(name)) {
            cells.push_back(column->isText() ? guardedText(column->text(row)) : column->text(row));
        } else if (const auto cell = std::ranges::find(axisCells, name, &Parameter::name);
                   cell != axisCells.end()) {
            cells.push_back(isPlainNumber(cell->value) ? cell->value : guardedText(cell->value));
        } else {
            cells.push_back(name == "schema" ? fmt::to_string(resultsSchema) : "");
        }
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
    std::vector<std::string> wanted;
    for (const Column& column : resultColumns()) {
        // Old rows get empty cells, so only a column that may be empty can be added.
        wanted.insert(wanted.end(), column.mayBeEmpty() ? 1 : 0, column.name);
    }
    wanted.insert(wanted.end(), axisColumns.begin(), axisColumns.end());
    std::size_t width = 0;
    ResultsParser parser([&](Row cells, Result* row) {
        if (row == nullptr && isHeader(cells)) {
            CsvLayout& layout = mended.layout.emplace(namesIn(cells), parser.separator());
            for (const std::string& name : wanted) {
                if (std::ranges::count(layout.names, name) == 0) {
                    layout.names.push_back(name);
                    cells.push_back(name);
                }
            }
            width = cells.size();
        }
        if (row == nullptr || row->status != Status::Cancelled) {
            cells.resize(std::max(cells.size(), width));
            file.write(formatCsvRow(cells, parser.separator()));
        }
        if (row != nullptr && row->status != Status::Cancelled) {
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
