#pragma once

#include "jobs/file/job_file.hpp"

namespace kernelscope {

// These read a job file and the files that it names, whose paths are relative to it. All throw InputError.

/// A file to read. If `text` is given, as for unsaved edits, it is used instead of the file's contents.
struct FileOrText {
    std::string path;
    std::optional<std::string> text;
};

/// `assignments` are "NAME=VALUES" from --set, which replace the values of the file's parameters.
JobFile readJobFile(const FileOrText& file, const std::vector<std::string>& assignments);

/// The kernel's source and the files that it includes, which are also looked for in the job's -I folders.
/// If `source` has a path, it replaces the one in the job.
CustomSource readSourceOfJob(const JobFile& job, const std::string& jobPath, const FileOrText& source);

/// The `file` and `expect` of each argument, converted to its type.
std::vector<ArgumentArrays> readArraysOfJob(const JobFile& job, const std::string& jobPath);

/// The job's build options without -I. The driver does not need it, since included files are inlined.
std::string driverOptionsOf(const JobFile& job);

} // namespace kernelscope
