#include "formats/nvidia_log.hpp"

#include <QCryptographicHash>
#include <QDir>
#include <QSaveFile>
#include <QStandardPaths>
#include <fmt/format.h>

namespace kernelscope {
namespace {

void keepOrRecallLog(Build& build, const std::string& deviceAndDriver) {
    const QDir folder(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) +
                      "/KernelScope/build-logs-1");
    const QString path = folder.filePath(
        QCryptographicHash::hash(QByteArray::fromStdString(deviceAndDriver + build.options + build.source),
                                 QCryptographicHash::Sha256)
            .toHex());
    // It is only a cache, so a file that cannot be read or written is no error.
    if (QFile kept(path); build.log.empty() && kept.open(QIODevice::ReadOnly)) {
        build.log = kept.readAll().toStdString();
    } else if (QSaveFile file(path); !kept.exists() && !build.log.empty() && folder.mkpath(".") &&
                                     file.open(QIODevice::WriteOnly)) {
        file.write(QByteArray::fromStdString(build.log));
        file.commit();
    }
}

} // namespace

Build withRegisters(Build build, const std::string& deviceAndDriver) {
    if (build.ptx.empty()) {
        return build;
    }
    keepOrRecallLog(build, deviceAndDriver);
    constexpr std::string_view used = "Used ";
    for (KernelFacts& kernel : build.kernels) {
        const auto at = build.log.find(used, build.log.find(fmt::format("entry function '{}'", kernel.name)));
        if (at != std::string::npos) {
            kernel.registers = std::strtoull(&build.log[at + used.size()], nullptr, 10);
        }
    }
    return build;
}

} // namespace kernelscope
