#include "workers/machine.hpp"

#include <QCoreApplication>
#include <QPointer>

namespace kernelscope {
namespace {

/// How long an unused link stays up. That is long enough for back-to-back runs to reuse it, and short enough
/// not to waste a cluster allocation.
constexpr std::chrono::seconds idleTime{10};
constexpr std::chrono::minutes reservedTime{5};

/// Shorter than WorkerProcess::longestSilence, so that a dead link is not reported as a job timeout.
constexpr std::chrono::seconds longestLinkSilence{20};

} // namespace

MachineNews& MachineNews::instance() {
    static MachineNews news;
    return news;
}

/// A connection to one of the workers behind the machine's relay. All of these share the one link, so each
/// has a number that goes with its messages. The relay starts a worker when it sees a new number.
class Machine::RelayedConnection : public Connection {
public:
    explicit RelayedConnection(Machine& machine)
        : machine_(machine), number_(++machine.lastConnectionNumber_), hold_(machine.hold()) {
        machine.connections_[number_] = this;
    }

    void write(const QByteArray& bytes) override {
        if (!isCutOff_) {
            machine_.send({number_, bytes});
        }
    }

    [[nodiscard]] std::string describe() const override {
        return fmt::format("through \"{}\"", machine_.route_.launcher);
    }

    [[nodiscard]] bool isOpen() const override { return machine_.isUp_; }
    [[nodiscard]] bool isCutOff() const override { return isCutOff_; }

