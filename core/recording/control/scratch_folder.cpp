#include "recording/control/scratch_folder.hpp"

#include "base/errors.hpp"
#include "base/system.hpp"

#include <QDir>

namespace kernelscope {

ScratchFolder::ScratchFolder(const QString& parent)
    : folder_(QDir(parent).absoluteFilePath("kernelscope-XXXXXX")) {
    if (!folder_.isValid()) {
        throw InputError("cannot make a folder in {}: {}", parent.toStdString(),
                         folder_.errorString().toStdString());
    }
}

void ScratchFolder::removeEvenIfKilled() {
    // In a process group of its own, the shell misses the signals that end this process.
    remover_.setChildProcessModifier(startProcessGroup);
    remover_.setStandardOutputFile(QProcess::nullDevice());
    remover_.setStandardErrorFile(QProcess::nullDevice());
    remover_.start("/bin/sh", {"-c", R"(trap '' HUP INT TERM; read -r nothing; exec /bin/rm -rf -- "$0")",
                               folder_.path()});
    remover_.waitForStarted();
}

ScratchFolder::~ScratchFolder() {
    if (remover_.state() != QProcess::NotRunning) {
        remover_.closeWriteChannel();
        remover_.waitForFinished();
    }
}

} // namespace kernelscope
