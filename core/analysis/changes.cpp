#include "analysis/changes.hpp"

#include "analysis/job_key.hpp"
#include "model/paired_comparison.hpp"

#include <cmath>
#include <functional>
#include <ranges>
#include <set>
#include <unordered_map>

namespace kernelscope {
namespace {

using Rows = std::vector<const Result*>;

/// A confidence interval needs six samples. With three to five, the minimum and maximum are used instead.
std::optional<Interval> intervalOf(const Result& row) {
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

/// The rows of one run that are still unmatched. A row is set to null once it is matched.
struct Side {
    Rows rows;
    /// Device indices, by device name and then by host.
    std::map<std::string, std::map<std::string, std::set<std::uint64_t>>> numbersByDevice;
    std::set<std::string> hosts;
    std::set<std::string> devicesInEither;

    Side(std::span<const Result* const> all, std::set<std::string> devices)
        : devicesInEither(std::move(devices)) {
        std::unordered_map<std::string, std::size_t> places;
        for (const Result* row : all) {
            if (row->status == Status::Cancelled) {
                continue;
            }
            numbersByDevice[deviceOf(*row)][row->host].insert(row->deviceIndex.value_or(0));
            hosts.insert(row->host);
            const auto [place, isNew] =
                places.try_emplace(fmt::format("{}\n{}\n{}\n{}\n{}", requestKey(*row), row->source,
                                               row->device, row->host, row->deviceIndex.value_or(0)),
                                   rows.size());
            (isNew ? rows.emplace_back() : rows[place->second]) = row;
        }
    }

    /// Cards are told apart, unless some row has only the driver's name for them.
    [[nodiscard]] std::string deviceOf(const Result& row) const {
        const std::string plain = driversNameOf(row.device);
        return devicesInEither.contains(plain) ? plain : row.device;
    }

    /// Device indices depend on the installed drivers, so devices with the same name are matched by order.
    [[nodiscard]] std::string deviceKey(const Result& row, const Side& other) const {
        const std::string device = deviceOf(row);
        if (!other.numbersByDevice.contains(device)) {
            return "";
        }
        const std::set<std::uint64_t>& numbers = numbersByDevice.at(device).at(row.host);
        return fmt::format("{}\n{}", device,
                           std::distance(numbers.begin(), numbers.find(row.deviceIndex.value_or(0))));
    }
};

std::string jobText(const Result& row) {
    std::string text = row.label();
    for (const std::string& part :
         {formatParameters(row.settings()), row.source, formatDispatch(row.request()),
          std::string(row.cache == CacheState::Warm ? "warm" : "")}) {
        text += part.empty() ? "" : ' ' + part;
    }
    return text;
}

std::string timeText(const Result* row) {
    if (row == nullptr) {
        return "";
    }
    return isMeasured(row->status) && row->medianUs ? formatRounded(*row->medianUs) : nameOf(row->status);
}

} // namespace

std::vector<std::string> Change::cells() const {
    const Result& row = after != nullptr ? *after : *before;
    const auto deviceOf = [this](const Result& each) {
        return namesHost ? each.device + '@' + each.host : each.device;
    };
    const bool movedDevice = isMatched() && deviceOf(*before) != deviceOf(*after);
    return {nameOf(kind),
            jobText(row),
            movedDevice ? deviceOf(*before) + " → " + deviceOf(row) : deviceOf(row),
            timeText(before),
            timeText(after),
            percent ? fmt::format("{:+.1f}", *percent) : "",
            percentInterval ? fmt::format("{:+.1f} to {:+.1f}", percentInterval->low, percentInterval->high)
                            : ""};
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
    const auto [low, high] = *percentInterval;
    return fmt::format("{} ({:.1f} to {:.1f})", amount, isFaster ? -high : low, isFaster ? -low : high);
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
        std::ranges::transform(rows, std::inserter(devices, devices.end()), &Result::device);
    }
    Side old(before, devices);
    Side fresh(after, devices);
    std::vector<Change> changes;
    for (const Result* row : fresh.rows) {
        changes.push_back({nullptr, row, ChangeKind::OnlyNew});
    }
    const auto matchBy = [&](const std::function<std::string(const Result&)>& jobKey) {
        std::unordered_map<std::string, std::vector<const Result**>> waiting;
        for (const Result*& row : old.rows | std::views::reverse) {
            if (row != nullptr) {
                waiting[jobKey(*row) + old.deviceKey(*row, fresh)].push_back(&row);
            }
        }
        for (Change& change : changes) {
            const auto found =
                change.isMatched() || waiting.empty()
                    ? waiting.end()
                    : waiting.find(jobKey(*change.after) + fresh.deviceKey(*change.after, old));
            if (found != waiting.end() && !found->second.empty()) {
                change = changeBetween(*std::exchange(*found->second.back(), nullptr), *change.after,
                                       thresholdPercent);
                found->second.pop_back();
            }
        }
    };
    // Try the strictest key first. The looser keys ignore the source, since users often compare runs after
    // editing a kernel.
    using Key = std::string (*)(const Result&);
    const std::array<Key, 3> jobKeys{[](const Result& row) { return requestKey(row) + row.source; },
                                     requestKey, launchKey};
    const bool hasSeveralHosts = old.hosts.size() > 1 || fresh.hosts.size() > 1;
    if (hasSeveralHosts) {
        for (const Key jobKey : jobKeys) {
            matchBy([jobKey](const Result& row) { return row.host + '\n' + jobKey(row); });
        }
    }
    std::ranges::for_each(jobKeys, matchBy);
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
