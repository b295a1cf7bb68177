#pragma once

#include "model/profile.hpp"
#include "report/report.hpp"

namespace kernelscope {

/// Sums up a summary's portrait, with the numbers that its plots show.
Report reportOfPortrait(const RunRecord& summary);

/// Sums up the first portrait, and says how each of the others differs. There must be at least one.
Report reportOfPortraits(std::span<const std::shared_ptr<const RunRecord>> summaries);

/// Every point of the portrait, as one section for each plot.
std::vector<Report> detailsOfPortrait(const DevicePortrait& portrait);

} // namespace kernelscope
