#include "plots/legend_shape.hpp"

#include <algorithm>

namespace kernelscope {
namespace {

/// Counts the entries in the columns that fit, if the last of these must be at least `lastWidth` wide.
std::size_t entriesThatFit(std::span<const int> widths, std::size_t rows, int room, int lastWidth) {
    std::size_t count = 0;
    int used = 0;
    while (count < widths.size()) {
        const auto column = widths.subspan(count, std::min(rows, widths.size() - count));
        const int width = std::ranges::max(column);
        if (count > 0 && used + std::max(width, lastWidth) > room) {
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
        if (entriesThatFit(entryWidths, rows, room.width, 0) == entryWidths.size()) {
            return {rows, entryWidths.size()};
        }
    }
    return {room.mostRows, entriesThatFit(entryWidths, room.mostRows, room.width, room.widthOfMore) - 1};
}

} // namespace kernelscope
