#include "support/support.hpp"
#include "workers/driver_setup.hpp"

#include <QDir>
#include <unistd.h>

using namespace kernelscope;
using namespace kernelscope::test;

class DriverSetupTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Folder> root_;

    void make(const std::string& path, const char* text = "") const {
        QDir().mkpath(QFileInfo(QString::fromStdString(root_->path(path))).path());
        std::ignore = root_->write(path, text);
    }

    [[nodiscard]] std::string hints(const std::vector<DeviceInfo>& found = {
                                        DeviceInfo{.isCpu = true}}) const {
        qputenv("OCL_ICD_VENDORS", root_->path("vendors").c_str());
        return fmt::to_string(
            fmt::join(hintsAtMissingDevices(found, registeredDrivers(), root_->path("")), "\n"));
    }

private slots:
    void init() {
        root_ = std::make_unique<Folder>();
        make("vendors/pocl.icd", "libpocl.so.2");
    }

    void aMachineWithoutAGpuGetsNoHint() { QCOMPARE(hints(), ""); }

    void mesaWithoutADeviceSaysHowToEnableOne() {
        make("vendors/rusticl.icd", "libRusticlOpenCL.so.1\n");
        qunsetenv("RUSTICL_ENABLE");
        VERIFY_CONTAINS(hints({}), "RUSTICL_ENABLE");
        QCOMPARE(hints(), "");
    }

    void aLibraryThatIsNotRegisteredGetsItsRemedy() {
        make("usr/lib64/libnvidia-opencl.so.1");
        qputenv("OCL_ICD_FILENAMES", "libnvidia-opencl.so.1"); // it counts only if the loader heeded it
        QCOMPARE(hints({DeviceInfo{.platform = "NVIDIA CUDA", .isGpu = true}}), "");
        VERIFY_CONTAINS(hints(), "libnvidia-opencl.so.1 > /etc/OpenCL/vendors/nvidia.icd");
        VERIFY_CONTAINS(hints(), "Without root");
        make("vendors/any-name.icd", "libnvidia-opencl.so.1\n");
        VERIFY_CONTAINS(hints(), "there is no /dev/nvidiactl");
        QCOMPARE(hints({describedGpu()}), "");
    }

    void aDriverThatTheUserLeftOutIsNotCalledUnregistered() {
        make("usr/lib64/libigdrcl.so");
        VERIFY_CONTAINS(hints(), "not registered");
        make("etc/OpenCL/vendors/intel.icd", "/usr/lib64/libigdrcl.so\n");
        QCOMPARE(hints(), "");
        VERIFY_CONTAINS(hints({}), "OCL_ICD_VENDORS leaves it out");
    }

    void aLibraryInAnOddPlaceIsFoundThroughTheLinker() {
        make("etc/ld.so.cache");
        std::ignore = root_->write("etc/ld.so.cache", fmt::format("cache{0}/odd/libamdocl64.so.2{0}", '\0'));
        VERIFY_CONTAINS(hints(), "echo /odd/libamdocl64.so.2 > /etc/OpenCL/vendors/amd.icd");
    }

    void aNodeThatCannotBeOpenedIsNamed() {
        // Not even root can open a running program for writing.
        QDir().mkpath(QString::fromStdString(root_->path("dev/dri")));
        QVERIFY(QFile::link(QCoreApplication::applicationFilePath(),
                            QString::fromStdString(root_->path("dev/dri/renderD128"))));
        VERIFY_CONTAINS(hints(), "renderD128 cannot be opened. Ask for the GPU");
        make("dev/dri/renderD129");
        QCOMPARE(hints(), "");
    }

    void aNodeOfAnotherGroupNamesThatGroup() {
        make("dev/kfd");
        const QString node = QString::fromStdString(root_->path("dev/kfd"));
        // Root may open anything, so it becomes nobody for a while.
        constexpr uid_t nobody = 65534;
        const uid_t user = geteuid();
        const auto restore = qScopeGuard([&] { QCOMPARE(setresuid(user, user, user), 0); });
        if (user == 0) {
            QCOMPARE(chown(root_->path("").c_str(), nobody, nobody), 0);
            QCOMPARE(chown(qPrintable(node), nobody, nobody), 0);
            QCOMPARE(setresuid(nobody, nobody, 0), 0);
        }
        QVERIFY(QFile::setPermissions(node, QFile::ReadGroup | QFile::WriteGroup));
        VERIFY_CONTAINS(hints(), "usermod -aG " + QFileInfo(node).group().toStdString());
        QVERIFY(QFile::setPermissions(node, QFile::ReadGroup));
        VERIFY_CONTAINS(hints(), "udev rule");
    }
};

KERNELSCOPE_SUITE(DriverSetupTest)
#include "driver_setup_test.moc"
