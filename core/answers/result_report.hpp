#pragma once

#include "model/result.hpp"
#include "report/report.hpp"

namespace kernelscope {

/// A row's status, its time and rate, what limits them, and the small print.
Report reportOf(const Result& row);

/// What lies behind a row's time: its samples, the resources of its kernels, and the timeline of one sample.
/// For a wrong output, it shows where the wrong elements lie.
Report detailsOf(const Result& row);

} // namespace kernelscope
