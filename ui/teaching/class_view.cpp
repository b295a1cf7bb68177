#include "teaching/class_view.hpp"

#include "formats/files.hpp"
#include "inspect/oclgrind_command.hpp"
#include "style/dialogs.hpp"
#include "teaching/grading_setup.hpp"
#include "widgets/buttons.hpp"
#include "widgets/layouts.hpp"

#include <QFileDialog>
#include <QMessageBox>

namespace kernelscope {

ClassView::ClassView(Page& page) : page_(page) {
    using Look = ActionButton::Look;
    Workspace& workspace = page.workspace();
    const auto action = [&](const char* name, const char* icon, const char* text,
                            const std::function<void()>& perform) {
        return localAction(*this, name, icon, text,
                           [&workspace, perform] { workspace.commands.guarded(perform); });
    };
    exercises_->setObjectName("classExercise");
    exercises_->setAccessibleName("Exercise");
    exercises_->addItem("The built-in one that each file names", "");
    for (const Exercise& exercise : builtInExercises()) {
        exercises_->addItem(qt(exercise.name + ": " + exercise.facts.title), qt(exercise.name));
    }
    exercises_->addItem("An exercise file…");
    sorted_->setSourceModel(model_);
    sorted_->setSortRole(Qt::UserRole);
    sorted_->setSortCaseSensitivity(Qt::CaseInsensitive);
    table_->setObjectName("classTable");
    table_->setModel(sorted_);
    arrangeAsList(*table_);
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    table_->setSortingEnabled(true);
    table_->sortByColumn(GradesModel::Student, Qt::AscendingOrder);
    QHeaderView& header = *table_->horizontalHeader();
    header.setSectionResizeMode(QHeaderView::ResizeToContents);
    header.setSectionResizeMode(GradesModel::Student, QHeaderView::Stretch);
    header.setSectionResizeMode(GradesModel::File, QHeaderView::Stretch);
    source_->setObjectName("classSource");
    source_->setReadOnly(true);
    openInEditor_ = action("classEdit", "edit", "Open in the editor", [this, &workspace] {
        if (const GradeRow* row = chosenRow()) {
            emit workspace.exerciseWanted(row->exercise, qt(row->file));
        }
    });
    QAction* open = action("classOpen", "folder_open", "Open grades…", [this] {
        const QString path =
            QFileDialog::getOpenFileName(this, "Open grades", {}, "Grades (*.csv);;All files (*)");
        if (!path.isEmpty()) {
            openGrades(path);
        }
    });
    QLayout* title = rowOf(
        {heading("A class", TextStyle::Title), BoxPart::gap(),
         new ActionButton(action("classClose", "apps", "All lessons", [this] { emit closeWanted(); }))});
    QLayout* bar = rowOf({heading("Exercise"), exercises_,
                          new ActionButton(page.action(Command::GradeClass), Look::Primary),
                          new ActionButton(page.action(Command::Cancel)), BoxPart::gap(),
                          new ActionButton(open), new ActionButton(page.action(Command::ExportCsv))});
    auto* grades = new Panel(columnOf({summary_, {table_, 1}}));
    auto* answer = new Panel(
        columnOf({rowOf({{verdict_, 1}, new ActionButton(openInEditor_)}), message_, {source_, 1}}));
    setLayout(
        columnOf({title, bar, {new Splitter("class", Qt::Horizontal, {{grades, 0}, {answer, 470}}), 1}}));
    showRows({});

    connect(exercises_, &QComboBox::activated, this, [this, &workspace](int entry) {
        if (entry == exercises_->count() - 1) {
            exercises_->setCurrentIndex(chosenExercise_);
            workspace.commands.guarded([this] { askForExercise(); });
        }
        chosenExercise_ = exercises_->currentIndex();
    });
    connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &ClassView::showChosen);
    connect(table_, &QTableView::doubleClicked, openInEditor_, &QAction::trigger);
    connect(&grader_, &ClassGrader::graded, this, [this](std::size_t row) {
        model_->setRow(row, grader_.rows()[row]);
        isUnexported_ = true;
        if (chosenRow() == &model_->rows()[row]) {
            showChosen();
        }
        showSummary();
    });
    connect(&grader_, &ClassGrader::finished, this, &ClassView::gradingEnded);
}

void ClassView::askForExercise() {
    const QString path = QFileDialog::getOpenFileName(this, "Choose an exercise", {}, "Exercises (*.toml)");
    if (!path.isEmpty()) {
        chooseExercise(path.toStdString());
    }
}

void ClassView::chooseExercise(const std::string& nameOrPath) {
    QString key;
    if (!nameOrPath.empty()) {
        const Exercise exercise = findExercise(nameOrPath);
        key = qt(exercise.key());
        if (exercises_->findData(key) < 0) {
            exercises_->insertItem(1, qt(exercise.job.name + ": " + exercise.facts.title), key);
        }
    }
    chosenExercise_ = std::max(exercises_->findData(key), 0);
    exercises_->setCurrentIndex(chosenExercise_);
}

