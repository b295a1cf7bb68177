#include "kernel/argument_table.hpp"

#include "jobs/file/job_toml.hpp"
#include "style/plain_text.hpp"

#include <QAbstractItemView>
#include <QLabel>
#include <QRegularExpression>

namespace kernelscope {
namespace {

enum TableColumn : std::uint8_t {
    NameColumn,
    RoleColumn,
    TypeColumn,
    AmountColumn,
    DataColumn,
    ExpectColumn
};

template <typename Enum>
QStringList enumNames() {
    return {EnumNames<Enum>::names.begin(), EnumNames<Enum>::names.end()};
}

/// Whether a buffer of the chosen role is filled with data before the launch.
bool isFilledRole(const QComboBox* role) {
    return role->currentText() == "input" || role->currentText() == "in place";
}

bool isOutputRole(const QComboBox* role) {
    return role->currentText() == "output" || role->currentText() == "in place";
}

/// Splits "H, min(W, 8)" at the commas that are outside brackets.
std::vector<LocatedText> lengthsIn(const QString& text) {
    std::vector<LocatedText> lengths;
    for (const std::string& part : splitOutsideBrackets(text.toStdString())) {
        if (!part.empty()) {
            lengths.push_back({part});
        }
    }
    return lengths;
}

/// The role as the form names it. "in place" is an output that is filled with data before the launch.
/// A draft has only inputs and outputs, so this never returns "scratch".
QString roleNameOf(const JobBuffer& buffer) {
    if (buffer.role != BufferRole::Output) {
        return "input";
    }
    if (buffer.isFilled()) {
        return "in place";
    }
    return "output";
}

/// The types that the buffer can be given. An image's type also names its channels, as in "f32 rgba".
QStringList typeChoicesFor(const JobBuffer& buffer) {
    if (!buffer.image.isGiven()) {
        return enumNames<ElementType>();
    }
    QStringList types;
    for (const QString channels : {"rgba", "rg", "r"}) {
        for (const QString type :
             {"f32", "f16", "unorm8", "unorm16", "u8", "u16", "u32", "i8", "i16", "i32"}) {
            types.append(type + ' ' + channels);
        }
    }
    return types;
}

/// The argument as a job file writes it, except that a single number or expression stands without quotes.
std::string fieldTextOf(const JobArgument& argument) {
    if (argument.kind == JobArgument::Kind::Numbers && argument.fields.front().values.size() == 1) {
        return argument.fields.front().values.front().text;
    }
    return formatJobArgument(argument);
}

} // namespace

ArgumentTable::ArgumentTable(const KernelSignature& kernel, const JobFile& draft) {
    grid_->setContentsMargins(0, 8, 0, 0);
    grid_->setVerticalSpacing(3);
    grid_->setHorizontalSpacing(6);
    int column = 0;
    for (const char* title : {"Argument", "Role", "Type", "Shape, value", "Data, file", "Expect"}) {
        grid_->addWidget(new QLabel(kernel.parameters.empty() ? "" : title), 0, column);
        ++column;
    }
    for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
        const KernelSignature::Parameter& parameter = kernel.parameters[index];
        const JobArgument& argument = draft.launches.front().arguments.at(index);
        const int line = static_cast<int>(index) + 1; // Line 0 holds the titles.
        auto* label = new QLabel(fontMetrics().elidedText(qt(parameter.name), Qt::ElideRight, 120));
        label->setToolTip(plainToolTip(qt(parameter.declaration())));
        grid_->addWidget(label, line, NameColumn);

        std::optional<std::size_t> buffer;
        if (argument.kind == JobArgument::Kind::Buffer) {
            buffer = draft.findBuffer(argument.text);
        }
        if (buffer) {
            addBufferRow(parameter, draft.buffers[*buffer], line);
        } else {
            addValueRow(parameter, argument, line);
        }
    }
}

QLineEdit* ArgumentTable::makeField(const QString& name, const QString& help) {
    auto* field = new QLineEdit;
    field->setObjectName("job" + name);
    field->setAccessibleName(name);
    field->setToolTip(help);
    connect(field, &QLineEdit::textEdited, this, &ArgumentTable::edited);
    return field;
}

QComboBox* ArgumentTable::makeChoice(const QString& name, const QStringList& items, const QString& chosen) {
    auto* box = new QComboBox;
    box->setObjectName("job" + name);
    box->setAccessibleName(name);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    // Only an image's type, such as "f32 rgba", and the role "in place" have a space, and need more room.
    box->setMinimumContentsLength(chosen.contains(' ') ? 7 : 4);
    box->addItems(items);
    // The box itself is narrow, so widen its drop-down list to fit the longest item.
    box->view()->setMinimumWidth(box->view()->sizeHintForColumn(0) + 24);
    box->setCurrentText(chosen);
    connect(box, &QComboBox::currentTextChanged, this, &ArgumentTable::edited);
    return box;
}

