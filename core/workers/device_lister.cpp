#include "workers/device_lister.hpp"

#include <QEventLoop>
#include <deque>

namespace kernelscope {
namespace {

// The first attempt uses the short timeout and retries use the long one. A working driver can be slow, for
// example on a machine with many sleeping GPUs.
constexpr std::chrono::seconds usualListingTime{5};
constexpr std::chrono::seconds longestListingTime{20};

} // namespace

std::string DeviceList::problem() const {
    std::vector<std::string> lines = warnings;
    if (!devices.empty() && !hasOpencl()) {
        lines.emplace_back(noDriverAdvice);
    }
    return fmt::to_string(fmt::join(lines, "\n"));
}

template <typename Asked>
void DeviceLister::askNewWorker(const Asked& query, std::chrono::seconds timeLimit,
                                const std::function<void(const typename Asked::Answer&)>& onReply,
                                const OnFailure& onFailure) {
    const std::uint64_t number = ++workersStarted_;
    workers_.try_emplace(number, route_, [this, number, onFailure](const WorkerLoss& loss) {
        workers_.erase(number);
        if (loss.isCutOff) {
            giveUp(loss.cause);
        } else {
            onFailure(loss.cause);
        }
    });
    WorkerClient& worker = workers_.at(number);
    worker.limitTime(timeLimit);
    worker.ask(query, [this, number, onReply](const typename Asked::Answer& answer) {
        host_ = workers_.at(number).host();
        workers_.erase(number);
        onReply(answer);
    });
}

void DeviceLister::start() {
    workers_.clear();
    faultsByDriver_.clear();
    listWithoutFaultyDrivers(usualListingTime, [this](const std::string& /*cause*/) { findFaultyDrivers(); });
}

void DeviceLister::listWithoutFaultyDrivers(std::chrono::seconds timeLimit, const OnFailure& onFailure) {
    query::ListDevices query;
    for (const auto& [driver, fault] : faultsByDriver_) {
        query.skippedDrivers.push_back(driver);
    }
    askNewWorker(query, timeLimit, std::bind_front(&DeviceLister::publish, this), onFailure);
}

void DeviceLister::publish(const reply::Devices& found) {
    DeviceList all;
    for (const auto& [driver, fault] : faultsByDriver_) {
        all.warnings.push_back(fmt::format("The OpenCL driver {} is left out: {}", driver, fault));
    }
    all.add({found.devices, found.warnings});
    for (DeviceInfo& device : all.devices) {
        device.route = route_;
        device.host = host_;
    }
    if (!route_.isLocal()) {
        Machine::of(route_).reserve();
        for (std::string& warning : all.warnings) {
            warning.insert(0, host_ + ": ");
        }
    }
    emit listed(all);
}

void DeviceLister::findFaultyDrivers() {
    askNewWorker(
        query::ListDrivers{}, longestListingTime,
        [this](const reply::Drivers& found) { tryEachDriver(found.names); },
        std::bind_front(&DeviceLister::giveUp, this));
}

void DeviceLister::tryEachDriver(const std::vector<std::string>& drivers) {
    for (const std::string& driver : drivers) {
        // The query names the drivers to skip, which are all but this one.
        query::ListDevices onlyThisDriver{drivers};
        std::erase(onlyThisDriver.skippedDrivers, driver);
        const auto onReply = [this](const reply::Devices& /*found*/) { listIfAllDriversAreTried(); };
        const auto onFailure = [this, driver](const std::string& cause) {
            faultsByDriver_[driver] = cause;
            listIfAllDriversAreTried();
        };
        askNewWorker(onlyThisDriver, longestListingTime, onReply, onFailure);
    }
    listIfAllDriversAreTried(); // If there is no driver at all, no callback will do this.
}

void DeviceLister::listIfAllDriversAreTried() {
    // A worker leaves `workers_` when it replies or fails.
    if (workers_.empty()) {
        listWithoutFaultyDrivers(longestListingTime, std::bind_front(&DeviceLister::giveUp, this));
    }
}

void DeviceLister::giveUp(const std::string& cause) {
    workers_.clear();
    std::string warning = cause;
    if (route_.isLocal()) {
        warning = "The devices could not be listed: " + cause;
    }
    emit listed({.warnings = {warning}});
}

void DeviceLister::cancel() {
    if (!workers_.empty() && !route_.isLocal()) {
        giveUp(fmt::format("waiting for \"{}\" was cancelled", route_.launcher));
    }
}

DeviceList listDevices(const std::vector<Route>& routes, const std::function<bool()>& isCancelled) {
    QEventLoop loop;
    std::deque<DeviceLister> listers;
    std::map<Route, DeviceList> lists;
    // Cancelling sends no signal, so this timer asks `isCancelled` while the loop waits.
    QTimer cancelPoll;
    for (const Route& route : routes) {
        DeviceLister& lister = listers.emplace_back(route);
        QObject::connect(&lister, &DeviceLister::listed, &loop, [&](const DeviceList& list) {
            lists[route] = list;
            if (lists.size() == routes.size()) {
                loop.quit();
            }
        });
        cancelPoll.callOnTimeout(&lister, [&] {
            if (isCancelled && isCancelled()) {
                lister.cancel();
            }
        });
        lister.start();
    }
    cancelPoll.start(std::chrono::milliseconds(100));
    loop.exec();

    DeviceList all;
    for (const Route& route : routes) {
        all.add(lists[route]);
    }
    return all;
}

} // namespace kernelscope

#include "moc_device_lister.cpp"
