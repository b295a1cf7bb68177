// Programs reach OpenCL drivers through the loader, libOpenCL. A driver is registered with the loader by an
// .icd file in a "vendors" folder, which holds only the name or path of the driver's library. This file reads
// and narrows that registration, and explains why a device may be missing.

#include "workers/driver_setup.hpp"

#include "base/text.hpp"

#include <QCryptographicHash>
#include <QDir>
#include <QProcess>
#include <QStandardPaths>
#include <QSysInfo>

namespace kernelscope {
namespace {

/// Tells the loader to use another folder of .icd files, or a single driver.
constexpr auto vendorsVariable = "OCL_ICD_VENDORS";
constexpr auto usualVendorsFolder = "/etc/OpenCL/vendors";

/// A maker of a well-known driver, whose library can be looked for even if it is not registered.
struct Vendor {
    const char* name;
    const char* library; ///< A prefix of the library's file name.
    bool isForGpus = true;
};

constexpr std::array vendors{Vendor{"NVIDIA", "libnvidia-opencl.so"}, Vendor{"AMD", "libamdocl64.so"},
                             Vendor{"Intel", "libigdrcl.so"},
                             Vendor{"PoCL", "libpocl.so", /*isForGpus=*/false}};

/// The dynamic linker's cache holds the whole path of each library that it knows, between zero bytes.
QByteArrayList linkerCache(const QString& root) {
    QFile cache(root + "/etc/ld.so.cache");
    if (!cache.open(QIODevice::ReadOnly)) {
        return {};
    }
    return cache.readAll().split('\0');
}

/// Finds a library whose file name starts with `name`: first among the paths `cached` by the dynamic linker,
/// and then in LD_LIBRARY_PATH and the folders where drivers are usually installed.
std::optional<QString> findLibrary(const QString& name, const QByteArrayList& cached, const QString& root) {
    for (const QByteArray& path : cached) {
        if (path.startsWith('/') && path.contains('/' + name.toUtf8())) {
            return QString::fromUtf8(path);
        }
    }
    // Debian's and Ubuntu's folder for libraries, such as /usr/lib/x86_64-linux-gnu.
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

QString vendorsFolder() {
    return qEnvironmentVariable("OPENCL_VENDOR_PATH", usualVendorsFolder);
}

std::vector<std::string> driversIn(const QDir& folder) {
    std::vector<std::string> drivers;
    for (const QFileInfo& file : folder.entryInfoList({"*.icd"}, QDir::Files, QDir::Name)) {
        drivers.push_back(file.absoluteFilePath().toStdString());
    }
    return drivers;
}

/// Returns the registered drivers' library names, concatenated into one string for searching.
/// OCL_ICD_FILENAMES is ignored: containers set that variable, but only some loaders read it.
QString librariesIn(const std::vector<std::string>& registered) {
    QString names;
    for (const std::string& driver : registered) {
        names += libraryOfDriver(driver) + '\n';
    }
    return names;
}

/// Says how to get access to a device node that cannot be opened.
std::string adviceOnAccessTo(const QFileInfo& node) {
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

/// Returns a hint if the machine has GPU device nodes of some kind, and this process can open none of that
/// kind.
std::optional<std::string> hintAtInaccessibleNode(const QString& root) {
    // The first two kinds are NVIDIA's, kfd is AMD's, and renderD* are the render nodes of any GPU.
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
                           adviceOnAccessTo(nodes.front()));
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

/// Whether `found` has no GPU of this vendor. A CPU driver counts as missing only if there is no device at
/// all.
bool isMissingFrom(std::span<const DeviceInfo> found, const Vendor& vendor) {
    if (!vendor.isForGpus) {
        return found.empty();
    }
    return std::ranges::none_of(found, [&](const DeviceInfo& device) {
        return device.isGpu && device.platform.find(vendor.name) != std::string::npos;
    });
}

/// Hints at the drivers that are installed, but whose libraries are not among `registeredLibraries`.
std::vector<std::string> hintsAtUnregisteredDrivers(std::span<const DeviceInfo> found,
                                                    const QString& registeredLibraries, const QString& root) {
    const QString librariesInUsualFolder = librariesIn(driversIn(root + usualVendorsFolder));
    const QByteArrayList cached = linkerCache(root);
    std::vector<std::string> hints;
    for (const Vendor& vendor : vendors) {
        if (!isMissingFrom(found, vendor) || registeredLibraries.contains(vendor.library)) {
            continue;
        }
        const std::optional<QString> library = findLibrary(vendor.library, cached, root);
        if (!library) {
            continue;
        }
        if (!librariesInUsualFolder.contains(vendor.library)) {
            hints.push_back(
                fmt::format("{0}'s OpenCL driver is installed but not registered.\nAs root: mkdir "
                            "-p /etc/OpenCL/vendors && echo {1} > /etc/OpenCL/vendors/{2}.icd\n"
                            "Without root: mkdir -p ~/opencl && echo {1} > ~/opencl/{2}.icd && "
                            "export OCL_ICD_VENDORS=~/opencl",
                            vendor.name, shellWord(library->toStdString()), lowerCase(vendor.name)));
        } else if (found.empty()) {
            // Only with no device at all: otherwise the user has probably left this driver out on purpose.
            hints.push_back(fmt::format("{}'s OpenCL driver is registered, but {} leaves it out.",
                                        vendor.name, vendorsVariable));
        }
    }
    return hints;
}

} // namespace

QStringList installedCopiesOf(const QString& library) {
    QStringList paths;
    for (const QString& folder : qEnvironmentVariable("LD_LIBRARY_PATH").split(':', Qt::SkipEmptyParts)) {
        paths.append(folder + '/' + library);
    }
    // The linker's cache file holds its paths in no useful order, so ldconfig has to list them.
    QProcess tool;
    tool.start("/sbin/ldconfig", {"-p"});
    tool.waitForFinished();
    for (const QString& line : QString::fromUtf8(tool.readAllStandardOutput()).split('\n')) {
        // A line is "\tlibfoo.so.1 (libc6,x86-64) => /usr/lib/libfoo.so.1". Only 64-bit libraries count.
        if (line.startsWith('\t' + library + " (") && line.section(')', 0, 0).contains("64")) {
            paths.append(line.section(" => ", 1));
        }
    }
    paths.removeIf([](const QString& path) { return !QFile::exists(path); });
    return paths;
}

std::vector<std::string> registeredDrivers() {
    const QString chosen = qEnvironmentVariable(vendorsVariable);
    if (chosen.isEmpty()) {
        return driversIn(vendorsFolder());
    }
    if (QDir(chosen).exists()) {
        return driversIn(chosen);
    }
    return {chosen.toStdString()}; // It names one driver, by its .icd file or its library.
}

QString libraryOfDriver(const std::string& driver) {
    QFile file(QString::fromStdString(driver));
    if (!driver.ends_with(".icd")) {
        return file.fileName();
    }
    // The loader looks for a bare file name in its own folder first.
    if (const QString inFolder = vendorsFolder() + '/' + file.fileName();
        driver.find('/') == std::string::npos && QFile::exists(inFolder)) {
        file.setFileName(inFolder);
    }
    if (!file.open(QIODevice::ReadOnly)) {
        return file.fileName();
    }
    return QString::fromUtf8(file.read(4 * KiB)).trimmed();
}

void skipDrivers(const std::vector<std::string>& skipped) {
    if (skipped.empty()) {
        return;
    }
    QStringList remaining;
    for (const std::string& driver : registeredDrivers()) {
        if (std::ranges::count(skipped, driver) == 0) {
            remaining.append(QString::fromStdString(driver));
        }
    }
    // The loader accepts several drivers only as a folder. Name the folder by a hash of its contents, so that
    // workers reuse it and crashes leave no temporary folders behind.
    const QByteArray shortHash =
        QCryptographicHash::hash(remaining.join('\n').toUtf8(), QCryptographicHash::Sha256).toHex().left(16);
    const QDir folder(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) +
                      "/KernelScope/vendors-1/" + shortHash);
    if (!folder.mkpath(".")) {
        throw Error("cannot make the folder {}", folder.path().toStdString());
    }
    // If an earlier worker has made the links, making them again fails, which does no harm.
    for (const QString& driver : remaining) {
        QFile::link(driver, folder.filePath(QFileInfo(driver).fileName()));
    }
    qputenv(vendorsVariable, QFile::encodeName(folder.path()));
}

std::vector<std::string> hintsAtMissingDevices(std::span<const DeviceInfo> found,
                                               const std::vector<std::string>& registered,
                                               const std::string& root) {
    const QString prefix = QString::fromStdString(root);
    const QString libraries = librariesIn(registered);
    std::vector<std::string> hints = hintsAtUnregisteredDrivers(found, libraries, prefix);
    if (libraries.contains("pocl") && std::ranges::none_of(found, &DeviceInfo::isPocl) &&
        !canWrite(poclCacheFolder())) {
        hints.push_back(
            fmt::format("PoCL is installed, and does not start because it cannot write its cache folder {}. "
                        "Set POCL_CACHE_DIR to a folder that can be written.",
                        poclCacheFolder().toStdString()));
    }
    if (found.empty() && libraries.contains("Rusticl") && qEnvironmentVariableIsEmpty("RUSTICL_ENABLE")) {
        hints.emplace_back(
            "Mesa's OpenCL driver is installed, and lists a device only if RUSTICL_ENABLE names its "
            "kind: radeonsi for AMD, iris for Intel, or llvmpipe for the CPU.");
    }
    // The remaining hints are about device nodes, and are given only if no real GPU was found.
    const auto isRealGpu = [](const DeviceInfo& device) { return device.isGpu && !device.isSimulator(); };
    if (std::ranges::any_of(found, isRealGpu)) {
        return hints;
    }
    const Vendor& nvidia = vendors.front();
    if (const auto hint = hintAtInaccessibleNode(prefix)) {
        hints.push_back(*hint);
    } else if (libraries.contains(nvidia.library) && !QFileInfo::exists(prefix + "/dev/nvidiactl")) {
        hints.emplace_back("NVIDIA's OpenCL driver is registered, and there is no /dev/nvidiactl. Check that "
                           "nvidia-smi works; start a container with --gpus all.");
    }
    return hints;
}

} // namespace kernelscope
