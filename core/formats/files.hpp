#pragma once

#include <QFile>
#include <QSaveFile>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace kernelscope {

// All of these throw an InputError that names the file.

void openForReading(QFile& file, std::uint64_t maxBytes);

/// The text as UTF-8 with \n line ends.
std::string readTextFile(const std::string& path, std::uint64_t maxBytes);

/// The same piece by piece, for a file that should not be held whole.
void readTextPieces(const std::string& path, std::uint64_t maxBytes,
                    const std::function<void(std::string_view)>& onPiece);

/// The old file stays whole unless all of the new one is written.
class AtomicFile {
public:
    explicit AtomicFile(const std::string& path);

    void write(std::string_view bytes);
    void commit();

private:
    QSaveFile file_;
};

/// For a path that is to be written later. It changes nothing.
void requireWritable(const std::string& path);

/// The same, and a file that is there must be of this kind: `--trace job.toml` is a slip. An empty path
/// passes.
void requireReplaceable(const std::string& path, const char* kind,
                        const std::function<bool(QFile& old)>& isOfKind);

/// For a kind that holds `mark`, in any letter case, near its start.
void requireReplaceable(const std::string& path, const char* mark, const char* kind);

void writeFileAtomically(const std::string& path, std::string_view bytes);

/// For an unbuffered file. If the disk fills up half-way, the half is taken out again.
void appendWhole(QFile& file, std::string_view bytes);

[[noreturn]] void throwWriteError(const QFileDevice& file);

} // namespace kernelscope
