#include "teaching/exercise_panel.hpp"

#include "models/own_answers.hpp"
#include "teaching/grading_setup.hpp"
#include "widgets/buttons.hpp"

#include <QFileDialog>
#include <QScrollBar>

namespace kernelscope {
namespace {

/// The tone of a stage that the grading has reached. Grading stops at the stage that fails.
Tone toneOfStage(GradeStage stage, const Grade& grade) {
    if (stage == grade.stage || (stage == GradeStage::Check && grade.hasFault)) {
        return Tone::Bad;
    }
    if (stage == GradeStage::Efficiency && grade.efficiencyPercent().value_or(0) < efficientEnoughPercent) {
        return Tone::Caution;
    }
    return Tone::Good;
}

} // namespace

ExercisePanel::ExercisePanel(Page& page, KernelDocument& kernel, std::function<bool()> save)
    : Panel(nullptr, space::normal + space::tight), page_(page), kernel_(kernel), save_(std::move(save)),
      taskArea_(scrolling(widgetOf(columnOf({task_, hints_, BoxPart::gap()}, space::wide)))),
      switchSource_(localAction(*this, "switchSource", "swap_horiz", {}, [this] {
          page_.workspace().commands.guarded([this] {
              emit answerWanted(qt(showsSolution() ? exercise().starterPath() : exercise().solutionPath()));
          });
      })) {
    using Look = ActionButton::Look;
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    hints_->setTextFormat(Qt::RichText);
    lecturersRows_ = widgetOf(columnOf({heading("For the lecturer"), new ActionButton(switchSource_),
                                        new ActionButton(page.action(Command::HandOut)),
                                        new ActionButton(page.action(Command::GradeClass))},
                                       /*spacing=*/0));
    setLayout(columnOf({title_,
                        {taskArea_, 1},
                        new ActionButton(page.action(Command::Hint), Look::Outlined),
                        heading("Checklist"),
                        outdated_,
                        checklist_[0],
                        checklist_[1],
                        checklist_[2],
                        lecturersRows_}));
    // A long name in a hint must wrap, and not widen the text beyond the panel.
    taskArea_->widget()->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    followKernel();

    Workspace& workspace = page.workspace();
    page.offer(
        Command::Hint,
        [this] {
            ++hintsShown_;
            showHints();
        },
        [this] { return exercise_ && hintsShown_ < exercise_->facts.hints.size(); });
    page.offer(
        Command::Grade, [this] { grade(); },
        [this, &workspace] { return kernel_.isExercise() && !workspace.isMeasuring(); });
    page.offer(
        Command::HandOut, [this] { handOut(); },
        [this, &workspace] {
            return exercise_ && exercise_->facts.solution.isGiven() && !workspace.isMeasuring();
        });
    page.offer(
        Command::GradeClass,
        [this, &workspace] {
            if (saveExercise()) {
                emit workspace.classWanted(exercise_ ? exercise_->key() : "");
            }
        },
        [&workspace] { return !workspace.isMeasuring(); });
    connect(&kernel, &KernelDocument::replaced, this, &ExercisePanel::followKernel);
    connect(&kernel, &KernelDocument::changed, this, &ExercisePanel::showTask);
    connect(&grader_, &Grader::advanced, this, &ExercisePanel::showChecklist);
    connect(&grader_, &Grader::finished, this, &ExercisePanel::showGrade);
    connect(&grader_, &Grader::failed, this, [this, &workspace](const Diagnostic& error) {
        gradedText_.reset();
        showChecklist();
        emit reported(Report::saying(Tone::Bad, "The exercise has a mistake", sentenceOf(error.describe())));
        emit workspace.statusChanged("Nothing was graded");
    });
    connect(&handout_, &Handout::finished, this, &ExercisePanel::showHandout);
    // Scroll to the bottom when a hint is added, since the newest hint is there.
    connect(taskArea_->verticalScrollBar(), &QScrollBar::rangeChanged, this,
            [this](int, int end) { taskArea_->verticalScrollBar()->setValue(hintsShown_ > 0 ? end : 0); });
}

QSize ExercisePanel::sizeHint() const {
    constexpr int widthInFontHeights = 18;
    return {widthInFontHeights * fontMetrics().height(), Panel::sizeHint().height()};
}

Exercise ExercisePanel::exercise() const {
    return readExercise({kernel_.job().path.toStdString(), kernel_.job().text.toStdString()});
}

bool ExercisePanel::showsSolution() const {
    return exercise_ && QFileInfo(qt(exercise_->solutionPath())) == QFileInfo(kernel_.source().path);
}

void ExercisePanel::cancel() {
    grader_.cancel();
    handout_.cancel();
}

void ExercisePanel::followKernel() {
    gradedText_.reset();
    cancel();
    exercise_.reset();
    jobText_.clear();
    hintsShown_ = 0;
    showTask();
}

void ExercisePanel::showTask() {
    if (!kernel_.isExercise()) {
        exercise_.reset();
    } else if (std::exchange(jobText_, kernel_.job().text) != kernel_.job().text) {
        try {
            exercise_ = exercise();
        } catch (const InputError&) { // NOLINT(bugprone-empty-catch): the result panel names the mistake
        }
    }
    const JobExercise facts = exercise_ ? exercise_->facts : JobExercise();
    title_->setText(qt(facts.title));
    task_->setText(qt(facts.task));
    lecturersRows_->setVisible(facts.solution.isGiven());
    switchSource_->setText(showsSolution() ? "Open the starter" : "Open the solution");
    showHints();
    showChecklist();
}

void ExercisePanel::showHints() {
    QString html;
    for (std::size_t index = 0; exercise_ && index < std::min(hintsShown_, exercise_->facts.hints.size());
         ++index) {
        html += QString("<p><b>Hint %1 of %2.</b> %3</p>")
                    .arg(index + 1)
                    .arg(exercise_->facts.hints.size())
                    .arg(qt(exercise_->facts.hints.at(index)).toHtmlEscaped());
    }
    hints_->showText(html);
}

void ExercisePanel::grade() {
    const Exercise open = exercise();
    GradingOptions options = gradingOptionsFor(&open, page_);
    options.wantsPictures = true;
    // Another file is saved only if the user says so, since it may be a student's or the starter. The grader
    // reads the solution from its file.
    if (kernel_.source().isModified() &&
        (kernel_.source().path == ownAnswerPathOf(open) || showsSolution())) {
        kernel_.saveSource(kernel_.source().path);
    }
    const KernelDocument::File& source = kernel_.source();
    grader_.start(open, {source.name().toStdString(), source.text.toStdString()}, options);
    gradedText_ = source.text;
    showChecklist();
    emit gradingStarted();
    emit page_.workspace().statusChanged("Grading");
}

void ExercisePanel::showChecklist() {
    constexpr std::array goals{"Right at every size", "No races or stray accesses",
                               "As efficient as the solution"};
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
        const bool isAtFault = gradedText_ && stage == GradeStage::Check && grade.hasFault;
        if (isLatest && grader_.isRunning()) {
            text += "…";
        } else if (isPassed || isAtFault || (isLatest && !grade.wasCancelled())) {
            tone = toneOfStage(stage, grade);
            symbol = toneSymbol(*tone);
        }
        if (const auto percent = grade.efficiencyPercent();
            percent && tone && stage == GradeStage::Efficiency) {
            text = qt(fmt::format("{:.0f}% of the solution's efficiency", *percent));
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
    if (gradedText_ && exercise_) {
        if (grade.hasPassed() && exercise_->isBuiltIn() &&
            kernel_.source().path == ownAnswerPathOf(*exercise_)) {
            noteSolved(*exercise_, grade.efficiencyPercent().value_or(0));
        }
        emit graded(grade);
    }
    emit page_.workspace().statusChanged(grade.wasCancelled() ? "Cancelled" : "Graded");
}

bool ExercisePanel::saveExercise() {
    const bool showsStarter =
        exercise_ && QFileInfo(qt(exercise_->starterPath())) == QFileInfo(kernel_.source().path);
    const bool isLecturers = exercise_ && exercise_->facts.solution.isGiven();
    if (isLecturers && (showsSolution() || showsStarter)) {
        return !kernel_.isModified() || save_();
    }
    // The source is a student's answer, which changes only if the user saves it.
    if (isLecturers && kernel_.job().isModified()) {
        kernel_.saveJob(kernel_.job().path);
    }
    return true;
}

void ExercisePanel::handOut() {
    if (!saveExercise()) {
        return;
    }
    const Exercise open = exercise();
    const GradingOptions options = gradingOptionsFor(&open, page_);
    const QString suggested = QFileInfo(qt(open.path)).dir().filePath(qt(open.name + "-students"));
    // The dialog that asks for a new name would go into a folder that exists, and not choose it.
    if (QFileInfo(suggested).isDir()) {
        handoutFolder_ =
            QFileDialog::getExistingDirectory(this, "Choose the folder for the students", suggested);
    } else {
        handoutFolder_ = QFileDialog::getSaveFileName(this, "Name a folder for the students", suggested);
    }
    if (handoutFolder_.isEmpty()) {
        return;
    }
    handout_.start(open, handoutFolder_.toStdString(), options);
    emit reported(
        Report::saying(Tone::Neutral, "Handing out…", "The solution must pass the students' copy too."));
    emit page_.workspace().statusChanged("Handing out");
}

void ExercisePanel::showHandout(const std::optional<Diagnostic>& failure) {
    if (failure) {
        emit reported(Report::saying(Tone::Bad, "Nothing was handed out", sentenceOf(failure->describe())));
    } else {
        emit reported(Report::saying(
            Tone::Good, "Ready to hand out",
            fmt::format(
                "Give your students the folder {}, which holds {}. They open {}, and hand in their {}.",
                handoutFolder_.toStdString(),
                QDir(handoutFolder_)
                    .entryList(QDir::AllEntries | QDir::NoDotAndDotDot)
                    .join(", ")
                    .toStdString(),
                kernel_.job().name().toStdString(),
                exercise_ ? QFileInfo(qt(exercise_->starterPath())).fileName().toStdString() : "kernel")));
    }
    emit page_.workspace().statusChanged("Ready");
}

} // namespace kernelscope

#include "moc_exercise_panel.cpp"
