#include "recording/exports.hpp"

#include "base/text.hpp"
#include "formats/csv.hpp"
#include "formats/files.hpp"
#include "formats/json_values.hpp"
#include "recording/program_findings.hpp"
#include "recording/tracks.hpp"

namespace kernelscope {
namespace {

constexpr int reportSchema = 1;

QJsonObject timesOf(const TimeUse::Row& row, QJsonObject object) {
    object["total_us"] = row.totalUs;
    for (const auto& [key, value] : {std::pair("median_us", row.timesUs.median),
                                     {"min_us", row.timesUs.min},
                                     {"max_us", row.timesUs.max}}) {
        object[key] = row.timedCount > 0 ? QJsonValue(value) : QJsonValue();
    }
    return object;
}

std::string jsonString(const std::string& text) {
    const QByteArray list = QJsonDocument(QJsonArray{json(text)}).toJson(QJsonDocument::Compact);
    return list.mid(1, list.size() - 2).toStdString();
}

} // namespace

std::string formatReportJson(const Recording& recording, const TimeUse& use) {
    const auto texts = [](const std::vector<std::string>& list) {
        return jsonList(list, [](const std::string& text) { return json(text); });
    };
    QJsonObject parts;
    for (std::size_t part = 0; part < use.partsUs.size(); ++part) {
        parts[QString(TimeUse::partNames.at(part)) + "_us"] = use.partsUs.at(part);
    }
    QJsonArray transfers;
    QJsonArray others;
    for (const TimeUse::Row& row : use.others) {
        (row.isTransfer() ? transfers : others)
            .append(timesOf(row, {{row.isTransfer() ? "direction" : "kind", json(row.name)},
                                  {"count", json(row.count)},
                                  {"bytes", json(row.bytes)}}));
    }
    return jsonText(
        QJsonObject{{"format", "kernelscope-report"},
                    {"schema", reportSchema},
                    {"command", texts(recording.command)},
                    {"complete", recording.gaps.empty()},
                    {"gaps", texts(recording.gaps)},
                    {"wall_us", use.range.microseconds()},
                    {"summary", parts},
                    {"kernels", jsonList(use.kernels,
                                         [&](const TimeUse::Row& row) {
                                             return timesOf(row, {{"name", json(row.name)},
                                                                  {"launches", json(row.count)},
                                                                  {"dispatches", texts(row.dispatches)}});
                                         })},
                    {"transfers", transfers},
                    {"other", others},
                    {"findings", jsonList(findingsOf(recording), [](const ProgramFinding& finding) {
                         return QJsonObject{{"kind", json(finding.kind)},
                                            {"text", json(finding.headline + ". " + finding.text())},
                                            {"stake_us", finding.stakeUs}};
                     })}});
}

std::string formatReportCsv(const TimeUse& use) {
    std::string text = formatCsvRow(Row{"report_schema", "kind", "name", "count", "total_us", "median_us",
                                        "min_us", "max_us", "bytes", "gb_per_s", "dispatch"});
    for (const auto* rows : {&use.kernels, &use.others}) {
        for (const TimeUse::Row& row : *rows) {
            const auto time = [&](double microseconds) {
                return row.timedCount > 0 ? fmt::format("{:.3f}", microseconds) : "";
            };
            const auto rate = row.gbPerS();
            text += formatCsvRow(Row{fmt::to_string(reportSchema), rows == &use.kernels ? "kernel" : row.name,
                                     guardedText(row.name), fmt::to_string(row.count), time(row.totalUs),
                                     time(row.timesUs.median), time(row.timesUs.min), time(row.timesUs.max),
                                     row.bytes > 0 ? fmt::to_string(row.bytes) : "",
                                     rate ? formatRounded(*rate) : "", row.dispatchText()});
        }
    }
    return text;
}

void writeTrace(const std::string& path, const Recording& recording) {
    AtomicFile file(path);
    file.write(
        R"({"otherData":{"format":"kernelscope-trace","schema":1},"displayTimeUnit":"ns","traceEvents":[)");
    const char* separator = "\n";
    const auto put = [&](std::uint32_t process, std::size_t track, const std::string& members) {
        file.write(fmt::format(R"({}{{"pid":{},"tid":{},{}}})", std::exchange(separator, ",\n"), process + 1,
                               track + 1, members));
    };
    const auto name = [](const char* what, const std::string& text) {
        return fmt::format(R"("ph":"M","name":"{}","args":{{"name":{}}})", what, jsonString(text));
    };
    std::map<std::string, std::string> quoted;
    const auto quote = [&](const std::string& text) -> const std::string& {
        std::string& entry = quoted[text];
        return entry.empty() ? entry = jsonString(text) : entry;
    };
    for (std::size_t number = 0; const Track& track : tracksOf(recording)) {
        put(track.process, number, name("process_name", recording.processes[track.process].name));
        put(track.process, number, name("thread_name", track.title));
        for (const std::uint32_t index : track.activities) {
            const Activity& activity = recording.activities[index];
            const TimeSpan span = track.spanOf(activity);
            // A flow draws an arrow from the call to its command.
            const std::string flow = activity.isTimed ? fmt::format(R"(,"bind_id":{},"flow_{}":true)",
                                                                    index + 1, track.isQueue ? "in" : "out")
                                                      : "";
            put(track.process, number,
                fmt::format(
                    R"("ph":"X","cat":"{}","name":{},"ts":{:.3f},"dur":{:.3f},"args":{{"detail":{}}}{})",
                    track.isQueue ? wordFor(activity.kind) : "call",
                    quote((track.isQueue || !activity.isCommand() ? "" : "enqueue ") +
                          recording.titleOf(activity)),
                    TimeSpan{0, span.start}.microseconds(), span.microseconds(),
                    quote(recording.detailOf(activity)), flow));
        }
        ++number;
    }
    file.write("\n]}\n");
    file.commit();
}

void requireReplaceableReport(const std::string& csvPath) {
    requireReplaceable(csvPath, "report_schema", "a report of a recording");
}

} // namespace kernelscope
