#pragma once

#include "exercises/examiner.hpp"
#include "workspace/page.hpp"

namespace kernelscope {

/// The options for grading on the first ticked device. Asks, once for each file, before an exercise's Python
/// may run. `exercise` is null for the built-in ones. Throws InputError, also if the user says no.
GradingOptions gradingOptionsFor(const Exercise* exercise, Page& page);

} // namespace kernelscope
