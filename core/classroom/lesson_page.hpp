#pragma once

#include "classroom/step_code.hpp"
#include "exercises/exercise.hpp"

namespace kernelscope {

/// What a web page shows of one step, besides the step's own texts.
struct StepOnPage {
    std::vector<StepCode> codes;
    StepAnswer answer;
    // The bytes of PNG files. Either may be empty.
    std::string pictureOfQuestion;
    std::string pictureOfAnswer;
};

/// One web page that needs no other file and runs no script. Each step's answer is behind a click.
std::string formatLessonPage(const Lesson& lesson, std::span<const StepOnPage> steps,
                             const std::optional<Exercise>& exercise);

} // namespace kernelscope
