#include "workers/machine.hpp"

#include <QCoreApplication>
#include <QPointer>

namespace kernelscope {
namespace {

/// Long enough to reuse the link for back-to-back runs, and short enough not to waste a cluster allocation.
constexpr std::chrono::seconds idleTime{10};
constexpr std::chrono::minutes reservedTime{5};

/// Shorter than WorkerProcess::longestSilence, so that a dead link is not reported as a job timeout.
constexpr std::chrono::seconds longestLinkSilence{20};

} // namespace

MachineNews& MachineNews::instance() {
    static MachineNews news;
    return news;
}

class Machine::RelayedConnection : public Connection {
public:
    explicit RelayedConnection(Machine& machine)
        : machine_(machine), number_(++machine.lastConnection_), hold_(machine.hold()) {
        machine.connections_[number_] = this;
    }

    void write(const QByteArray& bytes) override {
        if (!isCutOff_) {
            machine_.send({number_, bytes});
        }
    }

    [[nodiscard]] bool isOpen() const override { return machine_.isUp_; }
    [[nodiscard]] bool isCutOff() const override { return isCutOff_; }

    void cutOff(const std::string& cause) {
        isCutOff_ = true;
        emit ended(Status::RuntimeError, cause);
    }

private:
    void hangUp() override {
        if (machine_.connections_.erase(number_) > 0) {
            machine_.send({number_, {}, true});
        }
        hold_.reset();
        deleteLater();
    }

