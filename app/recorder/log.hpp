#pragma once

#include "recording/file_format.hpp"

#include <sys/types.h>

namespace kernelscope::recorder {

using ksr::Kind;
using ksr::Record;

/// The recording, as all processes share it.
struct RecordingFile {
    /// The temporary folder through which KernelScope and the recorder talk. It holds the file, or a link to
    /// it.
    std::string folder;
    ksr::FileHeader* header = nullptr; ///< Null if KernelScope did not start this process.
    /// The file is opened anew for each chunk, and this shows whether it is still the same one.
    ino_t inode = 0;

    static const RecordingFile& instance();
};

/// Appends one process's records to the recording, through a mapped chunk of the file (see file_format.hpp).
/// If the file cannot grow, it stores the errno in the file's header, and drops all later records.
class Log {
public:
    Log();

    /// Cuts a text that is longer than 16 KiB.
    void write(Record record);
    [[nodiscard]] std::uint64_t recordCount() const { return recordCount_; }

private:
    /// Adds a chunk to the file, and maps it in place of the last one. Returns an errno, or 0.
    int takeChunk();

    /// The number of this process in the recording, from 1.
    std::uint32_t process_;
    char* chunk_ = nullptr;
    std::size_t used_ = ksr::chunkBytes; ///< Starts as full, so that the first record takes a chunk.
    std::uint64_t recordCount_ = 0;
    bool hasFailed_ = false;
};

/// Whether a file may have this size. Making one longer than `ulimit -f` allows would kill the program.
bool fitsFileLimit(std::uint64_t bytes);

/// The whole file. Empty if it cannot be read.
std::string contentsOf(const std::string& path);

} // namespace kernelscope::recorder
