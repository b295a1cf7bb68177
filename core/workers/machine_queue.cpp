#include "workers/machine_queue.hpp"

#include "base/system.hpp"
#include "formats/nvidia_log.hpp"

#include <QDateTime>

namespace kernelscope {
namespace {

constexpr std::uint64_t inputPieceBytes = 2 * MiB;

} // namespace

MachineQueue::MachineQueue(JobEvents& events, Route route, QStringList wrapper)
    : events_(events), route_(std::move(route)), wrapper_(std::move(wrapper)) {
    idle_.setSingleShot(true);
    idle_.setInterval(std::chrono::minutes(5));
    connect(&idle_, &QTimer::timeout, this, &MachineQueue::dropWorker);
    connect(&builders_, &Builders::cutOff, this,
            [this](Status status, const std::string& cause) { handleLoss(status, cause, true); });
}

void MachineQueue::setKeepsWorker(bool keeps) {
    keepsWorker_ = keeps;
    if (!keeps && !isRunning()) {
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
    idle_.stop();
    startJob();
    announce();
}

void MachineQueue::startJob(bool holdsDevice) {
    auto assignment = campaign_->next(route_);
    if (const DeviceInfo* device = assignment ? assignment->device : nullptr; device != device_) {
        switchTo(device);
    } else if (assignment && holdsDevice) {
        builders_.hire(*device_, assignment->builders);
    }
    if (assignment) {
        if (assignment->needsNewWorker) {
            worker_.reset();
        }
        job_ = std::move(assignment->job);
        wasPlanned_ = false;
        row_ = Result::of(job_, *device_);
        builders_.keepAtMost(assignment->roomForBuilders);
        if (assignment->needsQuiet) {
            builders_.forgetOffers();
        }
        builders_.await(job_, [this](std::string log) {
            builderLog_ = std::move(log);
            findAnswerAndSend();
        });
    }
}

void MachineQueue::findAnswerAndSend() {
    const auto goOn = [this](const PythonCaller::Outcome& outcome) {
        acceptOutcome(outcome, row_) ? sendNextRequest() : finishJob(row_);
    };
    if (!python_.startReference(job_, goOn)) {
        sendNextRequest();
    }
}

bool MachineQueue::acceptOutcome(const PythonCaller::Outcome& outcome, Result& row) {
    if (!outcome.printed.empty()) {
        emit events_.printed(outcome.printed);
    }
    if (outcome.isMistake) {
        rejection_ = outcome.cause;
    }
    if (outcome.failure && wasInterrupted()) { // The signal may have ended Python as well.
        row.fail(Status::Cancelled, "the run was cancelled");
    } else if (outcome.failure) {
        row.fail(*outcome.failure, outcome.cause);
    }
    row.addNote(outcome.verdict.note);
    row.status = outcome.verdict.isUnchecked ? Status::Unchecked : row.status;
    return !outcome.failure;
}

void MachineQueue::verifyAndFinish(const Result& row) {
    const auto finish = [this, row](const PythonCaller::Outcome& outcome) {
        Result verified = row;
        acceptOutcome(outcome, verified);
        finishJob(verified);
    };
    if (row.status == Status::Mismatch) {
        Result explained = row;
        explained.addNote(python_.mismatchHint(job_));
        finishJob(explained);
    } else if (!isMeasured(row.status) || !python_.startCheck(job_, finish)) {
        finishJob(row);
    }
}

void MachineQueue::switchTo(const DeviceInfo* device) {
    device_ = device;
    job_ = {};
    builders_.dismiss();
    if (device == nullptr) {
        python_.forgetAnswer();
        return keepsWorker_ ? idle_.start() : dropWorker();
    }
    // A new link may lead to a different node, so the device rates must be measured again.
    if (std::exchange(openDevice_, {device->index, device->name}) != std::pair(device->index, device->name) ||
        (!worker_ && !route_.isLocal())) {
        dropWorker();
    } else if (run_) {
        beginRecord(DeviceRates(run_->rates));
    }
}

void MachineQueue::announce() {
    if (isRunning()) {
        emit events_.jobStarted(row_);
    } else if (std::exchange(campaign_, nullptr)) {
        emit finished();
    }
}

// Only one request is in flight at a time, so a lost worker can always be blamed on the latest one.
void MachineQueue::sendNextRequest() {
    isMeasuringRates_ = false;
    if (!worker_) {
        return startWorker();
    }
    Request request = nextPieceOrRun();
    if (auto* run = std::get_if<request::Run>(&request)) {
        isMeasuringRates_ = run->wantsRatesFirst = !run_ && job_.purpose == Purpose::Measure;
        // A copy that has brought one worker down would do so in every job.
        run->job.method.readsCopyRate &= run_ && run_->rates.copyGbPerS;
    }
    worker_->send(request);
}

void MachineQueue::startWorker() {
    worker_ = WorkerProcess::start(route_, wrapper_);
    sent_.clear();
    connect(worker_.get(), &WorkerProcess::replied, this, &MachineQueue::handle);
    connect(worker_.get(), &WorkerProcess::lost, this, [this](Status status, const std::string& cause) {
        handleLoss(status, cause, worker_->isCutOff());
    });
    worker_->send(request::OpenDevice::of(*device_));
}

Request MachineQueue::nextPieceOrRun() {
    request::Run run{job_};
    const auto arrays = arraysOf(job_);
    for (std::size_t slot = 0; slot < arrays.size(); ++slot) {
        const std::shared_ptr<const HostArray>& values = *arrays[slot];
        if (!values) {
            continue;
        }
        auto& [held, count] = sent_[slot];
        if (held != values || count < values->size()) {
            const std::uint64_t first = std::exchange(held, values) == values ? count : 0;
            count = std::min(first + (inputPieceBytes / byteSize(values->type())), values->size());
            return request::Input{
                slot, ArrayPiece::of(values->view().slice(first, count - first), first, values->size())};
        }
        run.inputs.push_back(slot);
    }
    return run;
}

void MachineQueue::handle(const Reply& reply) {
    host_ = worker_->host();
    std::visit(Overloaded{[&](const reply::Done&) { sendNextRequest(); },
                          [&](const reply::Rates& measured) {
                              beginRecord(measured.rates);
                              sendNextRequest();
                          },
                          [&](const reply::Planned& planned) { handlePlan(planned.row); },
                          [&](const reply::Output& output) { emit events_.outputReceived(output.piece); },
                          [&](const reply::Finished& done) {
                              // After an error, a context may be unusable, or its memory overwritten.
                              if (done.row.status == Status::RuntimeError ||
                                  done.row.status == Status::Mismatch) {
                                  worker_.reset();
                              }
                              verifyAndFinish(done.row);
                          },
                          [&](const reply::ToVerify& part) {
                              if (!job_.isBuiltIn()) {
                                  python_.collect(job_.user(), part);
                              }
                          },
                          [&](const reply::Printed& output) { emit events_.printed(output.text); },
                          [&](const reply::Traced& traced) { emit events_.passEnded(traced.pass); },
                          [&](const reply::Rejected& rejected) {
                              rejection_ = rejected.mistake;
                              row_.fail(Status::BuildFailed, rejected.mistake);
                              finishJob(row_);
                          },
                          [](const auto&) {}},
               reply);
}

// A user's job is planned again after its build. From then on the worker needs nothing from us, so a search
// can think about its next choice without keeping it waiting.
void MachineQueue::handlePlan(const Result& planned) {
    row_ = isMeasuringRates_ || job_.baseline ? row_ : planned;
    if (std::exchange(wasPlanned_, true)) {
        lookAhead();
    }
}

void MachineQueue::lookAhead() {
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
        return cancel();
    }
    // Do not reconnect automatically: someone may have ended the session or allocation on purpose.
    if (isCutOff) {
        if (const std::size_t left = campaign_->remainingJobs(route_); left > 0) {
            emit events_.lostMachine(host(), left);
        }
        row_.fail(status, cause);
        return finishJob(row_, true);
    }
    if (isMeasuringRates_) {
        beginRecord({});
        sendNextRequest();
        emit events_.warned(fmt::format("the copy rate of {} could not be measured: {}", row_.device, cause));
        return;
    }
    row_.fail(status, cause);
    finishJob(row_);
}

void MachineQueue::beginRecord(const DeviceRates& rates) {
    RunRecord run = RunRecord::of(*device_, command_);
    run.host = host();
    run.rates = rates;
    run_ = std::make_shared<RunRecord>(std::move(run));
}

void MachineQueue::complete(Result& row) {
    row.host = host();
    row.timestamp = QDateTime::currentDateTimeUtc().toString(Qt::ISODate).toStdString();
    row.run = run_;
    const DeviceRates rates = run_ ? run_->rates : DeviceRates();
    row.emptyLaunchUs = rates.emptyLaunchUs;
    if (!row.percentOfCopy) {
        row.setCopyRate(rates.copyGbPerS);
    }
    if (row.build) {
        Build build = *row.build;
        build.log = build.log.empty() ? builderLog_ : build.log;
        row.build = std::make_shared<Build>(withRegisters(std::move(build), row.device + row.driver));
        std::weak_ptr<const Build>& latest = builds_[std::hash<std::string>()(row.build->source)];
        const auto known = latest.lock();
        latest = row.build = known && *known == *row.build ? known : row.build;
    }
}

void MachineQueue::finishJob(Result row, bool isTheLast) {
    python_.cancel();
    builders_.stopWaiting();
    complete(row);
    // The host's clock would count the time for which builders keep the worker from its core.
    const bool holdsDevice = worker_ && isMeasured(row.status) && row.clock == Clock::Device;
    const bool endsRun = isTheLast || rejection_ || row.status == Status::Cancelled;
    if (!endsRun) {
        lookAhead(); // A job that did not build has not done so yet.
    }
    std::vector<Result> rows = endsRun ? campaign_->abandon(route_) : campaign_->digest(route_, row);
    // The next job starts first, so that a listener that cancels finds the queue in a settled state.
    if (endsRun) {
        rows.push_back(std::move(row));
        switchTo(nullptr);
    } else {
        startJob(holdsDevice);
    }
    for (const Result& each : rows) {
        emit jobFinished(each);
    }
    announce();
}

void MachineQueue::cancel() {
    if (isRunning()) {
        worker_.reset();
        row_.fail(Status::Cancelled, "the run was cancelled");
        finishJob(row_, true);
    }
}

} // namespace kernelscope

#include "moc_machine_queue.cpp"
