#pragma once

#include "lessons/choice_bar.hpp"
#include "lessons/lesson_stage.hpp"
#include "lessons/slide_editor.hpp"

#include <QAction>
#include <QCheckBox>
#include <QMenu>

namespace kernelscope {

/// A lesson, one step at a time. Each step first asks its question, and then shows its run and its
/// conclusion. A "live" outcome comes from a run on the user's device. A "recording" is an earlier outcome
/// that comes with the lesson.
class LessonView : public QWidget {
    Q_OBJECT

public:
    /// The actions switch to full screen, and export the lesson. They get buttons in the footer.
    LessonView(QAction* present, QAction* exportPage);

    /// Without a device, a step that needs one shows only its recording. `host` is the device of the host
    /// baseline, and `step` counts from 0.
    void open(Lesson lesson, const std::optional<DeviceInfo>& device, const DeviceInfo& host,
              std::size_t step = 0);
    /// Cancels any run.
    void stop() { player_.cancel(); }
    /// Cancels any run, and closes the lesson.
    void leave();
    /// Reads the picture in this file, and runs the lesson's first picture step on it, with the answer shown.
    /// All earlier live outcomes are dropped. Throws InputError.
    void usePicture(const QString& path);

    /// Runs the step again, or runs the edit that is open.
    void play();
    /// Goes on to the next frame, to the answer, or to the next step. After a built-in lesson's last step, it
    /// opens the next lesson.
    void next();
    void back();
    /// Shows the conclusion, skipping any remaining frames.
    void reveal();
    /// Has the steps that are timed show only their recordings.
    void setRecordingsOnly(bool isOn) { recordingsOnly_->setChecked(isOn); }
    [[nodiscard]] bool isRecordingsOnly() const { return recordingsOnly_->isChecked(); }
    /// With any edits.
    /// Without the user's edits.
    [[nodiscard]] Lesson lesson() const;
    [[nodiscard]] bool isEditing() const { return !editor_->isHidden(); }
    [[nodiscard]] bool isOpen() const { return !lesson_.steps.empty(); }
    /// Whether any step of the lesson does, not only the current one.
    [[nodiscard]] bool showsAPicture() const {
        return std::ranges::count(lesson_.steps, Display::Picture, &LessonStep::display) > 0;
    }
    [[nodiscard]] bool isBusy() const { return player_.isPlaying(); }

signals:
    void stepStarted();
    void stepEnded();
    void closeWanted();
    void exerciseWanted(const std::string& nameOrPath);

protected:
    bool event(QEvent* event) override;

private:
    QWidget* makeFooter(QAction* present, QAction* exportPage);
    void fillStepsMenu();
    /// Opens the editor, or closes it without running the edit.
    void setEditing(bool isOn);
    /// Puts the lesson's own kernels back into the step.
    void undoEdit();
    /// Makes `step` the current one, and starts its run if that is due.
    void enterStep(std::size_t step, bool isRevealed);
    void colourQuestion();
    void scaleFonts();
    /// The next built-in lesson. Null after the last one, and for a lesson from a file.
    [[nodiscard]] const Lesson* followingLesson() const;
    /// Brings the texts, the stage and the buttons up to date with the current step.
    void refresh();
    void showStage();
    /// What the stage says while the step has no outcome yet.
    [[nodiscard]] QString waitingNotice() const;
    void labelNextButton();
    void showAnswer(bool isShown);
    [[nodiscard]] bool canPlay() const {
        return runsLive(lesson_, index_, device_.has_value(), isRecordingsOnly());
    }
    /// Whether the user goes through the step's outcome picture by picture, before the answer.
    [[nodiscard]] bool playsInFrames() const {
        return step().display == Display::Frames || step().display == Display::Additions;
    }
    [[nodiscard]] bool isPlainSlide() const {
        return step().display == Display::Slide && step().question.empty();
    }
    [[nodiscard]] const LessonStep& step() const { return lesson_.steps.at(index_); }

    Lesson lesson_;
    std::optional<DeviceInfo> device_;
    DeviceInfo host_;
    StepPlayer player_;                           ///< Runs a step's jobs. To "play" a step is to run it.
    std::map<std::size_t, StepOutcome> outcomes_; ///< The outcomes of the live runs, by step.
    std::size_t index_ = 0;                       ///< The index of the current step.
    bool isRevealed_ = false;                     ///< The current step's answer is shown.
    std::optional<std::size_t> picked_;           ///< The choice that the user clicked on.
    std::map<std::size_t, LessonStep> unedited_;  ///< The steps that the user has edited, as they were.

    QLabel* title_;
    QLabel* text_;
    QLabel* question_;
    LessonStage* stage_ = new LessonStage; ///< The middle of the page, with the plots, code or pictures.
    SlideEditor* editor_ = new SlideEditor;
    ChoiceBar* choices_ = new ChoiceBar;
    QLabel* smallPrint_;
    QLabel* conclusion_;
    QWidget* footer_;
    QLabel* progress_;
    QMenu* stepsMenu_ = new QMenu("Steps", this);
    QCheckBox* recordingsOnly_ = new QCheckBox("Recordings only");
    QAction* edit_;
    QAction* undoEdit_;
    QWidget* undoButton_;
    QAction* exercise_;
    QAction* back_;
    QAction* next_;
};

} // namespace kernelscope
