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

/// Parses each NAME=VALUES in the text into an axis of the sweep. An error names the field by its `label`.
std::vector<JobAxis> axesIn(const QString& text, const char* label, JobAxis (*parse)(std::string_view)) {
    std::vector<JobAxis> axes;
    for (const QString& part : splitAssignments(text)) {
        axes.push_back(inContext(label, [&] { return parse(part.toStdString()); }));
    }
    return axes;
}

/// The lengths in the X, Y and Z fields of a grid or a group, up to the last field that is filled in. An
/// empty field before that one counts as 1. The exception is an empty X with a given Y: X is then `defaultX`.
std::vector<LocatedText> lengthsOf(const std::array<QLineEdit*, 3>& fields, const char* defaultX) {
    std::vector<LocatedText> lengths;
    for (std::size_t axis = 0; axis < fields.size(); ++axis) {
        const LocatedText length = textIn(fields.at(axis));
        if (!length.isGiven()) {
            continue;
        }
        if (axis == 1 && lengths.empty()) {
            lengths.push_back({defaultX});
        }
        // Any empty fields before this one count as 1.
        lengths.resize(axis, {"1"});
        lengths.push_back(length);
    }
    return lengths;
}

/// The length of each side of a square or a cube that has about `elements` elements.
QString sideOf(const QString& elements, std::size_t dimensions) {
    try {
        const auto count = static_cast<double>(parseCounts(elements.toStdString()).at(0));
        const double side = std::pow(count, 1.0 / static_cast<double>(dimensions));
        return QString::number(std::max(std::llround(side), 1LL));
    } catch (const InputError&) {
        return elements; // The form then shows what is wrong with the text.
    }
}

/// The text for the Sizes field, such as "n=2^20" or "W=1024 H=1024". `given` is a number of elements. Unless
/// it is empty, it replaces the draft's values, and is spread evenly if the draft has several sizes.
QString sizesOf(const JobFile& draft, const QString& given) {
    QStringList sizes;
    for (const JobAxis& size : draft.sizes) {
        QString value;
        if (given.isEmpty()) {
            value = qt(formatCount(parseCount(size.values.front())));
        } else if (draft.sizes.size() == 1) {
            value = given;
        } else {
            value = sideOf(given, draft.sizes.size());
        }
        sizes.append(qt(size.name + '=') + value);
    }
    return sizes.join(' ');
}

/// The length as an operand of a division: in brackets, unless it is a single name or number.
QString operandOf(const LocatedText& length) {
    static const QRegularExpression word(R"(^\w+$)");
    QString text = qt(length.text);
    if (text.contains(word)) {
        return text;
    }
    return '(' + text + ')';
}

