#pragma once

#include "base/system.hpp"
#include "recording/control/overrides.hpp"

#include <QTemporaryDir>

namespace kernelscope {

/// Asks the recorder to copy out the `number`th launch that matches, counted from 1.
struct CaptureOrder {
    LaunchFilter launches;
    std::uint64_t number = 1;
};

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
        bool recordsCalls = true;  ///< If false, the recorder only carries out the orders.
        bool needsSources = false; ///< Turns off the binary caches that KernelScope knows.
        // Each of these is an order to the recorder. Recording::matches and readCapturedLaunch() number them
        // from 0, the overrides first.
        std::vector<Override> overrides;
        std::vector<CaptureOrder> captures;
    };

    /// Runs the program to its end. Throws InputError or CannotStart.
    explicit RecordedRun(const Setup& setup);

    [[nodiscard]] const ProgramEnd& end() const { return end_; }
    [[nodiscard]] const std::string& recordingPath() const { return recordingPath_; }
    /// The temporary folder that holds the orders and what has been captured. It lasts as long as this
    /// object.
    [[nodiscard]] std::string folder() const { return folder_.path().toStdString(); }

private:
    void writeOrders(const Setup& setup) const;

    QTemporaryDir folder_;
    std::string recordingPath_;
    ProgramEnd end_;
};

/// Runs a program without the recorder. Throws CannotStart.
ProgramEnd runPlainly(const ProgramStart& program);

/// Says why a recording has no commands, and what to try. Empty if it has some.
std::string whyNothingWasSeen(const Recording& recording);

} // namespace kernelscope
