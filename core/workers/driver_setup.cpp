#include "workers/driver_setup.hpp"

#include "base/text.hpp"

#include <QCryptographicHash>
#include <QDir>
#include <QProcess>
#include <QStandardPaths>
#include <QSysInfo>

namespace kernelscope {
namespace {

constexpr auto vendorsVariable = "OCL_ICD_VENDORS";
constexpr auto usualVendors = "/etc/OpenCL/vendors";

struct Vendor {
    const char* name;
    const char* library; ///< A prefix of the library's file name.
    bool isForGpus = true;
};

constexpr std::array vendors{Vendor{"NVIDIA", "libnvidia-opencl.so"}, Vendor{"AMD", "libamdocl64.so"},
                             Vendor{"Intel", "libigdrcl.so"}, Vendor{"PoCL", "libpocl.so", false}};

/// The dynamic linker's cache holds the whole path of each library that it knows, between zero bytes.
QByteArrayList linkerCache(const QString& root) {
    QFile cache(root + "/etc/ld.so.cache");
    return cache.open(QIODevice::ReadOnly) ? cache.readAll().split('\0') : QByteArrayList();
}

std::optional<QString> findLibrary(const QString& name, const QByteArrayList& cached, const QString& root) {
    for (const QByteArray& path : cached) {
        if (path.startsWith('/') && path.contains('/' + name.toUtf8())) {
            return QString::fromUtf8(path);
        }
    }
    const QString multiarch =
        QString("/usr/lib/%1-linux-gnu").arg(QSysInfo::buildCpuArchitecture().replace("arm64", "aarch64"));
    const QStringList usual{multiarch,
                            multiarch + "/nvidia/current",
                            multiarch + "/intel-opencl",
                            "/usr/lib64",
                            "/usr/lib64/intel-opencl",
                            "/usr/lib",
                            "/usr/local/nvidia/lib64",
                            "/opt/rocm/lib",
                            "/opt/rocm/opencl/lib",
                            "/.singularity.d/libs"};
    for (const QString& folder :
         qEnvironmentVariable("LD_LIBRARY_PATH").split(':', Qt::SkipEmptyParts) + usual) {
        if (const auto files = QDir(root + folder).entryInfoList({name + '*'}, QDir::Files, QDir::Name);
            !files.empty()) {
            return files.front().filePath();
        }
    }
    return std::nullopt;
}

std::vector<std::string> driversIn(const QDir& folder) {
    std::vector<std::string> drivers;
    for (const QFileInfo& file : folder.entryInfoList({"*.icd"}, QDir::Files, QDir::Name)) {
        drivers.push_back(file.absoluteFilePath().toStdString());
    }
    return drivers;
}

/// Returns the registered drivers' library names, concatenated into one string.
QString librariesIn(const std::vector<std::string>& registered) {
    QString names; // ignores OCL_ICD_FILENAMES: containers set it, but only some loaders read it
    for (const std::string& driver : registered) {
        QFile file(QString::fromStdString(driver));
        names += driver.ends_with(".icd") && file.open(QIODevice::ReadOnly)
                     ? QString::fromUtf8(file.read(4 * KiB))
                     : file.fileName();
    }
    return names;
}

std::string remedyForClosed(const QFileInfo& node) {
    // If the file permissions allow access, a cgroup must be blocking it.
    if (node.isReadable() && node.isWritable()) {
        return "Ask for the GPU: --gpus=1 with srun, --gpus all or --device with a container.";
    }
    // Never advise joining the root group to get at a GPU.
    if (!node.permission(QFile::ReadGroup | QFile::WriteGroup) || node.groupId() == 0) {
        return "No group of users may use it; have a udev rule give it to video or render, with mode 0660.";
    }
    return fmt::format("It belongs to the group {0}; have yourself added to that (sudo usermod -aG {0} "
                       "$USER), and log in again.",
                       node.group().toStdString());
}

std::optional<std::string> hintAtClosedNode(const QString& root) {
    for (const auto& [folder, pattern] : {std::pair("/dev", "nvidiactl"),
                                          {"/dev", "nvidia[0-9]*"},
                                          {"/dev", "kfd"},
                                          {"/dev/dri", "renderD*"}}) {
        const QFileInfoList nodes =
            QDir(root + folder).entryInfoList({pattern}, QDir::Files | QDir::System, QDir::Name);
        const auto opens = [](const QFileInfo& node) {
            return QFile(node.filePath()).open(QIODevice::ReadWrite | QIODevice::ExistingOnly);
        };
        if (nodes.empty() || std::ranges::any_of(nodes, opens)) {
            continue;
        }
        return fmt::format("The device node {} cannot be opened. {}", nodes.front().filePath().toStdString(),
                           remedyForClosed(nodes.front()));
    }
    return std::nullopt;
}

QString poclCacheFolder() {
    return qEnvironmentVariable("POCL_CACHE_DIR",
                                QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) +
                                    "/pocl/kcache");
}

bool canWrite(const QString& folder) {
    return QDir().mkpath(folder) && QFileInfo(folder).isWritable();
}

} // namespace

