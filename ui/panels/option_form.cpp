#include "panels/option_form.hpp"

#include "style/plain_text.hpp"

#include <QComboBox>
#include <QFileDialog>
#include <QToolButton>

namespace kernelscope {

OptionForm::OptionForm() : form_(new QFormLayout(this)) {
    form_->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    form_->setContentsMargins(6, 6, 6, 6);
    form_->setVerticalSpacing(5);
}

OptionForm::Field OptionForm::fieldFor(const QString& label, Member member, QWidget& widget) {
    const OptionSpec& spec = *std::ranges::find(textOptions(), member, &OptionSpec::member);
    widget.setObjectName(QString(spec.flag).mid(2));
    widget.setToolTip(spec.help);
    return {spec.flag, label, [member](RunOptions& options) -> std::string& { return options.*member; }};
}

void OptionForm::addLineEdit(Field field, QLineEdit* edit, QWidget* row, const QString& automatic) {
    edit->setPlaceholderText(automatic);
    edit->setAccessibleName(field.label);
    field.text = [edit] { return edit->text(); };
    field.setText = [edit](const QString& text) { edit->setText(text); };
    form_->addRow(field.label, row);
    fields_.push_back(std::move(field));
    connect(edit, &QLineEdit::textChanged, this, &OptionForm::changed);
}

QLineEdit* OptionForm::addText(const QString& label, Member member, const QString& automatic,
                               const QStringList& suggestions) {
    auto* edit = new QLineEdit;
    QWidget* row = edit;
    if (!suggestions.empty()) {
        auto* box = new QComboBox;
        box->setLineEdit(edit);
        box->setCompleter(nullptr);
        box->setInsertPolicy(QComboBox::NoInsert);
        box->addItems(QStringList("auto") + suggestions);
        box->setCurrentIndex(-1);
        row = box;
    }
    addLineEdit(fieldFor(label, member, *edit), edit, row, automatic);
    return edit;
}

QLineEdit* OptionForm::addParameter(const QString& label, const std::string& name, const QString& automatic,
                                    const QString& help) {
    auto* edit = new QLineEdit;
    edit->setObjectName(qt(name));
    edit->setToolTip(help);
    addLineEdit({"--" + qt(name), label,
                 [name](RunOptions& options) -> std::string& { return options.parameters[name]; }},
                edit, edit, automatic);
    return edit;
}

QLineEdit* OptionForm::addFile(const QString& label, Member member, const QString& automatic,
                               const QString& filter) {
    auto* edit = new QLineEdit;
    edit->setClearButtonEnabled(true);
    auto* browse = new QToolButton;
    browse->setText("…");
    browse->setToolTip("Choose a file");
    connect(browse, &QToolButton::clicked, this, [=, this] {
        if (const QString path =
                QFileDialog::getOpenFileName(this, label, edit->text(), filter + ";;All files (*)");
            !path.isEmpty()) {
            edit->setText(path);
        }
    });
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addWidget(edit);
    layout->addWidget(browse);
    addLineEdit(fieldFor(label, member, *edit), edit, row, automatic);
    return edit;
}

QWidget* OptionForm::addChoice(const QString& label, Member member, const QStringList& choices) {
    auto* box = new QComboBox;
    box->addItems(choices);
    Field field = fieldFor(label, member, *box);
    field.text = [box] { return box->currentIndex() > 0 && box->isEnabled() ? box->currentText() : ""; };
    field.setText = [box](const QString& text) {
        box->setCurrentIndex(std::max(box->findText(text.trimmed(), Qt::MatchFixedString), 0));
    };
    form_->addRow(label, box);
    fields_.push_back(std::move(field));
    connect(box, &QComboBox::currentIndexChanged, this, &OptionForm::changed);
    return box;
}

void OptionForm::setRowVisible(QWidget* field, bool isVisible) const {
    form_->setRowVisible(field, isVisible);
    field->setEnabled(isVisible);
}

void OptionForm::load(const RunOptions& options) {
    RunOptions copy = options;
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
