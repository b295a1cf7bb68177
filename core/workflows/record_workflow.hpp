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
    std::string overridesPath;        ///< Empty if the program is to run unchanged.
};

struct FinishedProgram {
    ProgramEnd end;
    std::vector<Override> overrides;
    std::string recordingPath; ///< Empty after applyOverrides(), which leaves no file.
    /// Empty if the file is too large to read without a long wait, or if reading it failed.
    std::optional<Recording> recording;
    std::string readFailure; ///< Empty unless reading it failed.
};

/// Records every OpenCL call of the program. An existing file is overwritten only if it is a recording.
FinishedProgram recordProgram(const RecordSettings& settings);

/// Runs the program with overrides, and without recording its calls. The returned recording holds only what
/// became of each override.
FinishedProgram applyOverrides(const std::vector<std::string>& program, const std::string& overridesPath);

/// FOLDER/PROGRAM.ksr or, if that exists, the first of PROGRAM-2.ksr, PROGRAM-3.ksr, ... that does not.
std::string unusedRecordingPath(const std::string& folder, const std::string& program);

} // namespace kernelscope
