#pragma once

#include "base/arithmetic.hpp"
#include "formats/csv.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace kernelscope {

/// Where the numbers are in a text file, and how they are written.
struct TableLayout {
    char separator = ' ';
    char decimalMark = '.';
    bool startsWithLabels = false;
    std::size_t width = 1;             ///< The number of cells in a typical row.
    std::uint64_t firstLine = 1;       ///< The lines before it are a title or the header.
    std::optional<std::size_t> column; ///< If empty, every cell is read, row by row.
};

/// Infers the layout from the file's first lines. `column` is a name, a number counted from 1, or empty. If
/// the text is ambiguous, throws an InputError that says why.
TableLayout findLayout(std::string_view opening, const std::string& column);

/// Parses a number. Whichever of '.' and ',' is not `decimalMark` may separate thousands.
std::optional<Number> parseCell(std::string_view cell, char decimalMark);

/// Whether the row is a # comment. With `mayBeLabel`, a row such as "#7,250" is data with the label "#7".
bool isComment(const Row& cells, bool mayBeLabel);

} // namespace kernelscope
