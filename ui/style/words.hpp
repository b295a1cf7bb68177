#pragma once

#include "analysis/status_words.hpp"

#include <QString>

namespace kernelscope {

/// Describes a row in a few lines, for a tooltip.
QString describeResult(const Result& row);

/// The launch as CUDA writes it, such as "<<<32, 256>>>" or "<<<dim3(4, 4), dim3(16, 16)>>>". `blocks` is the
/// number of work-groups and `threads` is their size, with one entry for each axis.
QString cudaLaunch(QStringList blocks, QStringList threads);
QString cudaLaunch(const Dispatch& dispatch);

} // namespace kernelscope
