#pragma once

#include "recording/program_findings.hpp"
#include "recording/time_use.hpp"
#include "recording/tracks.hpp"

#include <QColor>
#include <QPalette>

#include <memory>

namespace kernelscope {

/// A recording and its analyses. They take too long for the window's thread, so they are computed once, when
/// the recording is opened. An "activity" is one recorded call, with any work that it gave the device.
struct OpenedRecording {
    Recording recording;
    /// The timeline's rows, which sort the activities by thread and by queue.
    std::vector<Track> tracks;
    /// How the time of the whole recording was used.
    TimeUse whole;
    std::vector<ProgramFinding> findings;

    /// Throws InputError.
    static std::shared_ptr<const OpenedRecording> read(const std::string& path);
    static std::shared_ptr<const OpenedRecording> of(Recording recording);

    /// Which launch of its kernel the activity at this index is, counted from 1.
    [[nodiscard]] std::size_t numberOfLaunch(std::size_t activity) const;
    /// Among the kernel's launches that overlap `range`, finds the one closest to the kernel's median time,
    /// and returns its index in the activities. The first launch is often untypical, so it would make a poor
    /// example.
    [[nodiscard]] std::optional<std::size_t> typicalLaunch(const TimeUse::Row& kernel,
                                                           const TimeSpan& range) const;
};

/// The summary and the timeline share these colours.
QColor colourOf(TimeUse::Part part, const QPalette& palette);

} // namespace kernelscope
