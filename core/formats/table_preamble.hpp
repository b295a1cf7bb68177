#pragma once

#include "formats/table_layout.hpp"

#include <span>
#include <vector>

namespace kernelscope {

/// The heading that findLayout() gives to the index column of a table from pandas, which has none.
inline constexpr auto pandasIndex = "(index)";

struct NumberedRow {
    Row cells;
    std::uint64_t line = 0;
    bool isComment = false;
};

/// The preamble is the `rows` above a table's first number, which are skipped as titles and a header. Throws
/// InputError if one of them is more likely data whose value cannot be read, such as "apple,$10". `opening`
/// is the text that the rows come from, and `numericColumns` must not be empty.
void requireNoDataInPreamble(std::string_view opening, std::span<const NumberedRow> rows,
                             const TableLayout& layout, const std::vector<std::size_t>& numericColumns);

} // namespace kernelscope
