#pragma once

#include "models/results_model.hpp"
#include "runs/run_options.hpp"
#include "widgets/result_card.hpp"

namespace kernelscope {

/// The options of the short run behind "Measure this device".
RunOptions overviewOptions(const DeviceInfo& device, const RunOptions& where);

/// Sums that run up in words. `summary` is null if the device's limits were not measured.
Card overviewCard(const ResultsModel& results, std::size_t run, const RunRecord* summary);

} // namespace kernelscope
