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

/// Records a kernel on a few typed values, and plays it frame by frame.
class StepsPanel : public QWidget {
public:
    /// It records `kernel`, which is a copy of a variant. If that is null, it offers the built-in variants.
    StepsPanel(Workspace& workspace, const KernelDocument* kernel);

    /// Moves by `frames`. Returns false if it is already at that end.
    bool step(int frames);
    [[nodiscard]] bool isBusy() const { return player_.isPlaying(); }

private:
    void addChoices();
    void setPlaying(bool plays);
    void forgetRecording();
    void showStatus();
    /// The chosen kernel on the typed values. Throws InputError.
    [[nodiscard]] LessonRun runToRecord(const DeviceInfo& device) const;
    void record();
    void showRecording();

    Workspace& workspace_;
    const KernelDocument* kernel_;
    QString recordedText_;
    QString status_; ///< Of the recorded run, such as "✓ Passed". Empty if there is no recording.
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
