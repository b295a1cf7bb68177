#pragma once

#include <span>

namespace kernelscope {

/// A legend's entries fill columns from the top down. Each column is only as wide as its own widest entry, so
/// that a long device name does not put every entry on a line of its own.
struct LegendShape {
    std::size_t rows = 1;
    /// If some entries are left out, the shape has a place for one more entry that says so.
    std::size_t shownEntries = 0;

    bool operator==(const LegendShape&) const = default;
};

/// The space that a legend may take. Widths are in pixels.
struct LegendRoom {
    int width = 0;
    std::size_t mostRows = 1;
    /// The width of the entry "3 more", which stands for the entries that are left out.
    int widthOfMore = 0;
};

/// Returns the shape with the fewest rows that holds all entries, or else the tallest one allowed. There is
/// always at least one column, even if it is too wide.
LegendShape shapeOfLegend(std::span<const int> entryWidths, const LegendRoom& room);

} // namespace kernelscope
