#include "model/device_selection.hpp"
#include "support/support.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

using Indexes = std::vector<std::uint64_t>;

std::vector<DeviceInfo> numbered(std::vector<DeviceInfo> devices) {
    for (std::size_t index = 0; index < devices.size(); ++index) {
        devices[index].index = index;
    }
    return devices;
}

DeviceInfo gpu(const char* name, std::uint64_t units) {
    return {.name = name, .isGpu = true, .computeUnits = units};
}

DeviceInfo cpu(const char* name, std::uint64_t units) {
    return {.name = name, .isCpu = true, .computeUnits = units};
}

std::vector<DeviceInfo> workstation() {
    return numbered({cpu("Xeon", 64), gpu("Radeon", 8), gpu("Radeon Pro", 40), cpu("Atom", 2)});
}

Indexes picked(const std::vector<DeviceInfo>& devices, const std::vector<std::string>& selectors) {
    Indexes indexes;
    std::ranges::transform(selectDevices(devices, selectors), std::back_inserter(indexes),
                           &DeviceInfo::index);
    return indexes;
}

} // namespace

class DeviceSelectionTest : public QObject {
    Q_OBJECT

private slots:
    void everySelector() {
        const auto devices = workstation();
        QCOMPARE(picked(devices, {}), Indexes{2});
        QCOMPARE(picked(devices, {""}), Indexes{2});
        QCOMPARE(picked(devices, {"System:Default"}), Indexes{1});
        QCOMPARE(picked(devices, {"bestgpu"}), Indexes{2});
        QCOMPARE(picked(devices, {"BESTCPU"}), Indexes{0});
        QCOMPARE(picked(devices, {"3"}), Indexes{3});
        QCOMPARE(picked(devices, {"RADEON"}), Indexes{1});
        QCOMPARE(picked(devices, {"pro"}), Indexes{2});
        QCOMPARE(picked(devices, {"atom", "ALL"}), (Indexes{3, 0, 1, 2}));
    }

    void automaticChoiceAvoidsKnownBadDevices() {
        const auto devices =
            numbered({gpu("AMD SUMO2", 4), gpu("Oclgrind Simulator", 99), cpu("Atom", 2), cpu("Xeon", 8)});
        QCOMPARE(picked(devices, {}), Indexes{3});
        QCOMPARE(picked(devices, {"SYSTEM:DEFAULT"}), Indexes{0});
        QCOMPARE(picked(numbered({gpu("AMD SUMO", 4)}), {}), Indexes{0});
    }

    void theHostRunsOnlyByName() {
        const DeviceInfo host{.name = "host", .isHost = true, .computeUnits = 99};
        const auto devices = numbered({cpu("Atom", 2), host});
        QCOMPARE(picked(devices, {"all"}), Indexes{0});
        QCOMPARE(picked(devices, {"HOST", "bestcpu"}), (Indexes{1, 0}));
        QCOMPARE(picked({host}, {"host"}), Indexes{0});
        VERIFY_CONTAINS(thrownBy<NoDeviceError>([&] { picked({host}, {}); }), "pocl-opencl-icd");
    }

    void errorsListTheCandidates() {
        const auto error = [](const char* selector) {
            return thrownBy<NoDeviceError>([=] { picked(workstation(), {selector}); });
        };
        VERIFY_CONTAINS(error("GeForce"), "3: Atom");
        VERIFY_CONTAINS(error("4"), "0: Xeon");
        VERIFY_CONTAINS(error("rad"), "several");
        QVERIFY(error("rad").find("Xeon") == std::string::npos);
        VERIFY_CONTAINS(thrownBy<NoDeviceError>([] { picked({}, {}); }), "pocl-opencl-icd");
    }

    void bestByPredicate() {
        QCOMPARE(
            bestDevice(workstation(), [](const DeviceInfo& device) { return device.computeUnits < 10; }).name,
            "Radeon");
        VERIFY_CONTAINS(thrownBy<NoDeviceError>([] { bestDevice(workstation(), &DeviceInfo::hasDouble); }),
                        "no device meets");
    }
};

KERNELSCOPE_SUITE(DeviceSelectionTest)
#include "device_selection_test.moc"
