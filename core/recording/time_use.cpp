#include "recording/time_use.hpp"

#include "base/text.hpp"
#include "recording/distinct_kernels.hpp"

namespace kernelscope {
namespace {

using Spans = std::vector<TimeSpan>;

/// Adds `more` to the sorted, disjoint spans in `covered`, and returns the time that they then cover.
std::int64_t cover(Spans& covered, Spans more) {
    if (!std::ranges::is_sorted(more, {}, &TimeSpan::start)) {
        std::ranges::sort(more, {}, &TimeSpan::start);
    }
    Spans all(covered.size() + more.size());
    std::ranges::merge(covered, more, all.begin(), {}, &TimeSpan::start, &TimeSpan::start);
    covered.clear();
    for (const TimeSpan& span : all) {
        if (covered.empty() || span.start > covered.back().end) {
            covered.push_back(span);
        }
        covered.back().end = std::max(covered.back().end, span.end);
    }
    std::int64_t total = 0;
    for (const TimeSpan& span : covered) {
        total += span.length();
    }
    return total;
}

/// The microseconds of each TimeUse::Part within the range.
std::array<double, 5> partsOf(const Recording& recording, const TimeSpan& range) {
    std::array<Spans, 5> spans;
    const auto add = [&](TimeUse::Part part, const TimeSpan& span) {
        if (span.overlaps(range)) {
            spans.at(part).push_back({std::max(span.start, range.start), std::min(span.end, range.end)});
        }
    };
    for (const Activity& activity : recording.activities) {
        // `work` is the time on the device, known only if `isTimed`. `call` is the host's time in the call.
        if (activity.isTimed) {
            add(activity.kind == ksr::Kind::Launch ? TimeUse::Kernels : TimeUse::Transfers, activity.work);
        }
        if (activity.kind == ksr::Kind::Build) {
            add(TimeUse::Builds, activity.call);
        } else if (activity.kind == ksr::Kind::Wait || activity.blocks) {
            add(TimeUse::Waiting, activity.call);
        }
    }
    // Idle is the last part and spans the whole range, so it gets whatever the others leave.
    add(TimeUse::Idle, range);
    // Each part gets the time that it covers and no earlier part does.
    std::array<double, 5> parts{};
    Spans covered;
    std::int64_t coveredBeforeNs = 0;
    for (std::size_t part = 0; part < parts.size(); ++part) {
        const std::int64_t coveredNs = cover(covered, std::move(spans.at(part)));
        parts.at(part) = TimeSpan{0, coveredNs - coveredBeforeNs}.microseconds();
        coveredBeforeNs = coveredNs;
    }
    return parts;
}

/// Adds up the activities of one row.
struct RowTally {
    TimeUse::Row row;
    std::vector<double> timesUs;
    /// By index into Recording::shapes, which is what a launch's `subject` holds.
    std::map<std::uint32_t, double> timeByShape;

    void add(const Activity& activity) {
        // A command is a call that queues work. Its span is the device's time, or empty if that is unknown.
        // The span of any other call is the host's time.
        const double time = activity.span().microseconds();
        row.kind = activity.kind;
        ++row.count;
        row.totalUs += time;
        if (activity.isEstimated) {
            ++row.estimatedCount;
        }
        // A build's `amount` is a hash, and not a number of bytes.
        if (activity.kind != ksr::Kind::Build) {
            row.bytes += activity.amount;
        }
        if (activity.isTimed || !activity.isCommand()) {
            timesUs.push_back(time);
        }
        if (activity.kind == ksr::Kind::Launch) {
            timeByShape[activity.subject] += time;
        }
    }