/// The same launch as CUDA writes it, such as <<<n / 256, 256>>>.
QString cudaLaunchOf(const std::vector<LocatedText>& grid, const std::vector<LocatedText>& group) {
    if (grid.empty() || group.empty()) {
        return cudaLaunch({"grid / threads"}, {"threads"});
    }
    QStringList blocks;
    QStringList threads;
    for (std::size_t axis = 0; axis < grid.size(); ++axis) {
        if (axis >= group.size() || group[axis].text == "1") {
            blocks.append(qt(grid[axis].text));
            threads.append("1");
        } else {
            blocks.append(operandOf(grid[axis]) + " / " + operandOf(group[axis]));
            threads.append(qt(group[axis].text));
        }
    }
    return cudaLaunch(blocks, threads);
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
    auto* readKernelsButton = new ActionButton(localAction(
        *this, "readKernels", "refresh", "Read the kernels again", [this] { emit kernelsWanted(); }));
    addRow("Kernel", {kernel_, readKernelsButton});
    addPair("Check with", reference_, "Tolerance", tolerance_);
    addRow("Parameters", {parameters_});
    addRow("Constraints", {constraints_});
    addRow("Options", {options_});
    addRow("Sizes", {size_});
    addPair("Bytes", bytes_, "Flops", flops_);
    grid_ = addXyzRow("Grid", "Grid", "n", "Work-items: an expression in the sizes and the parameters");
    group_ = addXyzRow("Group", "Group (block)", "automatic",
                       "Work-items in a group: an expression in the sizes and the parameters");
    form_->addRow("In CUDA", launch_);
    connect(this, &JobForm::edited, this, &JobForm::showCudaLaunch);

    // A source that did not compile may only have lacked a define or an option, so compile it again when the
    // user has edited those.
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

JobForm::XyzFields JobForm::addXyzRow(const QString& name, const QString& label, const QString& defaultX,
                                      const QString& help) {
    const XyzFields axes{makeField(name + 'X', "X: " + defaultX, help), makeField(name + 'Y', "Y: 1", help),
                         makeField(name + 'Z', "Z: 1", help)};
    addRow(label, {axes.begin(), axes.end()});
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

void JobForm::prefer(const QString& kernel, const QString& reference) {
    // setKernels() goes back to whatever each list showed before.
    kernel_->addItem(kernel);
    reference_->setEditText(reference);
}

void JobForm::setKernels(const std::vector<KernelSignature>& kernels, const CustomSource& source) {
    kernels_ = kernels;
    source_ = source;
    // Fill both lists with the kernels' names. Each list goes back to its earlier choice if that still
    // exists.
    for (QComboBox* box : {kernel_, reference_}) {
        const QString chosen = box->currentText();
        box->clear();
        if (box == reference_) {
            box->addItem(noReference);
        }
        for (const KernelSignature& kernel : kernels_) {
            box->addItem(qt(kernel.name));
        }
        // A Python function that the user typed as the reference stays on offer.
        if (chosen.contains(".py") && hasKernels()) {
            box->addItem(chosen);
        }
        box->setCurrentIndex(std::max(box->findText(chosen), 0));
    }
    showDraft();
}

void JobForm::showDraft() {
    KernelSignature kernel;
    if (hasKernels()) {
        kernel = kernels_.at(static_cast<std::size_t>(kernel_->currentIndex()));
    }
    // Sum up the kernel's arguments in one text, to tell whether they differ from those that the form shows.
    std::string declarations;
    for (const KernelSignature::Parameter& parameter : kernel.parameters) {
        declarations += fmt::format("{} {},", parameter.declaration(), parameter.type.bytes);
    }
    if (arguments_ != nullptr && declarations == shownDeclarations_) {
        return; // What the user has typed still fits.
    }
    shownDeclarations_ = declarations;
    // The draft's group is not copied into the form. Empty fields mean an automatic group, and that already
    // has any size which the kernel requires.
    const JobFile draft = draftJob(kernel, source_, {});
    size_->setText(sizesOf(draft, givenSize_));
    const std::vector<LocatedText>& grid = draft.launches.front().grid;
    for (std::size_t axis = 0; axis < grid_.size(); ++axis) {
        QString length;
        if (axis < grid.size()) {
            length = qt(grid[axis].text);
        }
        grid_.at(axis)->setText(length);
    }
    showCudaLaunch();
    if (arguments_ != nullptr) {
        form_->removeRow(arguments_);
    }
    arguments_ = new ArgumentTable(kernel, draft);
    form_->addRow(arguments_);
    connect(arguments_, &ArgumentTable::edited, this, &JobForm::edited);
}

void JobForm::showCudaLaunch() {
    launch_->setText(cudaLaunchOf(lengthsOf(grid_, mainSizeName), lengthsOf(group_, "1")) +
                     ", since the grid counts work-items, not groups");
}

// The form and its argument table give every field an object name that starts with "job".
QWidgetList JobForm::allFields() const {
    return findChildren<QWidget*>(QRegularExpression("^job"));
}

JobForm::Entries JobForm::entries() const {
    Entries entries;
    for (const QWidget* field : allFields()) {
        if (const auto* box = qobject_cast<const QComboBox*>(field)) {
            entries[field->objectName()] = box->currentText();
        } else if (const auto* line = qobject_cast<const QLineEdit*>(field)) {
            entries[field->objectName()] = line->text();
        }
    }
    return entries;
}

void JobForm::restore(const Entries& entries) {
    // The kernel comes first, since it decides which arguments have fields.
    kernel_->setCurrentText(entries.value(kernel_->objectName()));
    showDraft();
    for (QWidget* field : allFields()) {
        if (!entries.contains(field->objectName())) {
            continue;
        }
        const QString text = entries.value(field->objectName());
        if (auto* box = qobject_cast<QComboBox*>(field)) {
            box->setCurrentText(text);
        } else if (auto* line = qobject_cast<QLineEdit*>(field)) {
            line->setText(text);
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
    QString sizes = size_->text().trimmed();
    if (!sizes.isEmpty() && !sizes.contains('=')) {
        // A bare value, such as "2^20", is meant for the size n.
        sizes.prepend("n=");
    }
    job.sizes = axesIn(sizes, "Sizes", parseJobSize);
    job.parameters = parameters();
    job.bytes = textIn(bytes_);
    job.flops = textIn(flops_);
    if (reference_->currentText() != noReference) {
        job.reference = textIn(reference_->lineEdit());
    }
    JobLaunch& launch = job.launches.emplace_back();
    launch.kernel.text = kernel_->currentText().toStdString();
    // Without a given X, the grid has one work-item for each of the n elements. `mainSizeName` is "n".
    launch.grid = lengthsOf(grid_, mainSizeName);
    if (launch.grid.empty()) {
        launch.grid.push_back({mainSizeName});
    }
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
