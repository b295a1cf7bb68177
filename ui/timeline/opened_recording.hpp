#pragma once

#include "recording/distinct_kernels.hpp"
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
    DistinctKernels kernels{recording};
    /// For each of `kernels.all`, the place of its row in `whole.kernels`, which decides its colour.
    std::vector<std::size_t> ranks;

    /// Throws InputError.
    static std::shared_ptr<const OpenedRecording> read(const std::string& path);
    static std::shared_ptr<const OpenedRecording> of(Recording recording);

    /// The index in the activities of a typical one of the kernel's launches that overlap `range`.
    [[nodiscard]] std::optional<std::size_t> typicalLaunch(const TimeUse::Row& kernel,
                                                           const TimeSpan& range) const;
};

/// The summary and the timeline share these colours.
QColor colourOf(TimeUse::Part part, const QPalette& palette);
/// The colour of the kernel with this rank, where 0 has the most time. It differs from those of the other
/// parts.
QColor colourOfKernel(std::size_t rank, const QPalette& palette);

} // namespace kernelscope
