#pragma once

#include "jobs/file/job_file.hpp"

namespace kernelscope {

/// Parses a parameter and its values, such as "NAME=1,2,8..32". A value that C would read differently from a
/// job file, such as 064 or 2^10, becomes the plain number that the job file means. Throws InputError.
/// A range without a step doubles, so 8..32 is 8, 16 and 32.
JobAxis parseJobParameter(std::string_view text);

/// Like parseJobParameter(), but for a size, whose values must be numbers. Only a size may be named `n`, and
/// its values must then be whole numbers from 1 to maxElements.
JobAxis parseJobSize(std::string_view text);

/// The main size, which is the size named `n`, with these values.
JobAxis mainSizeOf(std::span<const std::uint64_t> counts);

/// The number that a parsed value stands for, also in C's spellings 0x10, 4u, 0.5f, true and false. Empty for
/// any other word.
std::optional<Number> numberOfValue(const std::string& value);

/// Applies "NAME=VALUES" from --set to a size or a parameter. Throws InputError.
void assignValues(JobFile& job, const std::string& assignment);

/// Applies --size, which sets `n` or the job's only size. If there is no such size, it throws InputError,
/// unless the job has `ignoresUnusedSizeOption`.
void assignSize(JobFile& job, std::span<const std::uint64_t> counts);

} // namespace kernelscope
