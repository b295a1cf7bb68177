#pragma once

#include "classroom/step_code.hpp"
#include "lines/additions_picture.hpp"

namespace kernelscope {

/// A step's code, with its points or with the pictures that are drawn from it: of memory requests, of
/// additions, of one work-item, or of a program's timeline. It is made anew whenever the step changes.
class CodeAndPictures : public QWidget {
public:
    /// Until the answer is revealed, most steps show only their code. Without `showsCode`, there are only the
    /// pictures.
    CodeAndPictures(const LessonStep& step, const StepOutcome& outcome, bool isRevealed, bool showsCode);

    /// Null unless additions are shown.
    [[nodiscard]] AdditionsPicture* additions() const { return additions_; }

private:
    /// The step's points, and its last two sources side by side.
    QLayout* codeAndPoints(const LessonStep& step, const StepOutcome& outcome, bool isRevealed);
    QLayout* requests(const LessonStep& step, const StepOutcome& outcome);
    QLayout* additions(const LessonStep& step, const LineCosts& costs, bool isRevealed);
    QLayout* workItem(const LessonStep& step, const std::shared_ptr<const LineCosts>& costs, bool isRevealed);
    QLayout* timelines(const LessonStep& step, bool isRevealed);
    /// Puts the code to the left of the picture.
    QLayout* beside(QWidget* code, QWidget* picture);

    bool showsCode_;
    AdditionsPicture* additions_ = nullptr;
};

} // namespace kernelscope
