#include "answers/portrait_report.hpp"

#include "analysis/device_names.hpp"
#include "analysis/memory_levels.hpp"
#include "analysis/status_words.hpp"

#include <map>

namespace kernelscope {
namespace {

/// The value with its unit, or why there is none.
std::string cellText(const PortraitPoint& point) {
    if (!point.value) {
        return lowerCase(statusWords(point.status));
    }
    return (point.isUnsteady ? unsteadyMark : "") + formatQuantity(*point.value, point.unit());
}

Note noteOnLevel(const MemoryLevel& level) {
    Note note{.headline = "Memory:", .text = formatQuantity(level.latency.value, "ns")};
    if (level.name != "memory") {
        note.headline = fmt::format("{}, to {}:", level.name, formatBytes(level.toBytes));
    }
    if (level.bandwidth) {
        note.text += ", " + formatQuantity(level.bandwidth->value, "GB/s");
    }
    return note;
}

void addNoteOnStride(const DevicePortrait& portrait, std::vector<Note>& notes) {
    const std::vector<CurvePoint> curve = curveOf(portrait, Measure::Stride);
    constexpr std::uint64_t lineBytes = 128;
    const auto wide = std::ranges::find(curve, lineBytes, &CurvePoint::bytes);
    if (wide != curve.end() && wide != curve.begin()) {
        notes.push_back(
            {"Strides:",
             fmt::format("words that lie {} bytes apart come at {}, and neighbours at {}.", lineBytes,
                         formatQuantity(wide->value, "GB/s"), formatQuantity(curve.front().value, "GB/s"))});
    }
}

void addNoteOnAtomics(const DevicePortrait& portrait, std::vector<Note>& notes) {
    const auto apart = valueOf(portrait, Measure::Atomics, "global_uncontended");
    const auto together = valueOf(portrait, Measure::Atomics, "global_contended");
    if (apart && together) {
        notes.push_back(
            {"Atomics:", fmt::format("{} on separate counters, and {} on one.",
                                     formatQuantity(*apart, "Gop/s"), formatQuantity(*together, "Gop/s"))});
    }
}

std::vector<Caveat> caveatsOn(const DevicePortrait& portrait) {
    std::vector<Caveat> caveats;
    const auto unsteady =
        static_cast<std::size_t>(std::ranges::count_if(portrait, &PortraitPoint::isUnsteady));
    if (unsteady > 0) {
        caveats.push_back({fmt::format("the machine was unsteady for {}", counted(unsteady, "point"))});
    }
    const auto failure = std::ranges::find_if(portrait, isFailure, &PortraitPoint::status);
    if (failure != portrait.end()) {
        const auto count = std::ranges::count_if(portrait, isFailure, &PortraitPoint::status);
        caveats.push_back({counted(static_cast<std::size_t>(count), "probe") + " failed",
                           fmt::format("The first is for {}: {}", failure->label(), failure->message),
                           /*isVerbatim=*/true});
    }
    return caveats;
}

/// A row for each number of bytes, and a column for each measure.
Table curvesTable(const DevicePortrait& portrait, const std::string& title,
                  const std::vector<std::pair<Measure, std::string>>& columns) {
    Table table{.columns = {{title, Table::Content::Numbers}}};
    std::map<std::uint64_t, Table::Row> rows;
    for (const auto& [measure, heading] : columns) {
        for (const PortraitPoint& point : portrait) {
            if (const auto bytes = point.bytes(); point.measure == measure && bytes) {
                std::vector<std::string>& cells = rows[*bytes].cells;
                cells.resize(1 + columns.size());
                cells.front() = formatBytes(*bytes);
                cells[table.columns.size()] = cellText(point);
            }
        }
        table.columns.push_back({heading, Table::Content::Numbers});
    }
    for (const auto& [bytes, row] : rows) {
        table.rows.push_back(row);
    }
    return table;
}

} // namespace

Report reportOfPortrait(const RunRecord& summary) {
    const DevicePortrait& portrait = summary.portrait;
    Report report{.headline = deviceTitle(summary.device, summary.host), .caveats = caveatsOn(portrait)};
    const auto passed = std::ranges::count(portrait, Status::Passed, &PortraitPoint::status);
    report.subject = fmt::format("{} points, each with its output checked", passed);
    if (summary.rates.readGbPerS) {
        report.figures.push_back({formatRounded(*summary.rates.readGbPerS, 3), "GB/s from memory"});
    }
    if (summary.rates.gflops) {
        report.figures.push_back({formatRounded(*summary.rates.gflops, 3), "GFLOP/s in f32"});
    }
    for (const MemoryLevel& level : memoryLevelsOf(portrait)) {
        report.notes.push_back(noteOnLevel(level));
    }
    addNoteOnStride(portrait, report.notes);
    addNoteOnAtomics(portrait, report.notes);
    return report;
}

Report reportOfPortraits(std::span<const std::shared_ptr<const RunRecord>> summaries) {
    const RunRecord& first = *summaries.front();
    Report report = reportOfPortrait(first);
    for (const auto& other : summaries.subspan(1)) {
        std::vector<std::string> parts;
        for (const auto& [member, what] :
             {std::pair(&DeviceRates::readGbPerS, "memory bandwidth"), {&DeviceRates::gflops, "f32 rate"}}) {
            if (const auto& own = first.rates.*member; own > 0 && other->rates.*member) {
                parts.push_back(fmt::format(
                    "{} times the {}", formatRounded((other->rates.*member).value_or(0) / own.value_or(1), 3),
                    what));
            }
        }
        if (!parts.empty()) {
            report.notes.push_back({.headline = deviceTitle(other->device, other->host) + ':',
                                    .text = fmt::format("{}.", fmt::join(parts, ", and ")),
                                    .isVerbatim = true});
        }
    }
    return report;
}

std::vector<Report> detailsOfPortrait(const DevicePortrait& portrait) {
    using enum Measure;
    Table units{
        .columns = {{"On all compute units", Table::Content::Words}, {"Rate", Table::Content::Numbers}}};
    for (const PortraitPoint& point : portrait) {
        if (!point.bytes()) {
            units.rows.push_back({{point.label(), cellText(point)}});
        }
    }
    return {
        {.tables = {curvesTable(portrait, "Working set", {{Latency, "Latency"}, {Bandwidth, "Bandwidth"}})}},
        {.tables = {curvesTable(portrait, "Stride", {{Stride, "Bandwidth"}})}},
        {.tables = {units}},
        {.tables = {curvesTable(portrait, "Transfer",
                                {{Upload, "Upload"},
                                 {Download, "Download"},
                                 {PinnedUpload, "Upload, pinned"},
                                 {PinnedDownload, "Download, pinned"}})}}};
}

} // namespace kernelscope