void ClassView::askAndGrade() {
    std::optional<Exercise> exercise;
    if (const QString key = exercises_->currentData().toString(); !key.isEmpty()) {
        exercise = findExercise(key.toStdString());
    }
    const GradingOptions options = gradingOptionsFor(exercise ? &*exercise : nullptr, page_);
    try {
        oclgrindCommand(); // So that no answer is blamed for a missing simulator.
    } catch (const Unsupported& error) {
        throw InputError("{}", error.what());
    }
    if (!mayDiscard()) {
        return;
    }
    const QString folder = QFileDialog::getExistingDirectory(
        this, "Choose the folder of answers. They are code, and will run with your privileges.");
    if (folder.isEmpty()) {
        return;
    }
    const std::vector<GradeRow> rows = submissionsIn({folder.toStdString()});
    grader_.start(rows, exercise, options);
    showRows(rows);
}

void ClassView::gradingEnded() {
    showSummary();
    if (const auto& failure = grader_.failure()) {
        summary_->setText(qt("The exercise has a mistake: " + failure->describe()));
    }
}

void ClassView::openGrades(const QString& path) {
    if (isGrading()) {
        throw InputError("A class is being graded. Wait for that, or cancel it.");
    }
    std::vector<GradeRow> rows = readGrades(path.toStdString());
    if (!mayDiscard()) {
        return;
    }
    // The command line writes paths as they were given, which is usually from the folder of the grades.
    for (GradeRow& row : rows) {
        const QString beside = QFileInfo(path).dir().filePath(qt(row.file));
        if (QFile::exists(beside)) {
            row.file = beside.toStdString();
        }
    }
    const auto graded = std::ranges::find_if(rows, [](const GradeRow& row) { return !row.exercise.empty(); });
    if (countExercises(rows) == 1) {
        try {
            chooseExercise(graded->exercise);
        } catch (const InputError&) { // NOLINT(bugprone-empty-catch): grades open without their exercise
        }
    }
    showRows(std::move(rows));
}

bool ClassView::hasGrades() const {
    return std::ranges::any_of(model_->rows(), [](const GradeRow& row) { return !row.verdict.empty(); });
}

bool ClassView::askAndExport() {
    const QString path = askForSavePath(*this, "Export the grades", "grades.csv", "Grades (*.csv)");
    if (path.isEmpty()) {
        return false;
    }
    writeFileAtomically(path.toStdString(), formatGrades(model_->rows()));
    isUnexported_ = false;
    emit page_.workspace().statusChanged("Exported the grades to " + path);
    return true;
}

bool ClassView::mayDiscard() {
    if (!isUnexported_) {
        return true;
    }
    QMessageBox question(QMessageBox::Question, "KernelScope", "The class's grades are not in a file yet.",
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, this);
    question.button(QMessageBox::Save)->setText("Export…");
    question.button(QMessageBox::Discard)->setText("Discard");
    const int answer = question.exec();
    if (answer == QMessageBox::Save) {
        return askAndExport();
    }
    return answer == QMessageBox::Discard;
}

void ClassView::showRows(std::vector<GradeRow> rows) {
    model_->setRows(std::move(rows));
    isUnexported_ = false;
    showChosen();
    showSummary();
}

void ClassView::showSummary() {
    const std::vector<GradeRow>& rows = model_->rows();
    const auto ungraded = static_cast<int>(countUngraded(rows));
    table_->setColumnHidden(GradesModel::Time, std::ranges::none_of(rows, [](const GradeRow& row) {
                                return row.medianUs.has_value();
                            }));
    table_->setColumnHidden(GradesModel::ExerciseName, countExercises(rows) < 2);
    exercises_->setEnabled(!isGrading());
    if (rows.empty()) {
        summary_->setText(
            "Choose the exercise, and then the folder with your students' answers. A student is named "
            "after their own folder in it, or else after their file.");
        return;
    }
    QString summary = qt(summaryOf(rows));
    if (ungraded > 0) {
        summary += QString(isGrading() ? "; %1 to go" : "; %1 not graded").arg(ungraded);
    }
    summary_->setText(summary + '.');
    if (isGrading()) {
        emit page_.workspace().statusChanged("Grading the class", model_->rowCount() - ungraded,
                                             model_->rowCount());
    } else {
        emit page_.workspace().statusChanged(summary);
    }
}

const GradeRow* ClassView::chosenRow() const {
    const QModelIndex chosen = sorted_->mapToSource(table_->currentIndex());
    if (!chosen.isValid()) {
        return nullptr;
    }
    return &model_->rows().at(static_cast<std::size_t>(chosen.row()));
}

void ClassView::showChosen() {
    const GradeRow* chosen = chosenRow();
    const GradeRow row =
        chosen != nullptr ? *chosen : GradeRow{.message = "click a row to see the answer, at its fault"};
    constexpr qsizetype longestMessage = 400;
    QString text;
    std::string message = row.message;
    if (chosen != nullptr && row.verdict != verdicts::skipped) {
        try {
            text = qt(readAnswer(row.file).text);
        } catch (const InputError& error) {
            message = error.what();
        }
    }
    verdict_->setText(qt(verdictInWords(row.verdict)));
    verdict_->setTone(toneOfVerdict(row.verdict));
    message_->showText(message.empty() ? QString() : qt(sentenceOf(message)).left(longestMessage));
    openInEditor_->setEnabled(!text.isEmpty() && !row.exercise.empty());
    source_->setText(text);
    source_->forgetHistory();
    if (const auto line = qt(row.line).toUInt(); line > 0 && !text.isEmpty()) {
        const std::vector<Diagnostic> errors = compilerErrorsIn(row.message);
        source_->setNotes(
            {{line, errors.empty() ? qt(row.message).section(". ", 0, 0) : qt(errors.front().text)}});
    }
}

} // namespace kernelscope

#include "moc_class_view.cpp"
