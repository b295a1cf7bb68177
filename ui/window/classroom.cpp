#include "window/classroom.hpp"

#include "formats/source_file.hpp"
#include "style/plain_text.hpp"
#include "window/commands.hpp"

#include <QApplication>
#include <QDockWidget>
#include <QFileDialog>
#include <QMenuBar>
#include <QScreen>
#include <QStatusBar>
#include <QToolBar>

namespace kernelscope {
namespace {

constexpr double gradingTimeoutSeconds = 10;

} // namespace

Classroom::Classroom(Parts parts)
    : parts_(parts), steps_(new StepsPanel(parts.kernel)),
      menu_(parts.window.menuBar()->addMenu("&Lessons")) {
    parts_.plots.addPage(picture_, "Dispatch", "The setup's launch, as groups, waves and lanes.");
    parts_.plots.addPage(steps_, "Steps", "A kernel on a few values, barrier by barrier.");
    centre_->addWidget(&parts_.plots);
    centre_->addWidget(lesson_);
    lesson_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    parts_.window.setCentralWidget(centre_);
    addMenu();
    addKeys();
    followSetup();
    followKernel();

    connect(&parts_.setup, &SetupPanel::changed, this, &Classroom::followSetup);
    connect(&parts_.kernel, &KernelDocument::replaced, this, &Classroom::followKernel);
    connect(lesson_, &LessonView::closeWanted, this, &Classroom::closeLesson);
    connect(lesson_, &LessonView::presentingWanted, present_, &QAction::toggle);
    connect(lesson_, &LessonView::stepEnded, this, [this] { emit finished("Ready"); });
    connect(steps_, &StepsPanel::recorded, this, [this] { emit finished("Recorded"); });
    connect(&grader_, &Grader::finished, this, &Classroom::showGrade);
}

void Classroom::addMenu() {
    for (int number = 0; const Lesson& lesson : builtInLessons()) {
        addCommand(*menu_, qt("lesson " + lesson.name),
                   QString("&%1. %2").arg(++number).arg(qt(lesson.title)), {},
                   [this, lesson] { openLesson(lesson); });
    }
    addCommand(*menu_, "openLesson", "&Open a lesson file…", {}, [this] {
        try {
            if (const QString path =
                    QFileDialog::getOpenFileName(&parts_.window, "Open a lesson", {}, "Lessons (*.toml)");
                !path.isEmpty()) {
                openLesson(kernelscope::openLesson(path.toStdString()));
            }
        } catch (const InputError& error) {
            emit failed(error.diagnostic());
        }
    });
    menu_->addSeparator();
    QMenu& exercises = *menu_->addMenu("&Exercises");
    for (const Exercise& exercise : allExercises()) {
        addCommand(exercises, qt("exercise " + exercise.caseName), qt(exercise.caseName), {},
                   [this, exercise] { openExercise(exercise); });
    }
    hint_ = addCommand(*menu_, "hint", "&Hint", {}, [this] { showHint(); });
    grade_ = addCommand(*menu_, "grade", "&Grade", {}, [this] { grade(); });
    grade_->setToolTip("Try awkward sizes on fresh data, check for races, and measure the speed");
    parts_.editor.addActionButtons({grade_, hint_});
    present_ = addCommand(*menu_, "present", "&Present", QKeySequence("F11"), [] {});
    present_->setCheckable(true);
    parts_.window.addAction(present_); // its key must work while the menu bar is hidden
    connect(present_, &QAction::toggled, this, &Classroom::setPresenting);
}

// Presentation remotes send Page Up and Page Down.
void Classroom::addKeys() {
    const auto addKey = [this](const QList<QKeySequence>& shortcuts, const std::function<void()>& action) {
        QAction* key = parts_.window.addAction("", this, action);
        key->setShortcuts(shortcuts);
        key->setEnabled(false);
        return key;
    };
    keys_ = {addKey({Qt::Key_Right, Qt::Key_Down, Qt::Key_PageDown}, [this] { turn(1); }),
             addKey({Qt::Key_Left, Qt::Key_Up, Qt::Key_PageUp}, [this] { turn(-1); })};
    escape_ = addKey({Qt::Key_Escape}, [this] { present_->setChecked(false); });
}

void Classroom::turn(int pages) {
    if (isInLesson()) {
        pages > 0 ? lesson_->next() : lesson_->back();
    } else if (!steps_->isVisible() || !steps_->step(pages)) {
        parts_.plots.turnTab(pages);
    }
}

void Classroom::arrange() {
    QMainWindow& window = parts_.window;
    const bool presents = present_->isChecked();
    if ((presents || isInLesson()) && usualLayout_.isEmpty()) {
        usualLayout_ = window.saveState();
        for (QWidget* panel : window.findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
            if (qobject_cast<QDockWidget*>(panel) != nullptr || qobject_cast<QToolBar*>(panel) != nullptr) {
                panel->hide();
            }
        }
    } else if (!presents && !isInLesson() && !usualLayout_.isEmpty()) {
        window.restoreState(std::exchange(usualLayout_, {}));
    }
    window.menuBar()->setVisible(!presents);
    window.statusBar()->setVisible(usualLayout_.isEmpty());
    centre_->setCurrentWidget(isInLesson() ? static_cast<QWidget*>(lesson_) : &parts_.plots);
    for (QAction* key : keys_) {
        key->setEnabled(!usualLayout_.isEmpty());
    }
    escape_->setEnabled(presents);
}

void Classroom::setPresenting(bool presents) {
    QFont font = QApplication::font();
    if (presents) {
        const QSize screen = parts_.window.screen()->size();
        font.setPixelSize(std::max(std::min(screen.height() / 40, screen.width() / 56), 16));
    }
    parts_.plots.setFont(font);
    lesson_->setPresenting(presents);
    arrange();
    parts_.window.setWindowState(parts_.window.windowState().setFlag(Qt::WindowFullScreen, presents));
}

void Classroom::openLesson(Lesson lesson, std::size_t step, bool reveals) {
    emit deviceWanted();
    const DevicePanel& devices = parts_.setup.devices();
    lesson_->open(std::move(lesson), devices.firstOpenclDevice(), devices.host(), step);
    arrange();
    if (reveals) {
        lesson_->reveal();
    }
    emit finished("Ready");
}

void Classroom::closeLesson() {
    lesson_->leave();
    arrange();
    emit finished("Ready");
}

void Classroom::leave() {
    present_->setChecked(false);
    lesson_->leave();
    arrange();
}

void Classroom::usePicture(const QString& path) {
    if (!lesson_->showsAPicture()) {
        openLesson(*std::ranges::find_if(builtInLessons(), [](const Lesson& lesson) {
            return lesson.steps.front().display == Display::Picture;
        }));
    }
    lesson_->usePicture(path);
}

void Classroom::followSetup() {
    steps_->setDevice(parts_.setup.devices().firstOpenclDevice());
    try {
        picture_->setDispatch(parts_.setup.firstDispatch(), "The setup's first job.");
    } catch (const Error& error) {
        picture_->setDispatch(std::nullopt, "There is no launch to draw: " +
                                                qt(parts_.setup.inFieldTerms(error.diagnostic()).describe()));
    }
}

void Classroom::showLaunchOf(const Result& row) {
    if (const auto grid = row.grid(), group = row.group(); grid && group && !dispatchError({grid, group})) {
        picture_->setDispatch(
            Dispatch{*grid, *group,
                     std::max<std::uint64_t>(row.deviceWave.value_or(row.wave.value_or(1)), 1)},
            qt(row.label() + '.'));
    }
}

void Classroom::setTimingUnderWay(bool isUnderWay) {
    steps_->setEnabled(!isUnderWay);
    grade_->setEnabled(!isUnderWay && !grader_.isRunning());
}

void Classroom::followKernel() {
    exercise_ = exerciseNamedIn(parts_.kernel.source().text.toStdString());
    hintsShown_ = 0;
    hint_->setVisible(!exercise_.empty());
    grade_->setVisible(!exercise_.empty());
}

void Classroom::openExercise(const Exercise& exercise) {
    leave();
    try {
        if (parts_.editor.closeDocument()) {
            parts_.kernel.openCopy(exercise.variant, exercise.starter);
        }
    } catch (const InputError& error) {
        emit failed(error.diagnostic());
    }
}

void Classroom::showHint() {
    const std::vector<std::string> hints = findExercise(exercise_).hints;
    const std::size_t index = hintsShown_++ % hints.size();
    parts_.editor.showOutcome(
        Tone::Neutral, qt(fmt::format("Hint {} of {}: {}", index + 1, hints.size(), hints[index])), {});
}

void Classroom::grade() {
    try {
        const auto device = parts_.setup.devices().firstOpenclDevice();
        if (!device) {
            throw InputError("Tick an OpenCL device in the setup, to grade on it.");
        }
        const KernelDocument::File& source = parts_.kernel.source();
        grader_.start(findExercise(exercise_),
                      readSource(source.path.toStdString(), source.text.toStdString()), *device,
                      gradingTimeoutSeconds);
        parts_.editor.showOutcome(Tone::Neutral, "Grading…", {});
        emit finished("Grading");
    } catch (const InputError& error) {
        emit failed(error.diagnostic());
    }
}

void Classroom::showGrade() {
    const Grade& grade = grader_.grade();
    const QString text = qt(grade.describe());
    parts_.editor.showOutcome(grade.hasPassed() ? Tone::Good : Tone::Bad,
                              (grade.hasPassed() ? "✓ " : "✕ ") + text,
                              grade.check ? grade.check->notes() : compilerErrorsIn(grade.message));
    emit described(text);
    emit finished("Graded");
}

} // namespace kernelscope

#include "moc_classroom.cpp"
