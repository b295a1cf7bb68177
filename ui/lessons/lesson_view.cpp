#include "lessons/lesson_view.hpp"

#include "models/device_model.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"
#include "widgets/buttons.hpp"
#include "widgets/layouts.hpp"

#include <QApplication>

namespace kernelscope {

LessonView::LessonView(QAction* present)
    : title_(plainLabel("lessonTitle")), text_(plainLabel("lessonText")),
      question_(plainLabel("lessonQuestion")), smallPrint_(plainLabel("lessonSmallPrint")),
      conclusion_(plainLabel("lessonConclusion")), progress_(plainLabel("lessonPlace")) {
    colourQuestion();
    back_ = localAction(*this, "lessonBack", "arrow_back", "Back", [this] { back(); });
    next_ = localAction(*this, "lessonNext", "arrow_forward", {}, [this] { next(); });
    back_->setToolTip("Left arrow or Page Up");
    next_->setToolTip("Right arrow or Page Down");
    footer_ = widgetOf(
        rowOf({new ActionButton(
                   localAction(*this, "lessonClose", "apps", "All lessons", [this] { emit closeWanted(); })),
               {progress_, 1},
               new ActionButton(localAction(*this, "lessonAgain", "replay", "Run again", [this] { play(); })),
               new ActionButton(present),
               new ActionButton(back_, ActionButton::Look::Outlined),
               new ActionButton(next_, ActionButton::Look::Primary)}));
    setLayout(columnOf({title_, text_, question_, {stage_, 1}, smallPrint_, conclusion_, footer_}));
    setContentsMargins(space::normal, 0, space::normal, 0);

    connect(&player_, &StepPlayer::finished, this, [this] {
        outcomes_[index_] = player_.outcome();
        refresh();
        emit stepEnded();
    });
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
        conclusion_->setFont(sized(1.35, /*isBold=*/true));
    } else {
        conclusion_->setFont(sized(1));
    }
    stage_->setFont(sized(0.9));
    footer_->setFont(sized(0.72));
}

void LessonView::open(Lesson lesson, const std::optional<DeviceInfo>& device, const DeviceInfo& host,
                      std::size_t step) {
    leave();
    lesson_ = std::move(lesson);
    device_ = device;
    host_ = host;
    enterStep(step, /*isRevealed=*/false);
}

void LessonView::leave() {
    player_.cancel();
    outcomes_.clear();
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
    isRevealed_ = isRevealed;
    // A built-in step runs at once, while the class thinks about the question. A lesson file may hold any
    // kernel, so its steps run only when the user asks.
    if (!outcomes_.contains(index_) && (lesson_.isBuiltIn || isRevealed)) {
        play();
    }
    refresh();
}

void LessonView::play() {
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
    if (waitsForFrames && !isRevealed_) {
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
    if (isRevealed_) {
        isRevealed_ = false;
        refresh();
    } else if (!stage_->showPreviousFrame() && index_ > 0) {
        enterStep(index_ - 1, /*isRevealed=*/true);
    }
    labelNextButton();
}

// Without a device, the recording's conclusion replaces the live one. With a device, it is shown only beside
// a live plot, and only if the recording was made on another model of device. On the same model it would just
// repeat the live result.
std::optional<StepConclusion> LessonView::conclusionOfRecording(const StepOutcome& recorded) const {
    const Result* row = recorded.firstRow();
    if (row == nullptr || !needsDevice(step())) {
        return std::nullopt;
    }
    if (device_ && (!showsPlots() || device_->name == row->device)) {
        return std::nullopt;
    }
    return conclusionOf(step(), recorded);
}

// The large text is the live conclusion, or the recording's if there is no live one. The small print has the
// recording's conclusion if that is not the large text, and then the explanation (`why`).
void LessonView::showConclusions(bool areShown) {
    StepConclusion shown;
    if (const auto live = outcomes_.find(index_); live != outcomes_.end()) {
        shown = conclusionOrCause(step(), live->second);
    }
    const StepOutcome recorded = recordedOutcome(lesson_, index_);
    const std::optional<StepConclusion> ofRecording = conclusionOfRecording(recorded);
    QStringList smallPrint;
    if (ofRecording && shown.text.empty()) {
        shown = *ofRecording;
        if (!showsPlots()) { // A plot's heading already names the recording.
            smallPrint.append(recordingLabel(*recorded.firstRow()));
        }
    } else if (ofRecording) {
        smallPrint.append("In the recording: " + qt(ofRecording->whole()));
        if (!shown.why.empty()) {
            shown.why.insert(0, "Live: ");
        }
    }
    if (!shown.why.empty()) {
        smallPrint.append(qt(shown.why));
    }
    smallPrint_->setText(smallPrint.join('\n'));
    smallPrint_->setVisible(areShown && !smallPrint.empty());
    conclusion_->setText(areShown ? qt(shown.text) : "");
    conclusion_->setVisible(areShown);
    scaleFonts();
}

void LessonView::refresh() {
    title_->setText(qt(step().title));
    text_->setText(qt(step().text));
    // Hide the text once the answer is revealed, to give the plots more room.
    text_->setVisible(!isRevealed_ || step().question.empty());
    question_->setText(qt(step().question));
    progress_->setText(
        QString("%1, step %2 of %3").arg(qt(lesson_.title)).arg(index_ + 1).arg(lesson_.steps.size()));
    back_->setEnabled(isRevealed_ || index_ > 0 || playsInFrames());

    // Most steps need their outcome only once the answer is revealed. Steps with frames, a simulation or a
    // dispatch need it for the question too.
    const bool needsOutcome =
        isRevealed_ || playsInFrames() || isSimulated(step()) || step().display == Display::Dispatch;
    const bool waitsForOutcome = needsOutcome && canPlay() && !outcomes_.contains(index_);
    showConclusions(isRevealed_ && !waitsForOutcome);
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
    return "Running on " + shortNameOf(device_.value_or(DeviceInfo())) + "…";
}

void LessonView::showStage() {
    GreyPicture picture;
    if (step().display == Display::Picture) {
        picture = player_.picture();
    }
    const StepOutcome recorded = recordedOutcome(lesson_, index_);
    if (outcomes_.contains(index_)) {
        stage_->showStep(step(), outcomes_.at(index_), recorded, picture, isRevealed_);
    } else {
        stage_->showStep(step(), StepOutcome(), recorded, picture, isRevealed_);
    }
}

void LessonView::labelNextButton() {
    const bool isAtEnd = isRevealed_ && index_ + 1 == lesson_.steps.size();
    const Lesson* following = followingLesson();
    next_->setEnabled(!isAtEnd || following != nullptr);
    if (isAtEnd && following != nullptr) {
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
