#pragma once

#include "recording/program_findings.hpp"
#include "recording/time_use.hpp"
#include "recording/tracks.hpp"

#include <QColor>
#include <QPalette>

#include <memory>

namespace kernelscope {

/// A recording and its analyses. They take too long for the window's thread, so they are computed once, when
/// the recording is opened.
struct OpenedRecording {
    Recording recording;
    std::vector<Track> tracks;
    TimeUse whole;
    std::vector<ProgramFinding> findings;

    /// Throws InputError.
    static std::shared_ptr<const OpenedRecording> read(const std::string& path);
    static std::shared_ptr<const OpenedRecording> of(Recording recording);

    /// The activity's place among the launches of its kernel, from 1.
    [[nodiscard]] std::size_t numberOfLaunch(std::size_t activity) const;
    /// The activity index of the kernel's launch that overlaps `range` and is closest to its median time. A
    /// kernel's first launch is often untypical, so it makes a poor example.
    [[nodiscard]] std::optional<std::size_t> typicalLaunch(const TimeUse::Row& kernel,
                                                           const TimeSpan& range) const;
};

/// The summary and the timeline share these colours.
QColor colourOf(TimeUse::Part part, const QPalette& palette);

} // namespace kernelscope
