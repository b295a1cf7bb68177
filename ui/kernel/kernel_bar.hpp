#pragma once

#include "models/kernel_document.hpp"
#include "workspace/page.hpp"

#include <QLineEdit>
#include <QMenu>

namespace kernelscope {

/// The Kernel page's toolbar. The fields that override a job's values are here too, always in view, so that a
/// field on a hidden tab cannot change a run unnoticed.
class KernelBar : public QWidget {
public:
    /// `sizes` is the setup's field for sizes, which moves from the setup into this bar.
    KernelBar(Page& page, KernelDocument& kernel, QWidget* sizes);

    /// Shows only the fields that apply. `usesForm` means that the job is edited in a form and not as text,
    /// as for a source that was opened without a job file. The form has a field for sizes of its own.
    void arrangeFor(bool usesForm, bool isCaptured);
    /// The text of the Budget field, which limits the tuning of a job. Empty while the field is hidden.
    [[nodiscard]] std::string budget() const;
    /// Fills the Set and Group fields from the kernel.
    void showOverrides();

private:
    /// Lists the devices as entries to tick. Called each time that the menu opens.
    void fillDeviceMenu();
    void labelDeviceButton();

    Workspace& workspace_;
    KernelDocument& kernel_;
    QMenu* devices_ = new QMenu(this);
    QWidget* run_ = nullptr;
    QWidget* grade_ = nullptr;
    QWidget* check_ = nullptr;
    QWidget* tune_;
    QWidget* runInProgram_;
    QLineEdit* budget_ = new QLineEdit;
    QWidget* budgetRow_;
    QWidget* sizes_;
    /// The Set field, whose NAME=VALUES replace the job file's sizes and parameters.
    QLineEdit* assignments_ = new QLineEdit;
    QWidget* assignmentsRow_;
    /// The Group field, which replaces the job file's group. It shows only once a search's winner has filled
    /// it.
    QLineEdit* group_ = new QLineEdit;
    QWidget* groupRow_;
};

} // namespace kernelscope
