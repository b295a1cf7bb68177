#include "recording/time_use.hpp"

#include "base/text.hpp"

#include <numeric>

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
    return std::transform_reduce(covered.begin(), covered.end(), std::int64_t{0}, std::plus(),
                                 std::mem_fn(&TimeSpan::length));
}

std::array<double, 5> partsOf(const Recording& recording, const TimeSpan& range) {
    std::array<Spans, 5> spans;
    const auto add = [&](TimeUse::Part part, const TimeSpan& span) {
        if (span.overlaps(range)) {
            spans.at(part).push_back({std::max(span.start, range.start), std::min(span.end, range.end)});
        }
    };
    for (const Activity& activity : recording.activities) {
        if (activity.isTimed) {
            add(activity.kind == ksr::Kind::Launch ? TimeUse::Kernels : TimeUse::Transfers, activity.work);
        }
        if (activity.kind == ksr::Kind::Build || activity.kind == ksr::Kind::Wait || activity.blocks) {
            add(activity.kind == ksr::Kind::Build ? TimeUse::Builds : TimeUse::Waiting, activity.call);
        }
    }
    add(TimeUse::Idle, range);
    std::array<double, 5> parts{};
    Spans covered;
    std::int64_t before = 0;
    for (std::size_t part = 0; part < parts.size(); ++part) {
        const std::int64_t total = cover(covered, std::move(spans.at(part)));
        parts.at(part) = TimeSpan{std::exchange(before, total), total}.microseconds();
    }
    return parts;
}

struct RowTally {
    TimeUse::Row row;
    std::vector<double> timesUs;
    std::map<std::uint32_t, double> timeByShape;

    void add(const Activity& activity) {
        const double time = activity.span().microseconds();
        row.kind = activity.kind;
        ++row.count;
        row.totalUs += time;
        row.bytes += activity.kind == ksr::Kind::Build ? 0 : activity.amount;
        timesUs.insert(timesUs.end(), activity.isTimed || !activity.isCommand() ? 1 : 0, time);
        if (activity.kind == ksr::Kind::Launch) {
            timeByShape[activity.subject] += time;
        }
    }

    TimeUse::Row finish(const Recording& recording) {
        row.timedCount = timesUs.size();
        row.timesUs = timesUs.empty() ? Summary() : summarise(std::move(timesUs));
        std::map<std::string, double> timeByText;
        for (const auto& [shape, time] : timeByShape) {
            timeByText[recording.shapes[shape].describe()] += time;
        }
        std::vector<std::pair<std::string, double>> ranked(timeByText.begin(), timeByText.end());
        std::ranges::sort(ranked, std::greater(), [](const auto& entry) { return entry.second; });
        std::ranges::transform(ranked, std::back_inserter(row.dispatches),
                               [](const auto& entry) { return entry.first; });
        return row;
    }
};

template <typename Key>
std::vector<TimeUse::Row> rankedRows(std::map<Key, RowTally>& tallies, const Recording& recording) {
    std::vector<TimeUse::Row> rows;
    for (auto& [key, tally] : tallies) {
        if (tally.row.count > 0) {
            rows.push_back(tally.finish(recording));
        }
    }
    std::ranges::sort(rows, {}, [](const TimeUse::Row& row) {
        return std::pair(-row.totalUs, std::string_view(row.name));
    });
    return rows;
}

} // namespace

std::optional<double> TimeUse::Row::gbPerS() const {
    const bool movesBytes = isTransfer() || kind == ksr::Kind::Fill;
    return movesBytes && totalUs > 0 && timedCount == count
               ? std::optional(static_cast<double>(bytes) / totalUs / 1e3)
               : std::nullopt;
}

std::string TimeUse::Row::dispatchText() const {
    return dispatches.size() > 1 ? fmt::format("{}, and {} more", dispatches.front(), dispatches.size() - 1)
           : dispatches.empty()  ? ""
                                 : dispatches.front();
}

TimeUse timeUseOf(const Recording& recording, std::optional<TimeSpan> range) {
    TimeUse use{range.value_or(TimeSpan{0, recording.wallNs})};
    use.partsUs = partsOf(recording, use.range);

    std::map<std::string, RowTally> byName;
    std::vector<RowTally*> byKernel;
    for (const Recording::Kernel& kernel : recording.kernels) {
        byKernel.emplace_back(&byName[kernel.name])->row.name = kernel.name;
    }
    std::map<ksr::Kind, RowTally> byKind;
    for (const Activity& activity : recording.activities) {
        if (activity.kind != ksr::Kind::Failure && activity.span().overlaps(use.range)) {
            (activity.kind == ksr::Kind::Launch ? *byKernel[recording.shapes[activity.subject].kernel]
                                                : byKind[activity.kind])
                .add(activity);
        }
    }
    for (auto& [kind, tally] : byKind) {
        tally.row.name = wordFor(kind);
    }
    use.kernels = rankedRows(byName, recording);
    use.others = rankedRows(byKind, recording);
    return use;
}

std::vector<std::string> cellsOf(const TimeUse::Row& row, const TimeUse& use) {
    const auto time = [&](double microseconds) { return row.timedCount > 0 ? formatTime(microseconds) : ""; };
    std::vector<std::string> cells{row.name,
                                   withThousands(row.count),
                                   time(row.totalUs),
                                   fmt::format("{:.1f}%", use.percentOf(row.totalUs)),
                                   time(row.timesUs.median),
                                   time(row.timesUs.min),
                                   time(row.timesUs.max)};
    if (row.kind == ksr::Kind::Launch) {
        cells.push_back(row.dispatchText());
    } else {
        const auto rate = row.gbPerS();
        cells.insert(cells.end(),
                     {row.bytes > 0 ? formatBytes(row.bytes) : "", rate ? formatRounded(*rate, 3) : ""});
    }
    return cells;
}

} // namespace kernelscope
