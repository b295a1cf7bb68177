#include "formats/files.hpp"

#include "base/system.hpp"
#include "base/text.hpp"
#include "formats/job_names.hpp"

#include <QDir>
#include <QFileInfo>
#include <QTextStream>

namespace kernelscope {
namespace {

void requireWithin(std::uint64_t bytes, std::uint64_t maxBytes, const std::string& path) {
    if (bytes > maxBytes) {
        throw InputError("{} is larger than the limit of {} for this kind of file", path,
                         formatBytes(maxBytes));
    }
}

} // namespace

QString nameForWriting(const std::string& path) {
    if (!QByteArrayView(path).isValidUtf8()) {
        // The round trip through QString replaces the invalid bytes, so that the message can be shown.
        throw InputError("cannot write {}: the name is not UTF-8",
                         QString::fromStdString(path).toStdString());
    }
    return QString::fromStdString(path);
}

void openForReading(QFile& file, std::uint64_t maxBytes) {
    const std::string path = file.fileName().toStdString();
    if (!file.open(QIODevice::ReadOnly)) {
        throw InputError("cannot read {}: {}", path, file.errorString().toStdString());
    }
    requireWithin(static_cast<std::uint64_t>(file.size()), maxBytes, path);
}

void readTextPieces(const std::string& path, std::uint64_t maxBytes,
                    const std::function<void(std::string_view)>& onPiece) {
    QFile file(QString::fromStdString(path));
    openForReading(file, maxBytes);
    QTextStream stream(&file);
    std::uint64_t total = 0;
    while (true) {
        QString text = stream.read(256 * KiB);
        if (text.isEmpty()) {
            return;
        }
        // Do not split a \r\n or a surrogate pair between two pieces.
        while ((text.back() == '\r' || text.back().isHighSurrogate()) && !stream.atEnd()) {
            text += stream.read(1);
        }
        // The limit is tested here too, since openForReading() cannot know the size of a pipe.
        total += static_cast<std::uint64_t>(text.size());
        requireWithin(total, maxBytes, path);
        onPiece(text.replace("\r\n", "\n").replace('\r', '\n').toStdString());
    }
}

std::string readTextFile(const std::string& path, std::uint64_t maxBytes) {
    std::string text;
    readTextPieces(path, maxBytes, [&](std::string_view piece) { text += piece; });
    return text;
}

void throwWriteError(const QFileDevice& file) {
    const std::string cause = file.errorString().toStdString();
    if (file.handle() == standardOutput) {
        throw InputError("cannot write to standard output: {}", cause);
    }
    throw InputError("cannot write {}: {}", file.fileName().toStdString(), cause);
}

AtomicFile::AtomicFile(const std::string& path) : file_(nameForWriting(path)) {
    if (!file_.open(QIODevice::WriteOnly)) {
        throwWriteError(file_);
    }
}

void AtomicFile::write(std::string_view bytes) {
    if (file_.write(bytes.data(), static_cast<qint64>(bytes.size())) < 0) {
        throwWriteError(file_);
    }
}

void AtomicFile::commit() {
    if (!file_.flush() || !file_.commit()) {
        throwWriteError(file_);
    }
}

void writeFiles(const FileContents& files) {
    for (const auto& [path, bytes] : files) {
        QDir().mkpath(QFileInfo(nameForWriting(path)).path()); // If this fails, the writing says why.
        writeFileAtomically(path, bytes);
    }
}

void appendWhole(QFile& file, std::string_view bytes) {
    const qint64 sizeBefore = file.size();
    while (!bytes.empty()) {
        // A short write reports no error; only the next write does.
        const qint64 written = file.write(bytes.data(), static_cast<qint64>(bytes.size()));
        if (written <= 0) {
            // Remove the partial data. A pipe or a terminal cannot be truncated.
            if (QFileInfo(file).isFile()) {
                QFile::resize(file.fileName(), sizeBefore);
            }
            throwWriteError(file);
        }
        bytes.remove_prefix(static_cast<std::size_t>(written));
    }
}

void requireWritable(const std::string& path) {
    // The constructor throws if it cannot write. Without commit(), the file at `path` stays as it is.
    const AtomicFile neverCommitted(path);
}

void requireReplaceable(const std::string& path, const char* kind,
                        const std::function<bool(QFile& old)>& isOfKind) {
    if (path.empty()) {
        return;
    }
    QFile old(QString::fromStdString(path));
    const bool hasContents = old.size() > 0 && QFileInfo(old).isFile();
    const bool mayBeReplaced = !hasContents || (old.open(QIODevice::ReadOnly) && isOfKind(old));
    if (!mayBeReplaced) {
        throw InputError("{} exists and is not {}; choose another name, or remove it", path, kind);
    }
    requireWritable(path);
}

void requireReplaceable(const std::string& path, const char* mark, const char* kind) {
    // A T1 file is a user's job in a JSON format for tuning problems, and is never replaced. It needs a test
    // of its own because it may contain the mark too. For example, the results of a search (T4 files) are
    // recognised by the word "timeunit", which a T1 file may also contain.
    requireReplaceable(path, kind,
                       [&](QFile& old) { return old.read(KiB).toLower().contains(mark) && !isT1File(path); });
}

void writeFileAtomically(const std::string& path, std::string_view bytes) {
    AtomicFile file(path);
    file.write(bytes);
    file.commit();
}

} // namespace kernelscope
