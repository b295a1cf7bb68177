#pragma once

#include "model/job.hpp"

namespace kernelscope {

inline constexpr std::uint64_t maxSourceBytes = 4 * MiB;

/// What else the compiler is given with a source.
struct SourceSetting {
    std::vector<std::string> pathsBefore;    ///< Sources that are compiled ahead of it.
    std::vector<std::string> includeFolders; ///< Searched after the folders of the sources.
    std::string defines; ///< Any text with the values of the defines, since a macro may name a file.
};

/// Reads a kernel source and the files that it may include, so that all can be sent to the worker. If `text`
/// is given, it replaces the file's contents. Throws InputError.
CustomSource readSource(const std::string& path, const std::optional<std::string>& text = {},
                        const SourceSetting& setting = {});

} // namespace kernelscope
