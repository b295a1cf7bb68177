#pragma once

#include "recording/control/scratch_folder.hpp"

#include <QLockFile>

#include <memory>

// A capture with the stem K consists of the job K.toml, the source K.cl, copies of its headers and linked
// sources in the folder K-include, and K-NAME.npy for its buffers. The job's first two lines are comments: a
// mark that says it is a capture, and a hash by which a later capture notices edits.

namespace kernelscope {

/// What the names of a kernel's captured files start with. It is the kernel's name, unless that is too long
/// for a file's.
std::string captureStemOf(const std::string& kernel);

/// Writes STEM.toml with its first two lines, once all other files of the capture are in `folder`.
void writeCapturedJobFile(const std::string& folder, const std::string& stem, const std::string& device,
                          const std::string& jobText);

/// The folder that the user wants a capture in. The capture is put together beside its place, and moves there
/// only when it is whole. A failure therefore leaves an earlier capture as it was.
class CaptureFolder {
public:
    /// Makes the folder if it is missing. Throws InputError if the capture would replace a file that is not
    /// an unedited capture's, or if another process is capturing the kernel into the folder.
    CaptureFolder(const std::string& path, const std::string& kernel);

    /// Where to write the capture's files.
    [[nodiscard]] std::string stagingPath() const { return staging_->path(); }
    [[nodiscard]] bool hasEarlierCapture() const { return !replaceableFiles().empty(); }
    /// Moves the files to their place, instead of any earlier capture. Returns the job's path. Throws
    /// InputError.
    std::string commit();

private:
    /// The names of the earlier capture's files. Throws InputError if they are the user's, or have been
    /// edited.
    [[nodiscard]] QStringList replaceableFiles() const;

    std::string path_;
    std::string stem_;
    QLockFile lock_;
    std::unique_ptr<ScratchFolder> staging_;
};

} // namespace kernelscope
