#include "workers/job_queue.hpp"

#include "formats/nvidia_log.hpp"

#include <QDateTime>

namespace kernelscope {
namespace {

constexpr std::uint64_t inputPieceBytes = 2 * MiB;

} // namespace

void JobQueue::start(std::shared_ptr<Campaign> campaign, std::string command) {
    campaign_ = std::move(campaign);
    command_ = std::move(command);
    finishedCount_ = 0;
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
    worker_.reset();
    run_.reset();
    builds_.clear();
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
    const HostArray* values = job_.problem.data.values.get();
    isMeasuringRates_ = worker_ && !run_;
    if (!worker_) {
        worker_ = WorkerProcess::start();
        sentValues_ = nullptr;
        connect(worker_.get(), &WorkerProcess::replied, this, &JobQueue::handle);
        connect(worker_.get(), &WorkerProcess::lost, this, &JobQueue::handleLoss);
        worker_->send(request::OpenDevice::of(*device_));
    } else if (isMeasuringRates_) {
        worker_->send(request::MeasureRates{});
    } else if (values != nullptr && (values != sentValues_ || sentCount_ < values->size())) {
        const std::uint64_t first = values == sentValues_ ? sentCount_ : 0;
        const std::uint64_t count =
            std::min(inputPieceBytes / byteSize(values->type()), values->size() - first);
        worker_->send(
            request::Input{ArrayPiece::of(values->view().slice(first, count), first, values->size())});
        sentValues_ = values;
        sentCount_ = first + count;
    } else {
        worker_->send(request::Run{job_, values != nullptr});
    }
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
                   [](const auto&) {}},
        reply);
}

void JobQueue::handleLoss(Status status, const std::string& cause) {
    worker_.reset();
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
    const bool isCancelled = row.status == Status::Cancelled;
    const std::vector<Result> rows = isCancelled ? std::vector{row} : campaign_->digest(std::move(row));
    // The next job starts first, so that a listener that cancels finds the queue in a settled state.
    if (isCancelled) {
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
        row_.fail(Status::Cancelled, "the run was cancelled");
        finishJob(row_);
    }
}

} // namespace kernelscope
