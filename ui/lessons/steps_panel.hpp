#pragma once

#include "classroom/step_player.hpp"
#include "lessons/frame_canvas.hpp"
#include "models/kernel_document.hpp"
#include "workspace/workspace.hpp"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QSlider>

namespace kernelscope {

/// Records a kernel on a few values that the user types in, and plays it frame by frame. To record is to run
/// the kernel once and save its memory at each barrier. Each such state is a frame.
class StepsPanel : public QWidget {
public:
    /// The panel records `kernel`, which must be a copy of a variant. If `kernel` is null, the panel offers a
    /// list of the built-in variants instead.
    StepsPanel(Workspace& workspace, const KernelDocument* kernel);

    /// Moves forward by `frames`, or back if that is negative. Returns false if the position did not change.
    bool step(int frames);
    /// True while the kernel is being recorded. Playing the frames back does not count.
    [[nodiscard]] bool isBusy() const { return player_.isPlaying(); }

private:
    void listBuiltInVariants();
    void setPlaying(bool plays);
    void forgetRecording();
    void showStatus();
    /// The chosen kernel on the typed values. Throws InputError.
    [[nodiscard]] LessonRun runToRecord(const DeviceInfo& device) const;
    void record();
    void showRecording();

    Workspace& workspace_;
    const KernelDocument* kernel_;
    /// The source of `kernel_` when it was recorded.
    QString recordedText_;
    /// The status of the recorded run, such as "✓ Passed". Empty if there is no recording.
    QString status_;
    /// Runs the kernel to record it. `playTimer_` drives the playback.
    StepPlayer player_;
    QTimer playTimer_;

    QComboBox* variant_ = new QComboBox;
    QLineEdit* values_ = new QLineEdit("3 1 4 1 5 9 2 6 5 3 5 8 9 7 9 3");
    FrameCanvas* canvas_ = new FrameCanvas;
    QAction* play_;
    QSlider* position_ = new QSlider(Qt::Horizontal);
    QLabel* statusLabel_;
};

} // namespace kernelscope
