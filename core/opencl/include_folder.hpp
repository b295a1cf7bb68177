#pragma once

#include "model/custom_source.hpp"

#include <filesystem>

namespace kernelscope {

/// A temporary copy of a source's include files, for the driver's preprocessor to read.
///
/// While it exists, the copy of the source's folder is the current folder of the process. Drivers search that
/// first, and relative paths keep the temporary name out of their logs and out of the keys of their caches.
class IncludeFolder {
public:
    /// Throws Unsupported if the files cannot be written.
    explicit IncludeFolder(const IncludeFiles& includes);
    ~IncludeFolder();
    IncludeFolder(const IncludeFolder&) = delete;
    IncludeFolder& operator=(const IncludeFolder&) = delete;

    /// The -I options, each after a space.
    [[nodiscard]] const std::string& options() const { return options_; }
    /// Returns `text` with each quoted absolute path of an included file changed to the path of its copy.
    [[nodiscard]] std::string redirected(std::string text) const;

private:
    [[nodiscard]] std::filesystem::path pathOfCopy(const std::string& path) const;
    /// Writes the copies, collects the -I options, and changes the current folder.
    void writeFilesAndEnter();
    void leaveAndRemove() noexcept;

    const IncludeFiles& includes_;
    std::filesystem::path root_;
    std::filesystem::path formerFolder_;
    std::string options_;
};

} // namespace kernelscope
