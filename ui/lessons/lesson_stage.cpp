#include "lessons/lesson_stage.hpp"

#include "analysis/device_names.hpp"
#include "plots/portrait_plot.hpp"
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
    const auto wave = row->wave ? row->wave : row->deviceWave;
    if (!grid || !group || !wave) {
        return std::nullopt;
    }
    return Dispatch{*grid, *group, *wave};
}

/// A portrait's plot that holds its own summaries.
class LessonPortrait : private OwnRows, public PortraitPlot {
public:
    LessonPortrait(const PortraitView& view, ShownRows::Summaries summaries) : PortraitPlot(shown, view) {
        setObjectName("lessonPortrait");
        shown.setSummaries(std::move(summaries));
        choose({});
    }
};

/// What a plot's heading says about the row's size. Bars are all of one size; curves have an axis for it.
QString sizeInHeading(const LessonStep& step, const Result& row) {
    if (step.display != Display::Bars) {
        return {};
    }
    return qt(", n = " + formatCount(row.size));
}

/// Such as "Recording: NVIDIA H100, 2026-12-25".
QString recordingLabel(const Result& row) {
    // The first ten characters of the timestamp are the date.
    return qt(fmt::format("Recording: {}, {:.10}", shortDeviceName(row.device), row.timestamp));
}

} // namespace

LessonStage::LessonStage(bool showsCode) : showsCode_(showsCode), notice_(plainLabel("lessonNotice")) {
    notice_->setTextFormat(Qt::RichText);
    notice_->setAlignment(Qt::AlignCenter);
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
    for (QWidget* page : QWidgetList{notice_, plots_, dispatch_, frames_, picture_}) {
        addWidget(page);
    }
}

void LessonStage::showNotice(const QString& notice) {
    notice_->setText("<p>" + notice.toHtmlEscaped() + "</p>");
    setCurrentWidget(notice_);
}

void LessonStage::showOnce(QWidget* widget) {
    delete std::exchange(shownOnce_, widget);
    addWidget(widget);
    setCurrentWidget(widget);
}

// Chooses the widget for the step's kind of display. A step that ends in plots shows its code or its points
// until the answer is revealed.
void LessonStage::showStep(const LessonStep& step, const StepOutcome& live, const StepOutcome& recorded,
                           const GreyPicture& picture, bool isRevealed) {
    if (isSimulated(step)) {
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
    } else if (isRevealed && step.display == Display::Portrait) {
        showPortraits(step, live, recorded);
    } else if (isRevealed && step.isTimed()) {
        showPlots(step, live, recorded);
    } else {
        showCodeAndPictures(step, live, isRevealed);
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
    showOnce(new CodeAndPictures(step, outcome, isRevealed && (!isSimulated(step) || outcome.costsOf(0)),
                                 showsCode_));
}

void LessonStage::showPortraits(const LessonStep& step, const StepOutcome& live,
                                const StepOutcome& recorded) {
    ShownRows::Summaries summaries{live.portrait, recorded.portrait};
    std::erase(summaries, nullptr);
    for (const PortraitView& view : portraitViews()) {
        if (std::ranges::count(view.measures, step.measure) > 0) {
            showOnce(new LessonPortrait(view, summaries));
        }
    }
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

AdditionsPicture* LessonStage::shownAdditions() const {
    if (const auto* shown = dynamic_cast<const CodeAndPictures*>(currentWidget())) {
        return shown->additions();
    }
    return nullptr;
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
