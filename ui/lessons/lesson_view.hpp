#pragma once

#include "lessons/lesson_stage.hpp"

#include <QAction>

namespace kernelscope {

/// A lesson, one step at a time. Each step first asks its question, and then shows its run and its
/// conclusion.
class LessonView : public QWidget {
    Q_OBJECT

public:
    explicit LessonView(QAction* present);

    /// Without a device, a step that needs one shows only its recording.
    void open(Lesson lesson, const std::optional<DeviceInfo>& device, const DeviceInfo& host,
              std::size_t step = 0);
    void leave();
    /// Throws InputError.
    void usePicture(const QString& path);

    /// Runs the step again.
    void play();
    /// After a built-in lesson's last step, it opens the next lesson.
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
    void stepStarted();
    void stepEnded();
    void closeWanted();

protected:
    bool event(QEvent* event) override;

private:
    void enter(std::size_t step, bool isRevealed);
    void colourQuestion();
    void scaleFonts();
    [[nodiscard]] const Lesson* followingLesson() const;
    void refresh();
    void labelNextButton();
    void showConclusions(bool areShown);
    [[nodiscard]] bool canPlay() const { return device_ || !needsDevice(step()); }
    [[nodiscard]] bool playsInFrames() const {
        return step().display == Display::Frames || step().display == Display::Additions;
    }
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
    QLabel* smallPrint_;
    QLabel* conclusion_;
    QWidget* footer_;
    QLabel* place_;
    QAction* back_;
    QAction* next_;
};

} // namespace kernelscope
