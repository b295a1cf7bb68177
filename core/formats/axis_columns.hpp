#pragma once

#include "model/result.hpp"

#include <deque>

// A job file's sizes and parameters are the axes of its sweep. Results files repeat each in a column of its
// own, size_NAME or param_NAME, for programs such as pandas. KernelScope writes these and does not read them.

namespace kernelscope {

bool isAxisColumn(std::string_view name);

/// The row's sizes and parameters, each under the name of its axis column. Empty for a built-in case.
ParameterList axisCellsOf(const Result& row);

/// The names of the axis columns of all the rows, in the order in which they first occur.
std::vector<std::string> axisColumnsOf(const std::deque<Result>& rows);

/// Whether the text is a number as both JSON and a spreadsheet write it.
bool isPlainNumber(const std::string& text);

} // namespace kernelscope
