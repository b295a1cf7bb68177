#include "models/run_controller.hpp"

#include "cases/expansion.hpp"
#include "models/background.hpp"
#include "setup/sweep_builder.hpp"
#include "style/plain_text.hpp"

namespace kernelscope {

RunController::RunController(ResultsModel& results) : results_(results) {
    connect(&queue_, &JobQueue::jobStarted, this, [this](const Result& row) {
        emit progressed(static_cast<int>(queue_.finishedCount()), static_cast<int>(queue_.jobCount()),
                        withComment(fmt::format("Running {} on {}", row.label(), row.device)));
    });
    connect(&queue_, &JobQueue::jobFinished, this, [this](const Result& row) {
        tally_.add(row.status);
        results_.append({row});
        if (row.status != Status::Cancelled && (!writesCsv_ || outputs_->failure())) {
            emit measured();
        }
    });
    connect(&queue_, &JobQueue::warned, this, &RunController::warned);
    connect(&queue_, &JobQueue::finished, this, &RunController::finish);
}

void RunController::start(const RunOptions& options, const std::vector<DeviceInfo>& devices,
                          const OutputOptions& outputs) {
    if (isRunning()) {
        return;
    }
    tally_ = {};
    writesCsv_ = !outputs.csv.empty();
    comment_ = trimmed(options.comment);
    elapsed_.start();
    preparation_ = new QObject(this);
    emit progressed(0, 0, withComment("Preparing the jobs"));
    inBackground(
        preparation_, [options, devices] { return expandSweep(buildSweep(options), devices); },
        [this, outputs](std::vector<Batch> batches) { launch(std::move(batches), outputs); },
        [this](const std::string& message) { abandon(message); });
}

void RunController::launch(std::vector<Batch> batches, const OutputOptions& outputs) {
    try {
        outputs_ = std::make_unique<RunOutputs>(outputs, batches, queue_);
    } catch (const InputError& error) {
        return abandon(error.what());
    }
    std::exchange(preparation_, nullptr)->deleteLater();
    queue_.start(std::move(batches));
}

void RunController::abandon(const std::string& message) {
    std::exchange(preparation_, nullptr)->deleteLater();
    emit failed(message);
    emit finished("Nothing was run");
}

void RunController::cancel() {
    if (preparation_ != nullptr) {
        delete std::exchange(preparation_, nullptr);
        emit finished("Cancelled");
    }
    queue_.cancel();
}

void RunController::finish() {
    if (const auto failure = std::exchange(outputs_, nullptr)->failure()) {
        emit failed(*failure);
    }
    results_.settle();
    emit finished(withComment(
        fmt::format("{} in {:.1f} s", tally_.summary(), static_cast<double>(elapsed_.elapsed()) / 1000)));
}

QString RunController::withComment(const std::string& status) const {
    return qt(comment_.empty() ? status : comment_ + "  |  " + status);
}

} // namespace kernelscope
