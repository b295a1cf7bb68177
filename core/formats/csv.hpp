#pragma once

// Reads and writes CSV text, with the help of the C library libcsv. It knows nothing of what the cells mean.

#include <csv.h>

#include <exception>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace kernelscope {

using Row = std::vector<std::string>;

/// Splits text into rows as it arrives, and skips the rows whose cells are all blank.
class CsvReader {
public:
    /// `line` is the line on which the row ends, counted from 1.
    using RowHandler = std::function<void(const Row& cells, std::uint64_t line)>;

    /// A space as the separator means any run of spaces and tabs.
    CsvReader(char separator, RowHandler onRow);
    ~CsvReader();
    CsvReader(const CsvReader&) = delete;
    CsvReader& operator=(const CsvReader&) = delete;

    // Give the text to feed() in any number of pieces. finish() then ends a last row that has no line end.
    // Both rethrow any exception from the row handler.
    void feed(std::string_view text);
    void finish();

    /// Returns the number of the first line since the last call that held only "". The row handler does not
    /// see such a line, but it matters: pandas saves a missing value that way in a table of one column.
    std::optional<std::uint64_t> takeLoneEmptyCell() { return std::exchange(loneEmptyCell_, std::nullopt); }

private:
    // libcsv calls these, with the CsvReader as `reader`.
    static void addCell(void* text, std::size_t length, void* reader);
    static void endRow(int terminator, void* reader);

    csv_parser parser_{};
    bool splitsAtBlanks_;
    RowHandler onRow_;
    std::optional<std::uint64_t> loneEmptyCell_;
    Row cells_;
    std::uint64_t line_ = 1;
    /// What the row handler threw. It is stored until libcsv returns, since it must not unwind through C
    /// code.
    std::exception_ptr failure_;
};

/// The separator with which one of the text's rows is a header. Empty if there is none.
std::optional<char> findSeparator(std::string_view text, const std::function<bool(const Row&)>& isHeader);

/// Returns one RFC 4180 record, including the line ending.
std::string formatCsvRow(std::span<const std::string> cells, char separator = ',');

/// guardedText() puts an apostrophe before text that a spreadsheet would treat as a formula. unguardedText()
/// removes it.
std::string guardedText(const std::string& text);
std::string_view unguardedText(std::string_view text);

} // namespace kernelscope
