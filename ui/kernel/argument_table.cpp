#include "kernel/argument_table.hpp"

#include "jobs/file/job_toml.hpp"
#include "style/plain_text.hpp"

#include <QAbstractItemView>
#include <QLabel>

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
        lengths.insert(lengths.end(), part.empty() ? 0 : 1, {part});
    }
    return lengths;
}

} // namespace

ArgumentTable::ArgumentTable(const KernelSignature& kernel, const JobFile& draft) {
    grid_->setContentsMargins(0, 8, 0, 0);
    grid_->setVerticalSpacing(3);
    grid_->setHorizontalSpacing(6);
    int column = 0;
    for (const char* title : {"Argument", "Role", "Type", "Shape, value", "Data, file", "Expect"}) {
        grid_->addWidget(new QLabel(kernel.parameters.empty() ? "" : title), 0, column++);
    }
    for (const KernelSignature::Parameter& parameter : kernel.parameters) {
        const JobArgument& argument = draft.launches.front().arguments.at(rows_.size());
        const auto buffer =
            argument.kind == JobArgument::Kind::Buffer ? draft.findBuffer(argument.text) : std::nullopt;
        const QString name = qt(parameter.name);
        Row& row = rows_.emplace_back(Row{
            buffer ? argument.text : parameter.name,
            makeField("Amount_" + name,
                      buffer ? "A count, or a shape such as: H, W"
                             : "An expression, a vector such as [1, 2], or as in a job file: "
                               R"({ local = 256 }, { struct = [["f32", 0.5]] }, { sampler = "linear" })")});
        const int line = static_cast<int>(rows_.size());
        auto* label = new QLabel(fontMetrics().elidedText(name, Qt::ElideRight, 120));
        label->setToolTip(plainToolTip(qt(parameter.declaration())));
        grid_->addWidget(label, line, NameColumn);
        if (buffer) {
            addBufferFields(draft.buffers[*buffer], row);
            continue;
        }
        auto* type = new QLabel(qt(parameter.typeName));
        type->setTextFormat(Qt::PlainText);
        type->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        grid_->addWidget(type, line, RoleColumn, 1, 2);
        grid_->addWidget(row.amount, line, AmountColumn, 1, 3);
        const bool isBare =
            argument.kind == JobArgument::Kind::Numbers && argument.fields.front().values.size() == 1;
        row.amount->setText(
            qt(isBare ? argument.fields.front().values.front().text : formatJobArgument(argument)));
        row.amount->setCursorPosition(0);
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
    box->setMinimumContentsLength(chosen.contains(' ') ? 7 : 4);
    box->addItems(items);
    box->view()->setMinimumWidth(box->view()->sizeHintForColumn(0) + 24);
    box->setCurrentText(chosen);
    connect(box, &QComboBox::currentTextChanged, this, &ArgumentTable::edited);
    return box;
}

void ArgumentTable::addBufferFields(const JobBuffer& draft, Row& row) {
    const QString name = qt(draft.name);
    const bool isOutput = draft.role == BufferRole::Output;
    row.role = makeChoice("Role_" + name, {"input", "output", "in place", "scratch"},
                          !isOutput          ? "input"
                          : draft.isFilled() ? "in place"
                                             : "output");
    QStringList types = draft.image.isGiven() ? QStringList() : enumNames<ElementType>();
    for (const QString channels : {"rgba", "rg", "r"}) {
        for (const QString type :
             {"f32", "f16", "unorm8", "unorm16", "u8", "u16", "u32", "i8", "i16", "i32"}) {
            types += draft.image.isGiven() ? QStringList(type + ' ' + channels) : QStringList();
        }
    }
    row.type = makeChoice("Type_" + name, types, qt(draft.type.text + ' ' + draft.image.text).trimmed());
    row.data = makeChoice("Data_" + name, enumNames<DataKind>() << zeroData, qt(draft.data.text));
    row.data->setEditable(true);
    row.data->setToolTip("A kind of generated data, or a .npy file beside the source");
    row.expect = makeField("Expect_" + name, "A .npy file with the right output");
    QStringList lengths;
    std::ranges::transform(draft.shape, std::back_inserter(lengths),
                           [](const LocatedText& each) { return qt(each.text); });
    row.amount->setText(lengths.join(", "));

    int column = RoleColumn;
    for (QWidget* field : QWidgetList{row.role, row.type, row.amount, row.data, row.expect}) {
        grid_->addWidget(field, static_cast<int>(rows_.size()), column++);
    }
    const auto showFieldsThatApply = [row] {
        row.data->setVisible(isFilledRole(row.role));
        row.expect->setVisible(isOutputRole(row.role));
    };
    showFieldsThatApply();
    connect(row.role, &QComboBox::currentIndexChanged, this, showFieldsThatApply);
}

JobBuffer ArgumentTable::bufferOf(const Row& row) {
    JobBuffer buffer{.name = row.name};
    buffer.role = isOutputRole(row.role)   ? BufferRole::Output
                  : isFilledRole(row.role) ? BufferRole::Input
                                           : BufferRole::Scratch;
    buffer.type.text = row.type->currentText().section(' ', 0, 0).toStdString();
    buffer.image.text = row.type->currentText().section(' ', 1).toStdString();
    buffer.shape = lengthsIn(row.amount->text());
    if (const QString filling = row.data->currentText().trimmed(); isFilledRole(row.role)) {
        (filling.contains('.') ? buffer.file : buffer.data).text =
            filling.isEmpty() ? nameOf(DataKind::Uniform) : filling.toStdString();
    }
    buffer.expect.text = isOutputRole(row.role) ? row.expect->text().trimmed().toStdString() : "";
    return buffer;
}

void ArgumentTable::store(JobFile& job) const {
    std::vector<JobArgument>& arguments = job.launches.front().arguments;
    for (const Row& row : rows_) {
        if (row.role != nullptr) {
            job.buffers.push_back(bufferOf(row));
            arguments.push_back(JobArgument::ofText(JobArgument::Kind::Buffer, row.name));
        } else {
            arguments.push_back(inContext(
                row.name, [&] { return parseJobArgument(row.amount->text().trimmed().toStdString()); }));
        }
    }
}

} // namespace kernelscope

#include "moc_argument_table.cpp"
