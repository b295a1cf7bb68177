#include "analysis/timeline.hpp"

namespace kernelscope {

Timeline Timeline::of(const Result& row) {
    if (!isMeasured(row.status) || !row.medianUs) {
        return {};
    }
    // Each span below is {name, start, duration}, in microseconds from the start of the upload.
    Timeline timeline;
    const double uploadUs = row.uploadUs.value_or(0);
    if (row.uploadUs) {
        timeline.entries.push_back({Kind::Transfer, {"upload", 0, uploadUs}});
    }
    // A row without the times of its single launches gets one entry for all of them.
    std::vector<Span> launches{{"all launches", 0, *row.medianUs}};
    if (row.timing && !row.timing->launches.empty()) {
        launches = row.timing->launches;
    }
    double endUs = 0; // The end of the launches so far, counted from the end of the upload.
    for (const Span& launch : launches) {
        constexpr double halfNanosecondUs = 0.0005;
        // Timestamps are whole nanoseconds, so a smaller gap is only rounding error.
        if (launch.startUs - endUs > halfNanosecondUs) {
            timeline.entries.push_back({Kind::Gap, {"gap", uploadUs + endUs, launch.startUs - endUs}});
        }
        timeline.entries.push_back(
            {Kind::Launch, {launch.name, uploadUs + launch.startUs, launch.durationUs}});
        endUs = std::max(endUs, launch.endUs());
    }
    if (row.downloadUs) {
        timeline.entries.push_back({Kind::Transfer, {"download", uploadUs + endUs, *row.downloadUs}});
    }
    return timeline;
}

double Timeline::totalUs(Kind kind) const {
    double total = 0;
    for (const Entry& entry : entries) {
        if (entry.kind == kind) {
            total += entry.span.durationUs;
        }
    }
    return total;
}

} // namespace kernelscope
