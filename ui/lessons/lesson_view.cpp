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
      conclusion_(plainLabel("lessonConclusion")), place_(plainLabel("lessonPlace")) {
    colourQuestion();
    back_ = localAction(*this, "lessonBack", "arrow_back", "Back", [this] { back(); });
    next_ = localAction(*this, "lessonNext", "arrow_forward", {}, [this] { next(); });
    back_->setToolTip("Left arrow or Page Up");
    next_->setToolTip("Right arrow or Page Down");
    footer_ = widgetOf(
        rowOf({new ActionButton(
                   localAction(*this, "lessonClose", "apps", "All lessons", [this] { emit closeWanted(); })),
               {place_, 1},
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
    const auto sized = [this](double factor, bool isBold = false) {
        QFont font = QApplication::font();
        font.setPixelSize(static_cast<int>(factor * chosenTextScale() *
                                           std::max(std::min(height() / 37.0, width() / 52.0), 13.0)));
        font.setBold(isBold);
        return font;
    };
    title_->setFont(sized(1.3, true));
    text_->setFont(sized(1));
    question_->setFont(sized(1, true));
    smallPrint_->setFont(sized(0.8));
    // A teacher's own conclusion may be a whole paragraph.
    constexpr qsizetype longestSentence = 170;
    conclusion_->setFont(conclusion_->text().size() <= longestSentence ? sized(1.35, true) : sized(1));
    stage_->setFont(sized(0.9));
    footer_->setFont(sized(0.72));
}

void LessonView::open(Lesson lesson, const std::optional<DeviceInfo>& device, const DeviceInfo& host,
                      std::size_t step) {
    leave();
    lesson_ = std::move(lesson);
    device_ = device;
    host_ = host;
    enter(step, false);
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
    enter(first != lesson_.steps.end() ? static_cast<std::size_t>(first - lesson_.steps.begin()) : index_,
          true);
}

void LessonView::enter(std::size_t step, bool isRevealed) {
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
    const bool waitsForFrames = playsInFrames() && canPlay() && !outcomes_.contains(index_);
    if (waitsForFrames && !isRevealed_) {
        if (!isBusy()) {
            play();
        }
    } else if (!isRevealed_) {
        if (!stage_->stepFrame(1)) {
            reveal();
        }
    } else if (index_ + 1 < lesson_.steps.size()) {
        enter(index_ + 1, false);
    } else if (const Lesson* following = followingLesson()) {
        open(*following, device_, host_);
    }
    labelNextButton();
}

void LessonView::back() {
    if (isRevealed_) {
        isRevealed_ = false;
        refresh();
    } else if (!stage_->stepFrame(-1) && index_ > 0) {
        enter(index_ - 1, true);
    }
    labelNextButton();
}

void LessonView::showConclusions(bool areShown) {
    const auto live = outcomes_.find(index_);
    const StepOutcome recorded = recordedOutcome(lesson_, index_);
    StepConclusion shown =
        live != outcomes_.end() ? conclusionOrCause(step(), live->second) : StepConclusion();
    const bool plots = step().display == Display::Bars || step().display == Display::Curves;
    // Skip the recording if it was made on the same model of device, since it would repeat the live result.
    const bool addsRecording = recorded.firstRow() != nullptr && needsDevice(step()) &&
                               (!device_ || (plots && device_->name != recorded.firstRow()->device));
    QStringList smallPrint;
    if (const auto other = addsRecording ? conclusionOf(step(), recorded) : std::nullopt;
        other && shown.text.empty()) {
        shown = *other;
        smallPrint.append(plots ? "" : recordingLabel(*recorded.firstRow()));
    } else if (other) {
        smallPrint.append("In the recording: " + qt(other->whole()));
        shown.why.insert(0, shown.why.empty() ? "" : "Live: ");
    }
    smallPrint.append(qt(shown.why));
    smallPrint.removeAll("");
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
    place_->setText(
        QString("%1, step %2 of %3").arg(qt(lesson_.title)).arg(index_ + 1).arg(lesson_.steps.size()));
    back_->setEnabled(isRevealed_ || index_ > 0 || playsInFrames());

    const auto live = outcomes_.find(index_);
    const bool needsRun =
        isRevealed_ || playsInFrames() || isSimulated(step()) || step().display == Display::Dispatch;
    const bool waits = needsRun && canPlay() && live == outcomes_.end();
    showConclusions(isRevealed_ && !waits);
    if (waits) {
        stage_->showNotice(!isBusy() ? "It runs when you go on."
                           : isSimulated(step())
                               ? "Simulating…"
                               : "Running on " + shortNameOf(device_.value_or(DeviceInfo())) + "…");
    } else {
        const GreyPicture picture = step().display == Display::Picture ? player_.picture() : GreyPicture();
        stage_->showStep(step(), live != outcomes_.end() ? &live->second : nullptr,
                         recordedOutcome(lesson_, index_), picture, isRevealed_);
    }
    labelNextButton();
}

void LessonView::labelNextButton() {
    const bool isAtEnd = isRevealed_ && index_ + 1 == lesson_.steps.size();
    next_->setEnabled(!isAtEnd || followingLesson() != nullptr);
    if (isAtEnd) {
        next_->setIconText(followingLesson() != nullptr ? "Next lesson: " + qt(followingLesson()->title)
                                                        : "The end");
    } else {
        next_->setIconText(isRevealed_ ? "Next step" : stage_->hasMoreFrames() ? "Next frame" : "Find out");
    }
}

const Lesson* LessonView::followingLesson() const {
    const std::vector<Lesson>& all = builtInLessons();
    const auto own = std::ranges::find(all, lesson_.name, &Lesson::name);
    return lesson_.isBuiltIn && all.end() - own > 1 ? &*std::next(own) : nullptr;
}

} // namespace kernelscope

#include "moc_lesson_view.cpp"
