#include "lessons/lesson_stage.hpp"

#include "analysis/device_names.hpp"
#include "style/plain_text.hpp"
#include "style/sizes.hpp"
#include "style/words.hpp"

#include <QGridLayout>

namespace kernelscope {
namespace {

/// The dispatch that the row ran with. Empty if there is no row, or it lacks a grid, a group or a wave.
std::optional<Dispatch> dispatchOfRow(const Result* row) {
    if (row == nullptr) {
        return std::nullopt;
    }
    const auto grid = row->grid();
    const auto group = row->group();
    if (!grid || !group || !row->wave) {
        return std::nullopt;
    }
    return Dispatch{*grid, *group, *row->wave};
}

/// Whether the run is of a source that the lesson gives, and not of a built-in variant or a job file.
/// `onGpu` holds the run's options for a GPU. The stage shows that source whichever device is in use.
bool hasOwnSource(const LessonRun& run) {
    return run.onGpu.sourceText && run.onGpu.jobFile.empty();
}

/// What a plot's heading says about the row's size. Bars are all of one size; curves have an axis for it.
QString sizeInHeading(const LessonStep& step, const Result& row) {
    if (step.display != Display::Bars) {
        return {};
    }
    return qt(", n = " + formatCount(row.size));
}

} // namespace

QString recordingLabel(const Result& row) {
    // The first ten characters of the timestamp are the date.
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
        grid->addWidget(pane->plot, 1, column);
        ++column;
    }
    for (QWidget* page :
         QWidgetList{notice_, plots_, dispatch_, frames_, codeAndPictures_, picture_, source_}) {
        addWidget(page);
    }
}

void LessonStage::showNotice(const QString& notice) {
    notice_->setText("<p>" + notice.toHtmlEscaped() + "</p>");
    setCurrentWidget(notice_);
}

// Lists the step's runs as A, B, C, so that a class can vote before it sees the result.
void LessonStage::showChoices(const LessonStep& step) {
    QString rows;
    int number = 0;
    for (const LessonRun& run : step.runs) {
        const QChar letter('A' + (number % 26));
        ++number;
        rows += QString("<tr><td><h2>%1</h2></td><td><h2 style='font-weight:normal'>%2</h2></td></tr>")
                    .arg(letter, qt(run.label).toHtmlEscaped());
    }
    notice_->setText("<table align='center' cellpadding='8'>" + rows + "</table>");
    setCurrentWidget(notice_);
}

// Chooses the widget for the step's kind of display. A step that ends in plots shows its source, or else the
// list of its runs, until the answer is revealed.
void LessonStage::showStep(const LessonStep& step, const StepOutcome& live, const StepOutcome& recorded,
                           const GreyPicture& picture, bool isRevealed) {
    // No device is needed for a timeline, which runs nothing, or for a step that runs in the simulator.
    if (!needsDevice(step)) {
        showCodeAndPictures(step, live, isRevealed);
        return;
    }
    if (step.display == Display::Dispatch && showDispatch(live, recorded)) {
        return;
    }
    // A step with additions gets here only if there is no simulator. It has then run on a device.
    if (step.display == Display::Frames || step.display == Display::Additions) {
        frames_->setFrames(live.frames,
                           "Frames come from a live run, which needs an OpenCL device; the CPU will do.");
        if (isRevealed) {
            frames_->showSummary();
        }
        setCurrentWidget(frames_);
    } else if (step.display == Display::Picture) {
        std::vector<double> histogram;
        if (isRevealed) {
            histogram = live.histogram;
        }
        picture_->setPicture(picture, std::move(histogram));
        setCurrentWidget(picture_);
    } else if (step.display == Display::Check || (!isRevealed && hasOwnSource(step.runs.back()))) {
        std::vector<Diagnostic> notes;
        if (isRevealed && live.check) {
            notes = live.check->notes();
        }
        showSource(step.runs.back(), notes);
    } else if (isRevealed) {
        showPlots(step, live, recorded);
    } else {
        showChoices(step);
    }
}

bool LessonStage::showDispatch(const StepOutcome& live, const StepOutcome& recorded) {
    const Result* row = live.firstRow();
    if (row == nullptr) {
        row = recorded.firstRow();
    }
    const std::optional<Dispatch> dispatch = dispatchOfRow(row);
    if (!dispatch) {
        return false;
    }
    // A dispatch that breaks a rule cannot be drawn, so the picture stays empty.
    if (dispatchError(DispatchSettings::of(*dispatch))) {
        dispatch_->setDispatch(std::nullopt);
    } else {
        dispatch_->setDispatch(dispatch);
    }
    setCurrentWidget(dispatch_);
    return true;
}

