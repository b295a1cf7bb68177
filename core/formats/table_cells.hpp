#pragma once

#include "base/arithmetic.hpp"
#include "formats/csv.hpp"

#include <optional>
#include <string>
#include <string_view>

class QRegularExpression;

// Says what a cell holds, in a table that a person or a spreadsheet has written.

namespace kernelscope {

/// Parses a number. Whichever of '.' and ',' is not `decimalMark` may separate thousands.
std::optional<Number> parseCell(std::string_view cell, char decimalMark);

/// Whether the row is a # comment. With `mayBeLabel`, a row such as "#7,250" is data with the label "#7".
bool isComment(const Row& cells, bool mayBeLabel);

/// Whether the cell is a number with either decimal mark.
bool isNumberCell(const std::string& cell);

/// Whether the cell is a number, a mistyped number or a placeholder such as "n/a". The last two must cause an
/// error rather than be skipped as headings.
bool isValueCell(const std::string& cell);

/// Like isValueCell(), but also true for a cell that is more likely a value that cannot be read than a
/// heading: "$10", "10 kg", "O.5" or "TBD".
bool resemblesValue(const std::string& cell);

/// Whether the pattern is found in the text, once that is trimmed.
bool cellMatches(const QRegularExpression& pattern, std::string_view text);

} // namespace kernelscope
