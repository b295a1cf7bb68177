#pragma once

#include "orders.hpp"

#include <span>

namespace kernelscope::recorder {

/// Compares a memory object's bytes after an override with those after the original kernel. Returns a phrase
/// such as "element 3 is 6 where the original gives 103", or nothing if they agree. Without `columns`, all
/// bytes must be equal.
std::string describeDifference(std::string_view expected, std::string_view actual,
                               std::span<const Column> columns);

} // namespace kernelscope::recorder
