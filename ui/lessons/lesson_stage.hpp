#pragma once

#include "classroom/step_player.hpp"
#include "editor/code_editor.hpp"
#include "lessons/code_and_pictures.hpp"
#include "lessons/frame_canvas.hpp"
#include "lessons/picture_view.hpp"
#include "plots/lesson_plot.hpp"
#include "widgets/dispatch_picture.hpp"

#include <QLabel>
#include <QStackedWidget>

namespace kernelscope {

/// The middle of a lesson's page. It shows the step's plots, dispatch, frames, picture, source, or code with
/// pictures. A step first asks a question. It is "revealed" once the user has gone on to the answer.
class LessonStage : public QStackedWidget {
public:
    LessonStage();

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

    void showChoices(const LessonStep& step);
    void showPlots(const LessonStep& step, const StepOutcome& live, const StepOutcome& recorded);
    void showSource(const LessonRun& run, const std::vector<Diagnostic>& notes);
    void showCodeAndPictures(const LessonStep& step, const StepOutcome& outcome, bool isRevealed);
    /// Returns false if neither outcome has a row with a dispatch.
    bool showDispatch(const StepOutcome& live, const StepOutcome& recorded);
    /// Null unless the stage shows additions.
    [[nodiscard]] AdditionsPicture* shownAdditions() const;
    /// Chooses the source's font size, and shows the notes under its lines.
    void fitSource();
    void resizeEvent(QResizeEvent* event) override;

    QLabel* notice_;
    QWidget* plots_ = new QWidget;
    Pane live_;
    Pane recorded_;
    DispatchPicture* dispatch_ = new DispatchPicture;
    FrameCanvas* frames_ = new FrameCanvas;
    CodeAndPictures* codeAndPictures_ = new CodeAndPictures;
    PictureView* picture_ = new PictureView;
    CodeEditor* source_ = new CodeEditor(CodeEditor::Syntax::Kernel);
    std::multimap<std::uint64_t, QString> sourceNotes_;
};

/// Returns a label such as "Recording: NVIDIA H100, 2026-12-25".
QString recordingLabel(const Result& row);

} // namespace kernelscope
