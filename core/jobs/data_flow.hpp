#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace kernelscope {

struct KernelCall {
    std::string kernel;
    /// For each argument, the buffer that it is, if any.
    std::vector<std::optional<std::size_t>> buffers;
};

/// For each buffer, whether its starting values may decide an address or the length of a loop. True in any
/// doubt.
///
/// `sources` are all texts of the program, with the build options as #define lines. All branches of an #if
/// count, and the calls may run in any order and repeatedly.
///
/// A condition on the values does not steer by merely guarding an access whose address depends on no buffer.
/// So `if (x[i] > 0) y[i] = 1` does not steer, and neither does `if (x[i] > 0) y[i - 1] = 1`.
std::vector<bool> steeringBuffers(std::span<const std::string> sources, std::span<const KernelCall> calls,
                                  std::size_t bufferCount);

/// The identifiers in a kernel and in all functions and macros that it reaches. If the kernel cannot be
/// found, these are all identifiers in the sources.
std::set<std::string> namesUsedBy(std::span<const std::string> sources, const std::string& kernel);

} // namespace kernelscope
