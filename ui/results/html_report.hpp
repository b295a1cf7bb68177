#pragma once

#include "analysis/changes.hpp"
#include "plots/plot_view.hpp"

namespace kernelscope {

struct ReportedComparison {
    QString summary; ///< Empty if nothing was compared.
    std::span<const Change> changes;
};

/// Returns a self-contained page: plots, comparison, table, devices, and the commands to repeat the runs.
std::string formatHtmlReport(const ShownRows& results, const PlotChoice& choice,
                             const ReportedComparison& comparison);

} // namespace kernelscope
