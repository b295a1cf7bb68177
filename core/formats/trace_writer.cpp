#include "formats/trace_writer.hpp"

#include "formats/files.hpp"

#include <cmath>

namespace kernelscope {
namespace {

constexpr auto traceFormat = "kernelscope-trace";
constexpr int traceSchema = 1;

double roundedToNanoseconds(double microseconds) {
    return std::round(microseconds * 1e3) / 1e3;
}

} // namespace

TraceWriter::TraceWriter() {
    json_.beginObject();
    // This comes first, since requireReplaceableTrace() reads only the start of a file.
    json_.beginObject("otherData");
    json_.member("format", traceFormat);
    json_.member("schema", traceSchema);
    json_.endObject();
    json_.member("displayTimeUnit", "ns");
    json_.beginList("traceEvents");
}

void TraceWriter::nameProcessOf(const TraceTrack& track, std::string_view name) {
    addMetadata(track, "process_name", name);
}

void TraceWriter::nameTrack(const TraceTrack& track, std::string_view name) {
    addMetadata(track, "thread_name", name);
}

void TraceWriter::add(const TraceEvent& event) {
    const double startUs = roundedToNanoseconds(event.startUs);
    const double endUs = roundedToNanoseconds(event.endUs);
    beginEvent(event.track, "X"); // the format's "complete event", which has a duration
    json_.member("cat", event.category);
    json_.member("name", event.name);
    // The format's keys for the start and the duration, both in microseconds.
    json_.member("ts", startUs);
    json_.member("dur", roundedToNanoseconds(endUs - startUs));
    if (event.detail) {
        json_.beginObject("args");
        json_.member("detail", *event.detail);
        json_.endObject();
    }
    if (event.arrow != TraceEvent::Arrow::None) {
        // The format calls an arrow a flow, which goes out of one event and into another with the same id.
        json_.member("bind_id", event.arrowId);
        json_.member(event.arrow == TraceEvent::Arrow::Start ? "flow_out" : "flow_in", true);
    }
    json_.endObject();
}

void TraceWriter::finish() {
    json_.endList();
    json_.endObject();
}

void TraceWriter::beginEvent(const TraceTrack& track, std::string_view phase) {
    json_.beginObject();
    json_.member("pid", track.process);
    json_.member("tid", track.thread);
    json_.member("ph", phase);
}

void TraceWriter::addMetadata(const TraceTrack& track, std::string_view kind, std::string_view name) {
    beginEvent(track, "M"); // the format's "metadata event"
    json_.member("name", kind);
    json_.beginObject("args");
    json_.member("name", name);
    json_.endObject();
    json_.endObject();
}

void requireReplaceableTrace(const std::string& path) {
    // An existing file counts as a trace if the name of the format is near its start.
    requireReplaceable(path, traceFormat, "a trace");
}

} // namespace kernelscope
