#pragma once

#include "model/custom_source.hpp"

namespace kernelscope {

/// Whether a kernel could tell which group size it runs with: through local memory, barriers, local ids and
/// the like. If in doubt, the answer is yes. `options` are the build options, whose -D macros count as code.
bool mayObserveItsGroup(const CustomSource& whole, std::string_view options, std::string_view kernel);

/// The same question for local memory alone.
bool mayUseLocalMemory(const CustomSource& whole, std::string_view options, std::string_view kernel);

} // namespace kernelscope
