#pragma once

#include "classroom/grader.hpp"
#include "editor/editor_panel.hpp"
#include "lessons/lesson_view.hpp"
#include "lessons/steps_panel.hpp"
#include "panels/plot_panel.hpp"
#include "panels/setup_panel.hpp"

#include <QMainWindow>

namespace kernelscope {

/// The window's teaching features: lessons, the dispatch picture, the step-through, exercises and
/// presentation mode.
class Classroom : public QObject {
    Q_OBJECT

public:
    /// The parts of the window that it works with.
    struct Parts {
        QMainWindow& window;
        SetupPanel& setup;
        PlotPanel& plots;
        EditorPanel& editor;
        KernelDocument& kernel;
    };

    /// Adds its menu and pages, and puts the plots and the lesson in the window's centre.
    explicit Classroom(Parts parts);

    /// `step` counts from 0. `reveals` goes straight to its conclusion.
    void openLesson(Lesson lesson, std::size_t step = 0, bool reveals = false);
    void closeLesson();
    /// Shows the picture in the open lesson if that uses one, or else in the built-in lesson that does.
    /// Throws InputError.
    void usePicture(const QString& path);
    /// The dispatch picture shows this row's launch, until the setup changes.
    void showLaunchOf(const Result& row);
    /// Disables the step-through and grading during a run, since they would disturb its timing.
    void setTimingUnderWay(bool isUnderWay);
    /// Leaves the lesson and presentation mode, and restores the usual layout. Call it before saving the
    /// layout.
    void leave();

    [[nodiscard]] bool isBusy() const { return lesson_->isBusy() || steps_->isBusy() || grader_.isRunning(); }
    [[nodiscard]] bool isInLesson() const { return lesson_->isOpen(); }
    [[nodiscard]] QMenu& menu() const { return *menu_; }
    void cancel() { grader_.cancel(); }

signals:
    /// Asks the window to cancel any run, because a lesson needs the device.
    void deviceWanted();
    void described(const QString& text);
    void finished(const QString& status);
    void failed(const kernelscope::Diagnostic& error);

private:
    void addMenu();
    void addKeys();
    void followSetup();
    void followKernel();
    void openExercise(const Exercise& exercise);
    void showHint();
    void grade();
    void showGrade();
    void setPresenting(bool presents);
    void arrange();
    void turn(int pages);

    Parts parts_;
    QStackedWidget* centre_ = new QStackedWidget;
    LessonView* lesson_ = new LessonView;
    DispatchPicture* picture_ = new DispatchPicture;
    StepsPanel* steps_;
    Grader grader_;
    std::string exercise_; ///< The case of the exercise in the editor, or empty.
    std::size_t hintsShown_ = 0;

    QMenu* menu_;
    QAction* present_ = nullptr;
    QAction* hint_ = nullptr;
    QAction* grade_ = nullptr;
    QList<QAction*> keys_;
    QAction* escape_ = nullptr;
    QByteArray usualLayout_; ///< Saved during a lesson or presentation, otherwise empty.
};

} // namespace kernelscope
