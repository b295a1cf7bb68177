#include "results/plot_tabs.hpp"

#include "search/search_in_rows.hpp"

namespace kernelscope {

UsefulTabs::UsefulTabs(const ShownRows& shown) {
    // Each row is compared with the first one for the same problem.
    std::map<std::tuple<std::size_t, std::string_view, std::string_view, ElementType>, const Result*> firsts;
    for (const Series& series : shown.series().series()) {
        const Result& row = shown.rows()[series.rowBySize.rbegin()->second];
        const Result& first =
            *firsts.try_emplace({series.device, row.caseName, row.source, row.type}, &row).first->second;
        addIf(PlotTab::Bars, true);
        addIf(PlotTab::Curves, series.rowBySize.size() > 1 && !row.isNonWinningSearchRow());
        addIf(PlotTab::Ranking, row.isOfSearch());
        addIf(PlotTab::Tuning, isOfJobSearch(row));
        addIf(PlotTab::Ladder, !row.isFromJobFile && !row.isOfSearch() && row.variant != first.variant &&
                                   !row.automatic.variant);
        addIf(PlotTab::Sweep,
              !has(PlotTab::Sweep) && (row.givenDispatch() != first.givenDispatch() ||
                                       (row.isFromJobFile && row.parameters != first.parameters)));
        addIf(PlotTab::Roofline, row.flops > 0U && isMeasured(row.status));
    }
    addIf(PlotTab::Roofline, !shown.summaries().empty());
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
