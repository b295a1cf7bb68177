#include "setup/workload_form.hpp"

#include "base/language.hpp"
#include "cases/catalogue.hpp"
#include "style/plain_text.hpp"

namespace kernelscope {
namespace {

bool anyCaseHasParameter(const std::vector<std::string>& caseNames, const std::string& parameter) {
    for (const std::string& name : caseNames) {
        if (std::ranges::count(findCase(name).facts().parameters, parameter, &ParameterSpec::name) > 0) {
            return true;
        }
    }
    return false;
}

template <typename Enum>
QStringList namesOf() {
    return {EnumNames<Enum>::names.begin(), EnumNames<Enum>::names.end()};
}

} // namespace

WorkloadForm::WorkloadForm() {
    form().addRow(cases_);
    // Each field has a label, its option, and a placeholder that says what applies while it is empty.
    // showFieldsThatApply() sets the placeholders of Sizes and Type.
    sizes_ =
        addText("Sizes", &RunOptions::sizes, "", {"2^10..2^20", "2^10..2^26", "2^20..2^28", "1e6", "16M"});
    startFold("Type and data");
    // The types that the built-in cases take come first in ElementType.
    types_ =
        addText("Type", &RunOptions::types, "", namesOf<ElementType>().first(builtInElementTypes.size()));
    data_ = addChoice("Data", &RunOptions::data, namesOf<DataKind>());
    seed_ = addText("Seed", &RunOptions::seed, "1");
    tolerance_ = addText("Tolerance", &RunOptions::tolerance, "the job file's");
    input_ = addFile("File", &RunOptions::input, ".npy or .csv", "Data (*.npy *.npz *.csv *.tsv *.txt)");
    column_ = addText("Column", &RunOptions::column, "the only numeric one");
    for (const ParameterSpec& spec : allParameters()) {
        parameters_[spec.name] = addParameter(qt(spec.label), spec.name, qt(spec.automatic), qt(spec.help));
    }
    source_ = addFile("Source", &RunOptions::source, "the variant's own", qt(openclC().fileFilter()));

    connect(cases_, &CaseTree::copyWanted, this, &WorkloadForm::copyWanted);
    connect(cases_, &CaseTree::changed, this, &OptionForm::changed);
    // Connect this first, so that the fields are up to date when other slots read them.
    connect(this, &OptionForm::changed, this, &WorkloadForm::showFieldsThatApply);
    showFieldsThatApply();
}

void WorkloadForm::setSubject(Subject subject) {
    subject_ = subject;
    showFieldsThatApply();
}

QWidget* WorkloadForm::takeSizes() {
    // The field lies inside its drop-down box, which is what the form holds. Taking out the box's row leaves
    // its label and its two layout items to be deleted here.
    QWidget* box = sizes_->parentWidget();
    const QFormLayout::TakeRowResult row =
        static_cast<QFormLayout*>(box->parentWidget()->layout())->takeRow(box);
    delete row.labelItem->widget();
    delete row.labelItem;
    delete row.fieldItem;
    return box;
}

void WorkloadForm::showFieldsThatApply() {
    const bool isJob = subject_ == Subject::JobFile;
    const bool usesFile = !isJob && !input_->text().isEmpty();
    if (usesFile) {
        types_->setPlaceholderText("the file's");
        sizes_->setPlaceholderText("the whole file");
    } else {
        // In the order of Subject. The default for a copy is set in KernelDocument::applyTo().
        constexpr std::array sizesBySubject{"2^10 and up", "2^24", "the job file's"};
        types_->setPlaceholderText("each case's own");
        sizes_->setPlaceholderText(sizesBySubject.at(static_cast<std::size_t>(subject_)));
    }
    setRowVisible(cases_, subject_ == Subject::Cases);
    // A field with suggestions or with a button lies inside another widget, and it is that parent which the
    // form holds. Only the built-in cases need the Source field, since the editor supplies any other source.
    setRowVisible(source_->parentWidget(), subject_ == Subject::Cases);
    setRowVisible(types_->parentWidget(), !isJob);
    setRowVisible(input_->parentWidget(), !isJob);
    setRowVisible(data_, !usesFile && !isJob);
    setRowVisible(seed_, !usesFile);
    setRowVisible(tolerance_, isJob);
    setRowVisible(column_, usesFile);

    // For a copy the tree is hidden, but SetupPanel has ticked the copied variant in it.
    const std::vector<std::string> ticked = cases_->tickedCases();
    for (const auto& [name, field] : parameters_) {
        setRowVisible(field, !isJob && anyCaseHasParameter(ticked, name));
    }
}

void WorkloadForm::load(const RunOptions& options) {
    cases_->load(options);
    OptionForm::load(options);
}

void WorkloadForm::store(RunOptions& options) const {
    OptionForm::store(options);
    cases_->store(options);
    // A column applies only to data from a file, and a seed only to generated data.
    if (options.input.empty()) {
        options.column.clear();
    } else {
        options.seed.clear();
    }
    if (subject_ != Subject::JobFile) {
        options.tolerance.clear();
    }
    // Leave out empty parameters, and those whose fields are hidden (and so disabled) because they do not
    // apply.
    std::erase_if(options.parameters, [&](const auto& parameter) {
        return parameter.second.empty() || !parameters_.at(parameter.first)->isEnabled();
    });
}

} // namespace kernelscope

#include "moc_workload_form.cpp"
