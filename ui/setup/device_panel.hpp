#pragma once

#include "style/text_label.hpp"
#include "workspace/workspace.hpp"

#include <QListView>

namespace kernelscope {

/// Shows the devices to tick, and says why any are missing.
class DevicePanel : public QWidget {
    Q_OBJECT

public:
    /// With `hasRoom`, more devices are listed at once and problems are given in full. Otherwise the latest
    /// problem is shortened, and the full text is in a tooltip.
    DevicePanel(Workspace& workspace, bool hasRoom);

signals:
    void deviceClicked(const kernelscope::DeviceInfo& device);

protected:
    void changeEvent(QEvent* event) override;

private:
    /// Gives the list a context menu, to reconnect or remove the machine of the current line.
    void addMachineMenu();
    void refresh();

    DeviceModel& devices_;
    bool hasRoom_;
    QListView* list_ = new QListView;
    TextLabel* summary_ = remark({}, "deviceSummary");
    TextLabel* problem_ = new TextLabel("deviceProblem", TextStyle::Body, Tone::Bad);
};

/// Asks for another machine, starting from `suggestion`, and lists its devices.
void askForMachine(DeviceModel& devices, const Route& suggestion, QWidget* parent);

} // namespace kernelscope
