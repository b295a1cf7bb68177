#include "formats/files.hpp"

#include "model/text.hpp"

#include <QTextStream>

namespace kernelscope {

void openForReading(QFile& file, std::uint64_t maxBytes) {
    const std::string path = file.fileName().toStdString();
    if (!file.open(QIODevice::ReadOnly)) {
        throw InputError("cannot read {}: {}", path, file.errorString().toStdString());
    }
    if (static_cast<std::uint64_t>(file.size()) > maxBytes) {
        throw InputError("{} is larger than the limit of {} for this kind of file", path,
                         formatBytes(maxBytes));
    }
}

std::string readTextFile(const std::string& path, std::uint64_t maxBytes) {
    QFile file(QString::fromStdString(path));
    openForReading(file, maxBytes);
    // A pipe has no size to check beforehand.
    QString text = QTextStream(&file).read(static_cast<qint64>(maxBytes) + 1);
    if (static_cast<std::uint64_t>(text.size()) > maxBytes) {
        throw InputError("{} is larger than the limit of {} for this kind of file", path,
                         formatBytes(maxBytes));
    }
    return text.replace("\r\n", "\n").replace('\r', '\n').toStdString();
}

void throwWriteError(const QFileDevice& file) {
    throw InputError("cannot write {}: {}", file.fileName().toStdString(), file.errorString().toStdString());
}

AtomicFile::AtomicFile(const std::string& path) : file_(QString::fromStdString(path)) {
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

void writeFileAtomically(const std::string& path, std::string_view bytes) {
    AtomicFile file(path);
    file.write(bytes);
    file.commit();
}

} // namespace kernelscope
