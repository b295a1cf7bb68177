#include "lessons/exercise_panel.hpp"

#include "formats/source_file.hpp"
#include "style/words.hpp"
#include "widgets/buttons.hpp"

#include <QScrollBar>

namespace kernelscope {
namespace {

constexpr double gradingTimeoutSeconds = 10;
/// The "plain version" is the built-in variant with the same algorithm as the exercise. This is the
/// percentage of its speed that earns a tick. It is below 100, since an answer may differ in small ways, and
/// timings vary too.
constexpr double fastEnoughPercent = 75;

/// The tone of a stage that the grading has reached. Grading stops at the stage that fails, so `grade.stage`
/// is the failed one, and the stages before it have passed. If all have passed, it is Done, after Speed.
Tone toneOfStage(GradeStage stage, const Grade& grade) {
    if (stage == grade.stage) {
        return Tone::Bad;
    }
    const bool isFastEnough = grade.plainSharePercent() >= fastEnoughPercent;
    if (stage == GradeStage::Speed && !isFastEnough) {
        return Tone::Caution;
    }
    return Tone::Good;
}

/// The checklist's text for the last stage. An answer never fails for being slow. So if this stage has
/// failed, the text names the part that did fail, and says nothing of speed.
std::string textOfSpeedStage(const Grade& grade) {
    if (grade.hasPassed()) {
        return fmt::format("{:.0f}% of the plain version's speed", grade.plainSharePercent().value_or(0));
    }
    // The last row is the one that failed. A row without a source is of a built-in variant.
    const bool didBuiltInFail = grade.rows.back().source.empty();
    if (didBuiltInFail) {
        return "Compared with the built-in variants";
    }
    return "Right at a large size";
}

/// The check is the run under Oclgrind that looks for races and stray accesses. It adds nothing to `rows`, so
/// a last row that has passed means that the check is what failed.
std::string headlineOfFailure(const Grade& grade) {
    if (grade.stage == GradeStage::Check && grade.check && !grade.check->faults.empty()) {
        return "The check found a fault";
    }
    if (grade.rows.back().status != Status::Passed) {
        return statusWords(grade.rows.back());
    }
    return "The check did not finish";
}

Report reportOfGrade(const Grade& grade) {
    if (!grade.hasPassed()) {
        const Tone tone = grade.wasCancelled() ? Tone::Neutral : Tone::Bad;
        return Report::saying(tone, headlineOfFailure(grade), grade.message);
    }
    Report report{.tone = Tone::Good,
                  .headline = "Solved",
                  .figures = {{formatTime(grade.medianUs.value_or(0)), "yours"},
                              {formatTime(grade.plainUs.value_or(0)), "the plain version"}}};
    if (grade.isUnsteady) {
        report.notes.push_back({.text = Grade::unsteadyWarning, .tone = Tone::Caution});
    }
    report.notes.push_back(
        {.text = fmt::format("The plain version is the built-in variant {}, which uses the same algorithm.",
                             grade.plainVariant)});
    // sharePercent() is the answer's speed as a percentage of the best built-in variant's.
    const double speedUpOfBest = 100 / grade.sharePercent().value_or(100);
    constexpr double smallestMentionedSpeedUp = 1.2;
    if (speedUpOfBest >= smallestMentionedSpeedUp) {
        report.notes.push_back(
            {.text = fmt::format("The variant {} is tuned for this device, and {} times as fast as yours. "
                                 "Run ladder, on the Benchmark page, shows the steps that lead there.",
                                 grade.bestVariant, formatRounded(speedUpOfBest, 2)),
             .tone = Tone::Neutral});
    }
    return report;
}

} // namespace

ExercisePanel::ExercisePanel(Page& page, const KernelDocument& kernel)
    : Panel(nullptr, space::normal + space::tight), workspace_(page.workspace()), kernel_(kernel),
      taskArea_(scrolling(widgetOf(columnOf({task_, hints_, BoxPart::gap()}, space::wide)))) {
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    hints_->setTextFormat(Qt::RichText);
    setLayout(columnOf({title_,
                        {taskArea_, 1},
                        new ActionButton(page.action(Command::Hint), ActionButton::Look::Outlined),
                        heading("Checklist"),
                        outdated_,
                        checklist_[0],
                        checklist_[1],
                        checklist_[2],
                        new ActionButton(page.action(Command::Grade), ActionButton::Look::Primary)}));
    // A long name in a hint must wrap, and not widen the text beyond the panel.
    taskArea_->widget()->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    followKernel();

    page.offer(
        Command::Hint,
        [this] {
            ++hintsShown_;
            showHints();
        },
        [this] { return exercise_ && hintsShown_ < exercise_->hints.size(); });
    page.offer(
        Command::Grade, [this] { grade(); }, [this] { return exercise_ && !workspace_.isMeasuring(); });
    connect(&kernel, &KernelDocument::replaced, this, &ExercisePanel::followKernel);
    connect(&kernel, &KernelDocument::changed, this, &ExercisePanel::showChecklist);
    connect(&grader_, &Grader::advanced, this, &ExercisePanel::showChecklist);
    connect(&grader_, &Grader::finished, this, &ExercisePanel::showGrade);
    // Scroll to the bottom when a hint is added, since the newest hint is there.
    connect(taskArea_->verticalScrollBar(), &QScrollBar::rangeChanged, this,
            [this](int, int end) { taskArea_->verticalScrollBar()->setValue(hintsShown_ > 0 ? end : 0); });
}

QSize ExercisePanel::sizeHint() const {
    constexpr int widthInFontHeights = 19;
    return {widthInFontHeights * fontMetrics().height(), Panel::sizeHint().height()};
}

void ExercisePanel::followKernel() {
    gradedText_.reset();
    grader_.cancel();
    const std::string name = exerciseNamedIn(kernel_.source().text.toStdString());
    QString task;
    if (name.empty()) {
        exercise_.reset();
    } else {
        exercise_ = findExercise(name);
        task = qt(exercise_->task()).remove('`');
    }
    hintsShown_ = 0;
    title_->setText("Exercise: " + qt(name));
    task_->setText(task);
    showHints();
    showChecklist();
}

void ExercisePanel::showHints() {
    QString html;
    for (std::size_t index = 0; exercise_ && index < hintsShown_; ++index) {
        html += QString("<p><b>Hint %1 of %2.</b> %3</p>")
                    .arg(index + 1)
                    .arg(exercise_->hints.size())
                    .arg(qt(exercise_->hints.at(index)).remove('`').toHtmlEscaped());
    }
    hints_->showText(html);
}

void ExercisePanel::grade() {
    const auto device = workspace_.devices.firstOpenclDevice();
    if (!device || !exercise_) {
        throw InputError("Tick an OpenCL device, to grade on it.");
    }
    const KernelDocument::File& source = kernel_.source();
    grader_.start(*exercise_, readSource(source.path.toStdString(), source.text.toStdString()), *device,
                  gradingTimeoutSeconds);
    gradedText_ = source.text;
    showChecklist();
    emit gradingStarted();
    emit workspace_.statusChanged("Grading");
}

void ExercisePanel::showChecklist() {
    constexpr std::array goals{"Right at awkward sizes", "No races or stray accesses",
                               "As fast as the plain version"};
    const Grade& grade = grader_.grade();
    const bool isOutdated = gradedText_ && gradedText_ != kernel_.source().text;
    outdated_->showText(isOutdated ? "You have edited the code since this grade." : "");
    // A stage that has ended gets the symbol and the colour of its outcome. The others get an empty circle,
    // and the running one an ellipsis too. `grade.stage` is the stage that grading has reached.
    for (std::size_t index = 0; index < goals.size(); ++index) {
        const auto stage = static_cast<GradeStage>(index);
        QString symbol = "○";
        QString text = goals.at(index);
        std::optional<Tone> tone;
        const bool isPassed = gradedText_ && stage < grade.stage;
        const bool isLatest = gradedText_ && stage == grade.stage;
        if (isLatest && grader_.isRunning()) {
            text += "…";
        } else if (isPassed || (isLatest && !grade.wasCancelled())) {
            tone = toneOfStage(stage, grade);
            symbol = toneSymbol(*tone);
        }
        if (tone && stage == GradeStage::Speed) {
            text = qt(textOfSpeedStage(grade));
        }
        if (isOutdated) {
            tone = Tone::Neutral;
        }
        checklist_.at(index)->setText(symbol + ' ' + text);
        checklist_.at(index)->setTone(tone);
    }
}

void ExercisePanel::showGrade() {
    const Grade& grade = grader_.grade();
    showChecklist();
    // `gradedText_` is empty if another kernel has been opened since the grading began.
    if (gradedText_) {
        std::vector<Diagnostic> notes;
        if (grade.check) {
            notes = grade.check->notes();
        } else {
            notes = compilerErrorsIn(grade.message);
        }
        emit graded(reportOfGrade(grade), notes);
    }
    emit workspace_.statusChanged(grade.wasCancelled() ? "Cancelled" : "Graded");
}

} // namespace kernelscope

#include "moc_exercise_panel.cpp"