void LessonStage::showCodeAndPictures(const LessonStep& step, const StepOutcome& outcome, bool isRevealed) {
    // The simulation gave no costs to draw, so show the cause instead.
    if (isSimulated(step) && !outcome.costsOf(0)) {
        showNotice(qt(conclusionOrCause(step, outcome).whole()));
        return;
    }
    codeAndPictures_->showStep(step, outcome, isRevealed);
    setCurrentWidget(codeAndPictures_);
}

void LessonStage::showPlots(const LessonStep& step, const StepOutcome& live, const StepOutcome& recorded) {
    const Result* liveRow = live.firstRow();
    for (const auto& [pane, row] : {std::pair(&live_, liveRow), {&recorded_, recorded.firstRow()}}) {
        pane->heading->setVisible(row != nullptr);
        pane->plot->setVisible(row != nullptr);
    }
    if (liveRow != nullptr) {
        live_.heading->setText("Live: " + qt(deviceAndHost(*liveRow)) + sizeInHeading(step, *liveRow));
        live_.plot->showOutcome(step, live);
    }
    if (const Result* row = recorded.firstRow()) {
        recorded_.heading->setText(recordingLabel(*row) + sizeInHeading(step, *row));
        recorded_.plot->showOutcome(step, recorded);
    }
    setCurrentWidget(plots_);
}

void LessonStage::showSource(const LessonRun& run, const std::vector<Diagnostic>& notes) {
    sourceNotes_.clear();
    for (const Diagnostic& note : notes) {
        // To save space, show only a line's first note, and only its text before any parenthesis.
        if (note.place.file == run.onGpu.source && !sourceNotes_.contains(note.place.line)) {
            sourceNotes_.emplace(note.place.line, qt(note.text).section(" (", 0, 0));
        }
    }
    source_->setText(qt(run.onGpu.sourceText.value_or("")).trimmed());
    setCurrentWidget(source_);
    fitSource();
}

// Makes the code as large as it can be without scrolling or wrapping. A line is about 1.33 times the font
// size high, a character 0.67 times wide, and a note takes about three lines.
void LessonStage::fitSource() {
    const QStringList lines = source_->text().split('\n');
    const auto columns = static_cast<double>(std::ranges::max(lines, {}, &QString::size).size());
    const auto rows = static_cast<double>(lines.size() + (3 * std::ssize(sourceNotes_)));
    // The extra row and the ten extra columns leave room for the editor's margins.
    const double fittingPixels = std::min(height() / (1.33 * (rows + 1)), width() / (0.67 * (columns + 10)));
    QFont font;
    font.setPixelSize(static_cast<int>(std::clamp(fittingPixels, 12.0, 44.0) * chosenTextScale()));
    source_->setFont(font);
    source_->setNotes(sourceNotes_);
}

void LessonStage::resizeEvent(QResizeEvent* event) {
    QStackedWidget::resizeEvent(event);
    if (currentWidget() == source_) {
        fitSource();
    }
}

AdditionsPicture* LessonStage::shownAdditions() const {
    if (currentWidget() != codeAndPictures_) {
        return nullptr;
    }
    return codeAndPictures_->additions();
}

bool LessonStage::hasMoreFrames() const {
    if (const AdditionsPicture* additions = shownAdditions()) {
        // The last round does not count, since it is shown only with the answer.
        const std::size_t nextRound = additions->lastShown() + 1;
        return nextRound + 1 < additions->rounds().size();
    }
    return currentWidget() == frames_ && frames_->currentIndex() + 1 < frames_->frames().size();
}

bool LessonStage::showNextFrame() {
    if (!hasMoreFrames()) {
        return false;
    }
    if (AdditionsPicture* additions = shownAdditions()) {
        additions->showUpTo(additions->lastShown() + 1);
    } else {
        frames_->showFrame(frames_->currentIndex() + 1);
    }
    return true;
}

bool LessonStage::showPreviousFrame() {
    AdditionsPicture* additions = shownAdditions();
    if (additions != nullptr && additions->lastShown() > 0) {
        additions->showUpTo(additions->lastShown() - 1);
        return true;
    }
    if (currentWidget() == frames_ && frames_->currentIndex() > 0) {
        frames_->showFrame(frames_->currentIndex() - 1);
        return true;
    }
    return false;
}

} // namespace kernelscope
