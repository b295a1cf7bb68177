#pragma once

#include "lessons/lesson_view.hpp"
#include "lessons/steps_panel.hpp"
#include "workspace/page.hpp"

namespace kernelscope {

/// Lists the lessons and the exercises, and plays a lesson or steps through a kernel.
class LessonsPage : public Page {
public:
    explicit LessonsPage(Workspace& workspace);

    /// Cancels any run, and opens the lesson at `step`, which counts from 0. With `reveals`, it goes straight
    /// to the step's conclusion.
    void openLesson(Lesson lesson, std::size_t step = 0, bool reveals = false);
    /// Shows the picture in the open lesson if that uses one, or else in the built-in lesson that does.
    /// Throws InputError.
    void usePicture(const QString& path);

    [[nodiscard]] bool usesDevices() const override { return lesson_->isBusy() || steps_->isBusy(); }

private:
    /// The table of contents: a tile for each lesson and each exercise.
    QWidget* makeContents();
    QWidget* makeStepsView();
    void offerCommands();
    void goForward();
    void goBack();
    /// Shows one of `views_`. Showing any other view than the lesson closes the lesson.
    void showView(QWidget* view);
    void askForLesson();

    /// Shows one of `contents_`, `lesson_` and `stepsView_`, which is `steps_` with a heading.
    QStackedWidget* views_ = new QStackedWidget;
    LessonView* lesson_;
    StepsPanel* steps_;
    QWidget* contents_;
    QWidget* stepsView_;
};

} // namespace kernelscope
