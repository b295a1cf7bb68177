#pragma once

#include "jobs/file/job_loader.hpp"

namespace kernelscope {

/// A job file with a task. Its last source is the starter, and a student's version of that is an answer.
struct Exercise {
    std::string path; ///< Of the job file.
    JobFile job;
    JobExercise facts; ///< The job's table [exercise].
    std::string starter;
    /// What its answers call it: the name in the starter's mark, or else the job file's.
    std::string name;

    [[nodiscard]] bool isBuiltIn() const { return path.starts_with(':'); }
    /// What findExercise() takes: the name of a built-in exercise, or else the absolute path.
    [[nodiscard]] std::string key() const;
    [[nodiscard]] std::string starterPath() const;
    /// Empty if there is no solution, as in the students' copy.
    [[nodiscard]] std::string solutionPath() const;
    /// The starter with the task as a comment.
    [[nodiscard]] std::string starterWithTask() const;
};

// The functions that return an exercise throw InputError.

Exercise readExercise(const FileOrText& file);
/// From the easiest on.
const std::vector<Exercise>& builtInExercises();
/// Takes the name of a built-in exercise, or the path of a job file.
Exercise findExercise(const std::string& nameOrPath);

/// The comment by which a starter and its answers name their exercise: "// Exercise: NAME."
std::string exerciseMarkFor(const std::string& name);
/// The names in all of a source's marks.
std::vector<std::string> exercisesNamedIn(std::string_view text);
/// The first of those. Empty if it has none.
std::string exerciseNamedIn(std::string_view text);
/// The built-in exercise that the source's mark names, in the edition that it was written for.
std::optional<Exercise> builtInExerciseOf(std::string_view answer);
/// Five built-in exercises have a first edition, whose starters include KernelScope's own kernel files. For
/// an answer to one of those this returns that edition, and otherwise `exercise` itself.
Exercise editionFor(const Exercise& exercise, std::string_view answer);

/// Does so only for a job of one launch that has nothing else to tell right from wrong.
void makeSolutionTheReference(JobFile& job, const std::string& solutionName);

} // namespace kernelscope
