#pragma once

#include "model/result.hpp"

#include <deque>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace kernelscope {

inline constexpr std::uint64_t resultsSchema = 1;
inline constexpr std::uint64_t maxResultsFileBytes = 256 * MiB;
inline constexpr std::array requiredColumns{"device", "case", "type", "size", "status"};

// All that read or write throw InputError.

void requireKnownSchema(const std::string& cell);
std::string resultsCsvHeader();
std::string resultsCsvRow(const Result& row);

using RowHandler = std::function<void(Result)>;

void readResultsCsv(const std::string& path, const RowHandler& onRow);
std::vector<Result> readResultsCsv(const std::string& path);
std::vector<Result> parseResultsCsv(std::string_view text);
/// A header with this many of the required columns is taken for a results file's, so that what it lacks is
/// named.
inline constexpr std::size_t tellingColumns = 3;

/// Whether the file has a header with that many of the required columns.
bool isResultsCsv(const std::string& path, std::size_t leastColumns = tellingColumns);

/// All at once, and atomically.
void writeResultsCsv(const std::string& path, const std::deque<Result>& rows);

/// The columns of a file and its separator, which a spreadsheet may have changed.
struct CsvLayout {
    std::vector<std::string> names; ///< In lower case, as findColumn() takes them.
    char separator = ',';

    static const CsvLayout& standard();
    [[nodiscard]] std::string format(const Result& row) const;
};

/// What an interrupted run left.
struct MendedCsv {
    std::vector<Result> rows;
    std::optional<CsvLayout> layout; ///< Nothing if there is not even a whole header.
};

/// Makes a file ready for more rows: takes out a torn last line and cancelled rows, and adds any missing
/// columns. All else stays. The file need not exist.
MendedCsv mendResultsCsv(const std::string& path);

} // namespace kernelscope
