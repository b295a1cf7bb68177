#include "lessons/lesson_view.hpp"

#include "models/device_model.hpp"
#include "style/icons.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"
#include "widgets/buttons.hpp"
#include "widgets/layouts.hpp"

#include <QApplication>

namespace kernelscope {

LessonView::LessonView(QAction* present, QAction* exportPage)
    : title_(plainLabel("lessonTitle")), text_(plainLabel("lessonText")),
      question_(plainLabel("lessonQuestion")), smallPrint_(plainLabel("lessonSmallPrint")),
      conclusion_(plainLabel("lessonConclusion")), progress_(plainLabel("lessonPlace")) {
    colourQuestion();
    footer_ = makeFooter(present, exportPage);
    editor_->hide();
    setLayout(columnOf(
        {title_, text_, question_, choices_, {stage_, 1}, {editor_, 1}, conclusion_, smallPrint_, footer_}));
    setContentsMargins(space::normal, 0, space::normal, 0);

    connect(&player_, &StepPlayer::finished, this, [this] {
        outcomes_[index_] = player_.outcome();
        refresh();
        emit stepEnded();
    });
    connect(choices_, &ChoiceBar::picked, this, [this](std::size_t choice) {
        picked_ = choice;
        reveal();
    });
    connect(recordingsOnly_, &QCheckBox::toggled, this, [this] {
        if (isOpen()) {
            outcomes_.clear();
            enterStep(index_, isRevealed_);
        }
    });
}

QWidget* LessonView::makeFooter(QAction* present, QAction* exportPage) {
    using Look = ActionButton::Look;
    back_ = localAction(*this, "lessonBack", "arrow_back", "Back", [this] { back(); });
    next_ = localAction(*this, "lessonNext", "arrow_forward", {}, [this] { next(); });
    edit_ = localAction(*this, "lessonEdit", "edit", "Edit", [this] { setEditing(!isEditing()); });
    undoEdit_ = localAction(*this, "lessonUndoEdit", "undo", "Undo the edit", [this] { undoEdit(); });
    undoButton_ = new ActionButton(undoEdit_, Look::IconOnly);
    exercise_ = localAction(*this, "lessonExercise", "edit_note", "Exercise",
                            [this] { emit exerciseWanted(step().exercise); });
    back_->setToolTip("Left arrow or Page Up");
    next_->setToolTip("Right arrow or Page Down");
    edit_->setToolTip("Change this step's kernel, and run it again");
    exercise_->setToolTip("Open the exercise that goes with this step");
    recordingsOnly_->setObjectName("recordingsOnly");
    recordingsOnly_->setToolTip("Show the recording of a step in place of timing it on this machine");
    recordingsOnly_->setFocusPolicy(Qt::NoFocus);
    progress_->setWordWrap(false);
    progress_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    stepsMenu_->setObjectName("lessonSteps");
    stepsMenu_->setIcon(iconNamed("format_list_numbered"));
    QAction* close = localAction(*this, "lessonClose", "apps", "All lessons", [this] { emit closeWanted(); });
    QAction* again = localAction(*this, "lessonAgain", "replay", "Run again", [this] { play(); });
    return widgetOf(rowOf({new ActionButton(close, Look::IconOnly),
                           new ActionButton(stepsMenu_->menuAction()),
                           {progress_, 1},
                           recordingsOnly_,
                           new ActionButton(edit_),
                           undoButton_,
                           new ActionButton(exercise_),
                           new ActionButton(again, Look::IconOnly),
                           new ActionButton(exportPage, Look::IconOnly),
                           new ActionButton(present, Look::IconOnly),
                           new ActionButton(back_, Look::Outlined),
                           new ActionButton(next_, Look::Primary)},
                          space::tight));
}

void LessonView::fillStepsMenu() {
    stepsMenu_->clear();
    for (std::size_t index = 0; index < lesson_.steps.size(); ++index) {
        const QString title =
            qt(fmt::format("{}. {}", index + 1, lesson_.steps[index].title)).replace('&', "&&");
        stepsMenu_->addAction(title, this, [this, index] { enterStep(index, /*isRevealed=*/false); });
    }
}

void LessonView::setEditing(bool isOn) {
    if (isOn) {
        editor_->edit(step());
    }
    editor_->setVisible(isOn);
    stage_->setVisible(!isOn);
    if (isOn) {
        editor_->setFocus();
    }
    refresh();
    emit stepEnded(); // The window then enables the keys that suit.
}

void LessonView::undoEdit() {
    lesson_.steps.at(index_) = unedited_.extract(index_).mapped();
    outcomes_.erase(index_);
    enterStep(index_, isRevealed_);
}

bool LessonView::event(QEvent* event) {
    const bool isHandled = QWidget::event(event);
    if (event->type() == QEvent::Resize || event->type() == QEvent::ApplicationFontChange) {
        scaleFonts();
    } else if (event->type() == QEvent::PaletteChange) {
        colourQuestion();
    }
    return isHandled;
}

void LessonView::colourQuestion() {
    QPalette accent;
    accent.setColor(QPalette::WindowText, accentColour(palette()));
    question_->setPalette(accent);
}

// Fonts scale with the window, so the page looks the same on any projector.
void LessonView::scaleFonts() {
    // The body's font is a 37th of the height or a 52nd of the width, whichever is less, but at least 13
    // pixels.
    const double bodyPixels = std::max(std::min(height() / 37.0, width() / 52.0), 13.0);
    const auto sized = [bodyPixels](double factor, bool isBold = false) {
        QFont font = QApplication::font();
        font.setPixelSize(static_cast<int>(factor * chosenTextScale() * bodyPixels));
        font.setBold(isBold);
        return font;
    };
    title_->setFont(sized(1.3, /*isBold=*/true));
    text_->setFont(sized(1));
    question_->setFont(sized(1, /*isBold=*/true));
    smallPrint_->setFont(sized(0.8));
    // A teacher's own conclusion may be a whole paragraph, which would not fit in large type.
    constexpr qsizetype longestSentence = 170;
    if (conclusion_->text().size() <= longestSentence) {
        conclusion_->setFont(sized(1.2, /*isBold=*/true));
    } else {
        conclusion_->setFont(sized(1));
    }
    stage_->setFont(sized(0.9));
    choices_->setFont(sized(0.95));
    editor_->setFont(sized(0.85));
    footer_->setFont(sized(0.72));
}

void LessonView::open(Lesson lesson, const std::optional<DeviceInfo>& device, const DeviceInfo& host,
                      std::size_t step) {
    leave();
    lesson_ = std::move(lesson);
    device_ = device;
    host_ = host;
    fillStepsMenu();
    enterStep(step, /*isRevealed=*/false);
}

void LessonView::leave() {
    player_.cancel();
    outcomes_.clear();
    unedited_.clear();
    lesson_ = {};
}

void LessonView::usePicture(const QString& path) {
    player_.setPicture(readPicture(path));
    outcomes_.clear();
    const auto first = std::ranges::find(lesson_.steps, Display::Picture, &LessonStep::display);
    std::size_t stepToShow = index_;
    if (first != lesson_.steps.end()) {
        stepToShow = static_cast<std::size_t>(first - lesson_.steps.begin());
    }
    enterStep(stepToShow, /*isRevealed=*/true);
}

void LessonView::enterStep(std::size_t step, bool isRevealed) {
    player_.cancel();
    index_ = step;
    picked_.reset();
    editor_->hide();
    stage_->show();
    // A slide that asks nothing has nothing to hide.
    isRevealed_ = isRevealed || isPlainSlide();
    // A built-in step runs at once, while the class thinks about the question. A lesson file may hold any
    // kernel, so its steps run only when the user asks.
    if (!outcomes_.contains(index_) && (lesson_.isBuiltIn || isRevealed)) {
        play();
    }
    refresh();
    if (!isBusy()) {
        emit stepEnded(); // The step before may have been cancelled.
    }
}

void LessonView::play() {
    if (isEditing()) {
        if (editor_->step().isEdited) {
            unedited_.try_emplace(index_, step());
            lesson_.steps.at(index_) = editor_->step();
        }
        isRevealed_ = true;
        setEditing(false);
    }
    if (canPlay()) {
        outcomes_.erase(index_);
        player_.play(step(), index_, device_.value_or(DeviceInfo()), host_);
        if (isBusy()) {
            emit stepStarted();
        }
        refresh();
    }
}

void LessonView::reveal() {
    isRevealed_ = true;
    if (!outcomes_.contains(index_) && !isBusy()) {
        play();
    }
    refresh();
}

void LessonView::next() {
    // Frames exist only after the step has run. Until then, going on starts that run.
    const bool waitsForFrames = playsInFrames() && canPlay() && !outcomes_.contains(index_);
    if (isEditing()) {
        play();
    } else if (waitsForFrames && !isRevealed_) {
        if (!isBusy()) {
            play();
        }
    } else if (!isRevealed_) {
        if (!stage_->showNextFrame()) {
            reveal();
        }
    } else if (index_ + 1 < lesson_.steps.size()) {
        enterStep(index_ + 1, /*isRevealed=*/false);
    } else if (const Lesson* following = followingLesson()) {
        open(*following, device_, host_);
    }
    labelNextButton();
}

void LessonView::back() {
    if (isEditing()) {
        setEditing(false);
    } else if (isRevealed_ && !isPlainSlide()) {
        isRevealed_ = false;
        picked_.reset();
        refresh();
    } else if (!stage_->showPreviousFrame() && index_ > 0) {
        enterStep(index_ - 1, /*isRevealed=*/true);
    }
    labelNextButton();
}

void LessonView::showAnswer(bool isShown) {
    StepAnswer answer;
    if (isShown) {
        const auto live = outcomes_.find(index_);
        answer = answerOf(step(), live != outcomes_.end() ? &live->second : nullptr,
                          recordedOutcome(lesson_, index_));
    }
    choices_->showChoices(isEditing() || step().isEdited ? std::vector<std::string>() : step().choices,
                          picked_, answer.rightChoice);
    smallPrint_->setText(qt(fmt::to_string(fmt::join(answer.smallPrint, "\n"))));
    smallPrint_->setVisible(!answer.smallPrint.empty());
    conclusion_->setText(qt(answer.headline));
    conclusion_->setVisible(!answer.headline.empty());
    scaleFonts();
}

void LessonView::refresh() {
    title_->setText(qt(step().title));
    text_->setText(qt(step().text));
    // Hide the text once the answer is revealed, to give the plots more room.
    text_->setVisible(!isRevealed_ || step().question.empty());
    question_->setText(qt(step().question));
    question_->setVisible(!step().question.empty());
    progress_->setText(
        QString("%1, step %2 of %3").arg(qt(lesson_.title)).arg(index_ + 1).arg(lesson_.steps.size()));
    back_->setEnabled((isRevealed_ && !isPlainSlide()) || index_ > 0 || playsInFrames() || isEditing());
    edit_->setEnabled(SlideEditor::canEdit(step()) && (device_ || isSimulated(step())));
    undoButton_->setVisible(unedited_.contains(index_));
    exercise_->setEnabled(!step().exercise.empty());

    // Most steps need their outcome only once the answer is revealed. Steps with frames or a
    // dispatch need it for the question too.
    const bool needsOutcome = isRevealed_ || playsInFrames() || step().display == Display::Dispatch;
    const bool waitsForOutcome = needsOutcome && canPlay() && !outcomes_.contains(index_);
    showAnswer(isRevealed_ && !waitsForOutcome && !isEditing());
    if (waitsForOutcome) {
        stage_->showNotice(waitingNotice());
    } else {
        showStage();
    }
    labelNextButton();
}

QString LessonView::waitingNotice() const {
    if (!isBusy()) {
        return "It runs when you go on.";
    }
    if (isSimulated(step())) {
        return "Simulating…";
    }
    if (step().display == Display::Portrait) {
        return "Taking the portrait of " + shortNameOf(device_.value_or(DeviceInfo())) +
               ", in about half a minute…";
    }
    return "Running on " + shortNameOf(device_.value_or(DeviceInfo())) + "…";
}

void LessonView::showStage() {
    GreyPicture picture;
    if (step().display == Display::Picture) {
        picture = player_.picture();
    }
    // The recording is of the kernels as they were.
    const StepOutcome recorded = step().isEdited ? StepOutcome() : recordedOutcome(lesson_, index_);
    if (outcomes_.contains(index_)) {
        stage_->showStep(step(), outcomes_.at(index_), recorded, picture, isRevealed_);
    } else {
        stage_->showStep(step(), StepOutcome(), recorded, picture, isRevealed_);
    }
}

Lesson LessonView::lesson() const {
    Lesson original = lesson_;
    for (const auto& [index, step] : unedited_) {
        original.steps.at(index) = step;
    }
    return original;
}

void LessonView::labelNextButton() {
    const bool isAtEnd = isRevealed_ && index_ + 1 == lesson_.steps.size();
    const Lesson* following = followingLesson();
    next_->setEnabled(!isAtEnd || following != nullptr || isEditing());
    if (isEditing()) {
        next_->setIconText("Run the edit");
    } else if (isAtEnd && following != nullptr) {
        next_->setIconText("Next lesson: " + qt(following->title));
    } else if (isAtEnd) {
        next_->setIconText("The end");
    } else if (isRevealed_) {
        next_->setIconText("Next step");
    } else if (stage_->hasMoreFrames()) {
        next_->setIconText("Next frame");
    } else {
        next_->setIconText("Find out");
    }
}

const Lesson* LessonView::followingLesson() const {
    if (!lesson_.isBuiltIn) {
        return nullptr;
    }
    const std::vector<Lesson>& all = builtInLessons();
    for (std::size_t place = 0; place + 1 < all.size(); ++place) {
        if (all[place].name == lesson_.name) {
            return &all[place + 1];
        }
    }
    return nullptr;
}

} // namespace kernelscope

#include "moc_lesson_view.cpp"
