#pragma once

#include "search/size_comparison.hpp"

namespace kernelscope {

// A job file's winners, in the forms that a user's own build takes.

/// "-DT=float -DTILE=16", quoted for a POSIX shell where that is needed.
std::string defineOptionsOf(const CandidateKey& candidate, const UserProgram& program);

/// A C header that defines the parameters of the best over all sizes, or with -DTUNED_n=256 those of that
/// size's winner. The comparison must have its program. Throws InputError if a size cannot be selected.
std::string formatHeader(const SizeComparison& comparison);

/// Throws InputError if writeHeader() would. It needs no outcomes, so it can come before the search.
void requireHeaderWritable(const std::string& path, const SizeComparison& comparison);

/// Replaces no file but such a header. Throws InputError.
void writeHeader(const std::string& path, const SizeComparison& comparison);

} // namespace kernelscope
