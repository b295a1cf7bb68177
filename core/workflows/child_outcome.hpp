#pragma once

#include "report/report.hpp"

namespace kernelscope {

/// What kernelscope-cli hands back to the window, which starts it for anything that runs a user's program. It
/// travels in a temporary file, because the standard streams also carry whatever that program prints.
struct ChildOutcome {
    Report report;       ///< The answer, or the error that ended the command. Empty after a recording.
    std::string jobPath; ///< The captured job file. Empty if there is none.

    /// The outcome of a command that has failed with this message.
    static ChildOutcome ofFailure(const std::string& message);
};

/// The option that names the file. It is not meant for users, and --help omits it.
inline constexpr auto childOutcomeOption = "--outcome-file";

/// Does nothing if `path` is empty, or if the file cannot be made. The window names a new file, so one that
/// exists is somebody else's, and is left alone.
void writeChildOutcome(const std::string& path, const ChildOutcome& outcome);

/// The outcome is empty if the child wrote none, as when it was killed.
ChildOutcome readChildOutcome(const std::string& path);

} // namespace kernelscope
