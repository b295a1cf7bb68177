#pragma once

#include "model/job.hpp"

namespace kernelscope {

inline constexpr std::uint64_t maxSourceBytes = 4 * MiB;

/// Reads a kernel source and the files it includes, so that all can be sent to the worker. Includes are
/// searched for next to the including file, next to the source, and in `includeFolders`. If `text` is given,
/// it replaces the file's contents. Throws InputError.
CustomSource readSource(const std::string& path, const std::optional<std::string>& text = {},
                        const std::vector<std::string>& includeFolders = {});

} // namespace kernelscope
