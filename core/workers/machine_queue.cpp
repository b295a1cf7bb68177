#include "workers/machine_queue.hpp"

#include "base/system.hpp"
#include "formats/nvidia_log.hpp"

#include <QDateTime>

namespace kernelscope {
namespace {

/// A job's arrays go to the worker in pieces of this size, so that neither side needs a second full copy.
constexpr std::uint64_t inputPieceBytes = 2 * MiB;

} // namespace

MachineQueue::MachineQueue(JobEvents& events, Route route, QStringList wrapper)
    : events_(events), route_(std::move(route)), wrapper_(std::move(wrapper)) {
    idleTimer_.setSingleShot(true);
    idleTimer_.setInterval(std::chrono::minutes(5));
    connect(&idleTimer_, &QTimer::timeout, this, &MachineQueue::dropWorker);
    connect(&builders_, &Builders::cutOff, this, [this](Status status, const std::string& cause) {
        handleLoss(status, cause, /*isCutOff=*/true);
    });
}

void MachineQueue::setReusesWorker(bool reuses) {
    reusesWorker_ = reuses;
    if (!reuses && !isRunning()) {
        dropWorker();
    }
}

void MachineQueue::dropWorker() {
    worker_.reset();
    sent_.clear();
    run_.reset();
    builds_.clear();
}

void MachineQueue::start(std::shared_ptr<Campaign> campaign, std::string command) {
    campaign_ = std::move(campaign);
    command_ = std::move(command);
    rejection_.reset();
    host_.clear();
    idleTimer_.stop();
    startJob();
    announce();
}

void MachineQueue::startJob(bool mayStartBuilders) {
    auto assignment = campaign_->next(route_);
    if (!assignment) {
        if (isRunning()) {
            switchTo(nullptr);
        }
        return;
    }
    if (assignment->device != device_) {
        switchTo(assignment->device);
    } else if (mayStartBuilders) {
        builders_.startUpTo(*device_, assignment->builders);
    }
    if (assignment->needsNewWorker) {
        worker_.reset();
    }
    job_ = std::move(assignment->job);
    wasPlanned_ = false;
    row_ = Result::of(job_, *device_);
    builders_.reduceTo(assignment->builderCapacity);
    if (assignment->pausesBuilders) {
        builders_.forgetOffers();
    }
    builders_.await(job_, [this](std::string log) {
        builderLog_ = std::move(log);
        callReferenceAndSend();
    });
}

void MachineQueue::callReferenceAndSend() {
    const auto onAnswer = [this](const PythonCaller::Outcome& outcome) {
        if (applyPythonOutcome(outcome, row_)) {
            sendNextQuery();
        } else {
            finishJob(row_);
        }
    };
    const bool waitsForPython = python_.startReference(job_, onAnswer);
    if (!waitsForPython) {
        sendNextQuery();
    }
}

bool MachineQueue::applyPythonOutcome(const PythonCaller::Outcome& outcome, Result& row) {
    if (!outcome.printed.empty()) {
        emit events_.printed(outcome.printed);
    }
    if (outcome.isMistake) {
        rejection_ = outcome.cause;
    }
    // wasInterrupted() means that this process got SIGINT or SIGTERM.
    if (outcome.failure && wasInterrupted()) { // The signal may have ended Python as well.
        row.fail(Status::Cancelled, "the run was cancelled");
    } else if (outcome.failure) {
        row.fail(*outcome.failure, outcome.cause);
    }
    row.addNote(outcome.verdict.note);
    if (outcome.verdict.isUnchecked) {
        row.status = Status::Unchecked;
    }
    return !outcome.failure;
}

void MachineQueue::verifyAndFinish(const Result& row) {
    const auto onVerified = [this, row](const PythonCaller::Outcome& outcome) {
        Result verified = row;
        applyPythonOutcome(outcome, verified);
        finishJob(verified);
    };
    // The worker has already found the output wrong, so there is nothing left to verify.
    if (row.status == Status::Mismatch) {
        Result explained = row;
        explained.addNote(python_.mismatchHint(job_));
        finishJob(explained);
        return;
    }
    const bool waitsForPython = isMeasured(row.status) && python_.startVerify(job_, onVerified);
    if (!waitsForPython) {
        finishJob(row);
    }
}

void MachineQueue::switchTo(const DeviceInfo* device) {
    device_ = device;
    job_ = {};
    builders_.dismiss();
    if (device == nullptr) {
        python_.forgetAnswer();
        if (reusesWorker_) {
            idleTimer_.start();
        } else {
            dropWorker();
        }
        return;
    }
    const std::pair identity(device->index, device->name);
    const bool isOtherDevice = identity != openDevice_;
    openDevice_ = identity;
    // Without a running worker, the next one may come from a new login or allocation, which may be on another
    // node of a cluster. The device's rates must then be measured again.
    const bool mayBeOtherNode = !worker_ && !route_.isLocal();
    if (isOtherDevice || mayBeOtherNode) {
        dropWorker();
    } else if (run_) {
        // The rates from the previous run still hold, but the record needs this run's command.
        const DeviceRates knownRates = run_->rates;
        makeRunRecord(knownRates);
    }
}

void MachineQueue::announce() {
    if (isRunning()) {
        emit events_.jobStarted(row_);
    } else if (campaign_) {
        campaign_.reset();
        emit finished();
    }
}

// Only one query is in flight at a time, so a lost worker can always be blamed on the latest one.
void MachineQueue::sendNextQuery() {
    isMeasuringRates_ = false;
    if (!worker_) {
        startWorker();
        return;
    }
    Query query = nextPieceOrRun();
    if (auto* run = std::get_if<query::Run>(&query)) {
        // Before the first job that is measured, the worker is asked for the device's rates, such as its copy
        // rate. The rows' percentages refer to those.
        isMeasuringRates_ = !run_ && job_.purpose == Purpose::Measure;
        run->wantsRatesFirst = isMeasuringRates_;
        // With `readsCopyRate`, the worker times a plain copy beside the job. If the device has no copy rate,
        // measuring it has presumably crashed a worker. The copy would then crash every later worker too, so
        // the jobs do without it.
        const bool hasCopyRate = run_ && run_->rates.copyGbPerS;
        if (!hasCopyRate) {
            run->job.method.readsCopyRate = false;
        }
    }
    worker_->send(query);
}

void MachineQueue::startWorker() {
    worker_ = WorkerProcess::start(route_, wrapper_);
    sent_.clear();
    connect(worker_.get(), &WorkerProcess::replied, this, &MachineQueue::handle);
    connect(worker_.get(), &WorkerProcess::lost, this, [this](Status status, const std::string& cause) {
        handleLoss(status, cause, worker_->isCutOff());
    });
    worker_->send(query::OpenDevice::of(*device_));
}

Query MachineQueue::nextPieceOrRun() {
    query::Run run{job_};
    // An array's slot is its position in arraysOf(). The worker stores the array under that number for later
    // jobs.
    const auto arrays = arraysOf(job_);
    for (std::size_t slot = 0; slot < arrays.size(); ++slot) {
        const std::shared_ptr<const HostArray>& values = *arrays[slot];
        if (!values) {
            continue;
        }
        SentArray& sent = sent_[slot];
        // The worker has all of this array, perhaps from an earlier job.
        if (sent.values == values && sent.elements == values->size()) {
            run.inputs.push_back(slot);
            continue;
        }
        if (sent.values != values) {
            sent = {.values = values, .elements = 0}; // It replaces the slot's earlier array.
        }
        const std::uint64_t first = sent.elements;
        const std::uint64_t count =
            std::min(inputPieceBytes / byteSize(values->type()), values->size() - first);
        sent.elements += count;
        return query::Input{slot, ArrayPiece::of(values->view().slice(first, count), first, values->size())};
    }
    return run;
}

void MachineQueue::handle(const Reply& reply) {
    host_ = worker_->host();
    // Done answers OpenDevice or a piece of an array. Rates comes in place of the job's row, so the job is
    // then sent again.
    if (std::holds_alternative<reply::Done>(reply)) {
        sendNextQuery();
    } else if (const auto* measured = std::get_if<reply::Rates>(&reply)) {
        makeRunRecord(measured->rates);
        sendNextQuery();
    } else if (const auto* planned = std::get_if<reply::Planned>(&reply)) {
        handlePlan(planned->row);
    } else if (const auto* output = std::get_if<reply::Output>(&reply)) {
        emit events_.outputReceived(output->piece);
    } else if (const auto* part = std::get_if<reply::ToVerify>(&reply)) {
        if (!job_.isBuiltIn()) {
            python_.collect(job_.user(), *part);
        }
    } else if (const auto* printed = std::get_if<reply::Printed>(&reply)) {
        emit events_.printed(printed->text);
    } else if (const auto* traced = std::get_if<reply::Traced>(&reply)) {
        emit events_.passEnded(traced->pass);
    } else if (const auto* done = std::get_if<reply::Finished>(&reply)) {
        handleFinished(done->row);
    } else if (const auto* rejected = std::get_if<reply::Rejected>(&reply)) {
        rejection_ = rejected->mistake;
        row_.fail(Status::BuildFailed, rejected->mistake);
        finishJob(row_);
    }
}

void MachineQueue::handlePlan(const Result& planned) {
    // While the worker measures rates or prepares a paired run, it also sends the plans of other jobs. Those
    // must not replace the running job's row.
    if (!isMeasuringRates_ && !job_.baseline) {
        row_ = planned;
    }
    // A user's job is planned a second time after its build. From then on the worker needs nothing from the
    // parent, so a search can take the time to choose its next candidates.
    if (wasPlanned_) {
        offerUpcomingJobs();
    }
    wasPlanned_ = true;
}

void MachineQueue::handleFinished(const Result& row) {
    // After an error, the worker's context may be unusable, or its memory overwritten.
    if (row.status == Status::RuntimeError || row.status == Status::Mismatch) {
        worker_.reset();
    }
    verifyAndFinish(row);
}

void MachineQueue::offerUpcomingJobs() {
    if (builders_.hasAny()) {
        builders_.offer(campaign_->upcoming(route_));
    }
}

void MachineQueue::handleLoss(Status status, const std::string& cause, bool isCutOff) {
    worker_.reset();
    if (!isRunning()) {
        return;
    }
    // `timeout` and Slurm's time limit also signal the worker. That is a cancellation, not a failed job.
    if (wasInterrupted()) {
        cancel();
        return;
    }
    // Do not reconnect automatically: someone may have ended the session or allocation on purpose.
    if (isCutOff) {
        if (const std::size_t left = campaign_->remainingJobs(route_); left > 0) {
            emit events_.lostMachine(host(), left);
        }
        row_.fail(status, cause);
        finishJob(row_, /*stopsMachine=*/true);
        return;
    }
    // The job itself has not failed, so it runs in a new worker, without rates.
    if (isMeasuringRates_) {
        makeRunRecord(DeviceRates());
        sendNextQuery();
        emit events_.warned(fmt::format("the copy rate of {} could not be measured: {}", row_.device, cause));
        return;
    }
    row_.fail(status, cause);
    finishJob(row_);
}

void MachineQueue::makeRunRecord(const DeviceRates& rates) {
    RunRecord run = RunRecord::of(*device_, command_);
    run.host = host();
    run.rates = rates;
    run_ = std::make_shared<RunRecord>(std::move(run));
}

void MachineQueue::completeRow(Result& row) {
    row.host = host();
    row.timestamp = QDateTime::currentDateTimeUtc().toString(Qt::ISODate).toStdString();
    row.run = run_;
    DeviceRates rates;
    if (run_) {
        rates = run_->rates;
    }
    row.emptyLaunchUs = rates.emptyLaunchUs;
    // If the worker has timed a copy beside the job, the row already has its throughput as a percentage of
    // that copy's. Otherwise the copy rate from the start of the run serves.
    if (!row.percentOfCopy) {
        row.setCopyRate(rates.copyGbPerS);
    }
    if (row.build) {
        row.build = completedBuildOf(row);
    }
}

std::shared_ptr<const Build> MachineQueue::completedBuildOf(const Result& row) {
    Build build = *row.build;
    if (build.log.empty()) {
        build.log = builderLog_; // A build from the driver's cache has no log.
    }
    // The device and driver are part of the key under which withRegisters() stores the log on disk.
    build = withRegisters(std::move(build), row.device + row.driver);

    // Reuse the object of an earlier row with the same source, if it still exists and is equal.
    std::weak_ptr<const Build>& latest = builds_[std::hash<std::string>()(build.source)];
    std::shared_ptr<const Build> shared = latest.lock();
    if (!shared || *shared != build) {
        shared = std::make_shared<Build>(std::move(build));
        latest = shared;
    }
    return shared;
}

void MachineQueue::finishJob(Result row, bool stopsMachine) {
    python_.cancel();
    builders_.stopWaiting();
    completeRow(row);
    // Builders compete with the worker for the host's cores, which would distort times from the host's clock.
    // So they start only after a job has been timed by the device's clock.
    const bool mayStartBuilders = worker_ && isMeasured(row.status) && row.clock == Clock::Device;
    const bool endsRun = stopsMachine || rejection_ || row.status == Status::Cancelled;
    std::vector<Result> rows;
    if (endsRun) {
        // The campaign never gets this row, so it is published here, after those that were held back.
        rows = campaign_->abandon(route_);
        rows.push_back(std::move(row));
        switchTo(nullptr);
    } else {
        offerUpcomingJobs(); // If the job failed to build, handlePlan() has not done this.
        rows = campaign_->digest(route_, row);
        startJob(mayStartBuilders);
    }
    // The rows go out only now, so that a listener that cancels finds the queue in a settled state.
    for (const Result& each : rows) {
        emit jobFinished(each);
    }
    announce();
}

void MachineQueue::cancel() {
    if (isRunning()) {
        worker_.reset();
        row_.fail(Status::Cancelled, "the run was cancelled");
        finishJob(row_, /*stopsMachine=*/true);
    }
}

} // namespace kernelscope

#include "moc_machine_queue.cpp"
