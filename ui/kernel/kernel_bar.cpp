#include "kernel/kernel_bar.hpp"

#include "kernel/job_form.hpp"
#include "style/icons.hpp"
#include "style/plain_text.hpp"
#include "widgets/buttons.hpp"
#include "widgets/layouts.hpp"

namespace kernelscope {

KernelBar::KernelBar(Page& page, KernelDocument& kernel, QWidget* sizes)
    : workspace_(page.workspace()), kernel_(kernel), tune_(new ActionButton(page.action(Command::Tune))),
      runInProgram_(new ActionButton(page.action(Command::RunInProgram))),
      budgetRow_(widgetOf(rowOf({new QLabel("Budget"), budget_}, space::tight))),
      sizes_(widgetOf(rowOf({new QLabel("Sizes"), sizes}, space::tight))),
      assignmentsRow_(widgetOf(rowOf({new QLabel("Set"), assignments_}, space::tight))),
      groupRow_(widgetOf(rowOf({new QLabel("Group"), group_}, space::tight))) {
    setObjectName("toolbar");
    // The widths are multiples of the font's height, so that they follow the text size.
    const int fieldWidth = 11 * fontMetrics().height();
    sizes->setFixedWidth(fieldWidth * 4 / 5);
    assignmentsRow_->setMaximumWidth(2 * fieldWidth);
    assignments_->setObjectName("set");
    assignments_->setAccessibleName("Set");
    assignments_->setPlaceholderText("such as TILE=16");
    assignments_->setToolTip("Sizes and parameters that replace the job file's, such as: TILE=8,16 W=64");
    group_->setObjectName("winnerGroup");
    group_->setAccessibleName("Group");
    group_->setToolTip("The group that replaces the job's. Empty it to go back to that.");
    group_->setFixedWidth(fieldWidth / 3);
    groupRow_->hide();
    budget_->setMaximumWidth(fieldWidth * 3 / 5);
    budget_->setObjectName("budget");
    budget_->setAccessibleName("Budget");
    budget_->setPlaceholderText("such as 5min");
    budget_->setToolTip("How long Tune searches at each size: a number of candidates, or a time such as 90s, "
                        "10min or 2h. If it is empty, Tune tries up to 200 candidates.");
    devices_->setIcon(iconNamed("memory"));
    devices_->menuAction()->setToolTip("The devices to run on");
    labelDeviceButton();

    const auto button = [&](Command command) { return new ActionButton(page.action(command)); };
    const auto iconButton = [&](Command command) {
        return new ActionButton(page.action(command), ActionButton::Look::IconOnly);
    };
    run_ = new ActionButton(page.action(Command::RunKernel), ActionButton::Look::Primary);
    grade_ = new ActionButton(page.action(Command::Grade), ActionButton::Look::Primary);
    check_ = button(Command::Check);
    // The Set field has a large stretch factor, so that it grows before the gaps do.
    setLayout(rowOf({run_,
                     grade_,
                     tune_,
                     check_,
                     runInProgram_,
                     button(Command::Cancel),
                     BoxPart::gap(),
                     new ActionButton(devices_->menuAction()),
                     sizes_,
                     {assignmentsRow_, 100},
                     groupRow_,
                     budgetRow_,
                     BoxPart::gap(),
                     iconButton(Command::NewKernel),
                     iconButton(Command::OpenKernel),
                     button(Command::SaveKernel),
                     iconButton(Command::SaveKernelAs),
                     iconButton(Command::CloseKernel)},
                    space::tight));

    connect(&workspace_.devices, &DeviceModel::changed, this, &KernelBar::labelDeviceButton);
    connect(devices_, &QMenu::aboutToShow, this, &KernelBar::fillDeviceMenu);
    // The Set field shows a newly opened kernel's assignments, and passes the user's edits back to it.
    connect(&kernel, &KernelDocument::replaced, this, &KernelBar::showOverrides);
    connect(group_, &QLineEdit::textEdited, this,
            [this](const QString& text) { kernel_.setGroup(text.trimmed().toStdString()); });
    connect(assignments_, &QLineEdit::textEdited, this, [this](const QString& text) {
        std::vector<std::string> assignments;
        for (const QString& assignment : splitAssignments(text)) {
            assignments.push_back(assignment.toStdString());
        }
        kernel_.setAssignments(assignments);
    });
}

void KernelBar::showOverrides() {
    assignments_->setText(qt(fmt::to_string(fmt::join(kernel_.assignments(), " "))));
    assignments_->setCursorPosition(0);
    if (!kernel_.assignments().empty()) {
        assignmentsRow_->show();
    }
    group_->setText(qt(kernel_.group()));
    groupRow_->setVisible(!kernel_.group().empty());
}

void KernelBar::arrangeFor(bool usesForm, bool isCaptured) {
    const bool isExercise = kernel_.isExercise();
    run_->setVisible(!isExercise);
    grade_->setVisible(isExercise);
    check_->setVisible(!isExercise);
    tune_->setVisible(!isExercise);
    // A captured job's data decides its sizes.
    runInProgram_->setVisible(isCaptured);
    sizes_->setVisible(!usesForm && !isCaptured && !isExercise);
    // A copy of a built-in variant has no job, and an exercise's is not the student's to change.
    const bool hasJob = kernel_.variant().empty() && !isExercise;
    // The form has its own fields for these values, so Set is shown beside it only if it holds something.
    assignmentsRow_->setVisible(hasJob && (!usesForm || !assignments_->text().isEmpty()));
    budgetRow_->setVisible(hasJob);
}

std::string KernelBar::budget() const {
    if (budgetRow_->isHidden()) {
        return {};
    }
    return budget_->text().toStdString();
}

void KernelBar::labelDeviceButton() {
    const std::vector<DeviceInfo> ticked = workspace_.devices.ticked();
    QAction* button = devices_->menuAction();
    if (ticked.empty()) {
        button->setIconText("Choose a device");
    } else if (ticked.size() == 1) {
        button->setIconText(shortNameOf(ticked.front()));
    } else {
        button->setIconText(qt(counted(ticked.size(), "device")));
    }
}

void KernelBar::fillDeviceMenu() {
    devices_->clear();
    DeviceModel& model = workspace_.devices;
    for (int row = 0; row < model.rowCount(); ++row) {
        const QPersistentModelIndex index = model.index(row, 0);
        // Ticking the entry ticks the device in the model. A single & in its name would mark a shortcut.
        QAction* entry = devices_->addAction(
            model.item(row)->text().replace('&', "&&"), this, [&model, index](bool isTicked) {
                model.setData(index, isTicked ? Qt::Checked : Qt::Unchecked, Qt::CheckStateRole);
            });
        // A machine's heading and an unusable device cannot be ticked.
        entry->setEnabled(model.item(row)->isCheckable());
        entry->setCheckable(entry->isEnabled());
        entry->setChecked(model.item(row)->checkState() == Qt::Checked);
    }
    devices_->addSeparator();
    devices_->addAction(workspace_.commands[Command::AddMachine]);
}

} // namespace kernelscope
