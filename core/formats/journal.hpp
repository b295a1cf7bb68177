#pragma once

#include "formats/results_json.hpp"

#include <QFile>
#include <QLockFile>

namespace kernelscope {

/// Results on disk as they arrive, so that a crash or a kill loses none. Each line is a results document.
/// A lock beside the file tells a journal in use from one that was left behind. Throws InputError.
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
    Journal(const QString& folder, const QString& name);

    QFile file_;
    QLockFile lock_;
    ResultsJsonWriter writer_;
};

} // namespace kernelscope
