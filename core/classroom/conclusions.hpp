#pragma once

#include "classroom/frames.hpp"
#include "classroom/lesson.hpp"
#include "inspect/checker.hpp"

namespace kernelscope {

/// What a step's runs gave.
struct StepOutcome {
    std::vector<std::vector<Result>> rows; ///< By run, in the order of size.
    std::vector<Frame> frames;
    std::vector<double> histogram; ///< As the device computed it.
    std::optional<CheckReport> check;
    std::string problem; ///< What kept it from running at all.

    /// Files the row under the run that its comment names, with its transfers if that run counts them.
    void add(const LessonStep& step, std::size_t stepIndex, Result row);
    /// Null if there is none.
    [[nodiscard]] const Result* firstRow() const;
};

/// A step's rows in the lesson's recording.
StepOutcome recordedOutcome(const Lesson& lesson, std::size_t step);

/// The first of the step's conclusions that holds and whose numbers were all measured. Nothing if none does.
std::optional<std::string> conclusionOf(const LessonStep& step, const StepOutcome& outcome);
/// The same, or else why there is none.
std::string conclusionOrCause(const LessonStep& step, const StepOutcome& outcome);

/// Throws an InputError that names the line of an expression that no outcome could work out.
void requireKnownNames(const LessonStep& step);

} // namespace kernelscope
