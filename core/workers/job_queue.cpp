#include "workers/job_queue.hpp"

namespace kernelscope {

void JobQueue::start(std::shared_ptr<Campaign> campaign, std::string command, std::string runName) {
    campaign_ = std::move(campaign);
    command_ = std::move(command);
    runName_ = std::move(runName);
    rowCount_ = 0;
    rejection_.reset();
    // Every machine is held from the start, so that it keeps its login or allocation while it waits its turn.
    for (const DeviceInfo& machine : campaign_->machines()) {
        unfinished_.push_back({machine, Machine::takeOver(std::span(&machine, 1))});
    }
    startWaitingMachines();
}

void JobQueue::start(std::vector<Batch> batches) {
    start(std::make_shared<FixedCampaign>(std::move(batches)));
}

MachineQueue& JobQueue::queueOf(const Route& route) {
    const auto [entry, isNew] = queues_.try_emplace(route, *this, route, wrapper_);
    MachineQueue& queue = entry->second;
    if (isNew) {
        queue.setReusesWorker(reusesWorker_);
        connect(&queue, &MachineQueue::jobFinished, this, [this, &queue](Result row) {
            row.runName = runName_;
            ++rowCount_;
            if (!rejection_) {
                rejection_ = queue.rejection();
            }
            emit jobFinished(row);
        });
        connect(&queue, &MachineQueue::finished, this, [this, route] { endWorkOf(route); });
    }
    return queue;
}

void JobQueue::endWorkOf(const Route& route) {
    std::erase_if(unfinished_, [&](const MachineWork& work) { return work.machine.route == route; });
    if (rejection_) {
        cancel();
    }
    startWaitingMachines();
}

bool JobQueue::isHostBusy(const std::string& host) const {
    return std::ranges::any_of(
        unfinished_, [&](const MachineWork& work) { return work.hasStarted && work.machine.host == host; });
}

void JobQueue::startWaitingMachines() {
    if (unfinished_.empty()) {
        if (campaign_) {
            // The run is over. Without a campaign, a later call does not emit `finished` again.
            campaign_.reset();
            emit finished();
        }
        return;
    }
    // A machine that has started makes its own host busy, so this finds only one that is still waiting.
    const auto startable = std::ranges::find_if(
        unfinished_, [this](const MachineWork& work) { return !isHostBusy(work.machine.host); });
    if (startable == unfinished_.end()) {
        return;
    }
    startable->hasStarted = true;
    const std::shared_ptr<Campaign> campaign = campaign_;
    queueOf(startable->machine.route).start(campaign, command_);
    // start() may already have finished that machine or even the whole run, and so changed `unfinished_`. The
    // next startable machine is therefore looked for from the beginning, unless this run is over.
    if (campaign_ == campaign) {
        startWaitingMachines();
    }
}

void JobQueue::cancel() {
    std::erase_if(unfinished_, [](const MachineWork& work) { return !work.hasStarted; });
    // A listener may start the next run as soon as this one is over, and the loop must not cancel that run.
    const std::shared_ptr<Campaign> cancelled = campaign_;
    for (auto& [route, queue] : queues_) {
        if (campaign_ == cancelled) {
            queue.cancel();
        }
    }
}

void JobQueue::setReusesWorker(bool reuses) {
    reusesWorker_ = reuses;
    for (auto& [route, queue] : queues_) {
        queue.setReusesWorker(reuses);
    }
}

bool JobQueue::isRunning() const {
    return std::ranges::any_of(unfinished_, [this](const MachineWork& work) {
        return !work.hasStarted || queues_.at(work.machine.route).isRunning();
    });
}

std::size_t JobQueue::finishedCount() const {
    if (!campaign_) {
        return rowCount_;
    }
    return rowCount_ + campaign_->jobsWithoutRows();
}

std::size_t JobQueue::jobCount() const {
    std::size_t jobs = finishedCount();
    for (const MachineWork& work : unfinished_) {
        jobs += campaign_->remainingJobs(work.machine.route);
        if (work.hasStarted && queues_.at(work.machine.route).isRunning()) {
            ++jobs; // The running job is neither finished nor remaining.
        }
    }
    return jobs;
}

} // namespace kernelscope

#include "moc_job_events.cpp"
#include "moc_job_queue.cpp"
