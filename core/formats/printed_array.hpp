#pragma once

#include "base/arithmetic.hpp"

#include <functional>
#include <string_view>

namespace kernelscope {

// Numbers in brackets, as Python and NumPy print them: "[1, 2, 3]" or "array([[1., 2.], [3., 4.]])".

/// Whether most of the numbers in `opening`, the first part of a file, stand in brackets.
bool isPrintedArray(std::string_view opening);

/// Passes on every value, in order. Throws InputError for anything that is not understood, so that it never
/// gives only a part of the values.
void readPrintedArray(std::string_view text,
                      const std::function<void(Number value, bool isInteger)>& onValue);

} // namespace kernelscope
