#pragma once

#include "lessons/lesson_stage.hpp"

#include <QPushButton>

namespace kernelscope {

/// A lesson, one step at a time. Each step first asks its question, and then shows its run and its
/// conclusion.
class LessonView : public QWidget {
    Q_OBJECT

public:
    LessonView();

    /// Without a device, only the recording is shown.
    void open(Lesson lesson, const std::optional<DeviceInfo>& device, const DeviceInfo& host,
              std::size_t step = 0);
    void leave();
    /// Throws InputError.
    void usePicture(const QString& path);

    void setPresenting(bool isPresenting);
    void next();
    void back();
    /// Shows the conclusion, skipping any remaining frames.
    void reveal();
    [[nodiscard]] bool isOpen() const { return !lesson_.steps.empty(); }
    [[nodiscard]] bool showsAPicture() const {
        return std::ranges::count(lesson_.steps, Display::Picture, &LessonStep::display) > 0;
    }
    [[nodiscard]] bool isBusy() const { return player_.isPlaying(); }

signals:
    void stepEnded();
    void closeWanted();
    void presentingWanted();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void enter(std::size_t step, bool isRevealed);
    void play();
    void refresh();
    void labelNextButton();
    [[nodiscard]] QString conclusions() const;
    [[nodiscard]] const LessonStep& step() const { return lesson_.steps.at(index_); }

    Lesson lesson_;
    std::optional<DeviceInfo> device_;
    DeviceInfo host_;
    StepPlayer player_;
    std::map<std::size_t, StepOutcome> outcomes_; ///< By step.
    std::size_t index_ = 0;
    bool isRevealed_ = false;

    QLabel* title_;
    QLabel* text_;
    QLabel* question_;
    LessonStage* stage_ = new LessonStage;
    QLabel* conclusion_;
    QWidget* footer_ = new QWidget;
    QLabel* place_;
    QPushButton* present_ = new QPushButton("Full screen");
    QPushButton* back_ = new QPushButton("Back");
    QPushButton* next_ = new QPushButton;
};

} // namespace kernelscope
