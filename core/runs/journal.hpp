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
    /// Returns the journals that ended processes have left in `folder`, oldest first. Each file stays locked
    /// while its Journal exists, so that no other process recovers it too.
    static std::vector<std::unique_ptr<Journal>> leftBehind(const QString& folder);

    void append(const ResultsFile& entry);
    /// Reads every entry, ignoring an incomplete last line.
    [[nodiscard]] ResultsFile read() const;
    /// Deletes the file.
    void discard();

private:
    explicit Journal(std::unique_ptr<RecoveryFile> recoveryFile);

    std::unique_ptr<RecoveryFile> recoveryFile_;
    QFile file_;
    ResultsJsonWriter writer_;
};

} // namespace kernelscope
