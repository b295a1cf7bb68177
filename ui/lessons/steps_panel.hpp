#pragma once

#include "classroom/step_player.hpp"
#include "lessons/frame_canvas.hpp"
#include "models/kernel_document.hpp"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSlider>

namespace kernelscope {

/// Records a kernel on a few typed values, and plays it frame by frame.
class StepsPanel : public QWidget {
    Q_OBJECT

public:
    /// If a copy of a variant is open in `kernel`, the panel records that copy.
    explicit StepsPanel(const KernelDocument& kernel);

    void setDevice(std::optional<DeviceInfo> device) { device_ = std::move(device); }
    /// Moves by `frames`. Returns false if it is already at that end.
    bool step(int frames);
    [[nodiscard]] bool isBusy() const { return player_.isPlaying(); }

signals:
    void recorded();

private:
    void addChoices();
    void followKernel();
    void record();
    void showRecording();

    const KernelDocument& kernel_;
    std::optional<DeviceInfo> device_;
    StepPlayer player_;
    QTimer playing_;

    QComboBox* variant_ = new QComboBox;
    QLineEdit* values_ = new QLineEdit("3 1 4 1 5 9 2 6 5 3 5 8 9 7 9 3");
    FrameCanvas* canvas_ = new FrameCanvas;
    QPushButton* play_ = new QPushButton("Play");
    QSlider* position_ = new QSlider(Qt::Horizontal);
    QLabel* verdict_;
};

} // namespace kernelscope
