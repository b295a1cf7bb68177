#pragma once

#include "model/result.hpp"

namespace kernelscope {

/// Whether the user chose the same settings for both rows, apart from the variant.
bool areRungsOfOneLadder(const Result& one, const Result& other);

/// Returns the speed-up of `row` over `below`, if both have a time.
std::optional<double> gainOver(const Result& below, const Result& row);

} // namespace kernelscope
