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
      question_(plainLabel("lessonQuestion")), conclusion_(plainLabel("lessonConclusion")),
      place_(plainLabel("lessonPlace")) {
    conclusion_->setTextFormat(Qt::RichText);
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
    setLayout(columnOf({title_, text_, question_, {stage_, 1}, conclusion_, footer_}));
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
    conclusion_->setFont(sized(1));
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
    if (device_) {
        outcomes_.erase(index_);
        player_.play(step(), index_, *device_, host_);
        emit stepStarted();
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
    const bool waitsForFrames = step().display == Display::Frames && device_ && !outcomes_.contains(index_);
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

QString LessonView::conclusions() const {
    const auto live = outcomes_.find(index_);
    const StepOutcome recorded = recordedOutcome(lesson_, index_);
    const std::string liveText = live != outcomes_.end() ? conclusionOrCause(step(), live->second) : "";
    const bool plots = step().display == Display::Bars || step().display == Display::Curves;
    // Skip the recording if it was made on the same model of device, since it would repeat the live result.
    const bool addsRecording = recorded.firstRow() != nullptr &&
                               (!device_ || (plots && device_->name != recorded.firstRow()->device));
    const std::string recordedText = addsRecording ? conclusionOf(step(), recorded).value_or("") : "";
    QStringList parts;
    if (!liveText.empty()) {
        parts.append((recordedText.empty() ? "" : "<b>Live:</b> ") + qt(liveText).toHtmlEscaped());
    }
    if (!recordedText.empty()) {
        parts.append(QString("<b>%1:</b> %2")
                         .arg(plots ? "Recording" : recordingLabel(*recorded.firstRow()).toHtmlEscaped(),
                              qt(recordedText).toHtmlEscaped()));
    }
    return "<span>" + parts.join("<br>") + "</span>";
}

void LessonView::refresh() {
    title_->setText(qt(step().title));
    text_->setText(qt(step().text));
    // Hide the text once the answer is revealed, to give the plots more room.
    text_->setVisible(!isRevealed_ || step().question.empty());
    question_->setText(qt(step().question));
    place_->setText(
        QString("%1, step %2 of %3").arg(qt(lesson_.title)).arg(index_ + 1).arg(lesson_.steps.size()));
    back_->setEnabled(isRevealed_ || index_ > 0 || step().display == Display::Frames);

    const auto live = outcomes_.find(index_);
    const bool needsRun =
        isRevealed_ || step().display == Display::Frames || step().display == Display::Dispatch;
    const bool waits = needsRun && device_ && live == outcomes_.end();
    conclusion_->setText(isRevealed_ && !waits ? conclusions() : "");
    conclusion_->setVisible(isRevealed_ && !waits);
    if (waits) {
        stage_->showNotice(isBusy() ? "Running on " + shortNameOf(device_.value_or(DeviceInfo())) + "…"
                                    : "It runs when you go on.");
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
