#include "workers/job_queue.hpp"

namespace kernelscope {

void JobQueue::start(std::shared_ptr<Campaign> campaign, std::string command) {
    campaign_ = std::move(campaign);
    command_ = std::move(command);
    finishedCount_ = 0;
    rejection_.reset();
    for (const DeviceInfo& machine : campaign_->machines()) {
        shares_.push_back({machine, Machine::takeOver({&machine, 1})});
    }
    startWhatMay();
}

void JobQueue::start(std::vector<Batch> batches) {
    start(std::make_shared<FixedCampaign>(std::move(batches)));
}

MachineQueue& JobQueue::queueOf(const Route& route) {
    const auto [entry, isNew] = queues_.try_emplace(route, *this, route, wrapper_);
    MachineQueue& queue = entry->second;
    if (isNew) {
        queue.setKeepsWorker(keepsWorker_);
        connect(&queue, &MachineQueue::jobFinished, this, [this, &queue](const Result& row) {
            ++finishedCount_;
            rejection_ = rejection_ ? rejection_ : queue.rejection();
            emit jobFinished(row);
        });
        connect(&queue, &MachineQueue::finished, this, [this, route] { endShare(route); });
    }
    return queue;
}

void JobQueue::endShare(const Route& route) {
    std::erase_if(shares_, [&](const Share& share) { return share.machine.route == route; });
    if (rejection_) {
        cancel();
    }
    startWhatMay();
}

// Starts one share and then searches again, because starting a share can immediately end it or the whole run.
void JobQueue::startWhatMay() {
    const auto mayStart = [this](const Share& share) {
        return std::ranges::none_of(shares_, [&](const Share& each) {
            return each.hasStarted && each.machine.host == share.machine.host;
        });
    };
    if (const auto share = std::ranges::find_if(shares_, mayStart); share != shares_.end()) {
        share->hasStarted = true;
        const std::shared_ptr<Campaign> campaign = campaign_;
        queueOf(share->machine.route).start(campaign, command_);
        if (campaign_ == campaign) {
            startWhatMay();
        }
    } else if (shares_.empty() && std::exchange(campaign_, nullptr)) {
        emit finished();
    }
}

void JobQueue::cancel() {
    std::erase_if(shares_, [](const Share& share) { return !share.hasStarted; });
    // A listener may start the next run as soon as this one is over.
    const std::shared_ptr<Campaign> cancelled = campaign_;
    for (auto& [route, queue] : queues_) {
        if (campaign_ == cancelled) {
            queue.cancel();
        }
    }
}

void JobQueue::setKeepsWorker(bool keeps) {
    keepsWorker_ = keeps;
    for (auto& [route, queue] : queues_) {
        queue.setKeepsWorker(keeps);
    }
}

bool JobQueue::isRunning() const {
    return std::ranges::any_of(shares_, [this](const Share& share) {
        return !share.hasStarted || queues_.at(share.machine.route).isRunning();
    });
}

std::size_t JobQueue::jobCount() const {
    std::size_t jobs = finishedCount();
    for (const Share& share : shares_) {
        jobs += campaign_->remainingJobs(share.machine.route) +
                (share.hasStarted && queues_.at(share.machine.route).isRunning() ? 1 : 0);
    }
    return jobs;
}

} // namespace kernelscope

#include "moc_job_events.cpp"
#include "moc_job_queue.cpp"
