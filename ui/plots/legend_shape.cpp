#include "plots/legend_shape.hpp"

#include <algorithm>

namespace kernelscope {
namespace {

/// Fills columns of `rows` entries from the left, and returns how many entries fit into `maxWidth`. The first
/// column is always taken. A later one is taken only if there is also room for `lastWidth` in its place,
/// since it may turn out to be the last column, which holds the entry "3 more".
std::size_t entriesThatFit(std::span<const int> widths, std::size_t rows, int maxWidth, int lastWidth) {
    std::size_t count = 0;
    int used = 0;
    while (count < widths.size()) {
        const auto column = widths.subspan(count, std::min(rows, widths.size() - count));
        const int width = std::ranges::max(column);
        if (count > 0 && used + std::max(width, lastWidth) > maxWidth) {
            break;
        }
        used += width;
        count += column.size();
    }
    return count;
}

} // namespace

LegendShape shapeOfLegend(std::span<const int> entryWidths, const LegendRoom& room) {
    for (std::size_t rows = 1; rows <= room.mostRows; ++rows) {
        if (entriesThatFit(entryWidths, rows, room.width, /*lastWidth=*/0) == entryWidths.size()) {
            return {rows, entryWidths.size()};
        }
    }
    // Not all entries fit, so the last place goes to the entry that counts the others.
    return {room.mostRows, entriesThatFit(entryWidths, room.mostRows, room.width, room.widthOfMore) - 1};
}

} // namespace kernelscope
