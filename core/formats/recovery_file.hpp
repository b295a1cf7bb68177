#pragma once

#include <QFile>
#include <QLockFile>

#include <memory>
#include <vector>

namespace kernelscope {

/// A file that outlives its program only after a crash or a kill. A lock beside it tells one in use from one
/// that was left behind.
class RecoveryFile {
public:
    /// A new name in `folder`. Nothing is made until claim().
    RecoveryFile(const QString& folder, const QString& suffix);
    /// Those whose owners are gone, the oldest first. They are locked for as long as they live.
    static std::vector<std::unique_ptr<RecoveryFile>> leftBehind(const QString& folder,
                                                                 const QString& suffix);

    /// Makes the folder and takes the lock.
    void claim();
    void discard();
    [[nodiscard]] const QString& path() const { return path_; }

private:
    explicit RecoveryFile(QString path);

    QString path_;
    QLockFile lock_;
};

/// The folder of that name among this user's KernelScope data.
QString recoveryFolder(const QString& name);

} // namespace kernelscope
