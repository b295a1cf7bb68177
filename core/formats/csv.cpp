#include "formats/csv.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace kernelscope {
namespace {

bool looksLikeFormula(std::string_view text) {
    // Apostrophes at the start are skipped, so the text '=1 gets a second apostrophe. Otherwise
    // unguardedText() could not tell it from a guarded =1, and would remove an apostrophe that belongs to the
    // text.
    const auto first = text.find_first_not_of("' \t\r\n");
    return first != std::string_view::npos &&
           std::string_view("=+-@").find(text[first]) != std::string_view::npos;
}

} // namespace

CsvReader::CsvReader(char separator, RowHandler onRow)
    : splitsAtBlanks_(separator == ' '), onRow_(std::move(onRow)) {
    csv_init(&parser_, CSV_REPALL_NL);    // Report empty lines too, so that endRow() can count them.
    csv_set_blk_size(&parser_, 64 * KiB); // the increment by which libcsv grows its cell buffer
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
}

CsvReader::~CsvReader() {
    csv_free(&parser_);
}

void CsvReader::addCell(void* text, std::size_t length, void* reader) {
    auto& self = *static_cast<CsvReader*>(reader);
    const std::string_view cell(static_cast<const char*>(text), length);
    // A cell in quotes may span several lines.
    self.line_ += static_cast<std::uint64_t>(std::ranges::count(cell, '\n'));
    if (!self.splitsAtBlanks_) {
        self.cells_.emplace_back(cell);
        return;
    }
    // libcsv has split only at spaces. Split at tabs too, and drop the empty cells within a run of blanks.
    for (std::string& part : split(cell, '\t')) {
        if (!part.empty()) {
            self.cells_.push_back(std::move(part));
        }
    }
}

void CsvReader::endRow(int terminator, void* reader) {
    auto& self = *static_cast<CsvReader*>(reader);
    const bool isBlank =
        std::ranges::all_of(self.cells_, [](const std::string& cell) { return trimmed(cell).empty(); });
    const bool isLoneEmptyCell = self.cells_.size() == 1 && self.cells_.front().empty();
    if (isLoneEmptyCell && !self.loneEmptyCell_) {
        self.loneEmptyCell_ = self.line_;
    }
    if (!isBlank && !self.failure_) {
        try {
            self.onRow_(self.cells_, self.line_);
        } catch (...) {
            self.failure_ = std::current_exception();
        }
    }
    self.cells_.clear();
    if (terminator == '\n') {
        ++self.line_;
    }
}

void CsvReader::feed(std::string_view text) {
    csv_parse(&parser_, text.data(), text.size(), addCell, endRow, this);
    if (failure_) {
        std::rethrow_exception(failure_);
    }
}

void CsvReader::finish() {
    csv_fini(&parser_, addCell, endRow, this);
    if (failure_) {
        std::rethrow_exception(failure_);
    }
}

std::optional<char> findSeparator(std::string_view text, const std::function<bool(const Row&)>& isHeader) {
    for (const char separator : {',', ';', '\t', '|'}) {
        bool found = false;
        CsvReader reader(separator,
                         [&](const Row& cells, std::uint64_t) { found = found || isHeader(cells); });
        reader.feed(text);
        reader.finish();
        if (found) {
            return separator;
        }
    }
    return std::nullopt;
}

std::string formatCsvRow(std::span<const std::string> cells, char separator) {
    std::string row;
    for (const std::string& cell : cells) {
        const bool isFirstCell = &cell == cells.data();
        if (!isFirstCell) {
            row += separator;
        }
        // A cell with any common separator is quoted, since a spreadsheet may be set to split at any of them.
        if (cell.find_first_of(",;|\t\"\r\n") == std::string::npos && trimmed(cell).size() == cell.size()) {
            row += cell;
            continue;
        }
        // Without a buffer, csv_write() only returns the length that it needs.
        std::string quoted(csv_write(nullptr, 0, cell.data(), cell.size()), '\0');
        csv_write(quoted.data(), quoted.size(), cell.data(), cell.size());
        row += quoted;
    }
    return row + "\r\n";
}

std::string guardedText(const std::string& text) {
    if (looksLikeFormula(text)) {
        return "'" + text;
    }
    return text;
}

std::string_view unguardedText(std::string_view text) {
    if (text.starts_with('\'') && looksLikeFormula(text)) {
        text.remove_prefix(1);
    }
    return text;
}

} // namespace kernelscope
