#pragma once

#include "plots/result_plots.hpp"

namespace kernelscope {

/// Plots the expected and actual values around the first wrong element.
class MismatchValuesPlot : public ResultPlot {
public:
    using ResultPlot::ResultPlot;

private:
    bool drawResult(const Result& row) override;
};

/// Where in the whole output the wrong and the unwritten elements lie.
class MismatchPlacesPlot : public ResultPlot {
public:
    using ResultPlot::ResultPlot;

private:
    bool drawResult(const Result& row) override;
};

} // namespace kernelscope
