#include "lessons/lesson_stage.hpp"

#include "analysis/device_names.hpp"
#include "style/plain_text.hpp"
#include "style/sizes.hpp"
#include "style/words.hpp"

#include <QGridLayout>

namespace kernelscope {

QString recordingLabel(const Result& row) {
    return qt(fmt::format("Recording: {}, {:.10}", shortDeviceName(row.device), row.timestamp));
}

LessonStage::LessonStage() : notice_(plainLabel("lessonNotice")) {
    notice_->setTextFormat(Qt::RichText);
    notice_->setAlignment(Qt::AlignCenter);
    source_->setObjectName("lessonSource");
    source_->makeExhibit();
    frames_->setObjectName("lessonFrames");
    // A grid layout keeps the two plots aligned even if only one heading wraps.
    auto* grid = new QGridLayout(plots_);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(2);
    grid->setRowStretch(1, 1);
    int column = 0;
    for (const auto& [pane, name] : {std::pair(&live_, "live"), {&recorded_, "recorded"}}) {
        pane->heading = plainLabel(QString(name) + "Heading");
        pane->heading->setAlignment(Qt::AlignBottom);
        pane->plot->setObjectName(QString(name) + "Plot");
        pane->heading->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        pane->heading->setWordWrap(true);
        pane->plot->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
        grid->addWidget(pane->heading, 0, column);
        grid->addWidget(pane->plot, 1, column++);
    }
    for (QWidget* page : QWidgetList{notice_, plots_, dispatch_, frames_, ideas_, picture_, source_}) {
        addWidget(page);
    }
}

void LessonStage::showNotice(const QString& notice) {
    notice_->setText("<p>" + notice.toHtmlEscaped() + "</p>");
    setCurrentWidget(notice_);
}

// Letters let a class vote.
void LessonStage::showChoices(const LessonStep& step) {
    QString rows;
    for (int number = 0; const LessonRun& run : step.runs) {
        rows += QString("<tr><td><h2>%1</h2></td><td><h2 style='font-weight:normal'>%2</h2></td></tr>")
                    .arg(QChar('A' + (number++ % 26)), qt(run.label).toHtmlEscaped());
    }
    notice_->setText("<table align='center' cellpadding='8'>" + rows + "</table>");
    setCurrentWidget(notice_);
}

void LessonStage::showStep(const LessonStep& step, const StepOutcome* live, const StepOutcome& recorded,
                           const GreyPicture& picture, bool isRevealed) {
    const StepOutcome nothing;
    const StepOutcome& outcome = live != nullptr ? *live : nothing;
    const Result* row = outcome.firstRow() != nullptr ? outcome.firstRow() : recorded.firstRow();
    if (!needsDevice(step)) {
        showIdeas(step, outcome, isRevealed);
    } else if (step.display == Display::Dispatch && row != nullptr && row->grid() && row->group() &&
               row->wave) {
        const Dispatch dispatch{row->grid().value_or(Extent()), row->group().value_or(Extent()),
                                row->wave.value_or(1)};
        dispatch_->setDispatch(dispatchError(DispatchSettings::of(dispatch)) ? std::nullopt
                                                                             : std::optional(dispatch));
        setCurrentWidget(dispatch_);
    } else if (step.display == Display::Frames || step.display == Display::Additions) {
        frames_->setFrames(outcome.frames,
                           "Frames come from a live run, which needs an OpenCL device; the CPU will do.");
        if (isRevealed) {
            frames_->showSummary();
        }
        setCurrentWidget(frames_);
    } else if (step.display == Display::Picture) {
        picture_->setPicture(picture, isRevealed ? outcome.histogram : std::vector<double>());
        setCurrentWidget(picture_);
    } else if (const LessonRun& last = step.runs.back();
               step.display == Display::Check ||
               (!isRevealed && last.onGpu.sourceText && last.onGpu.jobFile.empty())) {
        showSource(last, isRevealed && outcome.check ? outcome.check->notes() : std::vector<Diagnostic>());
    } else if (isRevealed) {
        showPlots(step, live, recorded);
    } else {
        showChoices(step);
    }
}

void LessonStage::showIdeas(const LessonStep& step, const StepOutcome& outcome, bool isRevealed) {
    if (isSimulated(step) && !outcome.costsOf(0)) {
        return showNotice(qt(conclusionOrCause(step, outcome).whole()));
    }
    ideas_->showStep(step, outcome, isRevealed);
    setCurrentWidget(ideas_);
}

void LessonStage::showPlots(const LessonStep& step, const StepOutcome* live, const StepOutcome& recorded) {
    const Result* liveRow = live != nullptr ? live->firstRow() : nullptr;
    for (const auto& [pane, row] : {std::pair(&live_, liveRow), {&recorded_, recorded.firstRow()}}) {
        pane->heading->setVisible(row != nullptr);
        pane->plot->setVisible(row != nullptr);
    }
    const auto sizeOf = [&](const Result& row) {
        return step.display == Display::Bars ? qt(", n = " + formatCount(row.size)) : "";
    };
    if (liveRow != nullptr) {
        live_.heading->setText("Live: " + qt(deviceAndHost(*liveRow)) + sizeOf(*liveRow));
        live_.plot->showOutcome(step, *live);
    }
    if (const Result* row = recorded.firstRow()) {
        recorded_.heading->setText(recordingLabel(*row) + sizeOf(*row));
        recorded_.plot->showOutcome(step, recorded);
    }
    setCurrentWidget(plots_);
}

void LessonStage::showSource(const LessonRun& run, const std::vector<Diagnostic>& notes) {
    sourceNotes_.clear();
    for (const Diagnostic& note : notes) {
        if (note.place.file == run.onGpu.source && !sourceNotes_.contains(note.place.line)) {
            sourceNotes_.emplace(note.place.line, qt(note.text).section(" (", 0, 0));
        }
    }
    source_->setText(qt(run.onGpu.sourceText.value_or("")).trimmed());
    setCurrentWidget(source_);
    fitSource();
}

// The code is as large as it can be without scrolling or wrapping.
void LessonStage::fitSource() {
    const QStringList lines = source_->text().split('\n');
    const auto columns = static_cast<double>(std::ranges::max(lines, {}, &QString::size).size());
    const auto rows = static_cast<double>(lines.size() + (3 * std::ssize(sourceNotes_)));
    const double fitting = std::min(height() / (1.33 * (rows + 1)), width() / (0.67 * (columns + 10)));
    QFont font;
    font.setPixelSize(static_cast<int>(std::clamp(fitting, 12.0, 44.0) * chosenTextScale()));
    source_->setFont(font);
    source_->setNotes(sourceNotes_);
}

void LessonStage::resizeEvent(QResizeEvent* event) {
    QStackedWidget::resizeEvent(event);
    if (currentWidget() == source_) {
        fitSource();
    }
}

bool LessonStage::hasMoreFrames() const {
    // The last round comes with the answer.
    if (const AdditionsPicture* additions = ideas_->additions();
        additions != nullptr && currentWidget() == ideas_) {
        return additions->lastShown() + 2 < additions->rounds().size();
    }
    return currentWidget() == frames_ && frames_->currentIndex() + 1 < frames_->frames().size();
}

bool LessonStage::stepFrame(int frames) {
    if (AdditionsPicture* additions = ideas_->additions();
        additions != nullptr && currentWidget() == ideas_) {
        const bool canStep = frames > 0 ? hasMoreFrames() : additions->lastShown() > 0;
        additions->showUpTo(additions->lastShown() + static_cast<std::size_t>(canStep ? frames : 0));
        return canStep;
    }
    const std::size_t next = frames_->currentIndex() + static_cast<std::size_t>(frames);
    if (currentWidget() != frames_ || next >= frames_->frames().size()) {
        return false;
    }
    frames_->showFrame(next);
    return true;
}

} // namespace kernelscope
