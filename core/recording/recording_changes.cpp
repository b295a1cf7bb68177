#include "recording/recording_changes.hpp"

#include <set>

namespace kernelscope {
namespace {

/// Stands for all launches of a kernel, in the form that changeBetween() takes.
std::map<std::string, Result> totalsOf(const Recording& recording) {
    std::map<std::pair<std::string, std::uint64_t>, std::vector<double>> timesByShape;
    for (const Activity& activity : recording.activities) {
        if (activity.isTimed && (activity.kind == ksr::Kind::Launch || activity.isTransfer())) {
            // The brackets keep a transfer apart from a kernel of the same name.
            const auto key = activity.isTransfer()
                                 ? std::pair('(' + wordFor(activity.kind) + ')', activity.amount)
                                 : std::pair(recording.titleOf(activity), std::uint64_t{activity.subject});
            timesByShape[key].push_back(activity.work.microseconds());
        }
    }
    std::map<std::string, Result> totals;
    for (auto& [key, times] : timesByShape) {
        const auto count = static_cast<double>(times.size());
        Result& total = totals[key.first];
        total.status = Status::Unchecked;
        total.sampleCount = total.sampleCount.value_or(0) + times.size();
        const Summary summary = summarise(std::move(times));
        const Interval interval = summary.interval.value_or(Interval{summary.min, summary.max});
        total.medianUs = total.medianUs.value_or(0) + (count * summary.median);
        total.minUs = total.minUs.value_or(0) + (count * interval.low);
        total.maxUs = total.maxUs.value_or(0) + (count * interval.high);
    }
    return totals;
}

} // namespace

std::vector<RecordedChange> compareRecordings(const Recording& before, const Recording& after,
                                              double thresholdPercent) {
    const std::array totals{totalsOf(before), totalsOf(after)};
    std::set<std::string> names;
    for (const auto& side : totals) {
        std::ranges::transform(side, std::inserter(names, names.end()),
                               [](const auto& entry) { return entry.first; });
    }
    std::vector<RecordedChange> changes;
    for (const std::string& name : names) {
        const auto totalIn = [&](const auto& side) { return side.contains(name) ? &side.at(name) : nullptr; };
        Change change{totalIn(totals[0]), totalIn(totals[1]),
                      totals[0].contains(name) ? ChangeKind::OnlyOld : ChangeKind::OnlyNew};
        change = change.isMatched() ? changeBetween(*change.before, *change.after, thresholdPercent) : change;
        const auto countOf = [](const Result* total) {
            return total != nullptr ? withThousands(total->sampleCount.value_or(0)) : "";
        };
        const std::vector<std::string> usual = change.cells();
        std::vector<std::string> cells{usual.front(), name, countOf(change.before), countOf(change.after)};
        cells.insert(cells.end(), usual.begin() + firstNumericChangeCell, usual.end());
        change.before = change.after = nullptr;
        changes.push_back({change, cells});
    }
    std::ranges::sort(changes, {},
                      [](const RecordedChange& each) { return std::tie(each.change.kind, each.cells[1]); });
    return changes;
}

} // namespace kernelscope
