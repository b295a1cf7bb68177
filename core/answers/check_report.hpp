#pragma once

#include "inspect/checker.hpp"
#include "report/report.hpp"

namespace kernelscope {

/// The outcome of a check for races and stray accesses: each fault at its line, and then what each job did.
Report reportOf(const CheckReport& check);

} // namespace kernelscope