QStringList installedCopiesOf(const QString& library) {
    QStringList paths;
    for (const QString& folder : qEnvironmentVariable("LD_LIBRARY_PATH").split(':', Qt::SkipEmptyParts)) {
        paths.append(folder + '/' + library);
    }
    // The cache's strings are in no useful order, so ask its tool.
    QProcess tool;
    tool.start("/sbin/ldconfig", {"-p"});
    tool.waitForFinished();
    for (const QString& line : QString::fromUtf8(tool.readAllStandardOutput()).split('\n')) {
        if (line.startsWith('\t' + library + " (") && line.section(')', 0, 0).contains("64")) {
            paths.append(line.section(" => ", 1));
        }
    }
    paths.removeIf([](const QString& path) { return !QFile::exists(path); });
    return paths;
}

std::vector<std::string> registeredDrivers() {
    const QString usual = qEnvironmentVariable("OPENCL_VENDOR_PATH", usualVendors);
    const QString chosen = qEnvironmentVariable(vendorsVariable);
    const QDir folder(chosen.isEmpty() ? usual : chosen);
    if (!chosen.isEmpty() && !folder.exists()) {
        return {chosen.toStdString()}; // one driver, by its .icd file or its library
    }
    return driversIn(folder);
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
    // The loader accepts several drivers only as a folder. Name the folder by a hash of its contents, so that
    // workers reuse it and crashes leave no temporary folders behind.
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

std::vector<std::string> hintsAtMissingDevices(std::span<const DeviceInfo> found,
                                               const std::vector<std::string>& registered,
                                               const std::string& root) {
    const QString prefix = QString::fromStdString(root);
    const QString named = librariesIn(registered);
    const QString usual = librariesIn(driversIn(prefix + usualVendors));
    const QByteArrayList cached = linkerCache(prefix);
    std::vector<std::string> hints;
    for (const Vendor& vendor : vendors) {
        const bool isMissing = std::ranges::none_of(found, [&](const DeviceInfo& device) {
            return !vendor.isForGpus ||
                   (device.isGpu && device.platform.find(vendor.name) != std::string::npos);
        });
        const auto library = isMissing && !named.contains(vendor.library)
                                 ? findLibrary(vendor.library, cached, prefix)
                                 : std::nullopt;
        if (library && !usual.contains(vendor.library)) {
            hints.push_back(
                fmt::format("{0}'s OpenCL driver is installed but not registered.\nAs root: mkdir "
                            "-p /etc/OpenCL/vendors && echo {1} > /etc/OpenCL/vendors/{2}.icd\n"
                            "Without root: mkdir -p ~/opencl && echo {1} > ~/opencl/{2}.icd && "
                            "export OCL_ICD_VENDORS=~/opencl",
                            vendor.name, shellWord(library->toStdString()), lowerCase(vendor.name)));
        } else if (library && found.empty()) { // With a device left, the choice is likely deliberate.
            hints.push_back(fmt::format("{}'s OpenCL driver is registered, but {} leaves it out.",
                                        vendor.name, vendorsVariable));
        }
    }
    if (named.contains("pocl") && std::ranges::none_of(found, &DeviceInfo::isPocl) &&
        !canWrite(poclCacheFolder())) {
        hints.push_back(
            fmt::format("PoCL is installed, and does not start because it cannot write its cache folder {}. "
                        "Set POCL_CACHE_DIR to a folder that can be written.",
                        poclCacheFolder().toStdString()));
    }
    if (std::ranges::any_of(found,
                            [](const DeviceInfo& device) { return device.isGpu && !device.isSimulator(); })) {
        return hints;
    }
    if (const auto hint = hintAtClosedNode(prefix)) {
        hints.push_back(*hint);
    } else if (named.contains(vendors.front().library) && !QFileInfo::exists(prefix + "/dev/nvidiactl")) {
        hints.emplace_back("NVIDIA's OpenCL driver is registered, and there is no /dev/nvidiactl. Check that "
                           "nvidia-smi works; start a container with --gpus all.");
    }
    return hints;
}

} // namespace kernelscope
