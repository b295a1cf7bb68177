// Compares the rows of two runs. compareRuns() matches each new row with an old one by keys, which are texts
// that are equal for rows of the same job. changeBetween() then judges the two times.

#include "analysis/changes.hpp"

#include "analysis/job_key.hpp"
#include "model/paired_comparison.hpp"

#include <cmath>
#include <functional>
#include <set>
#include <unordered_map>

namespace kernelscope {
namespace {

using Rows = std::vector<const Result*>;

/// The range in which the row's true time lies, which is normally its confidence interval. That needs six
/// samples, so with three to five, the minimum and maximum are used instead.
std::optional<Interval> intervalOf(const Result& row) {
    // The fields are optionals, and an empty one compares as less than any number.
    if (row.ciLowUs > 0 && row.ciHighUs > 0) {
        return Interval{row.ciLowUs.value_or(0), row.ciHighUs.value_or(0)};
    }
    if (row.sampleCount >= 3U && row.minUs > 0 && row.maxUs > 0) {
        return Interval{row.minUs.value_or(0), row.maxUs.value_or(0)};
    }
    return std::nullopt;
}

ChangeKind kindOf(SpeedVerdict verdict) {
    switch (verdict) {
    case SpeedVerdict::Faster:
        return ChangeKind::Faster;
    case SpeedVerdict::Slower:
        return ChangeKind::Slower;
    case SpeedVerdict::Same:
        return ChangeKind::Same;
    case SpeedVerdict::TooNoisy:
        break;
    }
    return ChangeKind::TooNoisy;
}

void judgeByInterval(Change& change, const Interval& percent, double thresholdPercent) {
    change.percentInterval = percent;
    change.kind = kindOf(verdictOn(percent, thresholdPercent));
}

/// The rows of one of the two runs that are compared.
struct RunRows {
    Rows rows; ///< The latest row of each job. The old run's are set to null as they are matched.
    /// For each device name and then each host, the indices of the devices of that name. A host with two
    /// identical cards has two.
    std::map<std::string, std::map<std::string, std::set<std::uint64_t>>> indicesByDevice;
    std::set<std::string> hosts;
    std::set<std::string> devicesInEither; ///< The device names that occur in either run.

    RunRows(std::span<const Result* const> all, std::set<std::string> devices)
        : devicesInEither(std::move(devices)) {
        // Note which devices and hosts the run has, and keep one row for each job on each device. A later row
        // takes the place of an earlier one.
        std::unordered_map<std::string, std::size_t> positionByJob;
        for (const Result* row : all) {
            if (row->status == Status::Cancelled) {
                continue;
            }
            indicesByDevice[deviceOf(*row)][row->host].insert(row->deviceIndex.value_or(0));
            hosts.insert(row->host);
            const std::string job = fmt::format("{}\n{}\n{}\n{}\n{}", givenSettingsKey(*row), row->source,
                                                row->device, row->host, row->deviceIndex.value_or(0));
            const auto [place, isNew] = positionByJob.try_emplace(job, rows.size());
            if (isNew) {
                rows.push_back(row);
            } else {
                rows[place->second] = row;
            }
        }
    }

    /// The name by which the row's device is matched. Older files name an AMD card only as its driver does,
    /// such as "gfx1030". If either run has that short name, all rows of the card are matched by it.
    [[nodiscard]] std::string deviceOf(const Result& row) const {
        std::string driversName = driversNameOf(row.device);
        if (devicesInEither.contains(driversName)) {
            return driversName;
        }
        return row.device;
    }

