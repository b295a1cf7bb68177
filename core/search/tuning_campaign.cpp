#include "search/tuning_campaign.hpp"

#include "analysis/job_key.hpp"
#include "base/limits.hpp"

namespace kernelscope {
namespace {

/// The most candidates that a confirmation is offered from the searches of all sizes together. A size's
/// leaders are its fastest candidates.
constexpr std::size_t mostLeadersOfOtherSizes = 12;
/// The guess for the progress bar, if a search has not started and has no budget of candidates.
constexpr std::size_t usualJobsOfASearch = 80;

/// The candidates that the rows may stand for. The key is givenSettingsKey(), a text that is equal for the
/// rows of jobs with the same problem, parameters and dispatch.
std::map<std::string, std::size_t> candidatesByKey(const SearchSpace& space, std::span<const Result> rows) {
    std::map<std::string, std::size_t> byKey;
    for (const std::size_t candidate : space.candidatesFor(rows)) {
        byKey[givenSettingsKey(Result::of(space.jobOf(candidate), space.device()))] = candidate;
    }
    return byKey;
}

/// Whether `row` is from `job` on one of the devices. Unlike givenSettingsKey(), it compares the source and
/// the data too.
bool isResultOf(const Result& row, const Job& job, std::span<const DeviceInfo> devices) {
    std::vector<Batch> batches;
    for (const DeviceInfo& device : devices) {
        batches.push_back({device, {job}});
    }
    // This borrows the test of --resume, which returns the rows that belong to a job in `batches`.
    return !removeFinishedJobs(batches, std::span(&row, 1)).empty();
}

/// Whether two devices are so alike that their times can be compared, and that they refuse the same
/// candidates.
bool areOfOneKind(const DeviceInfo& one, const DeviceInfo& other) {
    return std::tie(one.name, one.driver, one.computeUnits, one.maxGroupSize, one.localMemoryBytes) ==
           std::tie(other.name, other.driver, other.computeUnits, other.maxGroupSize, other.localMemoryBytes);
}

} // namespace

const DeviceInfo& TuningCampaign::DeviceGroup::deviceOn(const Route& machine) const {
    return *std::ranges::find(devices, machine, &DeviceInfo::route);
}

std::vector<std::size_t> TuningCampaign::DeviceGroup::leadersOfAllSizes() const {
    std::vector<std::size_t> candidates;
    for (const auto& [rank, candidate] : leadersByRank) {
        if (candidates.size() < mostLeadersOfOtherSizes && std::ranges::count(candidates, candidate) == 0) {
            candidates.push_back(candidate);
        }
    }
    return candidates;
}

TuningCampaign::DeviceGroup& TuningCampaign::groupFor(const SearchSpace& space) {
    const DeviceInfo& device = space.device();
    for (DeviceGroup& group : groups_) {
        // A group has at most one device on each machine.
        const auto onSameMachine = std::ranges::find(group.devices, device.route, &DeviceInfo::route);
        if (onSameMachine != group.devices.end()) {
            if (onSameMachine->isSameAs(device)) {
                return group;
            }
        } else if (space.traits().canBeSplitAmongMachines && areOfOneKind(group.devices.front(), device)) {
            group.devices.push_back(device);
            return group;
        }
    }
    return groups_.emplace_back(DeviceGroup{{device}});
}

TuningCampaign::TuningCampaign(SearchSpaces spaces, const SearchRules& rules) : rules_(rules) {
    // The later devices of a group work on the spaces of the first, so their own spaces are dropped.
    for (std::shared_ptr<const SearchSpace>& space : spaces) {
        if (groupFor(*space).devices.front().isSameAs(space->device())) {
            spaces_.push_back(std::move(space));
        }
    }
    tasks_.reserve(spaces_.size()); // `work_` points to the tasks, so they must never move.
    for (const std::shared_ptr<const SearchSpace>& space : spaces_) {
        Task& task = tasks_.emplace_back(Task{space.get(), &groupFor(*space)});
        ++task.group->unfinishedSearches;
        for (const DeviceInfo& device : task.group->devices) {
            work_[device.route].searches.push_back(&task);
        }
    }
}

std::vector<Result> TuningCampaign::recall(std::span<const Result> rows) {
    if (rows.empty()) {
        return {};
    }
    std::vector<Result> own;
    for (Task& task : tasks_) {
        // A row's key names its candidate. The row is accepted only if that candidate's job would also have
        // the same source, data and device.
        const auto byKey = candidatesByKey(*task.space, rows);
        for (const Result& row : rows) {
            const auto found = byKey.find(givenSettingsKey(row));
            if (row.isOfSearch() && found != byKey.end() &&
                isResultOf(row, task.space->jobOf(found->second), task.group->devices)) {
                task.recalled.push_back({found->second, row});
                own.push_back(row);
            }
        }
    }
    return own;
}

std::string TuningCampaign::firstDifferingSetting(const Result& row) const {
    const Result own = Result::of(spaces_.front()->problemJob(), spaces_.front()->device());
    if (row.caseName != own.caseName) {
        return "case or job file";
    }
    if (!mayNameOneDevice(row.device, own.device)) {
        return "device";
    }
    if (row.source != own.source) {
        return "source or included file";
    }
    if (row.seed != own.seed) {
        return "seed";
    }
    if (row.size != own.size || row.sizes != own.sizes) {
        return "size";
    }
    if (row.cache != own.cache || row.copyBack != own.copyBack) {
        return "way of timing";
    }
    return "list of values, launch, input or reference";
}

Tuner& TuningCampaign::tunerOf(Task& task) const {
    if (!task.tuner) {
        task.tuner = std::make_unique<Tuner>(*task.space, rules_);
        const std::vector<CandidateRow> recalled = std::exchange(task.recalled, {});
        for (const CandidateRow& row : recalled) {
            task.tuner->recall(row);
        }
    }
    return *task.tuner;
}

std::vector<TuningOutcome> TuningCampaign::outcomes() const {
    std::vector<TuningOutcome> all;
    for (std::size_t index = 0; index < tasks_.size(); ++index) {
        const Task& task = tasks_[index];
        if (!task.tuner) {
            continue;
        }
        TuningOutcome outcome = task.tuner->outcome();
        outcome.space = index;
        // The description names only the group's first device so far.
        for (const DeviceInfo& other : std::span(task.group->devices).subspan(1)) {
            outcome.problem += " and " + other.label();
        }
        all.push_back(std::move(outcome));
    }
    return all;
}

std::string TuningCampaign::progress() const {
    std::set<const Task*> seen; // Several machines may be running one task.
    std::vector<std::string> parts;
    for (const auto& [route, work] : work_) {
        if (work.running != nullptr && !seen.contains(work.running)) {
            seen.insert(work.running);
            parts.push_back(work.running->tuner->progress());
        }
    }
    std::erase(parts, "");
    return fmt::to_string(fmt::join(parts, "; "));
}

std::vector<DeviceInfo> TuningCampaign::machines() const {
    std::vector<DeviceInfo> devices;
    for (const auto& [route, work] : work_) {
        if (!work.searches.empty()) {
            devices.push_back(work.searches.front()->group->deviceOn(route));
        }
    }
    return devices;
}

void TuningCampaign::reportIfSearched(Task& task) {
    if (task.isSearched || !task.tuner->isSearchOver()) {
        return;
    }
    task.isSearched = true;
    --task.group->unfinishedSearches;
    if (task.space->traits().sharesCandidatesAcrossSizes) {
        const std::vector<std::size_t> leaders = task.tuner->leaders(mostLeadersOfOtherSizes);
        for (std::size_t rank = 0; rank < leaders.size(); ++rank) {
            task.group->leadersByRank.emplace(rank, leaders[rank]);
        }
    }
}

std::optional<Job> TuningCampaign::nextConfirmationJob(const Route& machine) {
    MachineWork& work = work_.at(machine);
    std::erase_if(work.confirmations, [](const Task* task) { return task->tuner->isDone(); });
    for (Task* task : work.confirmations) {
        reportIfSearched(*task);
    }
    for (Task* task : work.confirmations) {
        // To name the best over all sizes, each size's confirmation also times the leaders of the other
        // sizes. So it waits for the searches of those sizes, unless its own search has already tried every
        // candidate.
        const bool waitsForOtherSizes = task->space->traits().sharesCandidatesAcrossSizes &&
                                        !task->tuner->hasTriedAll() && task->group->unfinishedSearches > 0;
        if (!task->isSearched || waitsForOtherSizes) {
            continue;
        }
        if (auto job = task->tuner->nextFinalist(machine, task->group->leadersOfAllSizes())) {
            work.running = task;
            return job;
        }
    }
    return std::nullopt;
}

std::optional<Campaign::Assignment> TuningCampaign::next(const Route& machine) {
    MachineWork& work = work_.at(machine);
    // A machine finishes its search first, even if the end of another search has made a confirmation ready.
    const bool isSearching = !work.searches.empty() && work.running == work.searches.front();
    std::optional<Job> job;
    if (!isSearching) {
        job = nextConfirmationJob(machine);
    }
    // If no confirmation is ready, go on with the searches in their order.
    while (!job && !work.searches.empty()) {
        work.running = work.searches.front();
        job = tunerOf(*work.running).nextCandidate(machine);
        if (!job) {
            // This search has nothing more for the machine, so its confirmation may be ready.
            work.confirmations.push_back(work.running);
            work.searches.pop_front();
            job = nextConfirmationJob(machine);
        }
    }
    if (!job) {
        work.running = nullptr;
        return std::nullopt;
    }
    const Task& task = *work.running;
    const DeviceInfo& device = task.group->deviceOn(machine);
    // Builders are further workers that only compile the upcoming candidates while this job runs.
    const std::size_t capacity = task.space->builderCapacity(device, *job, rules_);
    return Assignment{.device = &device,
                      .job = std::move(*job),
                      .builders = std::min(task.tuner->lookahead(), capacity),
                      .builderCapacity = capacity,
                      .pausesBuilders = task.tuner->isConfirming()};
}

std::vector<Job> TuningCampaign::upcoming(const Route& machine) {
    return work_.at(machine).running->tuner->upcoming(machine);
}

std::vector<Result> TuningCampaign::abandon(const Route& machine) {
    MachineWork& work = work_.at(machine);
    if (work.running != nullptr) {
        work.running->tuner->abandon(machine);
        work.running = nullptr;
    }
    return {};
}

std::vector<Result> TuningCampaign::digest(const Route& machine, Result row) {
    return work_.at(machine).running->tuner->digest(machine, std::move(row));
}

std::size_t TuningCampaign::remainingJobsOf(const Task& task) const {
    std::size_t jobs = 0;
    if (task.tuner) {
        jobs = task.tuner->remainingJobs();
    } else {
        const std::size_t guess = rules_.isExhaustive ? maxJobs : usualJobsOfASearch;
        const Budget budget = task.space->budgetUnder(rules_);
        jobs = std::min(task.space->viableCount(), budget.candidates.value_or(guess));
    }
    return divideRoundingUp(jobs, task.group->devices.size());
}

std::size_t TuningCampaign::remainingJobs(const Route& machine) const {
    const MachineWork& work = work_.at(machine);
    std::size_t jobs = 0;
    for (const Task* task : work.searches) {
        jobs += remainingJobsOf(*task);
    }
    for (const Task* task : work.confirmations) {
        jobs += remainingJobsOf(*task);
    }
    return jobs;
}

} // namespace kernelscope
