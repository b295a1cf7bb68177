#include "workflows/active_run.hpp"

namespace kernelscope {

ActiveRun::ActiveRun(JobQueue& queue, std::shared_ptr<Campaign> campaign)
    : ActiveRun(queue, std::move(campaign), /*files=*/nullptr, /*command=*/"") {}

ActiveRun::ActiveRun(JobQueue& queue, std::shared_ptr<Campaign> campaign, std::unique_ptr<RunOutputs> files,
                     std::string command)
    : queue_(queue), campaign_(std::move(campaign)), files_(std::move(files)), command_(std::move(command)) {
    for (const Result& row : earlierRows()) {
        tally_.add(row.status);
    }
    connect(&queue, &JobQueue::jobFinished, this, [this](const Result& row) { tally_.add(row.status); });
    connect(&queue, &JobQueue::lostMachine, this,
            [this](const std::string& host, std::size_t jobsLeft) { tally_.noteLoss(host, jobsLeft); });
}

void ActiveRun::start(const std::string& name) {
    queue_.start(campaign_, command_, name);
}

std::string ActiveRun::defaultName() const {
    if (files_ && !files_->resultsFileName().empty()) {
        return files_->resultsFileName();
    }
    return "Run 1";
}

std::optional<Diagnostic> ActiveRun::finish() {
    if (files_) {
        if (std::optional<Diagnostic> failure = files_->finish()) {
            return failure;
        }
    }
    // A rejection is the mistake in a job file that ended the run.
    return queue_.rejection();
}

std::span<const Result> ActiveRun::earlierRows() const {
    if (!files_) {
        return {};
    }
    return files_->earlierRows();
}

} // namespace kernelscope
