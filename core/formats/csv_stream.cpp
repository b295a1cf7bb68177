#include "formats/csv_stream.hpp"

#include "base/system.hpp"
#include "formats/files.hpp"

#include <QFileInfo>

namespace kernelscope {

ResultsCsvStream::ResultsCsvStream(const std::string& path, const std::optional<CsvLayout>& mended)
    : file_(nameForWriting(path)), layout_(mended) {
    const QFileInfo existing(file_);
    replacesFile_ = !mended && path != "-" && existing.isFile() && existing.size() > 0;
    if (replacesFile_) {
        // The file is about to be destroyed, so it must have all required columns, and not just a few.
        if (!isResultsCsv(path, /*leastColumns=*/requiredColumns.size())) {
            throw InputError("{} exists and is not a results file; choose another name, or remove it", path);
        }
        requireWritable(path);
    }
    // A file is opened for appending even if it is to be replaced, so its old rows survive a run that gives
    // no row.
    const QIODevice::OpenMode mode = QIODevice::WriteOnly | QIODevice::Unbuffered;
    bool isOpen = false;
    if (path == "-") {
        isOpen = file_.open(standardOutput, mode);
    } else {
        isOpen = file_.open(mode | QIODevice::Append);
    }
    if (!isOpen) {
        throwWriteError(file_);
    }
}

void ResultsCsvStream::append(const Result& row) {
    std::string text;
    if (!layout_) {
        // The first row decides the columns, since a job file's rows have one for each size and parameter.
        layout_ = CsvLayout::forRows({row});
        text = layout_->header();
    }
    text += layout_->format(row);
    if (!replacesFile_) {
        appendWhole(file_, text);
        return;
    }
    // This is the first row, and it replaces the old file together with the header.
    replacesFile_ = false;
    writeFileAtomically(file_.fileName().toStdString(), text);
    // `file_` still refers to the old file, which has just been replaced, so open the new one.
    file_.close();
    if (!file_.open(QIODevice::Append | QIODevice::Unbuffered)) {
        throwWriteError(file_);
    }
}

} // namespace kernelscope
