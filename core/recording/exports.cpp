// Writes a recording for other tools: its summary as JSON or CSV, and its timeline as a Chrome trace. The
// summary is a TimeUse, which has a row for each kernel and for each other kind of call.

#include "recording/exports.hpp"

#include "base/text.hpp"
#include "formats/csv.hpp"
#include "formats/files.hpp"
#include "formats/json_writer.hpp"
#include "formats/trace_writer.hpp"
#include "recording/program_findings.hpp"
#include "recording/tracks.hpp"

namespace kernelscope {
namespace {

constexpr int reportSchema = 1;

/// Returns `microseconds`, or nothing if none of the row's activities has a time.
std::optional<double> ifTimed(const TimeUse::Row& row, double microseconds) {
    if (row.timedCount == 0) {
        return std::nullopt;
    }
    return microseconds;
}

void writeTimes(JsonWriter& json, const TimeUse::Row& row) {
    json.member("total_us", row.totalUs);
    json.member("median_us", ifTimed(row, row.timesUs.median));
    json.member("min_us", ifTimed(row, row.timesUs.min));
    json.member("max_us", ifTimed(row, row.timesUs.max));
}

void writeKernelRow(JsonWriter& json, const TimeUse::Row& row) {
    json.beginObject();
    json.member("name", row.name);
    json.member("device", row.device);
    json.member("program", row.program);
    json.member("launches", row.count);
    json.member("estimated_launches", row.estimatedCount);
    json.member("dispatches", row.dispatches);
    writeTimes(json, row);
    json.endObject();
}

/// Writes a row that is not a kernel's. Its name, such as "upload", goes under the key `keyOfName`.
void writeOtherRow(JsonWriter& json, std::string_view keyOfName, const TimeUse::Row& row) {
    json.beginObject();
    json.member(keyOfName, row.name);
    json.member("device", row.device);
    json.member("count", row.count);
    json.member("bytes", row.bytes);
    writeTimes(json, row);
    json.endObject();
}

std::string reportCsvRow(const std::string& kind, const TimeUse::Row& row) {
    const auto timeCell = [&](double microseconds) {
        if (row.timedCount == 0) {
            return std::string();
        }
        return fmt::format("{:.3f}", microseconds);
    };
    std::string bytesCell;
    if (row.bytes > 0) {
        bytesCell = fmt::to_string(row.bytes);
    }
    std::string rateCell;
    if (const auto rate = row.gbPerS()) {
        rateCell = formatRounded(*rate);
    }
    // guardedText() keeps a spreadsheet from taking the name for a formula.
    return formatCsvRow(Row{fmt::to_string(reportSchema), kind, guardedText(row.name),
                            fmt::to_string(row.count), timeCell(row.totalUs), timeCell(row.timesUs.median),
                            timeCell(row.timesUs.min), timeCell(row.timesUs.max), bytesCell, rateCell,
                            row.dispatchText(), guardedText(row.device), guardedText(row.program),
                            fmt::to_string(row.estimatedCount)});
}

/// A track is one row of the timeline, and an activity is one call of the program. A call that queues work is
/// a command, and appears twice: as the call on its thread's track, and as the device's work on its queue's
/// track. An arrow joins the two.
TraceEvent traceEventOf(const Recording& recording, const Track& track, std::uint32_t activityIndex) {
    const Activity& activity = recording.activities[activityIndex];
    const TimeSpan span = track.spanOf(activity);
    TraceEvent event{.category = "call",
                     .name = recording.titleOf(activity),
                     .startUs = TimeSpan{0, span.start}.microseconds(),
                     .endUs = TimeSpan{0, span.end}.microseconds(),
                     .detail = recording.detailOf(activity)};
    if (track.isQueue) {
        event.category = wordFor(activity.kind);
        if (activity.isEstimated) {
            event.detail = recording.detailOf(activity) + "; its time is an estimate";
        }
    } else if (activity.isCommand()) {
        event.name.insert(0, "enqueue ");
    }
    // Only a command whose times on the device were recorded is `isTimed`. Other calls get no arrow.
    if (activity.isTimed) {
        event.arrow = track.isQueue ? TraceEvent::Arrow::End : TraceEvent::Arrow::Start;
        event.arrowId = activityIndex + 1;
    }
    return event;
}

} // namespace

std::string formatReportJson(const Recording& recording, const TimeUse& use) {
    JsonWriter json;
    json.beginObject();
    json.member("format", "kernelscope-report");
    json.member("schema", reportSchema);
    json.member("command", recording.command);
    json.member("complete", recording.gaps.empty());
    json.member("gaps", recording.gaps);
    json.member("estimated", use.estimatedLaunches() > 0);
    json.member("wall_us", use.range.microseconds());

    // The wall time, divided into kernels, transfers, builds, waiting and idle time.
    json.beginObject("summary");
    for (std::size_t part = 0; part < use.partsUs.size(); ++part) {
        json.member(fmt::format("{}_us", TimeUse::partNames.at(part)), use.partsUs.at(part));
    }
    json.endObject();

    json.beginList("kernels");
    for (const TimeUse::Row& row : use.kernels) {
        writeKernelRow(json, row);
    }
    json.endList();

    json.beginList("transfers");
    for (const TimeUse::Row& row : use.others) {
        if (row.isTransfer()) {
            writeOtherRow(json, "direction", row);
        }
    }
    json.endList();

    json.beginList("other");
    for (const TimeUse::Row& row : use.others) {
        if (!row.isTransfer()) {
            writeOtherRow(json, "kind", row);
        }
    }
    json.endList();

    json.beginList("findings");
    for (const ProgramFinding& finding : findingsOf(recording)) {
        json.beginObject();
        json.member("kind", finding.kind);
        json.member("text", finding.headline + ". " + finding.text());
        json.member("stake_us", finding.stakeUs);
        json.endObject();
    }
    json.endList();

    json.endObject();
    return json.takeText();
}

std::string formatReportCsv(const TimeUse& use) {
    std::string text =
        formatCsvRow(Row{"report_schema", "kind", "name", "count", "total_us", "median_us", "min_us",
                         "max_us", "bytes", "gb_per_s", "dispatch", "device", "program", "estimated_count"});
    for (const TimeUse::Row& row : use.kernels) {
        text += reportCsvRow("kernel", row);
    }
    for (const TimeUse::Row& row : use.others) {
        text += reportCsvRow(row.name, row);
    }
    return text;
}

void writeTrace(const std::string& path, const Recording& recording) {
    AtomicFile file(path);
    TraceWriter trace;
    std::uint64_t earlierRows = 0;
    for (const Track& track : tracksOf(recording)) {
        // The events in one row of a trace must not cross, but the commands of an out-of-order queue may. So
        // a track gets as many rows as it needs, and each event goes into the first that is free.
        std::vector<std::int64_t> rowEnds;
        // The trace numbers its processes and rows from 1.
        const auto traceTrackOf = [&](std::size_t row) {
            return TraceTrack{track.process + 1, earlierRows + row + 1};
        };
        trace.nameProcessOf(traceTrackOf(0), recording.processes[track.process].name);
        for (const std::uint32_t index : track.activities) {
            const TimeSpan span = track.spanOf(recording.activities[index]);
            const auto row = static_cast<std::size_t>(
                std::ranges::find_if(rowEnds, [&](std::int64_t end) { return end <= span.start; }) -
                rowEnds.begin());
            if (row == rowEnds.size()) {
                rowEnds.emplace_back();
                trace.nameTrack(traceTrackOf(row),
                                row == 0 ? track.title : fmt::format("{} ({})", track.title, row + 1));
            }
            rowEnds[row] = span.end;
            TraceEvent event = traceEventOf(recording, track, index);
            event.track = traceTrackOf(row);
            trace.add(event);
            // There may be millions of events, so the text is written as it is made.
            file.write(trace.takeText());
        }
        earlierRows += rowEnds.size();
    }
    trace.finish();
    file.write(trace.takeText());
    file.commit();
}

void requireReplaceableReport(const std::string& csvPath) {
    requireReplaceable(csvPath, /*mark=*/"report_schema", /*kind=*/"a report of a recording");
}

} // namespace kernelscope
