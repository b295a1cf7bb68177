#include "recording/recording_changes.hpp"

#include <map>

namespace kernelscope {
namespace {

/// The total time of each kernel, and of each direction of transfers. A total has the form of a Result, since
/// changeBetween() takes those: `medianUs` holds the total, `minUs` and `maxUs` hold the ends of its
/// interval, and `sampleCount` holds the number of commands.
std::map<std::string, Result> totalsOf(const Recording& recording) {
    // First sort the times into sets that should be alike: the launches of a kernel with one grid and group,
    // or the transfers of one direction and size. The key is the name, with that shape's index or that size.
    std::map<std::pair<std::string, std::uint64_t>, std::vector<double>> timesByShape;
    for (const Activity& activity : recording.activities) {
        if (!activity.isTimed) {
            continue;
        }
        const double timeUs = activity.work.microseconds();
        if (activity.kind == ksr::Kind::Launch) {
            // A launch's `subject` is the index of its shape in Recording::shapes.
            timesByShape[{recording.titleOf(activity), activity.subject}].push_back(timeUs);
        } else if (activity.isTransfer()) {
            // The brackets tell a transfer from a kernel of the same name.
            timesByShape[{'(' + wordFor(activity.kind) + ')', activity.amount}].push_back(timeUs);
        }
    }
    // Then each set adds its count times its median to the total of its name, and likewise for the ends of
    // the median's confidence interval. A set that is too small for an interval uses its extremes.
    std::map<std::string, Result> totals;
    for (auto& [key, times] : timesByShape) {
        const auto count = static_cast<double>(times.size());
        Result& total = totals[key.first];
        // changeBetween() compares times only if the status counts as measured, as this one does.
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

const Result* findTotal(const std::map<std::string, Result>& totals, const std::string& name) {
    if (!totals.contains(name)) {
        return nullptr;
    }
    return &totals.at(name);
}

std::string countCellOf(const Result* total) {
    if (total == nullptr) {
        return "";
    }
    return withThousands(total->sampleCount.value_or(0));
}

/// One of `before` and `after` may be null.
RecordedChange recordedChangeOf(const std::string& name, const Result* before, const Result* after,
                                double thresholdPercent) {
    Change change{before, after, before != nullptr ? ChangeKind::OnlyOld : ChangeKind::OnlyNew};
    if (before != nullptr && after != nullptr) {
        change = changeBetween(*before, *after, thresholdPercent);
    }
    // Change::cells() gives the verdict, the job, the device and then the numbers. Here the name and the two
    // counts take the place of the job and the device.
    const std::vector<std::string> standardCells = change.cells();
    std::vector<std::string> cells{standardCells.front(), name, countCellOf(before), countCellOf(after)};
    cells.insert(cells.end(), standardCells.begin() + firstNumericChangeCell, standardCells.end());
    // The totals do not outlive compareRecordings().
    change.before = nullptr;
    change.after = nullptr;
    change.subject = name;
    return {change, cells};
}

} // namespace

std::vector<RecordedChange> compareRecordings(const Recording& before, const Recording& after,
                                              double thresholdPercent) {
    const std::map<std::string, Result> oldTotals = totalsOf(before);
    const std::map<std::string, Result> newTotals = totalsOf(after);
    std::vector<RecordedChange> changes;
    for (const auto& [name, total] : oldTotals) {
        changes.push_back(recordedChangeOf(name, &total, findTotal(newTotals, name), thresholdPercent));
    }
    for (const auto& [name, total] : newTotals) {
        if (!oldTotals.contains(name)) {
            changes.push_back(recordedChangeOf(name, nullptr, &total, thresholdPercent));
        }
    }
    // Sort by the verdict, and then by the name.
    std::ranges::sort(changes, {}, [](const RecordedChange& each) {
        return std::tie(each.change.kind, each.change.subject);
    });
    return changes;
}

} // namespace kernelscope
