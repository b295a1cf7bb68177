#pragma once

#include "formats/json_writer.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace kernelscope {

/// One row of a trace's timeline, which the format calls a thread.
struct TraceTrack {
    std::uint64_t process = 0;
    std::uint64_t thread = 0; ///< Perfetto expects this number to be unique across processes.
};

/// One bar on a track.
struct TraceEvent {
    /// The viewer draws an arrow from the event that is its Start to the End with the same `arrowId`.
    enum class Arrow : std::uint8_t { None, Start, End };

    TraceTrack track;
    std::string category;
    std::string name;
    double startUs = 0;
    double endUs = 0;
    std::optional<std::string> detail; ///< The viewer shows it when the bar is selected.
    Arrow arrow = Arrow::None;
    std::uint64_t arrowId = 0;
};

/// Writes a timeline in Chrome's trace format, which Perfetto opens.
class TraceWriter {
public:
    TraceWriter();

    void nameProcessOf(const TraceTrack& track, std::string_view name);
    void nameTrack(const TraceTrack& track, std::string_view name);
    /// Rounds both ends of the event to whole nanoseconds, so that adjacent events never overlap.
    void add(const TraceEvent& event);
    /// Ends the trace. Only takeText() may follow.
    void finish();

    /// Returns what has been written since the last call.
    std::string takeText() { return json_.takeText(); }

private:
    /// Opens an event's JSON object, which the caller must end. `phase` is the format's letter for its kind.
    void beginEvent(const TraceTrack& track, std::string_view phase);
    void addMetadata(const TraceTrack& track, std::string_view kind, std::string_view name);

    JsonWriter json_{JsonLayout::LinePerRow};
};

/// Checks that `path` is writable and that any file already there is a trace. Throws InputError. An empty
/// path, as when no trace is wanted, is accepted.
void requireReplaceableTrace(const std::string& path);

} // namespace kernelscope
