#pragma once

#include "formats/results_csv.hpp"

#include <QFile>

namespace kernelscope {

/// Writes each row as it arrives, so that finished rows survive if the run is killed. Throws InputError.
class ResultsCsvStream {
public:
    /// The path "-" means standard output. An existing results file is replaced only when the first row
    /// arrives, and any other file is refused. To append to a file instead, first prepare it with
    /// mendResultsCsv(), and pass the layout (the file's columns) that it returned as `mended`.
    explicit ResultsCsvStream(const std::string& path, const std::optional<CsvLayout>& mended = {});
    void append(const Result& row);

private:
    QFile file_;
    std::optional<CsvLayout> layout_; ///< Empty until the file has its header.
    bool replacesFile_ = false;       ///< Whether an old file is there, which the first row will replace.
};

} // namespace kernelscope
