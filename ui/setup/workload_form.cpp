#include "setup/workload_form.hpp"

#include "base/language.hpp"
#include "cases/catalogue.hpp"
#include "style/plain_text.hpp"

namespace kernelscope {
namespace {

template <typename Enum>
QStringList namesOf() {
    return {EnumNames<Enum>::names.begin(), EnumNames<Enum>::names.end()};
}

} // namespace

WorkloadForm::WorkloadForm() {
    form().addRow(cases_);
    sizes_ =
        addText("Sizes", &RunOptions::sizes, "", {"2^10..2^20", "2^10..2^26", "2^20..2^28", "1e6", "16M"});
    startFold("Type and data");
    types_ = addText("Type", &RunOptions::types, "", namesOf<ElementType>().first(allElementTypes.size()));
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
    constexpr std::array usualSizes{"2^10 and up", "2^24", "the job file's"};
    types_->setPlaceholderText(usesFile ? "the file's" : "each case's own");
    sizes_->setPlaceholderText(usesFile ? "the whole file"
                                        : usualSizes.at(static_cast<std::size_t>(subject_)));
    setRowVisible(cases_, subject_ == Subject::Cases);
    setRowVisible(source_->parentWidget(), subject_ == Subject::Cases);
    setRowVisible(types_->parentWidget(), !isJob);
    setRowVisible(input_->parentWidget(), !isJob);
    setRowVisible(data_, !usesFile && !isJob);
    setRowVisible(seed_, !usesFile);
    setRowVisible(tolerance_, isJob);
    setRowVisible(column_, usesFile);

    const std::vector<std::string> ticked = isJob ? std::vector<std::string>() : cases_->tickedCases();
    for (const auto& [name, field] : parameters_) {
        setRowVisible(field, std::ranges::any_of(ticked, [&, &wanted = name](const std::string& caseName) {
                          return std::ranges::count(findCase(caseName).facts().parameters, wanted,
                                                    &ParameterSpec::name) > 0;
                      }));
    }
}

void WorkloadForm::load(const RunOptions& options) {
    cases_->load(options);
    OptionForm::load(options);
}

void WorkloadForm::store(RunOptions& options) const {
    OptionForm::store(options);
    cases_->store(options);
    (options.input.empty() ? options.column : options.seed).clear();
    if (subject_ != Subject::JobFile) {
        options.tolerance.clear();
    }
    std::erase_if(options.parameters, [&](const auto& parameter) {
        return parameter.second.empty() || !parameters_.at(parameter.first)->isEnabled();
    });
}

} // namespace kernelscope

#include "moc_workload_form.cpp"