void ArgumentTable::addValueRow(const KernelSignature::Parameter& parameter, const JobArgument& draft,
                                int line) {
    auto* type = new QLabel(qt(parameter.typeName));
    type->setTextFormat(Qt::PlainText);
    type->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QLineEdit* value =
        makeField("Amount_" + qt(parameter.name),
                  "An expression, a vector such as [1, 2], or as in a job file: "
                  R"({ local = "TILE * TILE" }, { struct = [["f32", 0.5]] }, { sampler = "linear" })");
    value->setText(qt(fieldTextOf(draft)));
    value->setCursorPosition(0);
    // A value has fewer fields than a buffer, so its type spans two columns and its field spans three.
    grid_->addWidget(type, line, RoleColumn, 1, 2);
    grid_->addWidget(value, line, AmountColumn, 1, 3);
    rows_.push_back({parameter.name, value});
}

void ArgumentTable::addBufferRow(const KernelSignature::Parameter& parameter, const JobBuffer& draft,
                                 int line) {
    const QString name = qt(draft.name);
    Row row{draft.name, makeField("Amount_" + qt(parameter.name), "A count, or a shape such as: H, W")};
    row.role = makeChoice("Role_" + name, {"input", "output", "in place", "scratch"}, roleNameOf(draft));
    row.type = makeChoice("Type_" + name, typeChoicesFor(draft),
                          qt(draft.type.text + ' ' + draft.image.text).trimmed());
    // The choices are the kinds of generated data, and `zeroData`, the name for a fill with zeros.
    row.data = makeChoice("Data_" + name, enumNames<DataKind>() << zeroData, qt(draft.data.text));
    row.data->setEditable(true);
    row.data->setToolTip("A kind of generated data, or a .npy file beside the source");
    row.expect = makeField("Expect_" + name, "A .npy file with the right output");
    QStringList lengths;
    for (const LocatedText& length : draft.shape) {
        lengths.append(qt(length.text));
    }
    row.amount->setText(lengths.join(", "));

    grid_->addWidget(row.role, line, RoleColumn);
    grid_->addWidget(row.type, line, TypeColumn);
    grid_->addWidget(row.amount, line, AmountColumn);
    grid_->addWidget(row.data, line, DataColumn);
    grid_->addWidget(row.expect, line, ExpectColumn);
    const auto showFieldsThatApply = [row] {
        row.data->setVisible(isFilledRole(row.role));
        row.expect->setVisible(isOutputRole(row.role));
    };
    showFieldsThatApply();
    connect(row.role, &QComboBox::currentIndexChanged, this, showFieldsThatApply);
    rows_.push_back(row);
}

JobBuffer ArgumentTable::bufferOf(const Row& row) {
    JobBuffer buffer{.name = row.name};
    if (isOutputRole(row.role)) {
        buffer.role = BufferRole::Output;
        buffer.expect.text = row.expect->text().trimmed().toStdString();
    } else if (isFilledRole(row.role)) {
        buffer.role = BufferRole::Input;
    } else {
        buffer.role = BufferRole::Scratch;
    }
    // An image's type has its channels after a space, as in "f32 rgba".
    buffer.type.text = row.type->currentText().section(' ', 0, 0).toStdString();
    buffer.image.text = row.type->currentText().section(' ', 1).toStdString();
    buffer.shape = lengthsIn(row.amount->text());
    if (isFilledRole(row.role)) {
        // The text names a file if it has a dot, and otherwise a kind of generated data.
        const QString dataOrFile = row.data->currentText().trimmed();
        if (dataOrFile.isEmpty()) {
            buffer.data.text = nameOf(DataKind::Uniform);
        } else if (dataOrFile.contains('.')) {
            buffer.file.text = dataOrFile.toStdString();
        } else {
            buffer.data.text = dataOrFile.toStdString();
        }
    }
    return buffer;
}

void ArgumentTable::store(JobFile& job) const {
    std::vector<JobArgument>& arguments = job.launches.front().arguments;
    for (const Row& row : rows_) {
        const bool isBuffer = row.role != nullptr;
        if (isBuffer) {
            job.buffers.push_back(bufferOf(row));
            arguments.push_back(JobArgument::ofText(JobArgument::Kind::Buffer, row.name));
        } else {
            // inContext() puts the argument's name in front of any error.
            arguments.push_back(inContext(row.name, [&] {
                // The other fields take an expression without quotes, so the size of local memory does too.
                static const QRegularExpression bareLocal(R"(^\{\s*local\s*=\s*([^"',}]+?)\s*\}$)");
                return parseJobArgument(
                    row.amount->text().trimmed().replace(bareLocal, R"({ local = "\1" })").toStdString());
            }));
        }
    }
}

} // namespace kernelscope

#include "moc_argument_table.cpp"
