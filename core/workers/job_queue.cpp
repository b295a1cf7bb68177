#include "workers/job_queue.hpp"

#include <QDateTime>

namespace kernelscope {
namespace {

constexpr std::uint64_t inputPieceBytes = 2 * MiB;

} // namespace

void JobQueue::start(std::vector<Batch> batches) {
    batches_ = std::move(batches);
    std::erase_if(batches_, [](const Batch& batch) { return batch.jobs.empty(); });
    // The baseline goes first, so that every other row can be set against it as it is written.
    if (const auto host =
            std::ranges::find_if(batches_, [](const Batch& batch) { return batch.device.isHost; });
        host != batches_.end()) {
        std::rotate(batches_.begin(), host, std::next(host));
    }
    hostMedians_.clear();
    batch_ = job_ = jobCount_ = finishedCount_ = 0;
    copyRate_.reset();
    for (const Batch& batch : batches_) {
        jobCount_ += batch.jobs.size();
    }
    startJob();
    announce();
}

void JobQueue::startJob() {
    if (isRunning()) {
        row_ = Result::of(job(), batches_[batch_].device);
        sendNextRequest();
    }
}

void JobQueue::announce() {
    if (isRunning()) {
        emit jobStarted(row_);
    } else if (!batches_.empty() || jobCount_ == 0) {
        batches_.clear();
        emit finished();
    }
}

// Each request is answered before the next is sent, so a loss is always the fault of the last one.
void JobQueue::sendNextRequest() {
    const HostArray* values = job().problem.data.values.get();
    isMeasuringCopyRate_ = worker_ && !copyRate_;
    if (!worker_) {
        worker_ = WorkerProcess::start();
        sentValues_ = nullptr;
        connect(worker_.get(), &WorkerProcess::replied, this, &JobQueue::handle);
        connect(worker_.get(), &WorkerProcess::lost, this, &JobQueue::handleLoss);
        const DeviceInfo& device = batches_[batch_].device;
        worker_->send(request::OpenDevice{device.index, device.name, device.isHost});
    } else if (isMeasuringCopyRate_) {
        worker_->send(request::MeasureCopyRate{});
    } else if (values != nullptr && (values != sentValues_ || sentCount_ < values->size())) {
        const std::uint64_t first = values == sentValues_ ? sentCount_ : 0;
        const std::uint64_t count =
            std::min(inputPieceBytes / byteSize(values->type()), values->size() - first);
        worker_->send(
            request::Input{ArrayPiece::of(values->view().slice(first, count), first, values->size())});
        sentValues_ = values;
        sentCount_ = first + count;
    } else {
        worker_->send(request::Run{job(), values != nullptr});
    }
}

void JobQueue::handle(const Reply& reply) {
    host_ = worker_->host();
    std::visit(Overloaded{[&](const reply::Done&) { sendNextRequest(); },
                          [&](const reply::CopyRate& rate) {
                              copyRate_ = rate.gbPerS;
                              sendNextRequest();
                          },
                          [&](const reply::Planned& planned) { row_ = planned.row; },
                          [&](const reply::Output& output) { emit outputReceived(output.piece); },
                          [&](const reply::Finished& done) {
                              // After an error, a context may be unusable, or its memory overwritten.
                              if (done.row.status == Status::RuntimeError ||
                                  done.row.status == Status::Mismatch) {
                                  worker_.reset();
                              }
                              finishJob(done.row);
                          },
                          [](const auto&) {}},
               reply);
}

void JobQueue::handleLoss(Status status, const std::string& cause) {
    worker_.reset();
    if (isMeasuringCopyRate_) {
        copyRate_ = 0;
        sendNextRequest();
        emit warned(fmt::format("the copy rate of {} could not be measured: {}", row_.device, cause));
        return;
    }
    row_.fail(status, cause);
    finishJob(row_);
}

void JobQueue::setAgainstHost(Result& row) {
    if (!row.medianUs || *row.medianUs <= 0) {
        return;
    }
    // The rest of a problem is the same throughout a run.
    const auto problem = std::tuple(row.caseName, row.type, row.size);
    if (batches_[batch_].device.isHost) {
        hostMedians_[problem] = *row.medianUs;
    }
    if (const auto host = hostMedians_.find(problem); host != hostMedians_.end()) {
        row.hostSpeedup = host->second / *row.medianUs;
    }
}

void JobQueue::finishJob(Result row) {
    row.host = host_;
    row.timestamp = QDateTime::currentDateTimeUtc().toString(Qt::ISODate).toStdString();
    if (row.gbPerS && copyRate_ > 0) {
        row.percentOfCopy = 100 * *row.gbPerS / copyRate_.value_or(1);
    }
    setAgainstHost(row);
    ++finishedCount_;
    if (row.status == Status::Cancelled) {
        batch_ = batches_.size();
    } else if (++job_ == batches_[batch_].jobs.size()) {
        ++batch_;
        job_ = 0;
        copyRate_.reset();
        worker_.reset();
    }
    // The next job starts first, so that a listener that cancels finds the queue in a settled state.
    startJob();
    emit jobFinished(row);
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