    /// Tells the connection's owner that the link has been lost.
    void cutOff(const std::string& cause) {
        isCutOff_ = true;
        emit ended(Status::RuntimeError, cause);
    }

private:
    void hangUp() override {
        // After the link was lost, the connection is no longer listed, and there is no relay to tell.
        if (machine_.connections_.erase(number_) > 0) {
            machine_.send({.connection = number_, .hangsUp = true});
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
    untilDrop_.callOnTimeout(this, &Machine::dropLinkIfUnused);
    reservation_.callOnTimeout(this, &Machine::dropLinkIfUnused);
}

Machine& Machine::of(const Route& route) {
    for (Machine* known : QCoreApplication::instance()->findChildren<Machine*>(Qt::FindDirectChildrenOnly)) {
        if (known->route_ == route) {
            return *known;
        }
    }
    return *new Machine(route); // The application owns it, as its parent.
}

Machine::Hold Machine::hold() {
    ++holds_;
    // A Hold points to nothing, and exists only for its deleter, which runs when its last copy is destroyed.
    // The Machine may have been destroyed by then, which the QPointer detects.
    const auto deleter = [machine = QPointer(this)](void* /*nothing*/) {
        if (machine) {
            machine->endHold();
        }
    };
    return {nullptr, deleter};
}

void Machine::endHold() {
    --holds_;
    if (holds_ > 0) {
        return;
    }
    if (isUp_) {
        untilDrop_.start(idleTime);
    } else {
        dropLink(); // The launcher is still waiting, so its place in a cluster's queue is given up at once.
    }
}

void Machine::dropLinkIfUnused() {
    if (holds_ == 0 && !reservation_.isActive()) {
        dropLink();
    }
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
    // The vector of Holds serves as one Hold: when its last copy goes, it releases them all.
    return holds;
}

Connection::Handle Machine::openConnection() {
    Connection::Handle connection(new RelayedConnection(*this));
    if (!link_) {
        launch(WorkerPlace::SamePathAsHere);
    }
    return connection;
}

void Machine::launch(WorkerPlace place) {
    std::string workerPath = route_.workerPath;
    if (workerPath.empty() && place == WorkerPlace::OnThePath) {
        workerPath = "kernelscope-worker";
    } else if (workerPath.empty()) {
        workerPath = ProcessConnection::workerPath().toStdString();
    }
    QStringList command;
    for (const std::string& word : route_.commandFor(workerPath)) {
        command.append(QString::fromStdString(word));
    }
    // `link_` owns the launcher's connection. `launcher_` is kept to read the launcher's error output.
    launcher_ = new ProcessConnection(command, ProcessConnection::Kind::Launcher);
    link_ = WorkerProcess::supervise(Connection::Handle(launcher_), longestLinkSilence);
    connect(launcher_, &ProcessConnection::errorOutputChanged, this, [this] {
        if (!untilReport_.isActive()) {
            reportWaiting();
        }
    });
    connect(link_.get(), &WorkerProcess::greeted, this, &Machine::handleLinkUp);
    connect(link_.get(), &WorkerProcess::replied, this, &Machine::deliver);
    connect(link_.get(), &WorkerProcess::lost, this,
            [this, place](Status /*status*/, const std::string& cause) { handleLinkLoss(cause, place); });
    untilReport_.start(std::chrono::seconds(1));
}

void Machine::reportWaiting() {
    if (!link_ || isUp_) {
        return;
    }
    std::string report = fmt::format("Waiting for \"{}\"", route_.launcher);
    const std::string lastLine = split(launcher_->errorOutput(), '\n').back();
    if (!lastLine.empty()) {
        report += ": " + lastLine;
    }
    if (report != lastReport_) {
        lastReport_ = report;
        emit MachineNews::instance().waiting(report);
    }
}

void Machine::handleLinkUp() {
    isUp_ = true;
    // From now on, hanging up closes the launcher's input and gives it time to exit cleanly.
    launcher_->setEndsByItself();
    for (const query::Relay& message : unsent_) {
        link_->send(message);
    }
    unsent_.clear();
    emit MachineNews::instance().linkChanged(route_, "");
    // A banner is text that came before the relay's first message, as from a login script.
    if (const std::string banner = link_->banner(); !banner.empty()) {
        emit MachineNews::instance().warned(
            fmt::format("\"{}\" printed a banner on standard output, which is ignored: {}", route_.launcher,
                        excerpt(banner)));
    }
    if (!lastReport_.empty()) {
        lastReport_.clear();
        const std::string news = "Connected to " + link_->host();
        emit MachineNews::instance().arrived(news);
    }
}

void Machine::send(const query::Relay& message) {
    if (isUp_) {
        link_->send(message);
    } else {
        unsent_.push_back(message);
    }
}

// A message may still arrive for a connection that has been hung up.
void Machine::deliver(const Reply& reply) {
    if (const auto* data = std::get_if<reply::Relayed>(&reply)) {
        if (connections_.contains(data->connection)) {
            emit connections_[data->connection]->received(data->bytes);
        }
    } else if (const auto* end = std::get_if<reply::ConnectionEnded>(&reply)) {
        if (connections_.contains(end->connection)) {
            emit connections_[end->connection]->ended(end->status, end->cause);
        }
    }
}

// Shells, env and srun all name the program that they could not find. Most shells then exit with status 127,
// but tcsh exits with 1, so the wording of the error message is accepted as evidence too.
bool Machine::isWorkerMissing(const std::string& cause) const {
    if (isUp_) {
        return false;
    }
    std::string name = "kernelscope-worker";
    if (!route_.workerPath.empty()) {
        name = split(route_.workerPath, '/').back();
    }
    const bool hasStatusForNotFound = cause.find("status 127") != std::string::npos;
    for (const std::string& line : split(launcher_->errorOutput(), '\n')) {
        const bool namesWorker = line.find(name) != std::string::npos;
        const bool saysNotFound =
            line.find("No such file") != std::string::npos || line.ends_with("Command not found.");
        if (namesWorker && (hasStatusForNotFound || saysNotFound)) {
            return true;
        }
    }
    return false;
}

std::string Machine::describeLoss(const std::string& cause) const {
    if (isUp_) {
        return fmt::format("the link to {} through \"{}\" was lost: {}", link_->host(), route_.launcher,
                           cause);
    }
    if (isWorkerMissing(cause)) {
        return fmt::format(
            "\"{}\" cannot start the worker; install KernelScope there, or give the worker's path "
            "(--worker): {}",
            route_.launcher, launcher_->errorOutput());
    }
    std::string message = fmt::format("\"{}\" did not start a worker: {}", route_.launcher, cause);
    if (const std::string banner = link_->banner(); !banner.empty()) {
        message += "; on standard output it printed " + excerpt(banner);
    }
    return message;
}

void Machine::handleLinkLoss(const std::string& cause, WorkerPlace place) {
    const bool mayTryThePath = place == WorkerPlace::SamePathAsHere && route_.workerPath.empty();
    if (mayTryThePath && isWorkerMissing(cause)) {
        launch(WorkerPlace::OnThePath);
        return;
    }
    const std::string message = describeLoss(cause);
    dropLink();
    emit MachineNews::instance().linkChanged(route_, message);
    // An owner may hang up any connection during this loop. That is safe, since deletion is deferred.
    const auto lostConnections = std::exchange(connections_, {});
    for (const auto& [number, connection] : lostConnections) {
        connection->cutOff(message);
    }
}

void Machine::dropLink() {
    link_.reset();
    launcher_ = nullptr;
    isUp_ = false;
    unsent_.clear();
    lastReport_.clear();
}

} // namespace kernelscope

#include "moc_machine.cpp"
