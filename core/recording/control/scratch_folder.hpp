#pragma once

#include <QProcess>
#include <QTemporaryDir>

namespace kernelscope {

/// A temporary folder.
class ScratchFolder {
public:
    /// Makes the folder within `parent`. Throws InputError.
    explicit ScratchFolder(const QString& parent);
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    /// Sees to it that the folder is removed even if this process is killed, as it must be if it holds a
    /// program's data. This starts a small shell, which waits for this process's end of a pipe to close.
    void removeEvenIfKilled();

    [[nodiscard]] std::string path() const { return folder_.path().toStdString(); }

private:
    QTemporaryDir folder_;
    QProcess remover_;
};

} // namespace kernelscope
