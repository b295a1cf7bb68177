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
    std::uint64_t firstLine = 1;       ///< The lines before it are a title or the header.
    std::optional<std::size_t> column; ///< Nothing: every cell, in reading order.
};

/// Judges from the opening lines. `column` is a name, a number from 1, or empty. Throws an InputError that
/// names the cause where the text can be read in two ways.
TableLayout findLayout(std::string_view opening, const std::string& column);

/// The other mark may group thousands.
std::optional<Number> parseCell(std::string_view cell, char decimalMark);

/// Where labels come first, "#7,250" is a row of data.
bool isComment(const Row& cells, bool mayBeLabel);

} // namespace kernelscope
