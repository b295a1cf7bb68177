#pragma once

// Reading and writing files safely: with limits on their size, and without destroying a file by accident.

#include <QFile>
#include <QSaveFile>

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace kernelscope {

// All of these throw an InputError that names the file.

/// Converts a path for Qt. Refuses one that is not UTF-8, since Qt would write a file of another name.
QString nameForWriting(const std::string& path);

/// Opens the file, and refuses one that is larger than `maxBytes`.
void openForReading(QFile& file, std::uint64_t maxBytes);

/// Returns the text as UTF-8 with \n line endings.
std::string readTextFile(const std::string& path, std::uint64_t maxBytes);

/// Like readTextFile(), but in pieces, so that the whole file is never in memory.
void readTextPieces(const std::string& path, std::uint64_t maxBytes,
                    const std::function<void(std::string_view)>& onPiece);

/// Replaces a file on commit(). The old file stays intact unless the new one is written completely.
class AtomicFile {
public:
    explicit AtomicFile(const std::string& path);

    void write(std::string_view bytes);
    void commit();

private:
    QSaveFile file_;
};

/// Makes sure that `path` can be written later, without changing the file.
void requireWritable(const std::string& path);

/// Like requireWritable(), but an existing file must also satisfy `isOfKind`, so that a slip such as `--trace
/// job.toml` destroys nothing. `kind` names the expected file in the message, as in "a trace". An empty path
/// is accepted.
void requireReplaceable(const std::string& path, const char* kind,
                        const std::function<bool(QFile& old)>& isOfKind);

/// As above, but an existing file is of the right kind if its first KiB contains `mark`, ignoring case.
/// `mark` must be in lower case.
void requireReplaceable(const std::string& path, const char* mark, const char* kind);

void writeFileAtomically(const std::string& path, std::string_view bytes);

/// The bytes of files, by their paths.
using FileContents = std::map<std::string, std::string>;

/// Writes each file, and makes its folder if need be.
void writeFiles(const FileContents& files);

/// Appends to an unbuffered file. If the disk fills up part-way, the partial data is removed.
void appendWhole(QFile& file, std::string_view bytes);

[[noreturn]] void throwWriteError(const QFileDevice& file);

} // namespace kernelscope
