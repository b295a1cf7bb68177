#include "recording/recording_changes.hpp"

#include "base/system.hpp"
#include "recording/distinct_kernels.hpp"

namespace kernelscope {
namespace {

/// The total time of one kernel, or of the transfers in one direction, on one device.
struct Total {
    DistinctKernel subject; ///< A transfer's name is in brackets, which tells it from a kernel of that name.
    /// It has the form of a Result, since changeBetween() takes those: `medianUs` holds the total, `minUs`
    /// and `maxUs` hold the ends of its interval, and `sampleCount` holds the number of commands.
    Result time;
};

/// Commands of one shape or size.
struct AlikeCommands {
    std::vector<double> timesUs; ///< With the estimates.
    std::vector<double> measuredUs;
};

void addTo(Result& total, AlikeCommands commands) {
    const auto count = static_cast<double>(commands.timesUs.size());
    // changeBetween() compares times only if the status counts as measured, as this one does.
    total.status = Status::Unchecked;
    total.sampleCount = total.sampleCount.value_or(0) + commands.timesUs.size();
    // An estimate repeats another launch's time, so it would make the interval too narrow.
    const Summary summary =
        summarise(std::move(commands.measuredUs.empty() ? commands.timesUs : commands.measuredUs));
    const Interval interval = summary.interval.value_or(Interval{summary.min, summary.max});
    total.medianUs = total.medianUs.value_or(0) + (count * summary.median);
    total.minUs = total.minUs.value_or(0) + (count * interval.low);
    total.maxUs = total.maxUs.value_or(0) + (count * interval.high);
}

std::vector<Total> totalsOf(const Recording& recording) {
    const DistinctKernels kernels(recording);
    const std::vector<std::string> devices = deviceNamesOf(recording);
    std::vector<Total> totals;
    for (const DistinctKernel& kernel : kernels.all) {
        totals.push_back({kernel});
    }
    std::map<std::pair<ksr::Kind, std::string_view>, std::size_t> transferTotals;
    const auto totalOfTransfer = [&](const Activity& transfer) {
        const std::string& device = devices[transfer.queue];
        const auto [entry, isNew] = transferTotals.try_emplace({transfer.kind, device}, totals.size());
        if (isNew) {
            const std::string name = '(' + wordFor(transfer.kind) + ')';
            totals.push_back({{.name = name,
                               .device = device,
                               .title = hasSeveralDevices(devices) ? name + " on " + device : name}});
        }
        return entry->second;
    };

    // The key is the index of the total, with a launch's shape or a transfer's size.
    std::map<std::pair<std::size_t, std::uint64_t>, AlikeCommands> alike;
    for (const Activity& activity : recording.activities) {
        AlikeCommands* commands = nullptr;
        if (activity.isTimed && activity.kind == ksr::Kind::Launch) {
            commands = &alike[{kernels.indexOf(recording, activity), activity.subject}];
        } else if (activity.isTimed && activity.isTransfer()) {
            commands = &alike[{totalOfTransfer(activity), activity.amount}];
        } else {
            continue;
        }
        commands->timesUs.push_back(activity.work.microseconds());
        if (!activity.isEstimated) {
            commands->measuredUs.push_back(activity.work.microseconds());
        }
    }
    for (auto& [key, commands] : alike) {
        addTo(totals[key.first].time, std::move(commands));
    }
    std::erase_if(totals, [](const Total& total) { return !total.time.medianUs; });
    return totals;
}

/// For each old total, the new one that it is compared with, or null. Those of the same program go together
/// first. An edit changes the program, so the remaining ones of a name then go together in the order of their
/// launches.
std::vector<const Total*> partnersOf(const std::vector<Total>& before, const std::vector<Total>& after,
                                     bool needsSameDevice) {
    std::vector<const Total*> partners(before.size());
    std::multimap<std::string_view, const Total*> unpaired;
    for (const Total& total : after) {
        unpaired.emplace(total.subject.name, &total);
    }
    for (const bool needsSameProgram : {true, false}) {
        for (std::size_t index = 0; index < before.size(); ++index) {
            const DistinctKernel& old = before[index].subject;
            const auto [first, end] = unpaired.equal_range(old.name);
            const auto found = std::find_if(first, end, [&](const auto& entry) {
                const DistinctKernel& subject = entry.second->subject;
                return (!needsSameDevice || subject.device == old.device) &&
                       (!needsSameProgram || subject.program == old.program);
            });
            if (partners[index] == nullptr && found != end) {
                partners[index] = found->second;
                unpaired.erase(found);
            }
        }
    }
    return partners;
}

std::string countCellOf(const Result* total) {
    if (total == nullptr) {
        return "";
    }
    return withThousands(total->sampleCount.value_or(0));
}

/// `change` points to the totals of one or both sides.
RecordedChange recordedChangeOf(const std::string& title, Change change) {
    // The verdict and the numbers are those of any Change. The title and the counts replace the cells between
    // them.
    const std::vector<std::string> standardCells = change.cells();
    std::vector<std::string> cells{standardCells.front(), title, countCellOf(change.before),
                                   countCellOf(change.after)};
    cells.insert(cells.end(), standardCells.begin() + firstNumericChangeCell, standardCells.end());
    // The totals do not outlive compareRecordings().
    change.before = nullptr;
    change.after = nullptr;
    change.subject = title;
    return {change, cells};
}

/// `isCutShort` says that a program has not run to its usual end.
Change changeOfTotals(const Result& before, const Result& after, double thresholdPercent, bool isCutShort) {
    if (isCutShort && before.sampleCount != after.sampleCount) {
        return {&before, &after, ChangeKind::NotTimed}; // Less work is no gain in speed.
    }
    Change change = changeBetween(before, after, thresholdPercent);
    // Only the very same measurements agree in all of these, so noise plays no part.
    if (std::tie(before.sampleCount, before.medianUs, before.minUs, before.maxUs) ==
        std::tie(after.sampleCount, after.medianUs, after.minUs, after.maxUs)) {
        change.kind = ChangeKind::Same;
    }
    return change;
}

/// A row that has no times. `objection` is why --strict fails it, if it is no regression anyway.
RecordedChange rowWithoutTimes(ChangeKind kind, const std::string& title, const std::string& objection,
                               std::array<std::string, 2> counts = {}) {
    std::vector<std::string> cells{nameOf(kind), title, counts[0], counts[1]};
    cells.resize(recordedChangeTitles.size());
    return {Change{.kind = kind, .subject = title, .objection = objection}, cells};
}

bool hasFailed(const Recording& recording) {
    return recording.signal != 0 || recording.exitCode != 0;
}

/// Adds a row if the new program has crashed, or has another exit status that is not 0.
void addChangeOfEnd(const Recording& before, const Recording& after, std::vector<RecordedChange>& changes) {
    std::string title = fmt::format("(the program: exit status {})", after.exitCode);
    if (after.signal != 0) {
        title = fmt::format("(the program: {})", signalName(after.signal));
    }
    if ((hasFailed(after) && !hasFailed(before)) || (after.signal != 0 && before.signal == 0)) {
        changes.push_back(rowWithoutTimes(ChangeKind::NowFails, title, ""));
    } else if (after.signal != 0 || (after.exitCode != 0 && after.exitCode != before.exitCode)) {
        changes.push_back(rowWithoutTimes(ChangeKind::NotTimed, title, "failing"));
    }
}

void addNewFailedCalls(const Recording& before, const Recording& after,
                       std::vector<RecordedChange>& changes) {
    std::map<std::string, std::uint64_t> oldCounts = before.failureCounts();
    for (const auto& [failure, count] : after.failureCounts()) {
        if (count > oldCounts[failure]) {
            changes.push_back(rowWithoutTimes(ChangeKind::NotTimed, '(' + failure + ')',
                                              "with new failed calls",
                                              {withThousands(oldCounts[failure]), withThousands(count)}));
        }
    }
}

} // namespace

std::vector<RecordedChange> compareRecordings(const Recording& before, const Recording& after,
                                              double thresholdPercent) {
    const std::vector<Total> oldTotals = totalsOf(before);
    const std::vector<Total> newTotals = totalsOf(after);
    // Two recordings with one device each are compared even if the devices differ.
    const bool needsSameDevice =
        hasSeveralDevices(deviceNamesOf(before)) || hasSeveralDevices(deviceNamesOf(after));
    const std::vector<const Total*> partners = partnersOf(oldTotals, newTotals, needsSameDevice);
    const bool isCutShort = before.signal != 0 || after.signal != 0 || before.exitCode != after.exitCode;

    std::vector<RecordedChange> changes;
    for (std::size_t index = 0; index < oldTotals.size(); ++index) {
        const Total& old = oldTotals[index];
        if (const Total* partner = partners[index]) {
            changes.push_back(
                recordedChangeOf(partner->subject.title,
                                 changeOfTotals(old.time, partner->time, thresholdPercent, isCutShort)));
        } else {
            changes.push_back(recordedChangeOf(old.subject.title, {&old.time, nullptr, ChangeKind::OnlyOld}));
        }
    }
    const std::set<const Total*> paired(partners.begin(), partners.end());
    for (const Total& total : newTotals) {
        if (!paired.contains(&total)) {
            changes.push_back(
                recordedChangeOf(total.subject.title, {nullptr, &total.time, ChangeKind::OnlyNew}));
        }
    }
    addChangeOfEnd(before, after, changes);
    addNewFailedCalls(before, after, changes);
    // Sort by the verdict, and then by the name.
    std::ranges::sort(changes, {}, [](const RecordedChange& each) {
        return std::tie(each.change.kind, each.change.subject);
    });
    return changes;
}

} // namespace kernelscope
