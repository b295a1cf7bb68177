#pragma once

#include "model/influence.hpp"

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace kernelscope {

/// One launch, as the analysis sees it.
struct KernelCall {
    std::string kernel;
    /// For each argument, the position of the buffer that it passes. Empty if it is not a buffer.
    std::vector<std::optional<std::size_t>> buffers;
};

/// For each buffer, what its starting values may decide. If the analysis is in any doubt, the answer is
/// Influence::Steers: they may reach an address or the condition of a loop.
///
/// `sources` are all texts of the program, with the build options as #define lines. All branches of an #if
/// count, and the calls may run in any order and repeatedly. `loopFlags` are the buffers whose values
/// decide whether the host repeats the calls.
std::vector<Influence> influenceOfBuffers(std::span<const std::string> sources,
                                          std::span<const KernelCall> calls, std::size_t bufferCount,
                                          std::span<const std::size_t> loopFlags = {});

/// The identifiers in a kernel and in all functions and macros that it reaches. If the kernel cannot be
/// found, these are all identifiers in the sources.
std::set<std::string> namesUsedBy(std::span<const std::string> sources, const std::string& kernel);

} // namespace kernelscope
