#include "formats/results_csv.hpp"

#include "formats/csv.hpp"
#include "formats/files.hpp"
#include "formats/result_columns.hpp"

#include <QFileInfo>
#include <QTextStream>

#include <algorithm>

namespace kernelscope {
namespace {

constexpr std::array requiredColumns{"device", "case", "type", "size", "status"};
constexpr std::size_t headerSearchBytes = 64 * KiB;

Row namesIn(const Row& cells) {
    Row names;
    for (const std::string& cell : cells) {
        names.push_back(lowerCase(trimmed(cell)));
        std::ranges::replace_if(names.back(), [](char c) { return c == ' ' || c == '-'; }, '_');
    }
    return names;
}

bool isHeader(const Row& cells) {
    const Row names = namesIn(cells);
    return std::ranges::count_if(requiredColumns,
                                 [&](const char* name) { return std::ranges::count(names, name) > 0; }) >= 3;
}

/// The separator under which one of the first rows is the header.
std::optional<char> findSeparator(std::string_view text) {
    for (const char separator : {',', ';', '\t', '|'}) {
        bool found = false;
        CsvReader reader(separator,
                         [&](const Row& cells, std::uint64_t) { found = found || isHeader(cells); });
        reader.feed(text.substr(0, headerSearchBytes));
        reader.finish();
        if (found) {
            return separator;
        }
    }
    return std::nullopt;
}

void requireKnownSchema(const std::string& cell) {
    const auto schema = parseNumber(split(cell, ',').front());
    if (schema > resultsSchema) {
        throw InputError("schema {} is newer than this KernelScope reads (schema {})", cell, resultsSchema);
    }
    if (schema != resultsSchema) {
        throw InputError("schema: {} is not a format version", excerpt(cell));
    }
}

class RowParser {
public:
    explicit RowParser(const Row& header) : names_(namesIn(header)) {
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

    [[nodiscard]] Result parse(const Row& cells) const {
        const auto surplus = std::span(cells).subspan(std::min(names_.size(), cells.size()));
        const auto status = static_cast<std::size_t>(std::ranges::find(names_, "status") - names_.begin());
        if (cells.size() <= status ||
            std::ranges::any_of(surplus, [](const auto& cell) { return !trimmed(cell).empty(); })) {
            throw InputError("the row has {} cells, and the header {}", cells.size(), names_.size());
        }
        const auto schema = static_cast<std::size_t>(std::ranges::find(names_, "schema") - names_.begin());
        if (schema < std::min(names_.size(), cells.size())) {
            requireKnownSchema(cells[schema]);
        }
        Result row;
        row.automatic = "grid"; // in a file that does not say, a grid that grows with the size is one curve
        for (std::size_t index = 0; index < names_.size(); ++index) {
            if (const Column* column = columns_[index]) {
                const std::string cell = index < cells.size() ? cells[index] : "";
                column->parse(column->isText() ? unguardedText(cell) : cell, row);
            }
        }
        row.caseName = lowerCase(row.caseName);
        row.variant = lowerCase(row.variant);
        return row;
    }

private:
    Row names_;
    std::vector<const Column*> columns_; ///< Null for a column that someone added.
};

} // namespace

std::string resultsCsvHeader() {
    Row names{"schema"};
    for (const Column& column : resultColumns()) {
        names.emplace_back(column.name);
    }
    return formatCsvRow(names);
}

std::string resultsCsvRow(const Result& row) {
    Row cells{fmt::to_string(resultsSchema)};
    for (const Column& column : resultColumns()) {
        cells.push_back(column.isText() ? guardedText(column.text(row)) : column.text(row));
    }
    return formatCsvRow(cells);
}

std::vector<Result> parseResultsCsv(std::string_view text) {
    const auto separator = findSeparator(text);
    if (!separator) {
        throw InputError("this is not a results file: no header names the columns {}",
                         fmt::join(requiredColumns, ", "));
    }
    std::vector<Result> rows;
    std::optional<RowParser> parser;
    std::string firstName;
    CsvReader reader(*separator, [&](const Row& cells, std::uint64_t line) {
        inContext(fmt::format("line {}", line), [&] {
            // Files that were joined end to end repeat the header.
            if ((!parser || cells.front().ends_with(firstName)) && isHeader(cells)) {
                parser.emplace(cells);
                firstName = cells.front();
            } else if (parser) {
                rows.push_back(parser->parse(cells));
            }
        });
    });
    reader.feed(text);
    reader.finish();
    return rows;
}

std::vector<Result> readResultsCsv(const std::string& path) {
    const std::string text = readTextFile(path, maxResultsFileBytes);
    return inContext(path, [&] { return parseResultsCsv(text); });
}

bool isResultsFile(const std::string& path) {
    QFile file(QString::fromStdString(path));
    return file.open(QIODevice::ReadOnly) &&
           findSeparator(QTextStream(&file).read(headerSearchBytes).toStdString());
}

void writeResultsCsv(const std::string& path, std::span<const Result> rows) {
    AtomicFile file(path);
    file.write(resultsCsvHeader());
    for (const Result& row : rows) {
        file.write(resultsCsvRow(row));
    }
    file.commit();
}

ResultsCsvStream::ResultsCsvStream(const std::string& path) : file_(QString::fromStdString(path)) {
    const QFileInfo existing(file_);
    replacesFile_ = path != "-" && existing.isFile() && existing.size() > 0;
    if (replacesFile_ && !isResultsFile(path)) {
        throw InputError("{} exists and is not a results file; choose another name, or remove it", path);
    }
    const QIODevice::OpenMode mode = QIODevice::WriteOnly | QIODevice::Unbuffered;
    if (!(path == "-" ? file_.open(fileno(stdout), mode) : file_.open(mode | QIODevice::Append))) {
        throwWriteError(file_);
    }
}

void ResultsCsvStream::append(const Result& row) {
    std::string text = (hasHeader_ ? "" : resultsCsvHeader()) + resultsCsvRow(row);
    hasHeader_ = true;
    if (std::exchange(replacesFile_, false)) {
        writeFileAtomically(file_.fileName().toStdString(), std::exchange(text, ""));
        file_.close();
        if (!file_.open(QIODevice::Append | QIODevice::Unbuffered)) {
            throwWriteError(file_);
        }
    }
    if (file_.write(text.data(), std::ssize(text)) != std::ssize(text)) {
        throwWriteError(file_);
    }
}

} // namespace kernelscope
