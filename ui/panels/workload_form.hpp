#pragma once

#include "panels/case_tree.hpp"
#include "panels/option_form.hpp"

namespace kernelscope {

/// What to run, and on which data. It shows only the fields that apply.
class WorkloadForm : public OptionForm {
public:
    enum class Subject : std::uint8_t { Cases, Copy, JobFile };

    WorkloadForm();

    void setSubject(Subject subject);

    void load(const RunOptions& options) override;
    void store(RunOptions& options) const override;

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
    std::map<std::string, QLineEdit*> parameters_;
};

} // namespace kernelscope
