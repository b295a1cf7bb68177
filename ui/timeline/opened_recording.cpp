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
    return static_cast<std::size_t>(std::ranges::count_if(
        recording.activities, [&, &name = recording.kernelOf(launch).name](const Activity& each) {
            return each.kind == ksr::Kind::Launch && each.call.start <= launch.call.start &&
                   recording.kernelOf(each).name == name;
        }));
}

std::optional<std::size_t> OpenedRecording::typicalLaunch(const TimeUse::Row& kernel,
                                                          const TimeSpan& range) const {
    std::optional<std::size_t> closest;
    double distance = HUGE_VAL;
    for (std::size_t index = 0; const Activity& each : recording.activities) {
        if (const double own = std::abs(each.span().microseconds() - kernel.timesUs.median);
            each.kind == ksr::Kind::Launch && own < distance && each.span().overlaps(range) &&
            recording.kernelOf(each).name == kernel.name) {
            closest = index;
            distance = own;
        }
        ++index;
    }
    return closest;
}

QColor colourOf(TimeUse::Part part, const QPalette& palette) {
    constexpr std::array<std::size_t, 4> series{0, 2, 3, 1};
    return part == TimeUse::Idle ? lineColour(palette) : seriesColour(series.at(part), palette);
}

} // namespace kernelscope
