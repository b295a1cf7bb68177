#pragma once

#include "jobs/file/job_file.hpp"

#include <functional>
#include <string_view>

// Reading is in job_toml.cpp, and writing in job_toml_writer.cpp.

namespace kernelscope {

/// The newest schema of TOML job files.
inline constexpr std::int64_t jobSchema = 2;
inline constexpr std::uint64_t maxJobParameters = 64;
inline constexpr std::uint64_t maxJobBuffers = 1024;
inline constexpr std::uint64_t maxJobFileBytes = MiB;

/// Reads TOML or T1, the JSON format of Kernel Tuner and KTT. `name` is the file name to show in rows and
/// messages. Throws an InputError that names the line.
JobFile parseJobFile(std::string_view text, const std::string& name);

/// Writes the newest schema. What that has no key for is lost, such as a T1 file's budget and the types that
/// schema 1 gives to numbers.
std::string formatJobFile(const JobFile& job);

/// Parses one of a launch's arguments, written as in a job file, except that a bare expression needs no
/// quotes. Throws InputError.
JobArgument parseJobArgument(const std::string& text);
std::string formatJobArgument(const JobArgument& argument);

/// Returns a job file's text with each path replaced by what `move` makes of it. `move` gets the whole entry,
/// with any ":FUNCTION" or ":member" after the path. All else stays as it is, even -I folders in `options`.
std::string withPathsMoved(const std::string& text,
                           const std::function<std::string(const std::string&)>& move);

} // namespace kernelscope
