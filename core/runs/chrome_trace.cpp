#include "runs/chrome_trace.hpp"

#include "analysis/timeline.hpp"
#include "formats/files.hpp"
#include "formats/json_values.hpp"

#include <cmath>

namespace kernelscope {

std::string formatChromeTrace(const std::deque<Result>& rows) {
    constexpr std::array categories{"transfer", "launch", "gap"};
    QJsonArray events;
    int process = 0;
    for (const Result& row : rows) {
        const Timeline timeline = Timeline::of(row);
        if (timeline.entries.empty()) {
            continue;
        }
        ++process;
        const auto nameTrack = [&](const char* what, int thread, const std::string& name) {
            events.append(QJsonObject{{"ph", "M"},
                                      {"name", what},
                                      {"pid", process},
                                      {"tid", thread},
                                      {"args", QJsonObject{{"name", json(name)}}}});
        };
        // Perfetto expects thread ids to be unique across processes.
        const int transfers = 2 * process;
        const int launches = transfers + 1;
        nameTrack("process_name", transfers, fmt::format("{} on {}", row.label(), row.device));
        nameTrack("thread_name", transfers, "Transfers");
        nameTrack("thread_name", launches, "Launches");
        // Round both ends to whole nanoseconds, so that adjacent events never overlap.
        const auto rounded = [](double microseconds) { return std::round(microseconds * 1e3) / 1e3; };
        for (const auto& [kind, span] : timeline.entries) {
            events.append(QJsonObject{{"ph", "X"},
                                      {"name", json(span.name)},
                                      {"cat", categories.at(static_cast<std::size_t>(kind))},
                                      {"pid", process},
                                      {"tid", kind == Timeline::Kind::Transfer ? transfers : launches},
                                      {"ts", rounded(span.startUs)},
                                      {"dur", rounded(rounded(span.endUs()) - rounded(span.startUs))}});
        }
    }
    return jsonText(QJsonObject{{"traceEvents", events},
                                {"displayTimeUnit", "ns"},
                                {"otherData", QJsonObject{{"format", "kernelscope-trace"}, {"schema", 1}}}});
}

void requireReplaceableTrace(const std::string& path) {
    requireReplaceable(path, "kernelscope-trace", "a trace");
}

} // namespace kernelscope
