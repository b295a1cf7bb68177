#include "editor/job_form.hpp"

#include "jobs/file/draft.hpp"
#include "jobs/file/job_toml.hpp"
#include "model/job.hpp"
#include "style/plain_text.hpp"

#include <QPushButton>
#include <QRegularExpression>

namespace kernelscope {
namespace {

LocatedText textIn(const QLineEdit* field) {
    return {field->text().trimmed().toStdString()};
}

template <typename Enum>
QComboBox* choiceOf(Enum value) {
    auto* box = new QComboBox;
    box->addItems({EnumNames<Enum>::names.begin(), EnumNames<Enum>::names.end()});
    box->setCurrentIndex(static_cast<int>(value));
    return box;
}

} // namespace

JobForm::JobForm()
    : tolerance_(makeField("Tolerance", "tolerance 1e-5",
                           "How far a float may be from the expected one, as a share of it")),
      parameters_(makeField("Parameters", "defines to sweep, such as: TILE=16,32 UNROLL=1..8",
                            "Each reaches the kernel as a define, and is an axis of the sweep")),
      constraints_(makeField("Constraints", "such as: TILE * UNROLL <= 128; n % TILE == 0",
                             "Combinations that break one are not built")),
      options_(makeField("Options", "such as: -cl-fast-relaxed-math", "For the OpenCL compiler")),
      size_(makeField("Size", "n = 2^20", "The values of n, unless the setup gives sizes")),
      bytes_(makeField("Bytes", "bytes: all buffers", "The bytes that the kernel must move, for its GB/s")),
      flops_(makeField("Flops", "flops: unknown", "Its arithmetic operations, for the roofline")) {
    form_->setVerticalSpacing(4);
    kernel_->setObjectName("jobKernel");
    reference_->setObjectName("jobReference");
    reference_->setToolTip("A kernel with the same arguments, whose output is right");
    auto* again = new QPushButton("Read the kernels again");
    addRow("Kernel", {kernel_, again});
    addRow("Check with", {reference_, tolerance_});
    addRow("Parameters", {parameters_});
    addRow("Constraints", {constraints_});
    addRow("Options", {options_});
    addRow("Size, cost", {size_, bytes_, flops_});
    grid_ = addAxes("Grid", "n", "Work-items: an expression in n and the parameters");
    group_ = addAxes("Group", "automatic", "Work-items in a group: an expression in n and the parameters");
    form_->addRow(arguments_);

    connect(again, &QPushButton::clicked, this, &JobForm::kernelsWanted);
    for (const QLineEdit* field : {parameters_, options_}) {
        connect(field, &QLineEdit::editingFinished, this, [this] {
            if (!hasKernels()) {
                emit kernelsWanted();
            }
        });
    }
    connect(kernel_, &QComboBox::activated, this, &JobForm::showArguments);
    for (const QComboBox* box : {kernel_, reference_}) {
        connect(box, &QComboBox::activated, this, &JobForm::edited);
    }
}

QLineEdit* JobForm::makeField(const QString& name, const QString& placeholder, const QString& help) {
    auto* field = new QLineEdit;
    field->setObjectName("job" + name);
    field->setAccessibleName(name);
    field->setPlaceholderText(placeholder);
    field->setToolTip(help);
    connect(field, &QLineEdit::textEdited, this, &JobForm::edited);
    return field;
}

void JobForm::addRow(const QString& label, const QWidgetList& fields) {
    auto* row = new QHBoxLayout;
    row->setSpacing(4);
    for (QWidget* field : fields) {
        row->addWidget(field, 1);
    }
    form_->addRow(label, row);
}

JobForm::Axes JobForm::addAxes(const QString& label, const QString& placeholder, const QString& help) {
    const Axes axes{makeField(label + 'X', "X: " + placeholder, help), makeField(label + 'Y', "Y: 1", help),
                    makeField(label + 'Z', "Z: 1", help)};
    addRow(label, {axes.begin(), axes.end()});
    return axes;
}

void JobForm::reset(const QString& sourceName) {
    sourceName_ = sourceName;
    setKernels({});
    for (QLineEdit* field : findChildren<QLineEdit*>()) {
        field->clear();
    }
}

void JobForm::setKernels(const std::vector<KernelSignature>& kernels) {
    kernels_ = kernels;
    for (QComboBox* box : {kernel_, reference_}) {
        const QString chosen = box->currentText();
        box->clear();
        box->addItems(box == reference_ ? QStringList("no reference kernel") : QStringList());
        for (const KernelSignature& kernel : kernels_) {
            box->addItem(qt(kernel.name));
        }
        box->setCurrentIndex(std::max(box->findText(chosen), 0));
    }
    showArguments();
}

void JobForm::showArguments() {
    const KernelSignature kernel =
        hasKernels() ? kernels_.at(static_cast<std::size_t>(kernel_->currentIndex())) : KernelSignature();
    std::string declarations;
    for (const KernelSignature::Parameter& parameter : kernel.parameters) {
        declarations += parameter.declaration() + ',';
    }
    if (std::exchange(shownDeclarations_, declarations) == declarations) {
        return;
    }
    rows_.clear();
    form_->removeRow(arguments_);
    form_->addRow(arguments_ = new QWidget);
    auto* table = new QGridLayout(arguments_);
    table->setContentsMargins(0, 8, 0, 0);
    table->setSpacing(3);
    const JobFile draft = draftJob(kernel, "");
    int column = 0;
    for (const char* title :
         {"Argument", "Role", "Type", "Value or count", "Data or file", "Expected file"}) {
        table->addWidget(new QLabel(draft.arguments.empty() ? "" : title), 0, column++);
    }
    for (std::size_t index = 0; index < draft.arguments.size(); ++index) {
        addArgumentRow(*table, kernel.parameters[index], draft.arguments[index]);
    }
}

void JobForm::addArgumentRow(QGridLayout& table, const KernelSignature::Parameter& parameter,
                             const JobArgument& draft) {
    const QString name = qt(parameter.name);
    const ArgumentRow row{parameter.name,
                          choiceOf(draft.kind),
                          choiceOf(draft.type),
                          makeField("Amount_" + name, "", "An expression in n and the parameters"),
                          choiceOf(DataKind::Uniform),
                          makeField("Expect_" + name, "", "A .npy file with the right output")};
    rows_.push_back(row);
    row.kind->setObjectName("jobRole_" + name);
    row.amount->setText(qt(draft.amount.text));
    row.data->addItem(zeroData);
    row.data->setEditable(true);
    row.data->setToolTip("A kind of generated data, or a .npy file beside the source");
    auto* label = new QLabel(fontMetrics().elidedText(name, Qt::ElideRight, 70));
    label->setToolTip(plainToolTip(qt(parameter.declaration())));
    int column = 0;
    for (QWidget* field : QWidgetList{label, row.kind, row.type, row.amount, row.data, row.expect}) {
        table.addWidget(field, static_cast<int>(rows_.size()), column++);
    }

    const auto showFieldsThatApply = [row] {
        const ArgumentHead argument{.kind = static_cast<ArgumentKind>(row.kind->currentIndex())};
        row.data->setVisible(argument.isFilled());
        row.expect->setVisible(argument.isOutput());
    };
    showFieldsThatApply();
    connect(row.kind, &QComboBox::currentIndexChanged, this, showFieldsThatApply);
    for (const QComboBox* box : {row.kind, row.type, row.data}) {
        connect(box, &QComboBox::currentTextChanged, this, &JobForm::edited);
    }
}

std::vector<JobParameter> JobForm::parameters() const {
    // Split before each NAME=, since a list of values can contain commas and spaces too.
    static const QRegularExpression boundary(R"([\s;,]+(?=\w+\s*=))");
    std::vector<JobParameter> parameters;
    for (const QString& part : parameters_->text().trimmed().split(boundary, Qt::SkipEmptyParts)) {
        parameters.push_back(inContext("Parameters", [&] { return parseJobParameter(part.toStdString()); }));
    }
    return parameters;
}

JobFile JobForm::job() const {
    const auto axesIn = [](const Axes& fields, const char* first) {
        std::vector<LocatedText> axes;
        for (std::size_t axis = 0; axis < fields.size(); ++axis) {
            if (textIn(fields.at(axis)).isGiven()) {
                axes.resize(axis, {axes.empty() && axis == 1 ? first : "1"});
                axes.push_back(textIn(fields.at(axis)));
            }
        }
        return axes;
    };
    JobFile job{.name = kernel_->currentText().toStdString() + ".toml",
                .source = LocatedText{sourceName_.toStdString()},
                .kernel = LocatedText{kernel_->currentText().toStdString()},
                .options = textIn(options_),
                .sizes = textIn(size_),
                .grid = axesIn(grid_, "n"),
                .group = axesIn(group_, "1"),
                .bytes = textIn(bytes_),
                .flops = textIn(flops_),
                .parameters = parameters(),
                .reference = {reference_->currentIndex() > 0 ? reference_->currentText().toStdString() : ""}};
    job.grid.resize(std::max<std::size_t>(job.grid.size(), 1), {"n"});
    for (const QString& constraint : constraints_->text().trimmed().split(';', Qt::SkipEmptyParts)) {
        job.constraints.push_back({constraint.trimmed().toStdString()});
    }
    if (const LocatedText tolerance = textIn(tolerance_); tolerance.isGiven()) {
        const auto relative = parseNumber(tolerance.text);
        if (!relative) {
            throw InputError("the tolerance {} is not a number, such as 1e-4", excerpt(tolerance.text));
        }
        job.tolerance = Tolerance{static_cast<double>(*relative)};
    }
    for (const ArgumentRow& row : rows_) {
        const QString filling = row.data->currentText().trimmed();
        JobArgument& argument = job.arguments.emplace_back();
        argument.name = row.name;
        argument.kind = static_cast<ArgumentKind>(row.kind->currentIndex());
        argument.type = static_cast<ElementType>(row.type->currentIndex());
        argument.amount = textIn(row.amount);
        argument.expect = textIn(row.expect);
        (filling.contains('.') ? argument.file : argument.data).text = filling.toStdString();
    }
    return job;
}

} // namespace kernelscope

#include "moc_job_form.cpp"
