#pragma once

#include "classroom/step_player.hpp"
#include "lessons/dispatch_picture.hpp"
#include "lessons/frame_canvas.hpp"
#include "lessons/picture_view.hpp"
#include "plots/lesson_plot.hpp"

#include <QLabel>
#include <QStackedWidget>
#include <QTextBrowser>

namespace kernelscope {

/// The middle of a lesson's page: whatever its step shows.
class LessonStage : public QStackedWidget {
public:
    LessonStage();

    void showNotice(const QString& notice);
    /// `live` is null where no device has run the step. Until `isRevealed`, it does not give the answer away.
    void showStep(const LessonStep& step, const StepOutcome* live, const StepOutcome& recorded,
                  const GreyPicture& picture, bool isRevealed);
    [[nodiscard]] bool hasMoreFrames() const;
    /// False at either end, and for a step without frames.
    bool stepFrame(int frames);

private:
    struct Pane {
        QLabel* heading = nullptr;
        LessonPlot* plot = new LessonPlot;
    };

    void showPlots(const LessonStep& step, const StepOutcome* live, const StepOutcome& recorded);
    void showSource(const LessonRun& run, const std::vector<Diagnostic>& notes);

    QLabel* notice_;
    QWidget* plots_ = new QWidget;
    Pane live_;
    Pane recorded_;
    DispatchPicture* dispatch_ = new DispatchPicture;
    FrameCanvas* frames_ = new FrameCanvas;
    PictureView* picture_ = new PictureView;
    QTextBrowser* source_ = new QTextBrowser;
};

/// "Recording: NVIDIA H100, 2026-12-25".
QString recordingLabel(const Result& row);

} // namespace kernelscope
