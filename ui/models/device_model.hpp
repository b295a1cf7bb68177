#pragma once

#include "runs/run_options.hpp"
#include "workers/device_lister.hpp"

#include <QStandardItemModel>

namespace kernelscope {

/// The devices of all machines as a list to tick, with a heading for each machine if there are several. Every
/// page measures on the ticked ones.
class DeviceModel : public QStandardItemModel {
    Q_OBJECT

public:
    DeviceModel();

    /// Lists this machine's devices, and those behind `routes`. A route says how to start a worker on another
    /// machine, such as with "ssh gpu1".
    void start(const std::vector<Route>& routes);
    void addMachine(const Route& route);
    void removeMachine(const Route& route);
    /// Stops waiting for the machines that have not listed their devices yet.
    void cancelWaiting();
    /// Ticks the usable devices that `selectors` choose on these machines, as --device would. No selector
    /// gives the automatic choice. Other ticks stay. Throws NoDeviceError.
    void tick(const std::vector<Route>& routes, const std::vector<std::string>& selectors);
    void tickOnly(const std::vector<DeviceInfo>& devices);

    /// True while any machine, this one included, has not answered.
    [[nodiscard]] bool isListing() const;
    [[nodiscard]] bool isWaiting() const; ///< True while a remote machine has not answered.
    [[nodiscard]] bool hasSeveralMachines() const { return machines_.size() > 1; }
    /// What these machines have answered so far.
    [[nodiscard]] DeviceList found(const std::vector<Route>& routes) const;
    [[nodiscard]] bool lacksOpencl() const { return std::ranges::all_of(devices_, &DeviceInfo::isHost); }
    /// Null for a heading.
    [[nodiscard]] const DeviceInfo* deviceAt(int row) const;
    /// The machine of a device or of a heading. A negative `row` gives this machine.
    [[nodiscard]] Route routeAt(int row) const;
    /// The devices that can be ticked.
    [[nodiscard]] std::vector<DeviceInfo> usable() const;
    [[nodiscard]] std::vector<DeviceInfo> ticked() const;
    /// The first ticked device other than the host baseline.
    [[nodiscard]] std::optional<DeviceInfo> firstOpenclDevice() const;
    /// The host baseline on the first ticked OpenCL device's machine. Its name is empty until the devices are
    /// listed.
    [[nodiscard]] DeviceInfo host() const;
    /// The options that select the ticked devices. They use names where unique, since device numbers change
    /// with the installed drivers.
    [[nodiscard]] RunOptions options() const;
    /// Why devices are missing, and what to do about it.
    [[nodiscard]] QStringList problems() const;

signals:
    void changed();
    /// Every machine that start() was given has answered or failed.
    void started();
    /// A machine that was added later has answered or failed.
    void added(const QString& status);
    /// A problem has just occurred.
    void troubled(const QString& problem);

private:
    struct MachineEntry {
        Route route;
        std::unique_ptr<DeviceLister> lister;
        std::optional<DeviceList> list; ///< Empty until the machine answers or fails.
        std::string trouble;            ///< Why the connection was lost later. Empty while it holds.
    };

    /// Called when the connection to a machine is lost or comes up. `trouble` is empty when it comes up.
    void noteLink(const Route& route, const std::string& trouble);
    /// Stores a machine's answer. For a machine that was added after the start, ticks its default device.
    void takeList(const Route& route, const DeviceList& list);
    /// Makes the model's rows anew from `machines_`. Devices that were ticked stay ticked.
    void rebuild();
    static QStandardItem* headingOf(const MachineEntry& machine);

    std::vector<MachineEntry> machines_;
    std::vector<DeviceInfo> devices_; ///< The devices of all machines, in list order.
    bool hasStarted_ = false;
};

/// "NVIDIA H100", or "host (C++ baseline)".
QString shortNameOf(const DeviceInfo& device);
/// "GPU · 132 units · 79.2 GiB", or why it cannot be used.
QString gistOf(const DeviceInfo& device);
/// The device's label, and then a line for each of its properties.
QString propertiesOf(const DeviceInfo& device);

} // namespace kernelscope
