#include "setup/option_form.hpp"

#include "style/plain_text.hpp"
#include "widgets/buttons.hpp"
#include "widgets/layouts.hpp"

#include <QComboBox>
#include <QFileDialog>

namespace kernelscope {

OptionForm::OptionForm() {
    auto* unfolded = new QWidget;
    setLayout(columnOf({unfolded}, 0));
    form_ = startSection(*unfolded);
}

QFormLayout* OptionForm::startSection(QWidget& section) {
    auto* form = new QFormLayout(&section);
    form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    form->setContentsMargins({});
    form->setVerticalSpacing(space::tight);
    return form;
}

void OptionForm::startFold(const QString& title) {
    auto* folded = new QWidget;
    auto* fold = new Fold(title, folded);
    layout()->addWidget(fold);
    form_ = startSection(*folded);
    firstFolded_ = fields_.size();
    connect(this, &OptionForm::changed, fold, [this, fold] { fold->setInUse(usesFoldedFields()); });
}

bool OptionForm::usesFoldedFields() const {
    return std::ranges::any_of(std::span(fields_).subspan(firstFolded_),
                               [](const Field& field) { return !field.text().isEmpty(); });
}

// Every label is as wide as "Group (block)", the longest in any form, so that the fields of all sections line
// up.
void OptionForm::addRow(const QString& label, QWidget* field) {
    auto* text = new QLabel(label);
    text->setMinimumWidth(fontMetrics().horizontalAdvance("Group (block)"));
    text->setBuddy(field);
    form_->addRow(text, field);
}

OptionForm::Field OptionForm::fieldFor(const QString& label, Member member, QWidget& widget) {
    // textOptions() is the table of command-line options, with the flag and the help for each member.
    const OptionSpec& spec = *std::ranges::find(textOptions(), member, &OptionSpec::member);
    widget.setObjectName(QString(spec.flag).mid(2)); // without "--"
    widget.setToolTip(spec.help);
    return {spec.flag, label, [member](RunOptions& options) -> std::string& { return options.*member; }};
}

void OptionForm::addLineEdit(Field field, QLineEdit* edit, QWidget* row, const QString& placeholder) {
    edit->setPlaceholderText(placeholder);
    edit->setAccessibleName(field.label);
    field.text = [edit] { return edit->text(); };
    field.setText = [edit](const QString& text) { edit->setText(text); };
    addRow(field.label, row);
    fields_.push_back(std::move(field));
    connect(edit, &QLineEdit::textChanged, this, &OptionForm::changed);
}

QLineEdit* OptionForm::addText(const QString& label, Member member, const QString& placeholder,
                               const QStringList& suggestions) {
    auto* edit = new QLineEdit;
    QWidget* row = edit;
    if (!suggestions.empty()) {
        auto* box = new QComboBox;
        box->setLineEdit(edit);
        box->setCompleter(nullptr);
        box->setInsertPolicy(QComboBox::NoInsert);
        box->addItems(QStringList("auto") + suggestions);
        box->setCurrentIndex(-1); // The field starts empty.
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        row = box;
    }
    addLineEdit(fieldFor(label, member, *edit), edit, row, placeholder);
    return edit;
}

QLineEdit* OptionForm::addParameter(const QString& label, const std::string& name, const QString& placeholder,
                                    const QString& help) {
    auto* edit = new QLineEdit;
    edit->setObjectName(qt(name));
    edit->setToolTip(help);
    addLineEdit({"--" + qt(name), label,
                 [name](RunOptions& options) -> std::string& { return options.parameters[name]; }},
                edit, edit, placeholder);
    return edit;
}

QLineEdit* OptionForm::addFile(const QString& label, Member member, const QString& placeholder,
                               const QString& filter) {
    auto* edit = new QLineEdit;
    edit->setClearButtonEnabled(true);
    QAction* browse = localAction(*this, /*name=*/{}, "folder_open", "Choose a file", [=, this] {
        if (const QString path =
                QFileDialog::getOpenFileName(this, label, edit->text(), filter + ";;All files (*)");
            !path.isEmpty()) {
            edit->setText(path);
        }
    });
    QWidget* row = widgetOf(rowOf({{edit, 1}, new ActionButton(browse, ActionButton::Look::IconOnly)}, 0));
    addLineEdit(fieldFor(label, member, *edit), edit, row, placeholder);
    return edit;
}

QWidget* OptionForm::addChoice(const QString& label, Member member, const QStringList& choices) {
    auto* box = new QComboBox;
    box->addItems(choices);
    Field field = fieldFor(label, member, *box);
    // The default choice, and any choice that does not apply, leave the option empty.
    field.text = [box]() -> QString {
        if (box->currentIndex() > 0 && box->isEnabled()) {
            return box->currentText();
        }
        return "";
    };
    field.setText = [box](const QString& text) {
        box->setCurrentIndex(std::max(box->findText(text.trimmed(), Qt::MatchFixedString), 0));
    };
    addRow(label, box);
    fields_.push_back(std::move(field));
    connect(box, &QComboBox::currentIndexChanged, this, &OptionForm::changed);
    return box;
}

void OptionForm::setRowVisible(QWidget* field, bool isVisible) {
    static_cast<QFormLayout*>(field->parentWidget()->layout())->setRowVisible(field, isVisible);
    field->setEnabled(isVisible);
}

void OptionForm::load(const RunOptions& options) {
    RunOptions copy = options; // Field::option needs options that it may change.
    for (const Field& field : fields_) {
        field.setText(qt(field.option(copy)));
    }
}

void OptionForm::store(RunOptions& options) const {
    for (const Field& field : fields_) {
        field.option(options) = field.text().toStdString();
    }
}

Diagnostic OptionForm::inFieldTerms(const Diagnostic& message) const {
    std::map<std::string, std::string> labels;
    for (const Field& field : fields_) {
        labels.emplace(field.flag.toStdString(), field.label.toStdString());
    }
    return message.withOptionsNamed(labels);
}

} // namespace kernelscope

#include "moc_option_form.cpp"
