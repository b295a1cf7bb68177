#pragma once

#include "model/result.hpp"

#include <deque>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace kernelscope {

/// The version of the format, in both CSV and JSON results files.
inline constexpr std::uint64_t resultsSchema = 1;
inline constexpr std::uint64_t maxResultsFileBytes = 256 * MiB;
inline constexpr std::array requiredColumns{"device", "case", "type", "size", "status"};

// All functions that read or write throw InputError.

/// Throws unless `cell`, the schema number in a file, is `resultsSchema`.
void requireKnownSchema(const std::string& cell);
std::string resultsCsvHeader();
std::string resultsCsvRow(const Result& row);

using RowHandler = std::function<void(Result)>;

void readResultsCsv(const std::string& path, const RowHandler& onRow);
std::vector<Result> readResultsCsv(const std::string& path);
std::vector<Result> parseResultsCsv(std::string_view text);

/// A header with this many of the required columns counts as a results header, so that the error can name the
/// missing ones.
inline constexpr std::size_t leastHeaderColumns = 3;

/// Whether the file has a header with at least `leastColumns` of the required columns.
bool isResultsCsv(const std::string& path, std::size_t leastColumns = leastHeaderColumns);

/// Writes the whole file atomically.
void writeResultsCsv(const std::string& path, const std::deque<Result>& rows);

/// The columns of a file and its separator, which a spreadsheet may have changed.
struct CsvLayout {
    std::vector<std::string> names; ///< As findColumn() and isAxisColumn() take them.
    char separator = ',';

    static const CsvLayout& standard();
    /// The standard columns, and one for each size and parameter of the rows' job files.
    static CsvLayout forRows(const std::deque<Result>& rows);
    [[nodiscard]] std::string header() const;
    [[nodiscard]] std::string format(const Result& row) const;
};

/// The usable contents of an interrupted run's CSV file.
struct MendedCsv {
    std::vector<Result> rows;
    std::optional<CsvLayout> layout; ///< Empty if the file has no complete header.
};

/// Prepares a file for appending: removes an incomplete last line and cancelled rows, and adds missing
/// columns. Everything else is preserved. The file need not exist. `axisColumns` are the size_ and param_
/// columns that the new rows need. A file that is missing, or was cut off within its header, becomes an empty
/// one.
MendedCsv mendResultsCsv(const std::string& path, const std::vector<std::string>& axisColumns = {});

} // namespace kernelscope
