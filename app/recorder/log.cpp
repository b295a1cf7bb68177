#include "log.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

namespace kernelscope::recorder {
namespace {

/// A record's text is cut to this many bytes.
constexpr std::size_t longestText = 16384;

/// Holds the recording open. Each object lives only for a moment, since the recorded program may close or
/// count the descriptors of its process.
class OpenFile {
public:
    explicit OpenFile(const std::string& folder)
        : descriptor(open((folder + ksr::recordingName).c_str(), O_RDWR | O_CLOEXEC)) {}
    ~OpenFile() { close(descriptor); }
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;

    [[nodiscard]] ino_t inode() const {
        struct stat facts{};
        fstat(descriptor, &facts);
        return facts.st_ino;
    }

    /// Maps the chunk at `offset`. Returns null if that fails.
    [[nodiscard]] void* map(off_t offset) const {
        void* chunk = mmap(nullptr, ksr::chunkBytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, offset);
        if (chunk == MAP_FAILED) {
            return nullptr;
        }
        return chunk;
    }

    const int descriptor;
};

/// Finds the recording through the environment variable that KernelScope sets, and maps the first chunk,
/// which holds the header. The header is null if the variable is not set, or if the file cannot be mapped.
RecordingFile findRecordingFile() {
    const char* folder = std::getenv(ksr::folderVariable);
    if (folder == nullptr) {
        return {};
    }
    const OpenFile opened(folder);
    return {folder, static_cast<ksr::FileHeader*>(opened.map(0)), opened.inode()};
}

} // namespace

const RecordingFile& RecordingFile::instance() {
    // Never destroyed, since a program may call OpenCL from its own static destructors.
    static const auto* const file = new RecordingFile(findRecordingFile());
    return *file;
}

// The header is mapped by all recorded processes, so each takes the next number atomically.
Log::Log() : process_(++std::atomic_ref(RecordingFile::instance().header->processes)) {}

void Log::write(Record record) {
    record.text = record.text.substr(0, longestText);
    if (!hasFailed_ && used_ + record.mostBytes() > ksr::chunkBytes) {
        // The recorded program must not see its errno change.
        const int programsErrno = errno;
        if (const int error = takeChunk(); error != 0) {
            hasFailed_ = true;
            std::atomic_ref(RecordingFile::instance().header->writeError) = static_cast<std::uint32_t>(error);
        }
        errno = programsErrno;
    }
    if (!hasFailed_) {
        used_ = static_cast<std::size_t>(record.encode(chunk_ + used_) - chunk_);
        ++recordCount_;
    }
}

int Log::takeChunk() {
    const RecordingFile& file = RecordingFile::instance();
    const OpenFile opened(file.folder);
    if (opened.descriptor < 0) {
        return errno;
    }
    if (opened.inode() != file.inode) {
        return ESTALE; // another file has taken the recording's name
    }
    // The count is shared by all recorded processes. It starts at 1, since chunk 0 holds the file's header.
    const std::uint64_t offset = std::atomic_ref(file.header->chunks).fetch_add(1) * ksr::chunkBytes;
    if (!fitsFileLimit(offset + ksr::chunkBytes)) {
        return EFBIG;
    }
    // Writing to mapped memory that the disk has no room for would kill the program, so claim the room first.
    int error = EINTR;
    while (error == EINTR) {
        error = posix_fallocate(opened.descriptor, static_cast<off_t>(offset), ksr::chunkBytes);
    }
    if (error != 0) {
        return error;
    }
    void* chunk = opened.map(static_cast<off_t>(offset));
    if (chunk == nullptr) {
        return errno;
    }
    if (chunk_ != nullptr) {
        munmap(chunk_, ksr::chunkBytes);
    }
    // The chunk starts with the number of its process. The inverted copy lets KernelScope detect damage.
    const ksr::ChunkHeader header{process_, ~process_};
    std::memcpy(chunk, &header, sizeof header);
    chunk_ = static_cast<char*>(chunk);
    used_ = sizeof header;
    return 0;
}

bool fitsFileLimit(std::uint64_t bytes) {
    rlimit limit{};
    return getrlimit(RLIMIT_FSIZE, &limit) != 0 || bytes <= limit.rlim_cur;
}

std::string contentsOf(const std::string& path) {
    std::ostringstream contents;
    contents << std::ifstream(path, std::ios::binary).rdbuf();
    return contents.str();
}

} // namespace kernelscope::recorder
