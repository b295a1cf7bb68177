#pragma once

#include "recording/control/recorded_run.hpp"

namespace kernelscope {

// Running a program under the recorder. This process's handling of signals changes while the program runs, so
// the window has kernelscope-cli do this (see ChildOutcome). recordProgram() and applyOverrides() throw
// InputError or CannotStart before the program starts. They throw nothing afterwards, since the program's own
// exit status then matters more.

struct RecordSettings {
    std::vector<std::string> program; ///< The program and its arguments.
    std::string recordingPath;        ///< Empty means PROGRAM.ksr in the current folder.
    std::vector<OverrideOrder> overrides;
    bool timesAll = false; ///< Time every launch, and not only a sample of tiny ones.
};

struct FinishedProgram {
    ProgramEnd end;
    std::string recordingPath; ///< Empty after applyOverrides(), which leaves no file.
    /// If the recording has another name than the one that was asked for, a sentence that says why.
    std::string renaming;
    /// Empty if the file is too large to read without a long wait, or if reading it failed.
    std::optional<Recording> recording;
    std::string readFailure; ///< Empty unless reading it failed.
};

/// Records every OpenCL call of the program. An existing file is replaced only if it is a recording, and only
/// by one that was not cut short.
FinishedProgram recordProgram(const RecordSettings& settings);

/// Runs the program with overrides, and without recording its calls. The returned recording holds only what
/// became of each override.
FinishedProgram applyOverrides(const std::vector<std::string>& program,
                               const std::vector<OverrideOrder>& overrides);

/// FOLDER/PROGRAM.ksr or, if that exists, the first of PROGRAM-2.ksr, PROGRAM-3.ksr, ... that does not.
std::string unusedRecordingPath(const std::string& folder, const std::string& program);

} // namespace kernelscope
