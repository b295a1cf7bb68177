#pragma once

#include "exercises/exercise.hpp"

namespace kernelscope {

/// What a lecturer gives to turn a job that works into an exercise.
struct ExerciseDraft {
    FileOrText job;
    FileOrText source; ///< It becomes the solution.
    std::string title;
    std::string task;
    std::vector<std::string> hints;
    std::string starter;
    std::vector<std::string> assignments; ///< "NAME=VALUES" for the sizes that are graded.
};

/// For each of the job's sizes, values from tiny to its own that catch the usual mistakes, as "NAME=VALUES".
std::vector<std::string> suggestedSizesOf(const JobFile& job);

/// Writes the job file at `path`, and the starter and the solution beside it. It replaces no file but those
/// of an exercise at that path. Throws InputError.
Exercise writeExercise(const ExerciseDraft& draft, const std::string& path);

} // namespace kernelscope
