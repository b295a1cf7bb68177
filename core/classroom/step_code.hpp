#pragma once

#include "classroom/conclusions.hpp"

#include <set>

namespace kernelscope {

/// A source as a step shows it.
struct StepCode {
    std::string title; ///< The labels of the runs that have it. Empty if all of them do.
    std::string fileName;
    std::string text;
    std::set<std::uint64_t> marked; ///< The lines that the step is about, counted from 1.
};

/// The run's source, with the lines that `costs`, its simulation, or its focus point to. `costs` may be null.
StepCode codeOfRun(const LessonStep& step, const LessonRun& run, const LineCosts* costs);
/// The step's different sources, in the order of its runs.
std::vector<StepCode> codesOf(const LessonStep& step, const StepOutcome& outcome);

/// Gives each run of a named built-in variant a copy of its source, so that it can be edited.
void copyBuiltInSources(LessonStep& step);
/// Replaces the text of all the step's runs that have the source `fileName`.
void editSource(LessonStep& step, const std::string& fileName, const std::string& text);

} // namespace kernelscope
