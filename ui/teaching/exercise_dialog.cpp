#include "teaching/exercise_dialog.hpp"

#include "exercises/starter.hpp"
#include "report/report.hpp"
#include "style/dialogs.hpp"
#include "widgets/layouts.hpp"

#include <QDialogButtonBox>
#include <QPushButton>
#include <QRegularExpression>

namespace kernelscope {

ExerciseDialog::ExerciseDialog(ExerciseDraft draft, QWidget* parent)
    : QDialog(parent), draft_(std::move(draft)) {
    setObjectName("exerciseDialog");
    setWindowTitle("Make an exercise");
    setAttribute(Qt::WA_DeleteOnClose);
    const JobFile job = readJobFile(draft_.job, draft_.assignments);
    std::vector<std::string> kernels;
    for (const JobLaunch& launch : job.launches) {
        kernels.push_back(launch.kernel.text);
    }
    starter_->setText(qt(starterOf(draft_.source.text.value_or(""), kernels)));
    sizes_->setText(qt(fmt::to_string(fmt::join(suggestedSizesOf(job), "; "))));
    task_->setPlaceholderText(
        "What the kernel must compute, and what students must know of the grid and the group");
    hints_->setPlaceholderText("One on each line. Students see them one at a time.");
    for (const auto& [field, name] :
         std::initializer_list<std::pair<QWidget*, const char*>>{{title_, "Title"},
                                                                 {task_, "Task"},
                                                                 {hints_, "Hints"},
                                                                 {sizes_, "Sizes"},
                                                                 {starter_, "Starter"}}) {
        field->setObjectName(QString("draft") + name);
        field->setAccessibleName(name);
    }
    task_->setTabChangesFocus(true);
    hints_->setTabChangesFocus(true);
    error_->hide();

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Save)->setText("Save…");
    connect(buttons, &QDialogButtonBox::accepted, this, &ExerciseDialog::write);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    QLayout* fields = columnOf(
        {heading("Title"),
         title_,
         heading("Task"),
         {task_, 3},
         heading("Hints"),
         {hints_, 2},
         heading("Sizes to grade"),
         sizes_,
         remark(
             "Your kernel must be right at all of them. Small ones give students a case to follow by hand.")},
        space::tight);
    QLayout* code =
        columnOf({heading("Starter"),
                  {starter_, 1},
                  remark("Students get this. Your kernel becomes the solution, which they do not get.")},
                 space::tight);
    setLayout(columnOf({{rowOf({{fields, 2}, {code, 3}}, space::wide), 1}, error_, buttons}));
    layout()->setContentsMargins(space::wide, space::wide, space::wide, space::wide);
    resize(62 * fontMetrics().height(), 32 * fontMetrics().height());
}

void ExerciseDialog::write() {
    ExerciseDraft draft = draft_;
    draft.title = title_->text().simplified().toStdString();
    draft.task = task_->toPlainText().trimmed().toStdString();
    draft.starter = starter_->text().toStdString();
    for (const QString& hint : hints_->toPlainText().split('\n')) {
        if (!hint.trimmed().isEmpty()) {
            draft.hints.push_back(hint.trimmed().toStdString());
        }
    }
    static const QRegularExpression beforeName(R"([;\s]+(?=\w+\s*=))");
    for (const QString& assignment : sizes_->text().split(beforeName, Qt::SkipEmptyParts)) {
        draft.assignments.push_back(QString(assignment).remove(' ').toStdString());
    }
    try {
        if (draft.title.empty() || draft.task.empty()) {
            throw InputError("the exercise needs a title and a task");
        }
        try {
            readJobFile(draft.job, draft.assignments);
        } catch (const InputError& error) {
            throw InputError("the sizes are written as in n=1,5,1000: {}", error.diagnostic().text);
        }
        static const QRegularExpression notInName(R"(\W+)", QRegularExpression::UseUnicodePropertiesOption);
        const QString name = qt(draft.title).toLower().replace(notInName, " ").trimmed().replace(' ', '-');
        const QString path = askForSavePath(*this, "Save the exercise", name + ".toml", "Exercises (*.toml)");
        if (!path.isEmpty()) {
            writeExercise(draft, path.toStdString());
            accept();
            emit written(path);
        }
    } catch (const InputError& error) {
        error_->showText(qt(sentenceOf(error.what())));
    }
}

} // namespace kernelscope

#include "moc_exercise_dialog.cpp"
