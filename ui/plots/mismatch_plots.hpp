#pragma once

#include "plots/result_plots.hpp"

namespace kernelscope {

/// Expected against actual, around the first element that is wrong.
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
