#pragma once

#include <string>
#include <vector>

namespace kernelscope {

/// A kernel with a gap. Its task is the comment at its top.
struct Exercise {
    std::string caseName;
    std::string variant; ///< CASE:NAME, whose kernels and launches it stands in for.
    std::string starter;
    std::vector<std::string> hints;
};

std::vector<Exercise> allExercises();
/// Throws an InputError that lists them.
Exercise findExercise(std::string_view caseName);
/// The case of the exercise that a text began as; empty for any other text.
std::string exerciseNamedIn(std::string_view text);

} // namespace kernelscope
