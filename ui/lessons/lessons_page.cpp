#include "lessons/lessons_page.hpp"

#include "formats/files.hpp"
#include "models/own_answers.hpp"
#include "style/dialogs.hpp"
#include "style/text_label.hpp"
#include "widgets/buttons.hpp"
#include "widgets/layouts.hpp"

#include <QFileDialog>
#include <QGridLayout>

namespace kernelscope {
namespace {

/// The icon for the first step's kind of display. A lesson that ends with a check gets the check's icon.
QString iconOf(const Lesson& lesson) {
    // In the order of the Display enum.
    constexpr std::array icons{"bar_chart", "show_chart", "grid_view",   "account_tree",
                               "image",     "bug_report", "view_column", "account_tree",
                               "timeline",  "code",       "person",      "memory"};
    static_assert(icons.size() == EnumNames<Display>::names.size());
    Display display = lesson.steps.front().display;
    if (lesson.steps.back().display == Display::Check) {
        display = Display::Check;
    }
    return icons.at(static_cast<std::size_t>(display));
}

QGridLayout* tileGrid() {
    auto* grid = new QGridLayout;
    grid->setSpacing(space::normal);
    return grid;
}

QString stepTitlesOf(const Lesson& lesson) {
    QStringList titles;
    for (const LessonStep& step : lesson.steps) {
        titles.append(qt(step.title));
    }
    return titles.join(" · ");
}

} // namespace

LessonsPage::LessonsPage(Workspace& workspace)
    : Page(workspace, "lessons", "Lessons", "school"),
      lesson_(new LessonView(action(Command::Present), action(Command::ExportLesson))),
      steps_(new StepsPanel(workspace, /*kernel=*/nullptr)), class_(new ClassView(*this)) {
    contents_ = makeContents();
    stepsView_ = makeStepsView();
    views_->addWidget(contents_);
    views_->addWidget(lesson_);
    views_->addWidget(stepsView_);
    views_->addWidget(class_);
    lesson_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto* waiting = new TextLabel("lessonsWaiting", TextStyle::Heading, Tone::Caution);
    waiting->hide();
    setLayout(columnOf({waiting, {views_, 1}}));
    offerCommands();

    connect(lesson_, &LessonView::closeWanted, this, [this] { showView(contents_); });
    connect(class_, &ClassView::closeWanted, this, [this] { showView(contents_); });
    connect(lesson_, &LessonView::exerciseWanted, this,
            [&workspace](const std::string& nameOrPath) { emit workspace.exerciseWanted(nameOrPath); });
    connect(&export_, &LessonExport::progressed, this, [&workspace](int done, int total) {
        emit workspace.statusChanged("Exporting the lesson", done, total);
    });
    connect(&export_, &LessonExport::finished, this, [this, &workspace](const std::string& html) {
        QString status = "The lesson was not exported";
        workspace.commands.guarded([&] {
            writeFileAtomically(exportPath_.toStdString(), html);
            status = "Saved the lesson as " + exportPath_;
        });
        emit workspace.statusChanged(status);
    });
    connect(lesson_, &LessonView::stepStarted, this,
            [&workspace] { emit workspace.statusChanged("Running the lesson's step"); });
    connect(lesson_, &LessonView::stepEnded, this, [&workspace] { emit workspace.statusChanged("Ready"); });
    // While another page measures, the open lesson is disabled, and a label says why.
    connect(&workspace, &Workspace::statusChanged, this, [this, waiting, &workspace] {
        const bool waits = lesson_->isOpen() && workspace.isMeasuring() && !lesson_->isBusy();
        if (waits) {
            waiting->showText("A run is using the device, so the lesson waits. Esc cancels the run.");
        } else {
            waiting->showText({});
        }
        lesson_->setEnabled(!waits);
    });
}

QWidget* LessonsPage::makeContents() {
    // Puts the tile into the grid's next free cell. A click on it calls `open`.
    const auto addTile = [this](QGridLayout* grid, Tile* tile, const QString& name,
                                const std::function<void()>& open) {
        constexpr int columns = 3;
        tile->setObjectName(name + "Tile");
        connect(tile, &Tile::clicked, this, open);
        grid->addWidget(tile, grid->count() / columns, grid->count() % columns);
    };
    QGridLayout* lessons = tileGrid();
    for (const Lesson& lesson : builtInLessons()) {
        addTile(lessons,
                new Tile(iconOf(lesson), QString("%1. %2").arg(lessons->count() + 1).arg(qt(lesson.title)),
                         stepTitlesOf(lesson)),
                qt(lesson.name), [this, &lesson] { openLesson(lesson); });
    }
    addTile(lessons,
            new Tile("slow_motion_video", "Step through a kernel",
                     "Watch it work on your own numbers, barrier by barrier."),
            "steps", [this] { showView(stepsView_); });

    QGridLayout* exercises = tileGrid();
    for (const Exercise& exercise : builtInExercises()) {
        exerciseTiles_.push_back(new Tile("edit_note", qt(exercise.facts.title), /*description=*/{}));
        addTile(exercises, exerciseTiles_.back(), qt(exercise.name) + "Exercise",
                [this, name = exercise.name] { emit workspace().exerciseWanted(name); });
    }
    QAction* openExercise =
        localAction(*this, "openExercise", "folder_open", "Open an exercise file…", [this] {
            const QString path =
                QFileDialog::getOpenFileName(this, "Open an exercise", {}, "Exercises (*.toml)");
            if (!path.isEmpty()) {
                emit workspace().exerciseWanted(path.toStdString());
            }
        });
    QWidget* contents = widgetOf(columnOf(
        {columnOf({rowOf({heading("Lessons", TextStyle::Title), BoxPart::gap(),
                          new ActionButton(action(Command::GradeClass)),
                          new ActionButton(action(Command::OpenLesson))}),
                   remark("Each step asks a question, lets you guess, and then answers it "
                          "with a run on your own device."),
                   lessons}),
         columnOf(
             {rowOf({heading("Exercises", TextStyle::Title), BoxPart::gap(), new ActionButton(openExercise)}),
              remark("Write a kernel. It is graded on its results, on races and on its efficiency. To "
                     "write an exercise of your own, open a kernel and choose Make an exercise."),
              exercises}),
         BoxPart::gap()},
        space::page));
    contents->setContentsMargins(space::wide, space::normal, space::wide, 0);
    return scrolling(contents);
}

QWidget* LessonsPage::makeStepsView() {
    QAction* close = localAction(*this, "stepsClose", "apps", "All lessons", [this] { showView(contents_); });
    return widgetOf(columnOf({rowOf({heading("Step through a kernel", TextStyle::Title), BoxPart::gap(),
                                     new ActionButton(close), new ActionButton(action(Command::Present))}),
                              {new Panel(columnOf({steps_})), 1}}));
}

void LessonsPage::offerCommands() {
    const auto isInLesson = [this] { return lesson_->isOpen() && lesson_->isEnabled(); };
    const auto canMove = [this, isInLesson] {
        return (isInLesson() && !lesson_->isEditing()) || views_->currentWidget() == stepsView_;
    };
    // Presentation remotes send Page Up and Page Down.
    offer(Command::Forward, [this] { goForward(); }, canMove);
    offer(Command::Back, [this] { goBack(); }, canMove);
    offer(Command::Run, [this] { lesson_->play(); }, isInLesson);
    offer(Command::OpenLesson, [this] { askForLesson(); });
    offer(
        Command::RunKernel, [this] { lesson_->play(); },
        [this, isInLesson] { return isInLesson() && lesson_->isEditing(); });
    offer(
        Command::ExportLesson,
        [this] {
            const QString path = askForSavePath(*this, "Export the lesson",
                                                qt(lesson_->lesson().name + ".html"), "Web page (*.html)");
            if (!path.isEmpty()) {
                exportLesson(path);
            }
        },
        isInLesson);
    offer(
        Command::GradeClass,
        [this] {
            if (views_->currentWidget() == class_) {
                class_->askAndGrade();
            } else {
                showView(class_);
            }
        },
        [this] { return !workspace().isMeasuring() || lesson_->isBusy(); });
    offer(
        Command::ExportCsv, [this] { class_->askAndExport(); },
        [this] { return views_->currentWidget() == class_ && class_->hasGrades(); });
}

void LessonsPage::exportLesson(const QString& path) {
    exportPath_ = path;
    lesson_->stop();
    export_.start(lesson_->lesson(), workspace().devices.firstOpenclDevice(), workspace().devices.host(),
                  lesson_->isRecordingsOnly());
}

void LessonsPage::gradeClass(const std::string& nameOrPath) {
    showView(class_);
    if (!nameOrPath.empty()) {
        class_->chooseExercise(nameOrPath);
        class_->askAndGrade();
    }
}

void LessonsPage::openGrades(const QString& path) {
    class_->openGrades(path);
    showView(class_);
}

void LessonsPage::cancel() {
    class_->cancel();
    if (export_.isRunning()) {
        export_.cancel();
        emit workspace().statusChanged("The lesson was not exported");
    }
}

void LessonsPage::showEvent(QShowEvent* event) {
    Page::showEvent(event);
    for (std::size_t index = 0; index < exerciseTiles_.size(); ++index) {
        const Exercise& exercise = builtInExercises()[index];
        const std::optional<double> best = bestEfficiencyOf(exercise);
        QString description = qt(exercise.facts.task).section('.', 0, 0) + '.';
        if (best > 0) {
            description =
                qt(fmt::format("✓ Solved, with {:.0f}% of the solution's efficiency", best.value_or(0)));
        } else if (best) {
            description = "✓ Solved";
        }
        exerciseTiles_[index]->setIconName(best ? "task_alt" : "edit_note");
        exerciseTiles_[index]->setDescription(description);
    }
}

void LessonsPage::goForward() {
    if (lesson_->isOpen()) {
        lesson_->next();
    } else {
        steps_->step(1);
    }
}

void LessonsPage::goBack() {
    if (lesson_->isOpen()) {
        lesson_->back();
    } else {
        steps_->step(-1);
    }
}

void LessonsPage::askForLesson() {
    const QString path = QFileDialog::getOpenFileName(this, "Open a lesson", {}, "Lessons (*.toml)");
    if (!path.isEmpty()) {
        // The inner function reads the lesson file, and the outer one shows the lesson.
        openLesson(kernelscope::openLesson(path.toStdString()));
    }
}

void LessonsPage::showView(QWidget* view) {
    if (view != lesson_) {
        lesson_->leave();
    }
    views_->setCurrentWidget(view);
    emit workspace().statusChanged("Ready");
}

void LessonsPage::openLesson(Lesson lesson, std::size_t step, bool reveals) {
    workspace().cancelAllPages();
    lesson_->open(std::move(lesson), workspace().devices.firstOpenclDevice(), workspace().devices.host(),
                  step);
    if (reveals) {
        lesson_->reveal();
    }
    showView(lesson_);
}

void LessonsPage::usePicture(const QString& path) {
    if (!lesson_->showsAPicture()) {
        for (const Lesson& lesson : builtInLessons()) {
            if (lesson.steps.front().display == Display::Picture) {
                openLesson(lesson);
                break;
            }
        }
    }
    lesson_->usePicture(path);
}

} // namespace kernelscope
