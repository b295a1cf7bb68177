#include "runs/journal.hpp"

#include "formats/files.hpp"

#include <QBuffer>

namespace kernelscope {

Journal::Journal(std::unique_ptr<RecoveryFile> recoveryFile)
    : recoveryFile_(std::move(recoveryFile)), file_(recoveryFile_->path()) {}

Journal::Journal(const QString& folder) : Journal(std::make_unique<RecoveryFile>(folder, ".jsonl")) {}

std::vector<std::unique_ptr<Journal>> Journal::leftBehind(const QString& folder) {
    std::vector<std::unique_ptr<Journal>> journals;
    for (std::unique_ptr<RecoveryFile>& recoveryFile : RecoveryFile::leftBehind(folder, ".jsonl")) {
        journals.push_back(std::unique_ptr<Journal>(new Journal(std::move(recoveryFile))));
    }
    return journals;
}

void Journal::append(const ResultsFile& entry) {
    if (!file_.isOpen()) {
        // This makes the folder, and takes the lock that keeps other processes from recovering the file.
        recoveryFile_->claim();
        if (!file_.open(QIODevice::Append | QIODevice::Unbuffered)) {
            throwWriteError(file_);
        }
    }
    std::string line;
    writer_.write(entry, JsonLayout::OneLine, [&](std::string_view text) { line += text; });
    appendWhole(file_, line);
}

ResultsFile Journal::read() const {
    QFile file(file_.fileName());
    openForReading(file, maxResultsJsonBytes);
    ResultsFile results;
    ResultsJsonReader reader;
    // A line without its newline was cut off by a crash, or is the end of the file. Each whole line is read
    // as a document of its own, which adds its rows to `results`.
    for (QByteArray line; (line = file.readLine()).endsWith('\n');) {
        QBuffer document(&line);
        document.open(QIODevice::ReadOnly);
        inFile(file.fileName().toStdString(), [&] { reader.read(document, results); });
    }
    return results;
}

void Journal::discard() {
    file_.close();
    recoveryFile_->discard();
    // Rows share the description of their run and their build, and the writer writes each of those only the
    // first time. A new file needs them again, and so needs a new writer.
    writer_ = {};
}

} // namespace kernelscope
