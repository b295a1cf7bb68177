#pragma once

#include "runs/run_options.hpp"
#include "style/tone_label.hpp"
#include "workers/device_lister.hpp"

#include <QListWidget>

namespace kernelscope {

/// Lists the devices to tick, grouped by machine if there are several, and says why any are missing.
class DevicePanel : public QWidget {
    Q_OBJECT

public:
    DevicePanel();

    /// Lists this machine's devices, and those behind `routes`.
    void start(const std::vector<Route>& routes);
    void askForMachine(const Route& suggestion);
    void cancelWaiting();

    /// Throws NoDeviceError.
    void tick(const std::vector<Route>& routes, const std::vector<std::string>& selectors);

    [[nodiscard]] bool isListing() const;
    [[nodiscard]] bool isWaiting() const; ///< True while a remote machine has not answered.
    [[nodiscard]] DeviceList found(const std::vector<Route>& routes) const;
    [[nodiscard]] bool lacksOpencl() const { return std::ranges::all_of(devices_, &DeviceInfo::isHost); }
    [[nodiscard]] std::vector<DeviceInfo> ticked() const;
    [[nodiscard]] std::optional<DeviceInfo> firstOpenclDevice() const;

    /// The host baseline on the first ticked OpenCL device's machine. Its name is empty until the devices are
    /// listed.
    [[nodiscard]] DeviceInfo host() const;

    /// The options that select the ticked devices. They use names where unique, since device numbers change
    /// with the installed drivers.
    [[nodiscard]] RunOptions options() const;

signals:
    void changed();
    /// Every machine that start() was given has answered or failed.
    void started();
    /// A machine that was added later has answered or failed.
    void added(const QString& status);
    void described(const QString& properties);

private:
    struct Entry {
        Route route;
        std::unique_ptr<DeviceLister> lister;
        std::optional<DeviceList> list; ///< Empty until the machine answers or fails.
        std::string trouble;            ///< Why the connection was lost after that, if it was.
    };

    void addMachineMenu();
    void noteLink(const Route& route, const std::string& trouble);
    void showProblems();
    void addMachine(const Route& route);
    void removeMachine(const Route& route);
    void takeList(const Route& route, const DeviceList& list);
    void rebuild();
    void addHeading(const Entry& machine);
    [[nodiscard]] const DeviceInfo* deviceAt(int row) const;
    void showSummary(int row);

    std::vector<Entry> machines_;
    std::vector<DeviceInfo> devices_; ///< The devices of all machines, in list order.
    bool hasStarted_ = false;
    QListWidget* list_ = new QListWidget;
    QLabel* summary_;
    ToneLabel* problem_;
};

} // namespace kernelscope
