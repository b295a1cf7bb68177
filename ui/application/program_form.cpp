#include "application/program_form.hpp"

#include "base/errors.hpp"
#include "model/route.hpp"
#include "style/plain_text.hpp"
#include "widgets/buttons.hpp"
#include "widgets/layouts.hpp"

#include <QFileDialog>
#include <QSettings>

namespace kernelscope {
namespace {

/// The key under which the settings store the field's text.
QString keyOfField(const QLineEdit& field) {
    return "v1/application/" + field.objectName();
}

} // namespace

ProgramForm::ProgramForm()
    : program_(makeField("Program", "./my-program, or python3")),
      arguments_(makeField("Arguments", "as in a shell")), folder_(makeField("Folder", "the current one")) {
    QWidget* programButton =
        makeBrowseButton(program_, [this] { return QFileDialog::getOpenFileName(this, "Choose a program"); });
    QWidget* folderButton = makeBrowseButton(folder_, [this] {
        return QFileDialog::getExistingDirectory(this, "Choose the folder to run it in");
    });
    // The numbers are stretch factors, by which the fields share the width.
    setLayout(rowOf({new QLabel("Program"),
                     {program_, 3},
                     programButton,
                     new QLabel("Arguments"),
                     {arguments_, 4},
                     new QLabel("Folder"),
                     {folder_, 2},
                     folderButton}));
    setFocusProxy(program_);
}

QWidget* ProgramForm::makeBrowseButton(QLineEdit* field, const std::function<QString()>& askForPath) {
    const auto browse = [field, askForPath] {
        if (const QString path = askForPath(); !path.isEmpty()) {
            field->setText(path);
        }
    };
    QAction* action = localAction(*this, "browse" + field->accessibleName(), "more_horiz", "Choose…", browse);
    return new ActionButton(action, ActionButton::Look::IconOnly);
}

QLineEdit* ProgramForm::makeField(const QString& name, const QString& placeholder) {
    auto* field = new QLineEdit;
    field->setObjectName(name.toLower());
    field->setAccessibleName(name);
    field->setPlaceholderText(placeholder);
    field->setText(QSettings().value(keyOfField(*field)).toString());
    connect(field, &QLineEdit::textChanged, this, &ProgramForm::changed);
    connect(field, &QLineEdit::returnPressed, this, &ProgramForm::entered);
    return field;
}

std::vector<std::string> ProgramForm::command() const {
    const std::string arguments = arguments_->text().trimmed().toStdString();
    std::vector<std::string> words;
    if (!arguments.empty()) {
        words = inContext("Arguments", [&] { return splitWords(arguments); });
    }
    words.insert(words.begin(), program_->text().trimmed().toStdString());
    return words;
}

QString ProgramForm::folder() const {
    const QDir chosen(folder_->text().trimmed());
    if (!chosen.exists()) {
        throw InputError("there is no folder {}", chosen.path().toStdString());
    }
    return chosen.absolutePath();
}

void ProgramForm::load(const std::vector<std::string>& command, const QString& folder) {
    QStringList arguments;
    for (std::size_t index = 1; index < command.size(); ++index) {
        arguments.append(qt(shellWord(command[index])));
    }
    if (command.empty()) {
        program_->clear();
    } else {
        program_->setText(qt(command.front()));
    }
    arguments_->setText(arguments.join(' '));
    arguments_->setCursorPosition(0);
    folder_->setText(folder);
}

void ProgramForm::remember() const {
    for (const QLineEdit* field : {program_, arguments_, folder_}) {
        QSettings().setValue(keyOfField(*field), field->text());
    }
}

} // namespace kernelscope

#include "moc_program_form.cpp"