    Machine& machine_;
    std::uint64_t number_;
    Hold hold_;
    bool isCutOff_ = false;
};

Machine::Machine(Route route) : QObject(QCoreApplication::instance()), route_(std::move(route)) {
    for (QTimer* timer : {&untilReport_, &untilDrop_, &reservation_}) {
        timer->setSingleShot(true);
    }
    untilReport_.callOnTimeout(this, &Machine::reportWaiting);
    for (QTimer* timer : {&untilDrop_, &reservation_}) {
        timer->callOnTimeout([this] {
            if (holds_ == 0 && !reservation_.isActive()) {
                drop();
            }
        });
    }
}

Machine& Machine::of(const Route& route) {
    for (Machine* known : QCoreApplication::instance()->findChildren<Machine*>(Qt::FindDirectChildrenOnly)) {
        if (known->route_ == route) {
            return *known;
        }
    }
    return *new Machine(route);
}

Machine::Hold Machine::hold() {
    ++holds_;
    return {nullptr, [self = QPointer(this)](void* /*nothing*/) {
                if (self && --self->holds_ == 0) {
                    // If the link is not up yet, drop it at once to give up the place in the cluster's queue.
                    self->isUp_ ? self->untilDrop_.start(idleTime) : self->drop();
                }
            }};
}

void Machine::reserve() {
    reservation_.start(reservedTime);
}

Machine::Hold Machine::takeOver(std::span<const DeviceInfo> devices) {
    const auto holds = std::make_shared<std::vector<Hold>>();
    for (const DeviceInfo& device : devices) {
        if (!device.route.isLocal()) {
            holds->push_back(of(device.route).hold());
            of(device.route).reservation_.stop();
        }
    }
    return holds;
}

Connection::Handle Machine::openConnection() {
    Connection::Handle connection(new RelayedConnection(*this));
    if (!link_) {
        launch(false);
    }
    return connection;
}

void Machine::launch(bool searchesPath) {
    const std::string usual =
        searchesPath ? "kernelscope-worker" : ProcessConnection::workerPath().toStdString();
    QStringList command;
    for (const std::string& word : route_.commandFor(route_.workerPath.empty() ? usual : route_.workerPath)) {
        command.append(QString::fromStdString(word));
    }
    launcher_ = new ProcessConnection(command, ProcessConnection::Kind::Launcher);
    link_ = WorkerProcess::over(Connection::Handle(launcher_), longestLinkSilence);
    connect(launcher_, &ProcessConnection::spoke, this, [this] {
        if (!untilReport_.isActive()) {
            reportWaiting();
        }
    });
    connect(link_.get(), &WorkerProcess::greeted, this, &Machine::arrive);
    connect(link_.get(), &WorkerProcess::replied, this, &Machine::deliver);
    connect(link_.get(), &WorkerProcess::lost, this,
            [this, searchesPath](Status /*status*/, const std::string& cause) {
                fail(cause, !searchesPath && route_.workerPath.empty());
            });
    untilReport_.start(std::chrono::seconds(1));
}

void Machine::reportWaiting() {
    if (!link_ || isUp_) {
        return;
    }
    const std::string words = split(launcher_->lastWords(), '\n').back();
    const std::string report =
        fmt::format("Waiting for \"{}\"{}{}", route_.launcher, words.empty() ? "" : ": ", words);
    if (std::exchange(lastReport_, report) != report) {
        emit MachineNews::instance().waiting(report);
    }
}

void Machine::arrive() {
    isUp_ = true;
    launcher_->setEndsByItself();
    for (const request::Relay& message : std::exchange(unsent_, {})) {
        link_->send(message);
    }
    emit MachineNews::instance().linkChanged(route_, "");
    if (const std::string banner = link_->banner(); !banner.empty()) {
        emit MachineNews::instance().warned(
            fmt::format("\"{}\" printed a banner on standard output, which is ignored: {}", route_.launcher,
                        excerpt(banner)));
    }
    if (!std::exchange(lastReport_, "").empty()) {
        emit MachineNews::instance().arrived(fmt::format("Connected to {}", link_ -> host()));
    }
}

void Machine::send(const request::Relay& message) {
    isUp_ ? link_->send(message) : unsent_.push_back(message);
}

void Machine::deliver(const Reply& reply) {
    if (const auto* data = std::get_if<reply::Relayed>(&reply);
        data != nullptr && connections_.contains(data->connection)) {
        emit connections_[data->connection]->received(data->bytes);
    } else if (const auto* end = std::get_if<reply::ConnectionEnded>(&reply);
               end != nullptr && connections_.contains(end->connection)) {
        emit connections_[end->connection]->ended(end->status, end->cause);
    }
}

void Machine::fail(const std::string& cause, bool mayRetry) {
    // Shells, env and srun all name the program that they could not find. tcsh then exits with only 1.
    const std::string words = launcher_->lastWords();
    const std::string name =
        route_.workerPath.empty() ? "kernelscope-worker" : split(route_.workerPath, '/').back();
    const bool lacksWorker = !isUp_ && std::ranges::any_of(split(words, '\n'), [&](const std::string& line) {
        return line.find(name) != std::string::npos &&
               (cause.find("status 127") != std::string::npos ||
                line.find("No such file") != std::string::npos || line.ends_with("Command not found."));
    });
    if (lacksWorker && mayRetry) {
        return launch(true);
    }

    std::string message = fmt::format("\"{}\" did not start a worker: {}", route_.launcher, cause);
    if (isUp_) {
        message =
            fmt::format("the link to {} through \"{}\" was lost: {}", link_->host(), route_.launcher, cause);
    } else if (lacksWorker) {
        message = fmt::format("\"{}\" cannot start the worker; install KernelScope there, or give the "
                              "worker's path (--worker): {}",
                              route_.launcher, words);
    } else if (const std::string banner = link_->banner(); !banner.empty()) {
        message += "; on standard output it printed " + excerpt(banner);
    }
    drop();
    emit MachineNews::instance().linkChanged(route_, message);
    // An owner may hang up any connection during this loop. That is safe, since deletion is deferred.
    for (const auto& [number, connection] : std::exchange(connections_, {})) {
        connection->cutOff(message);
    }
}

void Machine::drop() {
    link_.reset();
    launcher_ = nullptr;
    isUp_ = false;
    unsent_.clear();
    lastReport_.clear();
}

} // namespace kernelscope

#include "moc_machine.cpp"
