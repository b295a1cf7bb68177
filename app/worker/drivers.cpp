#include "drivers.hpp"

#include "model/errors.hpp"

#include <QCryptographicHash>
#include <QDir>
#include <QStandardPaths>

namespace kernelscope {
namespace {

constexpr auto vendorsVariable = "OCL_ICD_VENDORS";

} // namespace

std::vector<std::string> registeredDrivers() {
    const QString usual = qEnvironmentVariable("OPENCL_VENDOR_PATH", "/etc/OpenCL/vendors");
    const QString chosen = qEnvironmentVariable(vendorsVariable);
    const QDir folder(chosen.isEmpty() ? usual : chosen);
    if (!chosen.isEmpty() && !folder.exists()) {
        return {chosen.toStdString()}; // one driver, by its .icd file or its library
    }
    std::vector<std::string> drivers;
    for (const QFileInfo& file : folder.entryInfoList({"*.icd"}, QDir::Files, QDir::Name)) {
        drivers.push_back(file.absoluteFilePath().toStdString());
    }
    return drivers;
}

void skipDrivers(const std::vector<std::string>& skipped) {
    if (skipped.empty()) {
        return;
    }
    QStringList kept;
    for (const std::string& driver : registeredDrivers()) {
        if (std::ranges::count(skipped, driver) == 0) {
            kept.append(QString::fromStdString(driver));
        }
    }
    // A loader takes nothing but a folder. This one is named by what it holds, so a worker that crashes
    // leaves no more behind than one that does not.
    const QDir folder(
        QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/KernelScope/vendors-1/" +
        QCryptographicHash::hash(kept.join('\n').toUtf8(), QCryptographicHash::Sha256).toHex().left(16));
    if (!folder.mkpath(".")) {
        throw Error("cannot make the folder {}", folder.path().toStdString());
    }
    for (const QString& driver : kept) {
        QFile::link(driver, folder.filePath(QFileInfo(driver).fileName()));
    }
    qputenv(vendorsVariable, QFile::encodeName(folder.path()));
}

} // namespace kernelscope
