#include "formats/journal.hpp"

#include "formats/files.hpp"

#include <QBuffer>
#include <QDateTime>
#include <QDir>
#include <QUuid>

namespace kernelscope {

Journal::Journal(const QString& folder, const QString& name)
    : file_(QDir(folder).filePath(name)), lock_(file_.fileName() + ".lock") {
    lock_.setStaleLockTime(0); // stale only when its process is gone
}

Journal::Journal(const QString& folder)
    : Journal(folder, QDateTime::currentDateTimeUtc().toString("yyyyMMdd-HHmmss-") +
                          QUuid::createUuid().toString(QUuid::Id128).left(8) + ".jsonl") {}

std::vector<std::unique_ptr<Journal>> Journal::leftBehind(const QString& folder) {
    std::vector<std::unique_ptr<Journal>> journals;
    for (const QString& name : QDir(folder).entryList({"*.jsonl"}, QDir::Files, QDir::Name)) {
        if (std::unique_ptr<Journal> journal(new Journal(folder, name)); journal->lock_.tryLock()) {
            journals.push_back(std::move(journal));
        }
    }
    return journals;
}

void Journal::append(const ResultsFile& entry) {
    if (!file_.isOpen()) {
        QDir().mkpath(QFileInfo(file_).path());
        lock_.tryLock();
        if (!file_.open(QIODevice::Append | QIODevice::Unbuffered)) {
            throwWriteError(file_);
        }
    }
    std::string line;
    writer_.write(entry, "", [&](std::string_view text) { line += text; });
    if (file_.write(line.data(), std::ssize(line)) != std::ssize(line)) {
        throwWriteError(file_);
    }
}

ResultsFile Journal::read() const {
    QFile file(file_.fileName());
    openForReading(file, maxResultsJsonBytes);
    ResultsFile results;
    ResultsJsonReader reader;
    for (QByteArray line; (line = file.readLine()).endsWith('\n');) {
        QBuffer document(&line);
        document.open(QIODevice::ReadOnly);
        inContext(file.fileName().toStdString(), [&] { reader.read(document, results); });
    }
    return results;
}

void Journal::discard() {
    file_.remove();
    lock_.unlock();
    writer_ = {};
}

} // namespace kernelscope
