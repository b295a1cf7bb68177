#include "lessons/lesson_export.hpp"

#include "lessons/lesson_stage.hpp"
#include "style/theme.hpp"

#include <QApplication>
#include <QBuffer>

namespace kernelscope {
namespace {

std::string pictureOfStep(const LessonStep& step, const StepOutcome& live, const StepOutcome& recorded,
                          const GreyPicture& picture, bool isRevealed) {
    // The page has the code already, but not the notes that these two put between its lines.
    LessonStage stage(/*showsCode=*/step.display == Display::Check || step.display == Display::WorkItem);
    QPalette onWhite = lightPalette();
    onWhite.setColor(QPalette::Window, Qt::white);
    QFont font = QApplication::font();
    font.setPixelSize(17);
    stage.setPalette(onWhite);
    stage.setFont(font);
    stage.setAttribute(Qt::WA_DontShowOnScreen);
    stage.setFixedSize(1100, step.display == Display::Bars || step.display == Display::Check ? 380 : 460);
    stage.show();
    stage.showStep(step, live, recorded, picture, isRevealed);
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    QBuffer png;
    stage.grab().save(&png, "PNG");
    return png.data().toStdString();
}

} // namespace

LessonExport::LessonExport() {
    // A step with nothing to run ends at once, so the connection is queued.
    connect(
        &player_, &StepPlayer::finished, this,
        [this] {
            if (isRunning() && !player_.isPlaying()) {
                addStep(&player_.outcome());
                playNext();
            }
        },
        Qt::QueuedConnection);
}

void LessonExport::start(Lesson lesson, const std::optional<DeviceInfo>& device, const DeviceInfo& host,
                         bool prefersRecordings) {
    exercise_.reset();
    if (const std::string& key = lesson.steps.back().exercise; !key.empty()) {
        exercise_ = findExercise(key);
    }
    lesson_ = std::move(lesson);
    device_ = device;
    host_ = host;
    prefersRecordings_ = prefersRecordings;
    steps_.clear();
    playNext();
}

void LessonExport::cancel() {
    player_.cancel();
    lesson_ = {};
}

void LessonExport::playNext() {
    while (steps_.size() < lesson_.steps.size()) {
        const std::size_t index = steps_.size();
        if (runsLive(lesson_, index, device_.has_value(), prefersRecordings_)) {
            player_.play(lesson_.steps[index], index, device_.value_or(DeviceInfo()), host_);
            emit progressed(static_cast<int>(index), static_cast<int>(lesson_.steps.size()));
            return;
        }
        addStep(/*live=*/nullptr);
    }
    const Lesson lesson = std::exchange(lesson_, {});
    emit finished(formatLessonPage(lesson, steps_, exercise_));
}

void LessonExport::addStep(const StepOutcome* live) {
    const LessonStep& step = lesson_.steps.at(steps_.size());
    const StepOutcome recorded = recordedOutcome(lesson_, steps_.size());
    const StepOutcome outcome = live != nullptr ? *live : StepOutcome();
    StepOnPage shown{codesOf(step, outcome), answerOf(step, live, recorded)};
    GreyPicture picture;
    if (step.display == Display::Picture) {
        picture = player_.picture();
        shown.pictureOfQuestion = pictureOfStep(step, outcome, recorded, picture, /*isRevealed=*/false);
    }
    if (step.display != Display::Slide) {
        shown.pictureOfAnswer = pictureOfStep(step, outcome, recorded, picture, /*isRevealed=*/true);
    }
    steps_.push_back(std::move(shown));
}

} // namespace kernelscope

#include "moc_lesson_export.cpp"
