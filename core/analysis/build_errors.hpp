#pragma once

#include "model/result.hpp"

#include <string_view>
#include <vector>

namespace kernelscope {

/// The errors that a compiler reports in a build log, each with its file and line.
std::vector<Diagnostic> compilerErrorsIn(std::string_view log);

/// The lines that made a row fail: the compiler's errors, or a line of its job file.
std::vector<Diagnostic> diagnosticsOf(const Result& row);

} // namespace kernelscope
