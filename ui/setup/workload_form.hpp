#pragma once

#include "setup/case_tree.hpp"
#include "setup/option_form.hpp"

namespace kernelscope {

/// What to run, and on which data. It shows only the fields that apply.
class WorkloadForm : public OptionForm {
    Q_OBJECT

public:
    /// What is run: built-in cases, the user's copy of a built-in variant, or a job file.
    enum class Subject : std::uint8_t { Cases, Copy, JobFile };

    WorkloadForm();

    void setSubject(Subject subject);
    /// Takes the Sizes field out of the form, for a page that shows it elsewhere. load() and store() still
    /// use the field.
    QWidget* takeSizes();
    void setInput(const QString& path) { input_->setText(path); }

    void load(const RunOptions& options) override;
    void store(RunOptions& options) const override;

signals:
    /// The user asked to edit a copy of this built-in variant, which is given as CASE:NAME.
    void copyWanted(const std::string& caseAndVariant);

private:
    void showFieldsThatApply();

    Subject subject_ = Subject::Cases;
    CaseTree* cases_ = new CaseTree;
    QLineEdit* source_ = nullptr;
    QLineEdit* types_ = nullptr;
    QLineEdit* sizes_ = nullptr;
    QLineEdit* input_ = nullptr;
    QLineEdit* column_ = nullptr;
    QWidget* data_ = nullptr;
    QLineEdit* seed_ = nullptr;
    QLineEdit* tolerance_ = nullptr;
    /// A field for each parameter of any built-in case, by the parameter's name.
    std::map<std::string, QLineEdit*> parameters_;
};

} // namespace kernelscope
