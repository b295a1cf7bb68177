#include "search/tuning_campaign.hpp"

#include "analysis/job_key.hpp"
#include "base/limits.hpp"
#include "workers/builders.hpp"

#include <numeric>

namespace kernelscope {
namespace {

constexpr std::size_t mostGuests = 12;

/// The candidates that the rows may stand for, by requestKey().
std::map<std::string, std::size_t> candidatesByKey(const SearchSpace& space, std::span<const Result> rows) {
    std::map<std::string, std::size_t> byKey;
    const auto add = [&](std::size_t candidate) {
        byKey[requestKey(Result::of(space.jobOf(candidate), space.device))] = candidate;
    };
    for (std::size_t candidate = 0; candidate < space.candidates.size(); ++candidate) {
        add(candidate);
    }
    for (const Result& row : space.ofJobFile ? rows : std::span<const Result>()) {
        std::ranges::for_each(space.ofJobFile->candidatesLike(row), add);
    }
    return byKey;
}

/// The source, the data and the device must be the same as well.
bool isResultOf(const Result& row, const Job& job, std::span<const DeviceInfo> devices) {
    std::vector<Batch> batches;
    std::ranges::transform(devices, std::back_inserter(batches),
                           [&](const DeviceInfo& device) { return Batch{device, {job}}; });
    return !removeFinishedJobs(batches, std::span(&row, 1)).empty();
}

/// Their times can be compared, and they refuse the same candidates.
bool areTwins(const DeviceInfo& one, const DeviceInfo& other) {
    return std::tie(one.name, one.driver, one.computeUnits, one.maxGroupSize, one.localMemoryBytes) ==
           std::tie(other.name, other.driver, other.computeUnits, other.maxGroupSize, other.localMemoryBytes);
}

} // namespace

const DeviceInfo& TuningCampaign::Team::deviceOn(const Route& machine) const {
    return *std::ranges::find(devices, machine, &DeviceInfo::route);
}

std::vector<std::size_t> TuningCampaign::Team::guests() const {
    std::vector<std::size_t> candidates;
    for (const auto& [rank, candidate] : leaders) {
        if (candidates.size() < mostGuests && std::ranges::count(candidates, candidate) == 0) {
            candidates.push_back(candidate);
        }
    }
    return candidates;
}

TuningCampaign::Team& TuningCampaign::teamFor(const SearchSpace& space) {
    const DeviceInfo& device = space.device;
    for (Team& team : teams_) {
        const auto onItsMachine = std::ranges::find(team.devices, device.route, &DeviceInfo::route);
        if (onItsMachine != team.devices.end() && onItsMachine->isSameAs(device)) {
            return team;
        }
        if (onItsMachine == team.devices.end() && space.ofJobFile && areTwins(team.devices.front(), device)) {
            team.devices.push_back(device);
            return team;
        }
    }
    return teams_.emplace_back(Team{{device}});
}

TuningCampaign::TuningCampaign(std::vector<SearchSpace> spaces, const SearchRules& rules) : rules_(rules) {
    for (SearchSpace& space : spaces) {
        if (teamFor(space).devices.front().isSameAs(space.device)) {
            spaces_.push_back(std::move(space));
        }
    }
    tasks_.reserve(spaces_.size());
    for (const SearchSpace& space : spaces_) {
        Task& task = tasks_.emplace_back(Task{&space, &teamFor(space)});
        ++task.team->unsearchedCount;
        for (const DeviceInfo& device : task.team->devices) {
            shares_[device.route].searches.push_back(&task);
        }
    }
}

std::vector<Result> TuningCampaign::recall(std::span<const Result> rows) {
    std::vector<Result> own;
    for (Task& task : std::span(tasks_).first(rows.empty() ? 0 : tasks_.size())) {
        const auto byKey = candidatesByKey(*task.space, rows);
        for (const Result& row : rows) {
            const auto found = byKey.find(requestKey(row));
            if (row.isOfSearch() && found != byKey.end() &&
                isResultOf(row, task.space->jobOf(found->second), task.team->devices)) {
                task.recalled.push_back({found->second, row});
                own.push_back(row);
            }
        }
    }
    return own;
}

std::string TuningCampaign::differenceOf(const Result& row) const {
    const Result own = Result::of(spaces_.front().job, spaces_.front().device);
    for (const auto& [differs, name] : std::initializer_list<std::pair<bool, const char*>>{
             {row.caseName != own.caseName, "case or job file"},
             {!mayNameOneDevice(row.device, own.device), "device"},
             {row.source != own.source, "source or included file"},
             {row.seed != own.seed, "seed"},
             {row.size != own.size || row.sizes != own.sizes, "size"},
             {row.cache != own.cache || row.copyBack != own.copyBack, "way of timing"}}) {
        if (differs) {
            return name;
        }
    }
    return "list of values, launch, input or reference";
}

Tuner& TuningCampaign::tunerOf(Task& task) const {
    if (!task.tuner) {
        task.tuner = std::make_unique<Tuner>(*task.space, rules_);
        for (const CandidateRow& entry : std::exchange(task.recalled, {})) {
            task.tuner->recall(entry);
        }
    }
    return *task.tuner;
}

std::vector<TuningOutcome> TuningCampaign::outcomes() const {
    std::vector<TuningOutcome> all;
    for (const Task& task : tasks_) {
        if (task.tuner) {
            TuningOutcome& outcome = all.emplace_back(task.tuner->outcome());
            outcome.space = static_cast<std::size_t>(task.space - spaces_.data());
            for (const DeviceInfo& twin : std::span(task.team->devices).subspan(1)) {
                outcome.problem += " and " + twin.label();
            }
        }
    }
    return all;
}

std::string TuningCampaign::progress() const {
    std::set<const Task*> seen{nullptr};
    std::vector<std::string> parts;
    for (const auto& [route, share] : shares_) {
        if (seen.insert(share.running).second) {
            parts.push_back(share.running->tuner->progress());
        }
    }
    std::erase(parts, "");
    return fmt::to_string(fmt::join(parts, "; "));
}

std::vector<DeviceInfo> TuningCampaign::machines() const {
    std::vector<DeviceInfo> devices;
    for (const auto& [route, share] : shares_) {
        if (!share.searches.empty()) {
            devices.push_back(share.searches.front()->team->deviceOn(route));
        }
    }
    return devices;
}

void TuningCampaign::noteIfSearched(Task& task) {
    if (task.tuner->isSearchOver() && !std::exchange(task.isSearched, true)) {
        --task.team->unsearchedCount;
        for (std::size_t rank = 0;
             const std::size_t candidate : task.tuner->leaders(task.space->ofJobFile ? mostGuests : 0)) {
            task.team->leaders.emplace(rank++, candidate);
        }
    }
}

// To name the best over all sizes, each size's final also times the leaders of the others. So it waits for
// their searches, unless its own has tried everything.
std::optional<Job> TuningCampaign::nextOfAFinal(const Route& machine) {
    Share& share = shares_.at(machine);
    std::erase_if(share.finals, [](const Task* task) { return task->tuner->isDone(); });
    std::ranges::for_each(share.finals, [](Task* task) { noteIfSearched(*task); });
    for (Task* task : share.finals) {
        const bool needsGuests = task->space->ofJobFile && !task->tuner->hasTriedAll();
        if (task->isSearched && (!needsGuests || task->team->unsearchedCount == 0)) {
            if (auto job = task->tuner->nextOfFinal(machine, task->team->guests())) {
                share.running = task;
                return job;
            }
        }
    }
    return std::nullopt;
}

std::optional<Campaign::Assignment> TuningCampaign::next(const Route& machine) {
    Share& share = shares_.at(machine);
    // A search that the machine is in goes on, even if another's end has made a final ready.
    const bool isSearching = !share.searches.empty() && share.running == share.searches.front();
    std::optional<Job> job = isSearching ? std::nullopt : nextOfAFinal(machine);
    while (!job && !share.searches.empty()) {
        share.running = share.searches.front();
        job = tunerOf(*share.running).nextCandidate(machine);
        if (!job) {
            share.finals.push_back(share.running);
            share.searches.pop_front();
            job = nextOfAFinal(machine);
        }
    }
    if (!job) {
        share.running = nullptr;
        return std::nullopt;
    }
    const DeviceInfo& device = share.running->team->deviceOn(machine);
    const Tuner& tuner = *share.running->tuner;
    const std::size_t room = job->isBuiltIn() ? 0 : Builders::countFor(device, job->user(), rules_.builders);
    return Assignment{&device, std::move(*job), std::min(tuner.foresight(), room), room, tuner.isInFinal()};
}

std::vector<Job> TuningCampaign::upcoming(const Route& machine) {
    return shares_.at(machine).running->tuner->upcoming(machine);
}

std::vector<Result> TuningCampaign::abandon(const Route& machine) {
    if (Task* task = std::exchange(shares_.at(machine).running, nullptr)) {
        task->tuner->abandon(machine);
    }
    return {};
}

std::vector<Result> TuningCampaign::digest(const Route& machine, Result row) {
    return shares_.at(machine).running->tuner->digest(machine, std::move(row));
}

std::size_t TuningCampaign::remainingJobs(const Route& machine) const {
    static constexpr std::size_t usualJobs = 80;
    const auto shareOf = [this](const Task* task) {
        const std::size_t jobs =
            task->tuner ? task->tuner->remainingJobs()
                        : std::min(task->space->viableCount(),
                                   budgetFor(*task->space, rules_)
                                       .candidates.value_or(rules_.isExhaustive ? maxJobs : usualJobs));
        return divideRoundingUp(jobs, task->team->devices.size());
    };
    const Share& share = shares_.at(machine);
    return std::transform_reduce(share.searches.begin(), share.searches.end(), 0UL, std::plus(), shareOf) +
           std::transform_reduce(share.finals.begin(), share.finals.end(), 0UL, std::plus(), shareOf);
}

} // namespace kernelscope
