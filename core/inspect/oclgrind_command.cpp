#include "inspect/oclgrind_command.hpp"

#include "base/errors.hpp"
#include "workers/driver_libraries.hpp"

#include <QCoreApplication>
#include <QFile>
#include <QStandardPaths>

namespace kernelscope {

QStringList oclgrindCommand(const std::map<QString, QString>& settings) {
    // Oclgrind stands in for all drivers, so their libraries do not matter.
    QStringList words{"/usr/bin/env", QString(librariesChosenVariable) + "=1"};
    for (const auto& [name, value] : settings) {
        words.append("OCLGRIND_" + name + '=' + value);
    }
    // The program oclgrind only preloads this library, by a full path that must have no space. The archive
    // may lie anywhere, so its worker finds the library by name, in the folder of its other libraries.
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
