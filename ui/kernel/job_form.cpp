#include "kernel/job_form.hpp"

#include "jobs/file/axis_values.hpp"
#include "jobs/file/draft.hpp"
#include "style/words.hpp"
#include "widgets/buttons.hpp"
#include "widgets/layouts.hpp"

#include <QRegularExpression>

namespace kernelscope {
namespace {

LocatedText textIn(const QLineEdit* field) {
    return {field->text().trimmed().toStdString()};
}

constexpr auto noReference = "no reference";

QLabel* labelFor(QWidget* field, const QString& text) {
    auto* label = new QLabel(text);
    label->setBuddy(field);
    return label;
}

std::vector<JobAxis> axesIn(const QString& text, const char* label, JobAxis (*parse)(std::string_view)) {
    std::vector<JobAxis> axes;
    for (const QString& part : splitAssignments(text)) {
        axes.push_back(inContext(label, [&] { return parse(part.toStdString()); }));
    }
    return axes;
}

/// The given fields of a grid or a group. `first` stands in for an empty X.
std::vector<LocatedText> lengthsOf(const std::array<QLineEdit*, 3>& fields, const char* first) {
    std::vector<LocatedText> axes;
    for (std::size_t axis = 0; axis < fields.size(); ++axis) {
        if (textIn(fields.at(axis)).isGiven()) {
            axes.resize(axis, {axes.empty() && axis == 1 ? first : "1"});
            axes.push_back(textIn(fields.at(axis)));
        }
    }
    return axes;
}

/// A draft with several sizes shares the given number of elements evenly among them.
QString sizesOf(const JobFile& draft, const QString& given) {
    QStringList sizes;
    for (const JobAxis& size : draft.sizes) {
        QString value = qt(formatCount(parseCount(size.values.front())));
        if (!given.isEmpty() && draft.sizes.size() == 1) {
            value = given;
        } else if (!given.isEmpty()) {
            try {
                const auto elements = static_cast<double>(parseCounts(given.toStdString()).at(0));
                value = QString::number(std::max(
                    std::llround(std::pow(elements, 1.0 / static_cast<double>(draft.sizes.size()))), 1LL));
            } catch (const InputError&) {
                value = given; // The form then shows what is wrong with it.
            }
        }
        sizes.append(qt(size.name + '=') + value);
    }
    return sizes.join(' ');
}

} // namespace

QStringList splitAssignments(const QString& text) {
    static const QRegularExpression boundary(R"([\s;,]+(?=\w+\s*=))");
    return text.trimmed().split(boundary, Qt::SkipEmptyParts);
}

JobForm::JobForm()
    : tolerance_(
          makeField("Tolerance", "1e-5", "How far a float may be from the expected one, as a share of it")),
      parameters_(makeField("Parameters", "defines to sweep, such as: TILE=16,32 UNROLL=1..8",
                            "Each reaches the kernel as a define, and is an axis of the sweep")),
      constraints_(makeField("Constraints", "such as: TILE * UNROLL <= 128; n % TILE == 0",
                             "Combinations that break one are not built")),
      options_(makeField("Options", "such as: -cl-fast-relaxed-math", "For the OpenCL compiler")),
      size_(makeField("Size", "such as: n=2^20, or W=1024 H=256,512",
                      "The size of the problem. A list of values is a sweep")),
      bytes_(makeField("Bytes", "all buffers", "The bytes that the kernel must move, for its GB/s")),
      flops_(makeField("Flops", "unknown", "Its arithmetic operations, for the roofline")) {
    form_->setVerticalSpacing(space::tight);
    kernel_->setObjectName("jobKernel");
    reference_->setObjectName("jobReference");
    reference_->setToolTip(
        "A kernel with the same arguments whose output is right, or type FILE.py:FUNCTION");
    reference_->setEditable(true);
    reference_->setInsertPolicy(QComboBox::NoInsert);
    auto* again = new ActionButton(localAction(*this, "readKernels", "refresh", "Read the kernels again",
                                               [this] { emit kernelsWanted(); }));
    addRow("Kernel", {kernel_, again});
    addPair("Check with", reference_, "Tolerance", tolerance_);
    addRow("Parameters", {parameters_});
    addRow("Constraints", {constraints_});
    addRow("Options", {options_});
    addRow("Sizes", {size_});
    addPair("Bytes", bytes_, "Flops", flops_);
    grid_ = addAxes("Grid", "n", "Work-items: an expression in the sizes and the parameters");
    group_ =
        addAxes("Group", "automatic", "Work-items in a group: an expression in the sizes and the parameters");
    form_->addRow("In CUDA", launch_);
    connect(this, &JobForm::edited, this, &JobForm::showLaunch);

    for (const QLineEdit* field : {parameters_, options_}) {
        connect(field, &QLineEdit::editingFinished, this, [this] {
            if (!hasKernels()) {
                emit kernelsWanted();
            }
        });
    }
    connect(kernel_, &QComboBox::activated, this, &JobForm::showDraft);
    for (const QComboBox* box : {kernel_, reference_}) {
        connect(box, &QComboBox::activated, this, &JobForm::edited);
    }
    connect(reference_->lineEdit(), &QLineEdit::textEdited, this, &JobForm::edited);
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
    row->setSpacing(space::tight);
    for (QWidget* field : fields) {
        row->addWidget(field, 1);
    }
    form_->addRow(label, row);
}

void JobForm::addPair(const QString& leftLabel, QWidget* left, const QString& rightLabel, QWidget* right) {
    QBoxLayout* rightHalf = rowOf({labelFor(right, rightLabel), {right, 1}});
    form_->addRow(labelFor(left, leftLabel), rowOf({{left, 1}, {rightHalf, 1}}, space::wide));
}

JobForm::Axes JobForm::addAxes(const QString& label, const QString& placeholder, const QString& help) {
    const Axes axes{makeField(label + 'X', "X: " + placeholder, help), makeField(label + 'Y', "Y: 1", help),
                    makeField(label + 'Z', "Z: 1", help)};
    addRow(label == "Group" ? "Group (block)" : label, {axes.begin(), axes.end()});
    return axes;
}

void JobForm::reset(const QString& sourceName, const QString& size) {
    givenSize_ = size;
    sourceName_ = sourceName;
    setKernels({}, {});
    for (QLineEdit* field : findChildren<QLineEdit*>()) {
        field->clear();
    }
}

void JobForm::setKernels(const std::vector<KernelSignature>& kernels, const CustomSource& source) {
    kernels_ = kernels;
    source_ = source;
    for (QComboBox* box : {kernel_, reference_}) {
        const QString chosen = box->currentText();
        box->clear();
        box->addItems(box == reference_ ? QStringList(noReference) : QStringList());
        for (const KernelSignature& kernel : kernels_) {
            box->addItem(qt(kernel.name));
        }
        box->addItems(chosen.contains(".py") && hasKernels() ? QStringList(chosen) : QStringList());
        box->setCurrentIndex(std::max(box->findText(chosen), 0));
    }
    showDraft();
}

void JobForm::showDraft() {
    const KernelSignature kernel =
        hasKernels() ? kernels_.at(static_cast<std::size_t>(kernel_->currentIndex())) : KernelSignature();
    std::string declarations;
    for (const KernelSignature::Parameter& parameter : kernel.parameters) {
        declarations += fmt::format("{} {},", parameter.declaration(), parameter.type.bytes);
    }
    if (std::exchange(shownDeclarations_, declarations) == declarations && arguments_ != nullptr) {
        return;
    }
    // The group stays automatic, which is the required one if the kernel has any.
    const JobFile draft = draftJob(kernel, source_, {});
    size_->setText(sizesOf(draft, givenSize_));
    const std::vector<LocatedText>& grid = draft.launches.front().grid;
    for (std::size_t axis = 0; axis < grid_.size(); ++axis) {
        grid_.at(axis)->setText(axis < grid.size() ? qt(grid[axis].text) : "");
    }
    showLaunch();
    if (arguments_ != nullptr) {
        form_->removeRow(arguments_);
    }
    form_->addRow(arguments_ = new ArgumentTable(kernel, draft));
    connect(arguments_, &ArgumentTable::edited, this, &JobForm::edited);
}

void JobForm::showLaunch() {
    const auto term = [](const LocatedText& length) {
        static const QRegularExpression word(R"(^\w+$)");
        return qt(length.text).contains(word) ? qt(length.text) : '(' + qt(length.text) + ')';
    };
    const std::vector<LocatedText> grid = lengthsOf(grid_, mainSizeName);
    const std::vector<LocatedText> group = lengthsOf(group_, "1");
    QStringList blocks;
    QStringList threads;
    for (std::size_t axis = 0; axis < grid.size() && !group.empty(); ++axis) {
        threads.append(axis < group.size() ? qt(group[axis].text) : "1");
        blocks.append(threads.back() == "1" ? qt(grid[axis].text)
                                            : term(grid[axis]) + " / " + term(group[axis]));
    }
    launch_->setText(
        (blocks.empty() ? cudaLaunch({"grid / threads"}, {"threads"}) : cudaLaunch(blocks, threads)) +
        ", since the grid counts work-items, not groups");
}

JobForm::Entries JobForm::entries() const {
    Entries entries;
    for (const QWidget* field : findChildren<QWidget*>(QRegularExpression("^job"))) {
        const auto* box = qobject_cast<const QComboBox*>(field);
        entries[field->objectName()] =
            box != nullptr ? box->currentText() : field->property("text").toString();
    }
    return entries;
}

void JobForm::restore(const Entries& entries) {
    // The kernel comes first, since it decides which arguments have fields.
    kernel_->setCurrentText(entries.value(kernel_->objectName()));
    showDraft();
    for (QWidget* field : findChildren<QWidget*>(QRegularExpression("^job"))) {
        if (entries.contains(field->objectName())) {
            field->setProperty(qobject_cast<QComboBox*>(field) != nullptr ? "currentText" : "text",
                               entries[field->objectName()]);
        }
    }
    emit edited();
}

void JobForm::offerReferences() {
    reference_->setFocus();
    reference_->showPopup();
}

void JobForm::setReference(const QString& name) {
    reference_->setEditText(name);
    emit edited();
}

std::vector<JobAxis> JobForm::parameters() const {
    return axesIn(parameters_->text(), "Parameters", parseJobParameter);
}

JobFile JobForm::job() const {
    JobFile job{.name = kernel_->currentText().toStdString() + ".toml"};
    job.sources = {{sourceName_.toStdString()}};
    job.options = textIn(options_);
    const QString sizes = size_->text().trimmed();
    job.sizes = axesIn(sizes.isEmpty() || sizes.contains('=') ? sizes : "n=" + sizes, "Sizes", parseJobSize);
    job.parameters = parameters();
    job.bytes = textIn(bytes_);
    job.flops = textIn(flops_);
    job.reference = reference_->currentText() == noReference ? LocatedText() : textIn(reference_->lineEdit());
    JobLaunch& launch = job.launches.emplace_back();
    launch.kernel.text = kernel_->currentText().toStdString();
    launch.grid = lengthsOf(grid_, mainSizeName);
    launch.grid.resize(std::max<std::size_t>(launch.grid.size(), 1), {mainSizeName});
    launch.group = lengthsOf(group_, "1");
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
    arguments_->store(job);
    return job;
}

} // namespace kernelscope

#include "moc_job_form.cpp"
