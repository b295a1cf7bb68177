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
/// pictures.
class LessonStage : public QStackedWidget {
public:
    LessonStage();

    void showNotice(const QString& notice);
    /// `live` is null if no device has run the step. The answer stays hidden unless `isRevealed`.
    void showStep(const LessonStep& step, const StepOutcome* live, const StepOutcome& recorded,
                  const GreyPicture& picture, bool isRevealed);
    [[nodiscard]] bool hasMoreFrames() const;
    /// Moves by `frames`. Returns false if that would pass either end, or if the step has no frames.
    bool stepFrame(int frames);

private:
    struct Pane {
        QLabel* heading = nullptr;
        LessonPlot* plot = new LessonPlot;
    };

    void showChoices(const LessonStep& step);
    void showPlots(const LessonStep& step, const StepOutcome* live, const StepOutcome& recorded);
    void showSource(const LessonRun& run, const std::vector<Diagnostic>& notes);
    void showIdeas(const LessonStep& step, const StepOutcome& outcome, bool isRevealed);
    void fitSource();
    void resizeEvent(QResizeEvent* event) override;

    QLabel* notice_;
    QWidget* plots_ = new QWidget;
    Pane live_;
    Pane recorded_;
    DispatchPicture* dispatch_ = new DispatchPicture;
    FrameCanvas* frames_ = new FrameCanvas;
    CodeAndPictures* ideas_ = new CodeAndPictures;
    PictureView* picture_ = new PictureView;
    CodeEditor* source_ = new CodeEditor(CodeEditor::Syntax::Kernel);
    std::multimap<std::uint64_t, QString> sourceNotes_;
};

/// Returns a label such as "Recording: NVIDIA H100, 2026-12-25".
QString recordingLabel(const Result& row);

} // namespace kernelscope
