#pragma once

#include "models/kernel_document.hpp"
#include "workspace/page.hpp"

#include <QLineEdit>
#include <QMenu>

namespace kernelscope {

/// The Kernel page's tools. It also holds whatever overrides the job, so that no hidden field can.
class KernelBar : public QWidget {
public:
    /// `sizes` is the setup's field.
    KernelBar(Page& page, KernelDocument& kernel, QWidget* sizes);

    /// The job form has a field for sizes of its own.
    void arrangeFor(bool usesForm, bool isExercise);
    /// Empty unless the user has given a job's search a budget.
    [[nodiscard]] std::string budget() const;

private:
    void listDevices();
    void nameDevices();

    Workspace& workspace_;
    KernelDocument& kernel_;
    QMenu* devices_ = new QMenu(this);
    QWidget* tune_;
    QLineEdit* budget_ = new QLineEdit;
    QWidget* budgetRow_;
    QWidget* sizes_;
    QLineEdit* assignments_ = new QLineEdit;
    QWidget* assignmentsRow_;
};

} // namespace kernelscope
