#pragma once

#include "jobs/file/job_file.hpp"

#include <string_view>

namespace kernelscope {

inline constexpr std::int64_t jobSchema = 1;
inline constexpr std::uint64_t maxJobParameters = 64;
inline constexpr std::uint64_t maxJobFileBytes = MiB;

/// `name` is the file name to show in rows and messages. Throws an InputError that names the line.
JobFile parseJobFile(std::string_view text, const std::string& name);
std::string formatJobFile(const JobFile& job);

/// Parses a parameter and its values, such as "NAME=1,2,8..32". Throws InputError.
JobParameter parseJobParameter(std::string_view text);

} // namespace kernelscope
