#pragma once

#include "recording/file_format.hpp"

#include <sys/types.h>

namespace kernelscope::recorder {

using ksr::Kind;
using ksr::Record;

/// The recording, as all processes share it.
struct RecordingFile {
    std::string folder;
    ksr::FileHeader* header = nullptr; ///< Null if KernelScope did not start this process.
    ino_t inode = 0;

    static const RecordingFile& instance();
};

/// Writes one process's records. If the file cannot grow, it notes why and drops the rest.
class Log {
public:
    Log();

    void write(Record record);
    [[nodiscard]] std::uint64_t recordCount() const { return recordCount_; }

private:
    /// Adds a chunk to the file, and maps it in place of the last one. Returns an errno, or 0.
    int takeChunk();

    std::uint32_t process_;
    char* chunk_ = nullptr;
    std::size_t used_ = ksr::chunkBytes; ///< Starts as full, so that the first record takes a chunk.
    std::uint64_t recordCount_ = 0;
    bool hasFailed_ = false;
};

/// Whether a file may have this size. Making one longer than `ulimit -f` allows would kill the program.
bool fitsFileLimit(std::uint64_t bytes);

std::string contentsOf(const std::string& path);

} // namespace kernelscope::recorder
