#pragma once

#include "formats/recovery_file.hpp"
#include "formats/results_json.hpp"

#include <QFile>

namespace kernelscope {

/// Writes results to disk as they arrive, so that they survive a crash or a kill. Each line is a complete
/// JSON results document. Throws InputError.
class Journal {
public:
    /// The file is created in `folder` by the first append().
    explicit Journal(const QString& folder);
    /// Returns the journals of ended processes, oldest first. Each stays locked while its object exists.
    static std::vector<std::unique_ptr<Journal>> leftBehind(const QString& folder);

    void append(const ResultsFile& entry);
    /// Reads every entry, ignoring an incomplete last line.
    [[nodiscard]] ResultsFile read() const;
    void discard();

private:
    explicit Journal(std::unique_ptr<RecoveryFile> place);

    std::unique_ptr<RecoveryFile> place_;
    QFile file_;
    ResultsJsonWriter writer_;
};

} // namespace kernelscope
