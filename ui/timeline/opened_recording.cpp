#include "timeline/opened_recording.hpp"

#include "recording/recording_reader.hpp"
#include "recording/typical_launch.hpp"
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
    opened->ranks.resize(opened->kernels.all.size());
    for (std::size_t rank = 0; rank < opened->whole.kernels.size(); ++rank) {
        opened->ranks[opened->whole.kernels[rank].kernel] = rank;
    }
    return opened;
}

std::optional<std::size_t> OpenedRecording::typicalLaunch(const TimeUse::Row& kernel,
                                                          const TimeSpan& range) const {
    const auto typical = typicalLaunchOf(recording, [&](const Activity& launch) {
        return kernels.indexOf(recording, launch) == kernel.kernel && launch.span().overlaps(range);
    });
    if (!typical) {
        return std::nullopt;
    }
    return typical->activity;
}

QColor colourOfKernel(std::size_t rank, const QPalette& palette) {
    if (rank == 0) {
        return colourOf(TimeUse::Kernels, palette);
    }
    // Neighbours differ in lightness too, for those who see few colours. All show on light and dark
    // backgrounds.
    constexpr std::array<QRgb, 7> others{0x88CCEE, 0x6A4FC4, 0xB5B535, 0x9C3D6B,
                                         0xC4A8FF, 0x8C6239, 0x7FD6C2};
    return others.at((rank - 1) % others.size());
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