    TimeUse::Row finish(const Recording& recording) {
        row.timedCount = timesUs.size();
        if (!timesUs.empty()) {
            row.timesUs = summarise(std::move(timesUs));
        }
        // A shape is a kernel with one grid and group. Kernels of the same name share this row but not their
        // shapes, so the shapes are merged by their descriptions.
        std::map<std::string, double> timeByText;
        for (const auto& [shape, time] : timeByShape) {
            timeByText[recording.shapes[shape].describe()] += time;
        }
        std::vector<std::pair<std::string, double>> ranked(timeByText.begin(), timeByText.end());
        std::ranges::sort(ranked, std::greater(), [](const auto& entry) { return entry.second; });
        for (const auto& [text, time] : ranked) {
            row.dispatches.push_back(text);
        }
        return row;
    }
};

/// The rows of the tallies that are not empty, by total time with the longest first, and then by name.
template <typename Key>
std::vector<TimeUse::Row> rankedRows(std::map<Key, RowTally>& tallies, const Recording& recording) {
    std::vector<TimeUse::Row> rows;
    for (auto& [key, tally] : tallies) {
        if (tally.row.count > 0) {
            rows.push_back(tally.finish(recording));
        }
    }
    std::ranges::sort(rows, {}, [](const TimeUse::Row& row) {
        return std::pair(-row.totalUs, std::string_view(row.title));
    });
    return rows;
}

} // namespace

std::optional<double> TimeUse::Row::gbPerS() const {
    const bool movesBytes = isTransfer() || kind == ksr::Kind::Fill;
    if (movesBytes && totalUs > 0 && timedCount == count) {
        return static_cast<double>(bytes) / totalUs / 1e3;
    }
    return std::nullopt;
}

std::string TimeUse::Row::dispatchText() const {
    if (dispatches.empty()) {
        return "";
    }
    if (dispatches.size() == 1) {
        return dispatches.front();
    }
    return fmt::format("{}, and {} more", dispatches.front(), dispatches.size() - 1);
}

std::uint64_t TimeUse::estimatedLaunches() const {
    std::uint64_t count = 0;
    for (const Row& row : kernels) {
        count += row.estimatedCount;
    }
    return count;
}

TimeUse timeUseOf(const Recording& recording, std::optional<TimeSpan> range) {
    TimeUse use{range.value_or(TimeSpan{0, recording.wallNs})};
    use.partsUs = partsOf(recording, use.range);

    const DistinctKernels kernels(recording);
    std::map<std::size_t, RowTally> byKernel;
    const std::vector<std::string> devices = deviceNamesOf(recording);
    std::map<std::pair<ksr::Kind, std::string_view>, RowTally> byKindAndDevice;
    for (const Activity& activity : recording.activities) {
        if (activity.kind == ksr::Kind::Failure || !activity.span().overlaps(use.range)) {
            continue;
        }
        if (activity.kind == ksr::Kind::Launch) {
            byKernel[kernels.indexOf(recording, activity)].add(activity);
        } else if (activity.isCommand()) {
            byKindAndDevice[{activity.kind, devices[activity.queue]}].add(activity);
        } else {
            byKindAndDevice[{activity.kind, ""}].add(activity);
        }
    }
    for (auto& [index, tally] : byKernel) {
        const DistinctKernel& kernel = kernels.all[index];
        tally.row.name = kernel.name;
        tally.row.title = kernel.title;
        tally.row.device = kernel.device;
        tally.row.program = kernel.program;
        tally.row.kernel = index;
    }
    for (auto& [key, tally] : byKindAndDevice) {
        tally.row.name = wordFor(key.first);
        tally.row.title = tally.row.name;
        tally.row.device = key.second;
        if (!tally.row.device.empty() && hasSeveralDevices(devices)) {
            tally.row.title += " on " + tally.row.device;
        }
    }
    use.kernels = rankedRows(byKernel, recording);
    use.others = rankedRows(byKindAndDevice, recording);
    return use;
}

std::vector<std::string> cellsOf(const TimeUse::Row& row, const TimeUse& use) {
    const auto timeCell = [&](double microseconds) {
        if (row.timedCount == 0) {
            return std::string();
        }
        return formatTime(microseconds);
    };
    const std::string estimateMark = row.estimatedCount > 0 ? "~" : "";
    std::vector<std::string> cells{row.title,
                                   withThousands(row.count),
                                   estimateMark + timeCell(row.totalUs),
                                   fmt::format("{:.1f}%", use.percentOf(row.totalUs)),
                                   timeCell(row.timesUs.median),
                                   timeCell(row.timesUs.min),
                                   timeCell(row.timesUs.max)};
    if (row.kind == ksr::Kind::Launch) {
        cells.push_back(row.dispatchText());
        return cells;
    }
    std::string bytesCell;
    if (row.bytes > 0) {
        bytesCell = formatBytes(row.bytes);
    }
    std::string rateCell;
    if (const auto rate = row.gbPerS()) {
        rateCell = formatRounded(*rate, 3);
    }
    cells.push_back(bytesCell);
    cells.push_back(rateCell);
    return cells;
}

} // namespace kernelscope
