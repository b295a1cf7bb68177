#include "formats/recovery_file.hpp"

#include <QDateTime>
#include <QDir>
#include <QStandardPaths>
#include <QUuid>

namespace kernelscope {

RecoveryFile::RecoveryFile(QString path) : path_(std::move(path)), lock_(path_ + ".lock") {
    lock_.setStaleLockTime(0); // A lock never expires by age, but only when its process is gone.
}

// The name starts with the time, so that leftBehind() gets the oldest first by sorting names. The random part
// tells apart the files of one second.
RecoveryFile::RecoveryFile(const QString& folder, const QString& suffix)
    : RecoveryFile(QDir(folder).filePath(QDateTime::currentDateTimeUtc().toString("yyyyMMdd-HHmmss-") +
                                         QUuid::createUuid().toString(QUuid::Id128).left(8) + suffix)) {}

std::vector<std::unique_ptr<RecoveryFile>> RecoveryFile::leftBehind(const QString& folder,
                                                                    const QString& suffix) {
    std::vector<std::unique_ptr<RecoveryFile>> files;
    for (const QFileInfo& entry : QDir(folder).entryInfoList({'*' + suffix}, QDir::Files, QDir::Name)) {
        // The constructor is private, so std::make_unique cannot call it.
        std::unique_ptr<RecoveryFile> file(new RecoveryFile(entry.filePath()));
        // The lock can be taken only if no running process holds it.
        if (file->lock_.tryLock()) {
            files.push_back(std::move(file));
        }
    }
    return files;
}

void RecoveryFile::claim() {
    if (!lock_.isLocked()) {
        QDir().mkpath(QFileInfo(path_).path());
        lock_.tryLock();
    }
}

void RecoveryFile::discard() {
    QFile::remove(path_);
    lock_.unlock();
}

QString recoveryFolder(const QString& name) {
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/KernelScope/" + name;
}

} // namespace kernelscope
