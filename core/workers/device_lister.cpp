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

void DeviceLister::ask(const Request& request, std::chrono::seconds patience, const OnReply& onReply,
                       const OnLoss& onLoss) {
    WorkerProcess::Handle handle = WorkerProcess::start(route_);
    WorkerProcess* worker = handle.get();
    workers_[worker] = std::move(handle);
    const auto lose = [=, this](const std::string& cause) {
        if (workers_.contains(worker)) {
            const bool isCutOff = worker->isCutOff();
            workers_.erase(worker);
            isCutOff ? giveUp(cause) : onLoss(cause);
        }
    };
    connect(worker, &WorkerProcess::replied, this, [=, this](const Reply& reply) {
        if (!std::holds_alternative<reply::Printed>(reply)) {
            workers_.erase(worker);
            onReply(reply);
        }
    });
    connect(worker, &WorkerProcess::lost, this, [lose](Status, const std::string& cause) { lose(cause); });
    auto* deadline = new QTimer(worker);
    deadline->callOnTimeout(this,
                            [=] { lose(fmt::format("it gave no answer within {} s", patience.count())); });
    connect(worker, &WorkerProcess::greeted, this, [=, this] {
        host_ = worker->host();
        deadline->start(patience);
    });
    worker->send(request);
}

void DeviceLister::start() {
    workers_.clear();
    faultsByDriver_.clear();
    list(usualListingTime, [this](const std::string& /*cause*/) {
        ask(
            request::ListDrivers{}, longestListingTime,
            [this](const Reply& reply) { tryEachDriver(std::get<reply::Drivers>(reply).names); },
            std::bind_front(&DeviceLister::giveUp, this));
    });
}

void DeviceLister::list(std::chrono::seconds patience, const OnLoss& onLoss) {
    request::ListDevices request;
    std::vector<std::string> warnings;
    for (const auto& [driver, fault] : faultsByDriver_) {
        request.skippedDrivers.push_back(driver);
        warnings.push_back(fmt::format("The OpenCL driver {} is left out: {}", driver, fault));
    }
    const auto report = [this, warnings](const Reply& reply) {
        const auto& found = std::get<reply::Devices>(reply);
        DeviceList all{{}, warnings};
        all.add({found.devices, found.warnings});
        for (DeviceInfo& device : all.devices) {
            device.route = route_;
            device.host = host_;
        }
        if (!route_.isLocal()) {
            Machine::of(route_).reserve();
            std::ranges::for_each(all.warnings,
                                  [this](std::string& warning) { warning.insert(0, host_ + ": "); });
        }
        emit listed(all);
    };
    ask(request, patience, report, onLoss);
}

void DeviceLister::tryEachDriver(const std::vector<std::string>& drivers) {
    const auto listOnceAllAreTried = [this] {
        if (workers_.empty()) {
            list(longestListingTime, std::bind_front(&DeviceLister::giveUp, this));
        }
    };
    for (const std::string& driver : drivers) {
        request::ListDevices alone{drivers};
        std::erase(alone.skippedDrivers, driver);
        ask(
            alone, longestListingTime, [=](const Reply& /*reply*/) { listOnceAllAreTried(); },
            [=, this](const std::string& cause) {
                faultsByDriver_[driver] = cause;
                listOnceAllAreTried();
            });
    }
    listOnceAllAreTried();
}

void DeviceLister::giveUp(const std::string& cause) {
    workers_.clear();
    emit listed({{}, {route_.isLocal() ? "The devices could not be listed: " + cause : cause}});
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
    QTimer poll;
    for (const Route& route : routes) {
        DeviceLister& lister = listers.emplace_back(route);
        QObject::connect(&lister, &DeviceLister::listed, &loop, [&](const DeviceList& list) {
            lists[route] = list;
            if (lists.size() == routes.size()) {
                loop.quit();
            }
        });
        poll.callOnTimeout(&lister, [&] {
            if (isCancelled && isCancelled()) {
                lister.cancel();
            }
        });
        lister.start();
    }
    poll.start(std::chrono::milliseconds(100));
    loop.exec();

    DeviceList all;
    for (const Route& route : routes) {
        all.add(lists[route]);
    }
    return all;
}

} // namespace kernelscope

#include "moc_device_lister.cpp"
