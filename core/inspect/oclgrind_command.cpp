#include "inspect/oclgrind_command.hpp"

#include "base/errors.hpp"
#include "workers/driver_libraries.hpp"

#include <QCoreApplication>
#include <QFile>
#include <QStandardPaths>

namespace kernelscope {

QStringList oclgrindCommand(const std::map<QString, QString>& settings) {
    // A worker normally starts itself again if a driver needs newer libraries. This variable turns that off,
    // since Oclgrind stands in for all drivers.
    QStringList words{"/usr/bin/env", QString(librariesChosenVariable) + "=1"};
    for (const auto& [name, value] : settings) {
        words.append("OCLGRIND_" + name + '=' + value);
    }
    // All that the program oclgrind does is to preload this library, by a full path that must have no space.
    // KernelScope's archive may be unpacked anywhere, so its copy is preloaded by its bare name, which the
    // worker finds in the folder of its other libraries.
    const QString library = "liboclgrind-rt.so";
    if (QFile::exists(QCoreApplication::applicationDirPath() + "/../lib/kernelscope/" + library)) {
        return words << "LD_PRELOAD=" + library;
    }
    const QString program = QStandardPaths::findExecutable("oclgrind");
    if (program.isEmpty()) {
        throw Unsupported("this needs the simulator Oclgrind, which is not on the PATH. On Debian 12 and "
                          "Ubuntu 24.04: sudo apt install oclgrind. On other systems, {}",
                          adviceOnArchive);
    }
    return words << program;
}

} // namespace kernelscope
