#include "results/plot_tabs.hpp"

#include "search/search_in_rows.hpp"

namespace kernelscope {

UsefulTabs::UsefulTabs(const ShownRows& shown) {
    // A ladder or a sweep needs rows that differ. So each series' row at its largest size is compared with
    // the first such row for the same device, case, source and type.
    std::map<std::tuple<std::size_t, std::string_view, std::string_view, ElementType>, const Result*> firsts;
    for (const Series& series : shown.series().series()) {
        const Result& row = shown.rows()[series.rowBySize.rbegin()->second];
        const Result& first =
            *firsts.try_emplace({series.device, row.caseName, row.source, row.type}, &row).first->second;
        addIf(PlotTab::Bars, /*isUseful=*/true);
        addIf(PlotTab::Curves, series.rowBySize.size() > 1 && !row.isNonWinningSearchRow());
        addIf(PlotTab::Ranking, row.isOfSearch());
        addIf(PlotTab::Tuning, isOfJobSearch(row));
        // `automatic.variant` means that KernelScope chose the variant, and not the user.
        addIf(PlotTab::Ladder, !row.isFromJobFile && !row.isOfSearch() && row.variant != first.variant &&
                                   !row.automatic.variant);
        addIf(PlotTab::Sweep,
              !has(PlotTab::Sweep) && (row.givenDispatch() != first.givenDispatch() ||
                                       (row.isFromJobFile && row.parameters != first.parameters)));
        addIf(PlotTab::Roofline, row.flops > 0U && isMeasured(row.status));
    }
    // A summary holds a device's measured limits, which the roofline can show without any row.
    addIf(PlotTab::Roofline, !shown.summaries().empty());
    // Bars is useful for any row, so it tells whether there are rows at all.
    addIf(PlotTab::Explain, has(PlotTab::Bars));
    addIf(PlotTab::Empty, !has(PlotTab::Bars));
}

PlotTab UsefulTabs::best() const {
    using enum PlotTab;
    for (const PlotTab tab : {Ranking, Curves, Sweep, Ladder, Bars}) {
        if (has(tab)) {
            return tab;
        }
    }
    return Empty;
}

} // namespace kernelscope
