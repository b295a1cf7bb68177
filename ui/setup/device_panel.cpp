#include "setup/device_panel.hpp"

#include "setup/machine_dialog.hpp"
#include "widgets/buttons.hpp"
#include "widgets/layouts.hpp"

namespace kernelscope {
namespace {

/// Shortens a problem to its first line, or to what failed and the launcher's last line of output.
QString gistOfProblem(const QString& problem) {
    const QStringList lines = problem.split('\n');
    // If a process has ended after printing errors, the first line ends in these words, and its output
    // follows.
    if (lines.front().endsWith("its last output:")) {
        return lines.front().section(": ", 0, 0) + ": " + lines.back();
    }
    return lines.front();
}

} // namespace

void askForMachine(DeviceModel& devices, const Route& suggestion, QWidget* parent) {
    auto* dialog = new MachineDialog(suggestion, parent);
    QObject::connect(dialog, &MachineDialog::chosen, &devices, &DeviceModel::addMachine);
    dialog->open();
}

DevicePanel::DevicePanel(Workspace& workspace, bool hasRoom)
    : devices_(workspace.devices), hasRoom_(hasRoom) {
    list_->setObjectName("devices");
    list_->setAccessibleName("Devices");
    list_->setModel(&devices_);
    list_->setFrameShape(QFrame::NoFrame);
    list_->setSpacing(2);
    list_->setSelectionMode(QAbstractItemView::NoSelection);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setTextElideMode(Qt::ElideMiddle);
    auto* add = new ActionButton(workspace.commands[Command::AddMachine]);
    setLayout(columnOf({rowOf({heading("Devices"), BoxPart::gap(), add}), list_, summary_, problem_}, 0));
    addMachineMenu();
    refresh();

    connect(&devices_, &DeviceModel::changed, this, &DevicePanel::refresh);
    const auto emitClickedDevice = [this](const QModelIndex& index) {
        if (const DeviceInfo* device = devices_.deviceAt(index.row());
            device != nullptr && list_->hasFocus()) {
            emit deviceClicked(*device);
        }
    };
    connect(list_, &QListView::clicked, this, emitClickedDevice);
    connect(list_, &QListView::activated, this, emitClickedDevice);
}

void DevicePanel::addMachineMenu() {
    // A route says how to reach a machine: its launcher, and the worker's path there.
    const auto currentRoute = [this] { return devices_.routeAt(list_->currentIndex().row()); };
    list_->addActions({localAction(*this, "reconnectMachine", "refresh", "Connect again…",
                                   [this, currentRoute] { askForMachine(devices_, currentRoute(), this); }),
                       localAction(*this, "removeMachine", "close", "Remove machine",
                                   [this, currentRoute] { devices_.removeMachine(currentRoute()); })});
    list_->setContextMenuPolicy(Qt::ActionsContextMenu);
    const auto enableIfRemote = [this, currentRoute] {
        for (QAction* action : list_->actions()) {
            action->setEnabled(!currentRoute().isLocal());
        }
    };
    connect(list_, &QListView::pressed, this, enableIfRemote);
    connect(list_->selectionModel(), &QItemSelectionModel::currentChanged, this, enableIfRemote,
            Qt::QueuedConnection);
    connect(&devices_, &DeviceModel::changed, this, enableIfRemote);
}

void DevicePanel::refresh() {
    // Make the list as high as its rows, up to a limit beyond which it scrolls.
    const int mostRows = devices_.hasSeveralMachines() || hasRoom_ ? 7 : 4;
    const int rows = std::min(devices_.rowCount(), mostRows);
    list_->setVisible(rows > 0);
    const int rowHeight = std::max(list_->sizeHintForRow(rows - 1), 0) + (2 * list_->spacing());
    list_->setFixedHeight((rows * rowHeight) + space::tight);

    // Below the list, describe the first ticked device, as in "GPU · 132 units · 79.2 GiB".
    const std::vector<DeviceInfo> ticked = devices_.ticked();
    QString summary;
    if (devices_.isListing()) {
        summary = "Looking for devices…";
    } else if (!ticked.empty()) {
        summary = gistOf(ticked.front());
    }
    summary_->showText(summary);

    constexpr qsizetype longestInFull = 1500; // characters
    constexpr qsizetype longestGist = 250;
    const QStringList problems = devices_.problems();
    if (hasRoom_ || problems.empty()) {
        problem_->showText(problems.join("\n\n").left(longestInFull));
    } else {
        problem_->showText(gistOfProblem(problems.back()).left(longestGist));
    }
    problem_->setToolTip(plainToolTip(problems.join("\n\n")));
}

void DevicePanel::changeEvent(QEvent* event) {
    QWidget::changeEvent(event);
    if (event->type() == QEvent::FontChange) {
        refresh();
    }
}

} // namespace kernelscope

#include "moc_device_panel.cpp"
