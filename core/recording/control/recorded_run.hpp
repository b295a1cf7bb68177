#pragma once

#include "base/system.hpp"
#include "recording/control/orders.hpp"
#include "recording/control/scratch_folder.hpp"

namespace kernelscope {

/// The program could not be started.
class CannotStart : public InputError {
public:
    using InputError::InputError;
};

/// One run of a program with the recorder in it.
class RecordedRun {
public:
    struct Setup {
        ProgramStart program;
        std::string recordingPath; ///< If empty, the recording lasts only as long as this object.
        ksr::Mode mode = ksr::Mode::Samples;
        /// Turns off the caches of binaries that KernelScope knows. Any order does that too.
        bool needsSources = false;
        // Each of these is an order to the recorder. Recording::orders and readCapturedLaunch() number them
        // from 0, the overrides first.
        std::vector<OverrideOrder> overrides;
        std::vector<CaptureOrder> captures;
    };

    /// Runs the program to its end. Throws InputError or CannotStart.
    explicit RecordedRun(const Setup& setup);

    [[nodiscard]] const ProgramEnd& end() const { return end_; }
    [[nodiscard]] const std::string& recordingPath() const { return recordingPath_; }
    /// The temporary folder that holds the orders and what has been captured. It lasts as long as this
    /// object.
    [[nodiscard]] std::string folder() const { return folder_.path(); }
    /// Whether the recording's file could not grow, as on a full disk.
    [[nodiscard]] bool hasStoppedEarly() const { return hasStoppedEarly_; }

private:
    ScratchFolder folder_;
    bool hasStoppedEarly_ = false;
    std::string recordingPath_;
    ProgramEnd end_;
};

/// Runs a program without the recorder. Throws CannotStart.
ProgramEnd runPlainly(const ProgramStart& program);

/// Says why a recording has no commands, and what to try. Empty if it has some.
std::string whyNothingWasSeen(const Recording& recording);

} // namespace kernelscope
