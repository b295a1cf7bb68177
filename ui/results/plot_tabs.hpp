#pragma once

#include "analysis/shown_rows.hpp"

#include <bitset>

namespace kernelscope {

/// The views of results, in the order of their tabs. `Empty` is the placeholder that shows while there are no
/// rows. `Ladder` shows what each variant of a case gains over the one before, `Ranking` a search's
/// candidates from the fastest down, and `Tuning` how a search went.
enum class PlotTab : std::uint8_t {
    Empty,
    Devices,
    Curves,
    Bars,
    Ladder,
    Sweep,
    Ranking,
    Tuning,
    Roofline,
    Portrait,
    Explain
};

/// Decides which views have something to show, so that the others need no tab.
class UsefulTabs {
public:
    /// The edits of one kernel get no Portrait tab.
    UsefulTabs(const ShownRows& shown, bool areEdits);

    [[nodiscard]] bool has(PlotTab tab) const { return tabs_.test(static_cast<std::size_t>(tab)); }
    /// The view that fits the rows best.
    [[nodiscard]] PlotTab best() const;

private:
    void addIf(PlotTab tab, bool isUseful) {
        if (isUseful) {
            tabs_.set(static_cast<std::size_t>(tab));
        }
    }

    std::bitset<static_cast<std::size_t>(PlotTab::Explain) + 1> tabs_;
};

} // namespace kernelscope
