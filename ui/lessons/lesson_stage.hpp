#pragma once

#include "classroom/step_player.hpp"
#include "lessons/code_and_pictures.hpp"
#include "lessons/frame_canvas.hpp"
#include "lessons/picture_view.hpp"
#include "plots/lesson_plot.hpp"
#include "widgets/dispatch_picture.hpp"

#include <QLabel>
#include <QStackedWidget>

namespace kernelscope {

/// The middle of a lesson's page. It shows the step's plots, dispatch, frames, picture, portrait, or code
/// with pictures. A step first asks a question. It is "revealed" once the user has gone on to the answer.
class LessonStage : public QStackedWidget {
public:
    /// Without `showsCode`, it shows only pictures.
    explicit LessonStage(bool showsCode = true);

    void showNotice(const QString& notice);
    /// `live` is the step's outcome on this machine, and is empty if it has not run. `recorded` is the
    /// outcome that comes with the lesson. The answer stays hidden unless `isRevealed`.
    void showStep(const LessonStep& step, const StepOutcome& live, const StepOutcome& recorded,
                  const GreyPicture& picture, bool isRevealed);
    [[nodiscard]] bool hasMoreFrames() const;
    /// Both return false if there is no such frame. A round of additions counts as a frame.
    bool showNextFrame();
    bool showPreviousFrame();

private:
    /// A plot with its heading.
    struct Pane {
        QLabel* heading = nullptr;
        LessonPlot* plot = new LessonPlot;
    };

    void showPlots(const LessonStep& step, const StepOutcome& live, const StepOutcome& recorded);
    void showPortraits(const LessonStep& step, const StepOutcome& live, const StepOutcome& recorded);
    void showCodeAndPictures(const LessonStep& step, const StepOutcome& outcome, bool isRevealed);
    /// Returns false if neither outcome has a row with a dispatch.
    bool showDispatch(const StepOutcome& live, const StepOutcome& recorded);
    /// Null unless the stage shows additions.
    [[nodiscard]] AdditionsPicture* shownAdditions() const;
    /// Shows a widget that serves only until the stage shows something else.
    void showOnce(QWidget* widget);

    bool showsCode_;
    QLabel* notice_;
    QWidget* plots_ = new QWidget;
    Pane live_;
    Pane recorded_;
    DispatchPicture* dispatch_ = new DispatchPicture;
    FrameCanvas* frames_ = new FrameCanvas;
    PictureView* picture_ = new PictureView;
    QWidget* shownOnce_ = nullptr;
};

} // namespace kernelscope
