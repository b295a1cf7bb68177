#pragma once

#include "base/host_array.hpp"
#include "jobs/file/job_file.hpp"

// A buffer's values from a raw file or a formula, as T1 files (the JSON of Kernel Tuner and KTT) give them.
// Neither has a type or a shape of its own. Both functions throw InputError.

namespace kernelscope {

/// Reads a file that holds nothing but the values, in the host's byte order.
HostArray readRawValues(const std::string& path, ElementType type);

/// Evaluates `formula` for each index `i` of the buffer, at the largest size that the parameters give it. If
/// the buffer's expected values are a formula, its size must not depend on the parameters.
HostArray computeValues(const std::string& formula, ElementType type, const JobBuffer& buffer,
                        const JobFile& job);

} // namespace kernelscope
