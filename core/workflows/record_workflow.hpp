#pragma once

#include "recording/control/recorded_run.hpp"

namespace kernelscope {

// Running a program under the recorder. The program takes over this process's signals meanwhile, so the
// window has kernelscope-cli do this (see ChildOutcome). Both ways throw InputError or CannotStart before the
// program starts, and nothing afterwards, since its own status then matters more.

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

/// Records every OpenCL call of the program. It replaces no file but another recording.
FinishedProgram recordProgram(const RecordSettings& settings);

/// Runs the program with overrides. The recording then holds only what became of each override.
FinishedProgram applyOverrides(const std::vector<std::string>& program, const std::string& overridesPath);

/// FOLDER/PROGRAM.ksr or, if that exists, the first of PROGRAM-2.ksr, PROGRAM-3.ksr, ... that does not.
std::string unusedRecordingPath(const std::string& folder, const std::string& program);

} // namespace kernelscope
