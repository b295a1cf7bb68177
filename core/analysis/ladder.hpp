#pragma once

#include "model/result.hpp"

namespace kernelscope {

/// Whether two rows differ in nothing that the user chose, except perhaps the variant.
bool areRungsOfOneLadder(const Result& one, const Result& other);

/// How many times as fast `row` is as `below`, if both have a time.
std::optional<double> gainOver(const Result& below, const Result& row);

} // namespace kernelscope
