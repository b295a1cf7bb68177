#pragma once

#include "model/result.hpp"
#include "report/report.hpp"

#include <string>
#include <vector>

namespace kernelscope {

/// The verdict if nothing that a row holds explains its speed.
inline constexpr auto belowCeilingVerdict = "Below the memory ceiling";

/// Explains a result's speed from its measurements alone. Each finding has a headline, such as "Bound by
/// launch latency", and the measurements that support it. The first is the verdict. One with Tone::Caution
/// casts doubt on the measurement itself. The list is empty if the row has no time.
std::vector<Note> findingsOf(const Result& row);

/// Whether the median's confidence interval is wider than a tenth of it.
bool hasUncertainTime(const Result& row);

/// Build options, and each kernel's memory and registers, as labels and values.
RunRecord::Properties buildProperties(const Build& build);

} // namespace kernelscope
