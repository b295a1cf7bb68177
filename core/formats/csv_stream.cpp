#include "formats/csv_stream.hpp"

#include "base/system.hpp"
#include "formats/files.hpp"

#include <QFileInfo>

namespace kernelscope {

ResultsCsvStream::ResultsCsvStream(const std::string& path, const std::optional<CsvLayout>& mended)
    : file_(nameForWriting(path)), layout_(mended) {
    const QFileInfo existing(file_);
    replacesFile_ = !mended && path != "-" && existing.isFile() && existing.size() > 0;
    if (replacesFile_ && !isResultsCsv(path, requiredColumns.size())) {
        throw InputError("{} exists and is not a results file; choose another name, or remove it", path);
    }
    if (replacesFile_) {
        requireWritable(path);
    }
    const QIODevice::OpenMode mode = QIODevice::WriteOnly | QIODevice::Unbuffered;
    if (!(path == "-" ? file_.open(standardOutput, mode) : file_.open(mode | QIODevice::Append))) {
        throwWriteError(file_);
    }
}

void ResultsCsvStream::append(const Result& row) {
    std::string text = layout_ ? "" : layout_.emplace(CsvLayout::forRows({row})).header();
    text += layout_->format(row);
    if (std::exchange(replacesFile_, false)) {
        writeFileAtomically(file_.fileName().toStdString(), std::exchange(text, ""));
        file_.close();
        if (!file_.open(QIODevice::Append | QIODevice::Unbuffered)) {
            throwWriteError(file_);
        }
    }
    appendWhole(file_, text);
}

} // namespace kernelscope
