#pragma once

#include "classroom/grader.hpp"
#include "models/kernel_document.hpp"
#include "widgets/report_view.hpp"
#include "workspace/page.hpp"

namespace kernelscope {

/// The panel beside the editor while the editor holds an exercise. It shows the task, the hints so far, and a
/// checklist that grading ticks off. Grading has three stages: the output at awkward sizes, the check for
/// races, and the speed.
class ExercisePanel : public Panel {
    Q_OBJECT

public:
    /// Offers Hint and Grade on `page`.
    ExercisePanel(Page& page, const KernelDocument& kernel);

    [[nodiscard]] bool hasExercise() const { return exercise_.has_value(); }
    [[nodiscard]] bool isGrading() const { return grader_.isRunning(); }
    [[nodiscard]] QSize sizeHint() const override;
    void cancel() { grader_.cancel(); }

signals:
    void gradingStarted();
    /// `notes` belong under lines of the source.
    void graded(const kernelscope::Report& report, const std::vector<kernelscope::Diagnostic>& notes);

private:
    /// Starts over with the exercise that the newly opened kernel names, if it names one.
    void followKernel();
    void showHints();
    void grade();
    void showChecklist();
    void showGrade();

    Workspace& workspace_;
    const KernelDocument& kernel_;
    std::optional<Exercise> exercise_;
    std::size_t hintsShown_ = 0;
    Grader grader_;
    std::optional<QString> gradedText_; ///< The source that is being graded, or was graded last.

    TextLabel* title_ = heading({}, TextStyle::Subtitle);
    TextLabel* task_ = new TextLabel("exerciseTask");
    TextLabel* hints_ = new TextLabel("exerciseHints");
    /// Holds the task and the hints.
    QScrollArea* taskArea_;
    TextLabel* outdated_ = new TextLabel("gradeOutdated", TextStyle::Body, Tone::Caution);
    /// One label for each stage of the grading, in the order of GradeStage.
    std::array<TextLabel*, 3> checklist_{new TextLabel("gradeSizes"), new TextLabel("gradeRaces"),
                                         new TextLabel("gradeSpeed")};
};

} // namespace kernelscope
