#pragma once

#include <span>

namespace kernelscope {

/// A legend's entries fill columns from the top down. Each column is only as wide as its own widest entry, so
/// that a long device name does not put every entry on a line of its own.
struct LegendShape {
    std::size_t rows = 1;
    std::size_t shownEntries = 0; ///< If some are left out, there is room for one more that says so.

    bool operator==(const LegendShape&) const = default;
};

struct LegendRoom {
    int width = 0;
    std::size_t mostRows = 1;
    int widthOfMore = 0; ///< Of the entry that stands for those that are left out.
};

/// The shape with the fewest rows. There is always at least one column.
LegendShape shapeOfLegend(std::span<const int> entryWidths, const LegendRoom& room);

} // namespace kernelscope
