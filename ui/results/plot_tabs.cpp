#include "results/plot_tabs.hpp"

#include "search/search_in_rows.hpp"

namespace kernelscope {

UsefulTabs::UsefulTabs(const ShownRows& shown, bool areEdits) {
    // A series is the rows of one job's settings at several sizes, and its row at the largest size stands for
    // it. A ladder needs series that differ in the variant, and a sweep needs series that differ in the
    // dispatch or the parameters. So each is compared with the first series of the same device, case, source
    // and type, whose row `firsts` keeps.
    std::map<std::tuple<std::size_t, std::string_view, std::string_view, ElementType>, const Result*> firsts;
    for (const Series& series : shown.series().series()) {
        const Result& row = shown.rows()[series.rowBySize.rbegin()->second];
        const Result& first =
            *firsts.try_emplace({series.device, row.caseName, row.source, row.type}, &row).first->second;
        addIf(PlotTab::Bars, /*isUseful=*/true);
        addIf(PlotTab::Curves, series.rowBySize.size() > 1 && !row.isNonWinningSearchRow());
        addIf(PlotTab::Ranking, row.isOfSearch());
        addIf(PlotTab::Tuning, isOfJobSearch(row)); // only for the search of a job file
        // `automatic.variant` means that KernelScope chose the variant, and not the user.
        addIf(PlotTab::Ladder, !row.isFromJobFile && !row.isOfSearch() && row.variant != first.variant &&
                                   !row.automatic.variant);
        // Once a sweep is found, the comparison is skipped for the remaining series.
        addIf(PlotTab::Sweep,
              !has(PlotTab::Sweep) && (row.givenDispatch() != first.givenDispatch() ||
                                       (row.isFromJobFile && row.parameters != first.parameters)));
        addIf(PlotTab::Roofline, row.flops > 0U && isMeasured(row.status));
    }
    // A summary holds a device's measured limits, which the roofline can show without any row.
    addIf(PlotTab::Roofline, !shown.summaries().empty());
    addIf(PlotTab::Portrait, !areEdits && !shown.portraits().empty());
    addIf(PlotTab::Devices, shown.series().hasSeveralDevices());
    // Bars is useful for any row, so it tells whether there are rows at all.
    addIf(PlotTab::Explain, has(PlotTab::Bars));
    addIf(PlotTab::Empty, !has(PlotTab::Bars) && !has(PlotTab::Portrait));
}

PlotTab UsefulTabs::best() const {
    using enum PlotTab;
    for (const PlotTab tab : {Ranking, Devices, Curves, Sweep, Ladder, Bars, Portrait}) {
        if (has(tab)) {
            return tab;
        }
    }
    return Empty;
}

} // namespace kernelscope
