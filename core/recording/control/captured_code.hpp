#pragma once

#include "jobs/file/job_file.hpp"
#include "recording/control/captured_launch.hpp"

namespace kernelscope {

/// The code of a captured launch, once it is in the job's folder.
struct CapturedCode {
    std::string source; ///< The text of the unit that has the kernel.
    LocatedText path;   ///< Of that unit, relative to the job.
    LocatedText options;
    std::vector<JobUnit> linked;
    std::map<std::string, std::uint32_t> headerHashes; ///< As in JobOrigin.
};

/// Writes the launch's sources, and copies of the files that they may include, into `folder`. The options and
/// any absolute paths are changed to name the copies, so that edits of those count. Throws InputError or
/// Unsupported.
CapturedCode writeCapturedCode(const CapturedLaunch& launch, const std::string& folder,
                               const std::string& stem);

/// Writes a file, and first makes its folder if that is missing. A path that ends with a slash is only a
/// folder, as in IncludeFiles.
void writeWithFolders(const std::string& path, std::string_view text);

/// Removes the -I options, and returns their folders as absolute paths.
std::vector<std::string> takeIncludeFolders(std::string& options, const std::string& base);

} // namespace kernelscope
