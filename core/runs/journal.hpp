#pragma once

#include "formats/recovery_file.hpp"
#include "formats/results_json.hpp"

#include <QFile>

namespace kernelscope {

/// Results on disk as they arrive, so that a crash or a kill loses none. Each line is a results document.
/// Throws InputError.
class Journal {
public:
    /// The file appears in `folder` with the first entry.
    explicit Journal(const QString& folder);
    /// The journals in `folder` whose owners are gone, the oldest first. They are locked while they live.
    static std::vector<std::unique_ptr<Journal>> leftBehind(const QString& folder);

    void append(const ResultsFile& entry);
    /// All but a torn last line.
    [[nodiscard]] ResultsFile read() const;
    void discard();

private:
    explicit Journal(std::unique_ptr<RecoveryFile> place);

    std::unique_ptr<RecoveryFile> place_;
    QFile file_;
    ResultsJsonWriter writer_;
};

} // namespace kernelscope
