#pragma once

#include "formats/files.hpp"
#include "model/job.hpp"

namespace kernelscope {

inline constexpr std::uint64_t maxSourceBytes = 4 * MiB;

/// What the compiler gets besides the source, as far as it decides which files are included.
struct IncludeContext {
    std::vector<std::string> pathsBefore;    ///< Sources that are compiled ahead of it.
    std::vector<std::string> includeFolders; ///< Searched after the folders of the sources.
    /// Any text that contains the values of the defines. It is searched for file names, since an `#include
    /// MACRO` may use one.
    std::string defines;
    /// The texts of sources that are compiled apart from it, and that search the same folders.
    std::vector<std::string> linkedTexts;
};

/// Reads a kernel source and the files that it may include, so that all can be sent to the worker. If `text`
/// is given, it replaces the file's contents. Throws InputError.
CustomSource readSource(const std::string& path, const std::optional<std::string>& text = {},
                        const IncludeContext& setting = {});

/// Returns the copies of its included files that `source`, the file at `path`, needs in `folder`. Those that
/// are there already are left out. Throws InputError if one would replace a different file, or lie outside.
FileContents includesToCopy(const CustomSource& source, const std::string& path, const std::string& folder);

} // namespace kernelscope
