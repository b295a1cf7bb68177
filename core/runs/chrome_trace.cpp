#include "runs/chrome_trace.hpp"

#include "analysis/timeline.hpp"

#include <array>

namespace kernelscope {

std::string formatChromeTrace(const std::deque<Result>& rows) {
    constexpr std::array categories{"transfer", "launch", "gap"}; // in the order of Timeline::Kind
    TraceWriter trace;
    std::uint64_t process = 0;
    for (const Result& row : rows) {
        const Timeline timeline = Timeline::of(row);
        if (timeline.entries.empty()) {
            continue;
        }
        ++process;
        // A track is its process and a number of its own, which must be unique among all processes. Each
        // process therefore takes two consecutive numbers.
        const TraceTrack transfers{process, 2 * process};
        const TraceTrack launches{process, (2 * process) + 1};
        trace.nameProcessOf(transfers, fmt::format("{} on {}", row.label(), row.device));
        trace.nameTrack(transfers, "Transfers");
        trace.nameTrack(launches, "Launches");
        // A gap is idle time between two commands. It is drawn on the track of the launches.
        for (const auto& [kind, span] : timeline.entries) {
            trace.add({.track = kind == Timeline::Kind::Transfer ? transfers : launches,
                       .category = categories.at(static_cast<std::size_t>(kind)),
                       .name = span.name,
                       .startUs = span.startUs,
                       .endUs = span.endUs()});
        }
    }
    trace.finish();
    return trace.takeText();
}

} // namespace kernelscope
