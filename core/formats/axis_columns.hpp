#pragma once

#include "model/result.hpp"

#include <deque>

// The columns size_NAME and param_NAME repeat a job file's `sizes` and `parameters`, one value in each, for
// programs such as pandas. KernelScope writes them and does not read them.

namespace kernelscope {

bool isAxisColumn(std::string_view name);

/// The row's cells by the names of their columns. Empty for a built-in case.
ParameterList axisCellsOf(const Result& row);

/// The names of the columns that any of the rows has.
std::vector<std::string> axisColumnsOf(const std::deque<Result>& rows);

/// Whether the text is a number as both JSON and a spreadsheet write it.
bool isPlainNumber(const std::string& text);

} // namespace kernelscope
