#include "formats/nvidia_log.hpp"

#include <QCryptographicHash>
#include <QDir>
#include <QSaveFile>
#include <QStandardPaths>
#include <fmt/format.h>

namespace kernelscope {
namespace {

// The logs are only a cache, so a file that cannot be read or written is no error.

/// The file for this build's log. Its name is a hash of all that decides the log.
QString cachedLogPath(const Build& build, const std::string& deviceAndDriver) {
    const QDir folder(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) +
                      "/KernelScope/build-logs-1");
    const QByteArray key = QByteArray::fromStdString(deviceAndDriver + build.options + build.source);
    return folder.filePath(QCryptographicHash::hash(key, QCryptographicHash::Sha256).toHex());
}

std::string readCachedLog(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        return {};
    }
    return file.readAll().toStdString();
}

void cacheLog(const QString& path, const std::string& log) {
    if (QFile::exists(path) || !QDir().mkpath(QFileInfo(path).path())) {
        return;
    }
    QSaveFile file(path);
    if (file.open(QIODevice::WriteOnly)) {
        file.write(QByteArray::fromStdString(log));
        file.commit();
    }
}

} // namespace

Build withRegisters(Build build, const std::string& deviceAndDriver) {
    if (build.ptx.empty()) {
        return build; // Only NVIDIA's driver produces PTX, its assembly language.
    }
    const QString path = cachedLogPath(build, deviceAndDriver);
    if (build.log.empty()) {
        build.log = readCachedLog(path);
    } else {
        cacheLog(path, build.log);
    }
    // The log says: Compiling entry function 'scan' ... Used 17 registers
    constexpr std::string_view used = "Used ";
    for (KernelFacts& kernel : build.kernels) {
        const std::size_t entry = build.log.find(fmt::format("entry function '{}'", kernel.name));
        // If the kernel is not in the log, `entry` is npos, and this finds nothing.
        const std::size_t at = build.log.find(used, entry);
        if (at != std::string::npos) {
            kernel.registers = std::strtoull(&build.log[at + used.size()], nullptr, 10);
        }
    }
    return build;
}

} // namespace kernelscope
