#pragma once

#include "analysis/changes.hpp"
#include "plots/plot_view.hpp"

namespace kernelscope {

struct ReportedComparison {
    QString summary; ///< Empty if nothing was compared.
    std::span<const Change> changes;
};

/// One page that needs no other file: plots, comparison, table, devices, and the commands that repeat it.
std::string formatHtmlReport(const ResultsModel& results, const PlotChoice& choice,
                             const ReportedComparison& comparison);

} // namespace kernelscope
