#pragma once

#include "search/size_comparison.hpp"

namespace kernelscope {

// A job file's winners, in the forms that a user's own build takes.

/// "-DT=float -DTILE=16", quoted for a POSIX shell where that is needed.
std::string defineOptionsOf(const CandidateKey& candidate, const UserProgram& program);

/// A C header that defines the parameters of the best candidate over all sizes. When it is compiled with,
/// say, -DTUNED_n=256, it defines those of that size's winner instead. `comparison.program` must be set.
/// Throws InputError if the sizes differ in a value that is not a whole number. With only one size, the
/// header simply defines that size's winner.
std::string formatHeader(const SizeComparison& comparison);

/// Throws InputError if writeHeader() would. It needs no outcomes, so it can come before the search.
void requireHeaderWritable(const std::string& path, const SizeComparison& comparison);

/// Writes formatHeader() to `path`. Throws InputError, also if a file other than a tuning header is there.
void writeHeader(const std::string& path, const SizeComparison& comparison);

} // namespace kernelscope
