#pragma once

#include "classroom/frames.hpp"
#include "classroom/lesson.hpp"
#include "inspect/checker.hpp"

namespace kernelscope {

/// The results of one lesson step.
struct StepOutcome {
    std::vector<std::vector<Result>> rows; ///< One list for each of the step's runs, ordered by size.
    std::vector<Frame> frames;
    /// The histogram of a step's picture, as the device computed it.
    std::vector<double> histogram;
    std::optional<CheckReport> check;
    std::shared_ptr<const RunRecord> portrait;
    bool isOfGpu = false;
    bool isOfOtherCode = false; ///< It is a recording, and the step's kernels have changed since.
    std::string problem;        ///< The error that kept the step from running, if any.

    /// Adds the row to the run whose runTag() equals the row's comment. If that run counts transfers, the
    /// upload and download times are added to the row's time. A row that belongs to none of the step's runs
    /// is ignored.
    void add(const LessonStep& step, std::size_t stepIndex, Result row);
    /// Returns the first row that is not from the host baseline, or null. It names the device that the step
    /// ran on.
    [[nodiscard]] const Result* firstRow() const;
    /// The short name of the device that the step ran on. Empty if nothing has run.
    [[nodiscard]] std::string deviceName() const;
    /// Null unless the run was simulated.
    [[nodiscard]] std::shared_ptr<const LineCosts> costsOf(std::size_t run) const;
};

/// Builds a step's outcome from the results that were recorded with the lesson. A portrait is the H100's.
StepOutcome recordedOutcome(const Lesson& lesson, std::size_t step);

struct StepConclusion {
    std::string text;
    std::string why; ///< The small print. It may be empty.
    bool showsEffect = true;
    std::optional<std::size_t> answer; ///< The right choice, counted from 0.

    /// The text, followed by the small print.
    [[nodiscard]] std::string whole() const;
};

/// Returns the first conclusion whose condition holds and whose values were all measured, if there is one.
std::optional<StepConclusion> conclusionOf(const LessonStep& step, const StepOutcome& outcome);
/// Like conclusionOf(), but falls back to the reason why the step failed. Its text is empty if no conclusion
/// holds and nothing went wrong.
StepConclusion conclusionOrCause(const LessonStep& step, const StepOutcome& outcome);

/// What a step says once its answer is revealed.
struct StepAnswer {
    std::string headline;
    std::vector<std::string> smallPrint; ///< One entry for each paragraph.
    std::optional<std::size_t> rightChoice;
};

/// The headline is the live conclusion. It is the recording's, and says so, if there is no `live` outcome or
/// that does not show the effect. For an edited step it only gives the figures.
StepAnswer answerOf(const LessonStep& step, const StepOutcome* live, const StepOutcome& recorded);

/// Validates the expressions in the step's conclusions. Throws an InputError with the line number if one is
/// malformed or uses an unknown name.
void requireKnownNames(const LessonStep& step);

} // namespace kernelscope
