#pragma once

#include "runs/run_options.hpp"
#include "style/tone_label.hpp"
#include "workers/device_lister.hpp"

#include <QListWidget>

namespace kernelscope {

/// The devices to tick, under their machines if there are several, and why some may be missing.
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
    [[nodiscard]] bool isWaiting() const; ///< For another machine.
    [[nodiscard]] DeviceList found(const std::vector<Route>& routes) const;
    [[nodiscard]] bool lacksOpencl() const { return std::ranges::all_of(devices_, &DeviceInfo::isHost); }
    [[nodiscard]] std::vector<DeviceInfo> ticked() const;
    [[nodiscard]] std::optional<DeviceInfo> firstOpenclDevice() const;

    /// The baseline beside the first ticked device. It has no name until the devices are listed.
    [[nodiscard]] DeviceInfo host() const;

    /// For a command line. Devices go by name where that is unique, since numbers change with the drivers.
    [[nodiscard]] RunOptions options() const;

signals:
    void changed();
    /// Every machine that start() was given has answered or failed.
    void started();
    /// The same for one that was added later.
    void added(const QString& status);
    void described(const QString& properties);

private:
    struct Entry {
        Route route;
        std::unique_ptr<DeviceLister> lister;
        std::optional<DeviceList> list; ///< Nothing while it is asked.
        std::string trouble;            ///< Why its link went down after that.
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
    std::vector<DeviceInfo> devices_; ///< Of all machines, as the list shows them.
    bool hasStarted_ = false;
    QListWidget* list_ = new QListWidget;
    QLabel* summary_;
    ToneLabel* problem_;
};

} // namespace kernelscope
