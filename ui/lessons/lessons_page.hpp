#pragma once

#include "lessons/lesson_export.hpp"
#include "lessons/lesson_view.hpp"
#include "lessons/steps_panel.hpp"
#include "teaching/class_view.hpp"
#include "widgets/buttons.hpp"
#include "workspace/page.hpp"

namespace kernelscope {

/// Lists the lessons and the exercises, and plays a lesson, steps through a kernel or grades a class.
class LessonsPage : public Page {
public:
    explicit LessonsPage(Workspace& workspace);

    /// Cancels any run, and opens the lesson at `step`, which counts from 0. With `reveals`, it goes straight
    /// to the step's conclusion.
    void openLesson(Lesson lesson, std::size_t step = 0, bool reveals = false);
    /// Shows the picture in the open lesson if that uses one, or else in the built-in lesson that does.
    /// Throws InputError.
    void usePicture(const QString& path);

    void setRecordingsOnly(bool isOn) { lesson_->setRecordingsOnly(isOn); }
    /// Saves the open lesson as a web page, once all its steps have run.
    void exportLesson(const QString& path);

    // These throw InputError.
    /// Shows the class. With an exercise, it also asks for the folder of answers.
    void gradeClass(const std::string& nameOrPath);
    void openGrades(const QString& path);
    /// Asks about grades that are in no file. Returns false if the user cancels.
    bool mayClose() { return class_->mayDiscard(); }

    [[nodiscard]] bool usesDevices() const override {
        return lesson_->isBusy() || steps_->isBusy() || canCancel();
    }
    [[nodiscard]] bool canCancel() const { return class_->isGrading() || export_.isRunning(); }
    void cancel() override;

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
    /// Ticks the tiles of the solved exercises.
    void showEvent(QShowEvent* event) override;

    /// Shows one of `contents_`, `lesson_`, `class_` and `stepsView_`, which is `steps_` with a heading.
    QStackedWidget* views_ = new QStackedWidget;
    LessonView* lesson_;
    StepsPanel* steps_;
    ClassView* class_;
    LessonExport export_;
    QString exportPath_;
    std::vector<Tile*> exerciseTiles_; ///< In the order of builtInExercises().
    QWidget* contents_;
    QWidget* stepsView_;
};

} // namespace kernelscope
