#pragma once

#include <QStringList>

namespace kernelscope {

/// What kernelscope-cli hands back to the window, which starts it to record or capture a program. It travels
/// in a temporary file, because the standard streams also carry whatever that program prints.
struct ChildOutcome {
    QString jobPath;      ///< The captured job file. Empty if there is none.
    QStringList messages; ///< What the user should know of the job, or the error that ended the command.
};

/// The option of `record` and `capture` that names the file. It is not meant for users, and --help omits it.
inline constexpr auto childOutcomeOption = "--outcome-file";

/// Does nothing if `path` is empty, or if the file exists or cannot be made. The exit status still tells the
/// window whether the command succeeded.
void writeChildOutcome(const std::string& path, const ChildOutcome& outcome);

/// The outcome is empty if the child wrote none, as when it was killed.
ChildOutcome readChildOutcome(const QString& path);

} // namespace kernelscope
