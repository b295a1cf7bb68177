#pragma once

#include "panels/case_tree.hpp"
#include "panels/option_form.hpp"

namespace kernelscope {

/// What to run, and on which data. It shows only the fields that apply.
class WorkloadForm : public OptionForm {
public:
    WorkloadForm();

    void load(const RunOptions& options) override;
    void store(RunOptions& options) const override;

private:
    void showFieldsThatApply();

    CaseTree* cases_ = new CaseTree;
    QLineEdit* types_ = nullptr;
    QLineEdit* sizes_ = nullptr;
    QLineEdit* input_ = nullptr;
    QLineEdit* column_ = nullptr;
    QWidget* data_ = nullptr;
    QLineEdit* seed_ = nullptr;
    std::map<std::string, QLineEdit*> parameters_;
};

} // namespace kernelscope
