#pragma once

#include "formats/table_cells.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace kernelscope {

/// Where the numbers are in a text file, and how they are written.
struct TableLayout {
    char separator = ' ';
    char decimalMark = '.';
    bool startsWithLabels = false;     ///< Whether the first column holds no numbers.
    std::size_t width = 1;             ///< The number of cells in a typical row.
    std::uint64_t firstLine = 1;       ///< The lines before it are a title or the header.
    std::optional<std::size_t> column; ///< If empty, every cell is read, row by row.
};

/// Infers the layout from the file's first lines. `column` is a name, a number counted from 1, or empty. If
/// the text is ambiguous, throws an InputError that says why.
TableLayout findLayout(std::string_view opening, const std::string& column);

} // namespace kernelscope