    /// The device's name, and its position among the devices of that name on its host. The index itself is
    /// not used, since it depends on the installed drivers. Empty if the other run lacks the device, so that
    /// the row is matched by its job alone.
    [[nodiscard]] std::string deviceKey(const Result& row, const RunRows& other) const {
        const std::string device = deviceOf(row);
        if (!other.indicesByDevice.contains(device)) {
            return "";
        }
        const std::set<std::uint64_t>& numbers = indicesByDevice.at(device).at(row.host);
        const auto position = std::distance(numbers.begin(), numbers.find(row.deviceIndex.value_or(0)));
        return fmt::format("{}\n{}", device, position);
    }
};

using JobKey = std::function<std::string(const Result&)>;

/// One pass of the matching. Each change that has only a new row gets the first unmatched old row with the
/// same key and device, and is then judged. `fresh` is the new run.
void matchByKey(const JobKey& jobKey, RunRows& old, const RunRows& fresh, double thresholdPercent,
                std::vector<Change>& changes) {
    // The positions of the unmatched old rows, by key. Each list is in reverse order, so that pop_back()
    // takes the earliest row.
    std::unordered_map<std::string, std::vector<std::size_t>> unmatched;
    for (std::size_t end = old.rows.size(); end > 0; --end) {
        if (const Result* row = old.rows[end - 1]) {
            unmatched[jobKey(*row) + old.deviceKey(*row, fresh)].push_back(end - 1);
        }
    }
    if (unmatched.empty()) {
        return;
    }
    for (Change& change : changes) {
        if (change.isMatched()) {
            continue;
        }
        const auto found = unmatched.find(jobKey(*change.after) + fresh.deviceKey(*change.after, old));
        if (found == unmatched.end() || found->second.empty()) {
            continue;
        }
        const std::size_t position = found->second.back();
        found->second.pop_back();
        change = changeBetween(*old.rows[position], *change.after, thresholdPercent);
        old.rows[position] = nullptr;
    }
}

std::string jobText(const Result& row) {
    std::string text = row.label();
    for (const std::string& part :
         {formatParameters(row.settings()), row.source, formatDispatch(row.givenDispatch())}) {
        if (!part.empty()) {
            text += ' ' + part;
        }
    }
    if (row.cache == CacheState::Warm) {
        text += " warm";
    }
    return text;
}

std::string deviceText(const Result& row, bool namesHost) {
    if (namesHost) {
        return row.device + '@' + row.host;
    }
    return row.device;
}

/// The row's median, or its status if it has none.
std::string timeText(const Result* row) {
    if (row == nullptr) {
        return "";
    }
    if (isMeasured(row->status) && row->medianUs) {
        return formatRounded(*row->medianUs);
    }
    return nameOf(row->status);
}

} // namespace

std::string Change::jobName() const {
    if (after != nullptr) {
        return jobText(*after);
    }
    if (before != nullptr) {
        return jobText(*before);
    }
    return subject;
}

std::vector<std::string> Change::cells() const {
    const Result& row = after != nullptr ? *after : *before;
    std::string device = deviceText(row, namesHost);
    if (isMatched() && deviceText(*before, namesHost) != device) {
        device = deviceText(*before, namesHost) + " → " + device;
    }
    std::string change;
    if (percent) {
        change = fmt::format("{:+.1f}", *percent);
    }
    std::string interval;
    if (percentInterval) {
        interval = fmt::format("{:+.1f} to {:+.1f}", percentInterval->low, percentInterval->high);
    }
    return {nameOf(kind), jobName(), device, timeText(before), timeText(after), change, interval};
}

std::string Change::phrase() const {
    if (!percent) {
        return "";
    }
    const bool isFaster = *percent < 0;
    std::string amount = fmt::format("{:.1f}% {}", std::abs(*percent), isFaster ? "faster" : "slower");
    if (!percentInterval) {
        return amount;
    }
    Interval range = *percentInterval;
    if (isFaster) {
        // The phrase gives a gain as a positive amount, so the interval is mirrored to match.
        range = {-percentInterval->high, -percentInterval->low};
    }
    return fmt::format("{} ({:.1f} to {:.1f})", amount, range.low, range.high);
}

Change pairedChange(const Result& before, const Result& after, const Estimate& ratio,
                    double thresholdPercent) {
    Change change{.before = &before,
                  .after = &after,
                  .kind = ChangeKind::TooNoisy,
                  .percent = changePercentOf(ratio.value),
                  .isPaired = true};
    if (ratio.interval) {
        judgeByInterval(change, changePercentOf(*ratio.interval), thresholdPercent);
    }
    return change;
}

Change changeBetween(const Result& before, const Result& after, double thresholdPercent) {
    Change change{&before, &after};
    if (isMeasured(before.status) && isFailure(after.status)) {
        change.kind = ChangeKind::NowFails;
    } else if (isFailure(before.status) && isMeasured(after.status)) {
        change.kind = ChangeKind::NowPasses;
    } else if (isMeasured(before.status) && isMeasured(after.status) && before.medianUs > 0 &&
               after.medianUs > 0) {
        const auto percent = [](double from, double to) { return 100 * (to - from) / from; };
        change.percent = percent(before.medianUs.value_or(1), after.medianUs.value_or(1));
        change.kind = ChangeKind::TooNoisy;
        if (const auto from = intervalOf(before), to = intervalOf(after); from && to) {
            // The change lies between its best case (old at its slowest, new at its fastest) and its worst.
            judgeByInterval(change, {percent(from->high, to->low), percent(from->low, to->high)},
                            thresholdPercent);
        }
    }
    return change;
}

std::vector<Change> compareRuns(std::span<const Result* const> before, std::span<const Result* const> after,
                                double thresholdPercent) {
    std::set<std::string> devices;
    for (const auto rows : {before, after}) {
        for (const Result* row : rows) {
            devices.insert(row->device);
        }
    }
    RunRows old(before, devices);
    const RunRows fresh(after, devices);
    // Every new row starts out as unmatched. The passes below find old rows for them, and the old rows that
    // are left over are added at the end.
    std::vector<Change> changes;
    for (const Result* row : fresh.rows) {
        changes.push_back({nullptr, row, ChangeKind::OnlyNew});
    }

    // Try the strictest key first. The looser keys ignore the source, since users often compare runs after
    // editing a kernel. givenSettingsKey has what the user gave, so `auto` matches `auto` whatever it chose.
    // launchKey has the variant and dispatch that ran, so `auto` also matches the same choice made by hand.
    const JobKey keyWithSource = [](const Result& row) { return givenSettingsKey(row) + row.source; };
    const std::array<JobKey, 3> jobKeys{keyWithSource, givenSettingsKey, launchKey};
    const bool hasSeveralHosts = old.hosts.size() > 1 || fresh.hosts.size() > 1;
    // With several hosts, first match the rows that come from the same host.
    if (hasSeveralHosts) {
        for (const JobKey& jobKey : jobKeys) {
            const auto keyWithHost = [&](const Result& row) { return row.host + '\n' + jobKey(row); };
            matchByKey(keyWithHost, old, fresh, thresholdPercent, changes);
        }
    }
    for (const JobKey& jobKey : jobKeys) {
        matchByKey(jobKey, old, fresh, thresholdPercent, changes);
    }
    for (const Result* row : old.rows) {
        if (row != nullptr) {
            changes.push_back({row, nullptr, ChangeKind::OnlyOld});
        }
    }
    for (Change& change : changes) {
        change.namesHost = hasSeveralHosts;
    }
    return changes;
}

std::string summariseChanges(std::span<const Change> changes) {
    std::map<ChangeKind, std::size_t> counts;
    for (const Change& change : changes) {
        ++counts[change.kind];
    }
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [kind, count] : counts) {
        parts.push_back(fmt::format("{} {}", count, nameOf(kind)));
    }
    return fmt::to_string(fmt::join(parts, ", "));
}

} // namespace kernelscope
