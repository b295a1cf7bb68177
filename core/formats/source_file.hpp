#pragma once

#include "model/job.hpp"

namespace kernelscope {

inline constexpr std::uint64_t maxSourceBytes = 4 * MiB;

/// A kernel's source with the files that it includes, which travel with it to the worker. They are looked for
/// beside their includer, beside the source, and in `includeFolders`. `text` stands in for the file's own.
/// Throws InputError.
CustomSource readSource(const std::string& path, const std::optional<std::string>& text = {},
                        const std::vector<std::string>& includeFolders = {});

} // namespace kernelscope
