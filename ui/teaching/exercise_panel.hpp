#pragma once

#include "exercises/grader.hpp"
#include "exercises/handout.hpp"
#include "models/kernel_document.hpp"
#include "widgets/report_view.hpp"
#include "workspace/page.hpp"

namespace kernelscope {

/// The panel beside the editor while the editor holds an exercise. It shows the task, the hints so far, and a
/// checklist that grading ticks off. For an exercise with a solution, it also has the lecturer's commands.
class ExercisePanel : public Panel {
    Q_OBJECT

public:
    /// Offers Hint, Grade and HandOut on `page`. `save` saves the open files, and returns false if the user
    /// cancels.
    ExercisePanel(Page& page, KernelDocument& kernel, std::function<bool()> save);

    [[nodiscard]] bool isGrading() const { return grader_.isRunning() || handout_.isRunning(); }
    [[nodiscard]] QSize sizeHint() const override;
    /// Throws InputError.
    void grade();
    void cancel();

signals:
    void gradingStarted();
    void graded(const kernelscope::Grade& grade);
    /// Says how a handout is going, or why nothing could be graded.
    void reported(const kernelscope::Report& report);
    /// Asks for another file in the starter's place.
    void answerWanted(const QString& path);

private:
    /// The open exercise, as the editor's text has it. Throws InputError.
    [[nodiscard]] Exercise exercise() const;
    /// Starts over with the newly opened kernel.
    void followKernel();
    /// Follows an edit of the job's text.
    void showTask();
    void showHints();
    void showChecklist();
    void showGrade();
    /// Saves the changes to the exercise's own files. Returns false if the user cancels.
    bool saveExercise();
    void handOut();
    void showHandout(const std::optional<Diagnostic>& failure);
    [[nodiscard]] bool showsSolution() const;

    Page& page_;
    KernelDocument& kernel_;
    std::function<bool()> save_;
    std::optional<Exercise> exercise_; ///< From the latest text of the job that could be read.
    QString jobText_;                  ///< The text that showTask() saw last.
    std::size_t hintsShown_ = 0;
    Grader grader_;
    Handout handout_;
    QString handoutFolder_;
    std::optional<QString> gradedText_; ///< The source that is being graded, or was graded last.

    TextLabel* title_ = new TextLabel("exerciseTitle", TextStyle::Subtitle);
    TextLabel* task_ = new TextLabel("exerciseTask");
    TextLabel* hints_ = new TextLabel("exerciseHints");
    /// Holds the task and the hints.
    QScrollArea* taskArea_;
    QAction* switchSource_;
    QWidget* lecturersRows_;
    TextLabel* outdated_ = new TextLabel("gradeOutdated", TextStyle::Body, Tone::Caution);
    /// One label for each stage of the grading, in the order of GradeStage.
    std::array<TextLabel*, 3> checklist_{new TextLabel("gradeSizes"), new TextLabel("gradeRaces"),
                                         new TextLabel("gradeEfficiency")};
};

} // namespace kernelscope
