#include "workers/job_queue.hpp"

#include "formats/nvidia_log.hpp"

#include <QDateTime>

namespace kernelscope {
namespace {

constexpr std::uint64_t inputPieceBytes = 2 * MiB;

} // namespace

JobQueue::JobQueue() {
    idle_.setSingleShot(true);
    idle_.setInterval(std::chrono::minutes(5));
    connect(&idle_, &QTimer::timeout, this, &JobQueue::dropWorker);
}

void JobQueue::setKeepsWorker(bool keeps) {
    keepsWorker_ = keeps;
    if (!keeps && !isRunning()) {
        dropWorker();
    }
}

void JobQueue::dropWorker() {
    worker_.reset();
    sent_.clear();
    run_.reset();
    builds_.clear();
}

void JobQueue::start(std::shared_ptr<Campaign> campaign, std::string command) {
    campaign_ = std::move(campaign);
    command_ = std::move(command);
    finishedCount_ = 0;
    rejection_.reset();
    idle_.stop();
    startJob();
    announce();
}

void JobQueue::start(std::vector<Batch> batches) {
    start(std::make_shared<FixedCampaign>(std::move(batches)));
}

std::size_t JobQueue::jobCount() const {
    return finishedCount_ + (isRunning() ? 1 + campaign_->remainingJobs() : 0);
}

void JobQueue::startJob() {
    auto assignment = campaign_->next();
    if (const DeviceInfo* device = assignment ? assignment->device : nullptr; device != device_) {
        switchTo(device);
    }
    if (assignment) {
        job_ = std::move(assignment->job);
        row_ = Result::of(job_, *device_);
        sendNextRequest();
    }
}

void JobQueue::switchTo(const DeviceInfo* device) {
    device_ = device;
    job_ = {};
    if (device == nullptr) {
        return keepsWorker_ ? idle_.start() : dropWorker();
    }
    if (std::exchange(openDevice_, {device->index, device->name}) != std::pair(device->index, device->name)) {
        dropWorker();
    } else if (run_) {
        beginRecord(DeviceRates(run_->rates));
    }
}

void JobQueue::announce() {
    if (isRunning()) {
        emit jobStarted(row_);
    } else if (std::exchange(campaign_, nullptr)) {
        emit finished();
    }
}

// Each request is answered before the next is sent, so a loss is always the fault of the last one.
void JobQueue::sendNextRequest() {
    isMeasuringRates_ = false;
    if (!worker_) {
        return startWorker();
    }
    Request request = nextPieceOrRun();
    if (auto* run = std::get_if<request::Run>(&request)) {
        isMeasuringRates_ = run->wantsRatesFirst = !run_ && !job_.isCheck && !job_.isTrace;
    }
    worker_->send(request);
}

void JobQueue::startWorker() {
    worker_ = WorkerProcess::start(launcher_);
    sent_.clear();
    connect(worker_.get(), &WorkerProcess::replied, this, &JobQueue::handle);
    connect(worker_.get(), &WorkerProcess::lost, this, &JobQueue::handleLoss);
    worker_->send(request::OpenDevice::of(*device_));
}

Request JobQueue::nextPieceOrRun() {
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

void JobQueue::handle(const Reply& reply) {
    host_ = worker_->host();
    std::visit(
        Overloaded{[&](const reply::Done&) { sendNextRequest(); },
                   [&](const reply::Rates& measured) {
                       beginRecord(measured.rates);
                       sendNextRequest();
                   },
                   [&](const reply::Planned& planned) { row_ = isMeasuringRates_ ? row_ : planned.row; },
                   [&](const reply::Output& output) { emit outputReceived(output.piece); },
                   [&](const reply::Finished& done) {
                       // After an error, a context may be unusable, or its memory overwritten.
                       if (done.row.status == Status::RuntimeError || done.row.status == Status::Mismatch) {
                           worker_.reset();
                       }
                       finishJob(done.row);
                   },
                   [&](const reply::Printed& output) { emit printed(output.text); },
                   [&](const reply::Traced& traced) { emit passEnded(traced.pass); },
                   [&](const reply::Rejected& mistake) {
                       rejection_ = mistake.message;
                       row_.fail(Status::BuildFailed, mistake.message);
                       finishJob(row_);
                   },
                   [](const auto&) {}},
        reply);
}

void JobQueue::handleLoss(Status status, const std::string& cause) {
    worker_.reset();
    if (!isRunning()) {
        return;
    }
    if (isMeasuringRates_) {
        beginRecord({});
        sendNextRequest();
        emit warned(fmt::format("the copy rate of {} could not be measured: {}", row_.device, cause));
        return;
    }
    row_.fail(status, cause);
    finishJob(row_);
}

void JobQueue::beginRecord(const DeviceRates& rates) {
    RunRecord run = RunRecord::of(*device_, command_);
    run.host = host_;
    run.rates = rates;
    run_ = std::make_shared<RunRecord>(std::move(run));
}

void JobQueue::complete(Result& row) {
    row.host = host_;
    row.timestamp = QDateTime::currentDateTimeUtc().toString(Qt::ISODate).toStdString();
    row.run = run_;
    const DeviceRates rates = run_ ? run_->rates : DeviceRates();
    row.emptyLaunchUs = rates.emptyLaunchUs;
    if (row.gbPerS && rates.copyGbPerS) {
        row.percentOfCopy = 100 * *row.gbPerS / *rates.copyGbPerS;
    }
    if (row.build) {
        row.build = std::make_shared<Build>(withRegisters(*row.build, row.device + row.driver));
        auto& known = builds_[std::hash<std::string>()(row.build->source)];
        row.build = known = known && *known == *row.build ? known : row.build;
    }
}

void JobQueue::finishJob(Result row) {
    complete(row);
    ++finishedCount_;
    const bool endsRun = row.status == Status::Cancelled || rejection_;
    const std::vector<Result> rows = endsRun ? std::vector{row} : campaign_->digest(std::move(row));
    // The next job starts first, so that a listener that cancels finds the queue in a settled state.
    if (endsRun) {
        switchTo(nullptr);
    } else {
        startJob();
    }
    for (const Result& each : rows) {
        emit jobFinished(each);
    }
    announce();
}

void JobQueue::cancel() {
    if (isRunning()) {
        worker_.reset();
        row_.fail(Status::Cancelled, "the run was cancelled");
        finishJob(row_);
    }
}

} // namespace kernelscope
