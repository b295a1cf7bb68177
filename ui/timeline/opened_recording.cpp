#include "timeline/opened_recording.hpp"

#include "recording/recording_reader.hpp"
#include "style/theme.hpp"

namespace kernelscope {

std::shared_ptr<const OpenedRecording> OpenedRecording::read(const std::string& path) {
    return of(readRecording(path));
}

std::shared_ptr<const OpenedRecording> OpenedRecording::of(Recording recording) {
    auto opened = std::make_shared<OpenedRecording>(OpenedRecording{std::move(recording)});
    opened->whole = timeUseOf(opened->recording);
    opened->findings = findingsOf(opened->recording);
    opened->tracks = tracksOf(opened->recording);
    return opened;
}

std::size_t OpenedRecording::numberOfLaunch(std::size_t activity) const {
    const Activity& launch = recording.activities.at(activity);
    const auto& name = recording.kernelOf(launch).name;
    // Count the launches of the same kernel that were called no later than this one, which includes itself.
    std::size_t number = 0;
    for (const Activity& each : recording.activities) {
        if (each.kind == ksr::Kind::Launch && each.call.start <= launch.call.start &&
            recording.kernelOf(each).name == name) {
            ++number;
        }
    }
    return number;
}

std::optional<std::size_t> OpenedRecording::typicalLaunch(const TimeUse::Row& kernel,
                                                          const TimeSpan& range) const {
    std::optional<std::size_t> closest;
    double leastDistanceUs = HUGE_VAL;
    for (std::size_t index = 0; index < recording.activities.size(); ++index) {
        const Activity& each = recording.activities[index];
        const double distanceUs = std::abs(each.span().microseconds() - kernel.timesUs.median);
        if (each.kind == ksr::Kind::Launch && distanceUs < leastDistanceUs && each.span().overlaps(range) &&
            recording.kernelOf(each).name == kernel.name) {
            closest = index;
            leastDistanceUs = distanceUs;
        }
    }
    return closest;
}

QColor colourOf(TimeUse::Part part, const QPalette& palette) {
    if (part == TimeUse::Idle) {
        return lineColour(palette);
    }
    // Positions in the palette of seriesColour(), for kernels, transfers, builds and waiting.
    constexpr std::array<std::size_t, 4> colourByPart{0, 2, 3, 1};
    return seriesColour(colourByPart.at(part), palette);
}

} // namespace kernelscope
