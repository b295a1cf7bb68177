#pragma once

#include <QFile>
#include <QLockFile>

#include <memory>
#include <vector>

namespace kernelscope {

/// A file that remains on disk only if the program crashes or is killed. A lock file next to it shows whether
/// it is still in use.
class RecoveryFile {
public:
    /// Picks a new name in `folder`. Nothing is created until claim().
    RecoveryFile(const QString& folder, const QString& suffix);
    /// Returns the files whose processes have ended, oldest first. Each stays locked while its object exists.
    static std::vector<std::unique_ptr<RecoveryFile>> leftBehind(const QString& folder,
                                                                 const QString& suffix);

    /// Makes the folder and takes the lock, and ignores a failure of either. The caller writes the file at
    /// path().
    void claim();
    /// Removes the file and releases the lock. The destructor does not remove the file.
    void discard();
    [[nodiscard]] const QString& path() const { return path_; }

private:
    explicit RecoveryFile(QString path);

    QString path_;
    QLockFile lock_;
};

/// Returns the path of the folder `name` in this user's KernelScope data folder.
QString recoveryFolder(const QString& name);

} // namespace kernelscope
