#pragma once

#include "formats/results_csv.hpp"

#include <QFile>

namespace kernelscope {

/// Writes each row as it arrives, so that a run that is killed keeps what it finished. Throws InputError.
class ResultsCsvStream {
public:
    /// "-" is standard output. Refuses to replace a file that is not a results file, and leaves one that is
    /// as it was until the first row. With the layout of a mended file, it adds to that file.
    explicit ResultsCsvStream(const std::string& path, const std::optional<CsvLayout>& mended = {});
    void append(const Result& row);

private:
    QFile file_;
    CsvLayout layout_;
    bool hasHeader_;
    bool replacesFile_ = false;
};

} // namespace kernelscope
