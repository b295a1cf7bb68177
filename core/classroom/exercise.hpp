#pragma once

#include <string>
#include <vector>

namespace kernelscope {

/// A kernel for the student to complete. The comment at the top of `starter` states the task.
struct Exercise {
    std::string caseName;
    std::string variant; ///< The variant (CASE:NAME) whose kernels the answer replaces.
    std::string starter;
    std::vector<std::string> hints;

    /// The starter's opening comment, as paragraphs of running text.
    [[nodiscard]] std::string task() const;
};

std::vector<Exercise> allExercises();
/// For an unknown name, throws an InputError that lists the exercises.
Exercise findExercise(std::string_view caseName);
/// Returns the case named by the "Exercise:" comment in a kernel source, or an empty string.
std::string exerciseNamedIn(std::string_view text);

} // namespace kernelscope
