#include "opencl/extensions.hpp"
#include "opencl/parallel_for.hpp"
#include "support/support.hpp"

#include <numeric>

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

template <typename T>
void checkHalving(const Device& device, std::uint64_t seed) {
    std::mt19937_64 random(seed);
    const auto low = static_cast<int>(std::max<Number>(std::numeric_limits<T>::lowest(), -1000));
    const auto high = static_cast<int>(std::min<Number>(std::numeric_limits<T>::max(), 1000));
    for (const std::size_t size :
         {0UL, 1UL, 2UL, 63UL, 255UL, 256UL, 257UL, 1009UL, 65537UL, random() % 20000}) {
        std::vector<T> values(size);
        std::ranges::generate(
            values, [&] { return static_cast<T>(std::uniform_int_distribution(low, high)(random)); });
        const Buffer<T> buffer(device, values);
        forEachAsync(buffer, "x /= 2").get();
        std::ranges::for_each(values, [](T& x) { x /= 2; });
        QVERIFY2(buffer.read() == values,
                 fmt::format("{} x {}, seed {}", size, nameOf(elementTypeOf<T>()), seed).c_str());
    }
}

} // namespace

class OpenclTest : public QObject {
    Q_OBJECT

    std::vector<Device> devices_ = Device::all();

private slots:
    void capabilitiesFollowFromExtensions() {
        const auto gpuWith = [](const char* extensions, const char* version = "OpenCL 3.0") {
            DeviceInfo gpu{.openclVersion = version, .extensions = extensions, .isGpu = true};
            deriveCapabilities(gpu);
            return gpu;
        };
        const DeviceInfo nvidia = gpuWith("cl_khr_fp64 cl_khr_int64_base_atomics cl_nv_compiler_options");
        QVERIFY(nvidia.hasDouble && nvidia.hasLongAtomics && !nvidia.hasSubGroups && !nvidia.hasNarrowGrid);
        QCOMPARE(nvidia.verboseOption, "-cl-nv-verbose");

        const DeviceInfo amd = gpuWith("cl_khr_subgroups cl_amd_device_attribute_query", "OpenCL 2.0");
        QVERIFY(amd.hasSubGroups && !amd.canRequireWaveSize && amd.verboseOption.empty());
        QCOMPARE(amd.subGroupOption, "-cl-std=CL2.0");
        QVERIFY(amd.widestGrid() == UINT32_MAX);
        QCOMPARE(gpuWith("cl_khr_subgroups").subGroupOption, "-cl-std=CL3.0");

        const DeviceInfo intel = gpuWith("cl_intel_subgroups cl_intel_required_subgroup_size");
        QVERIFY(intel.hasSubGroups && intel.canRequireWaveSize && intel.subGroupOption.empty());

        const DeviceInfo longerNames = gpuWith("cl_khr_fp64_extra cl_intel_subgroups_short");
        QVERIFY(!longerNames.hasDouble && !longerNames.hasSubGroups && !longerNames.hasLongAtomics);
    }

    void initTestCase() {
        QVERIFY2(devices_.size() >= 2, "two devices are needed: set POCL_DEVICES=\"pthread basic\"");
    }

    void devicesHaveTheirLimits() {
        for (const Device& device : devices_) {
            QVERIFY(!device.info().name.empty() && device.info().maxGroupSize >= 1 &&
                    device.info().maxBufferBytes >= 32 * MiB);
            QVERIFY(Device::select(fmt::to_string(device.info().index)) == device);
        }
        QVERIFY(Device::best([](const DeviceInfo& info) { return info.index == 1; }) == devices_[1]);
        QVERIFY_THROWS_EXCEPTION(NoDeviceError, Device::best([](const DeviceInfo&) { return false; }));
    }

    void fillsAHundredFloatsOnEveryDevice() {
        std::vector<float> expected(100);
        std::iota(expected.begin(), expected.end(), 0);
        for (const Device& device : devices_) {
            const Buffer<float> ramp(device, 100);
            parallelFor(device, ramp.size(), "a[i] = i", ramp);
            QCOMPARE(ramp.read(), expected);
        }
    }

    void takesSeveralBuffersAndStopsAtTheCount() {
        const Buffer<int> sums(devices_[0], std::vector{0, 0, -1});
        parallelFor(devices_[0], 2, "a[i] = b[i] + 1;", sums,
                    Buffer<std::uint8_t>(devices_[0], std::vector<std::uint8_t>{5, 6}));
        QCOMPARE(sums.read(), (std::vector{6, 7, -1}));
    }

    void aForeignBufferThrowsBeforeAnythingRuns() {
        const Buffer<int> own(devices_[0], std::vector{1});
        const Buffer<int> foreign(devices_[1], std::vector{2});
        QVERIFY_THROWS_EXCEPTION(DeviceMismatch, parallelFor(devices_[0], 1, "a[i] = 9", own, foreign));
        QCOMPARE(own.read(), std::vector{1});
    }

    void asyncErrorsArriveThroughTheFuture() {
        const Buffer<int> buffer(devices_[0], std::vector{8});
        auto foreign = forEachAsync(devices_[1], buffer, "x /= 2");
        QVERIFY_THROWS_EXCEPTION(DeviceMismatch, foreign.get());
        auto broken = forEachAsync(buffer, "x /= nothing");
        VERIFY_CONTAINS(thrownBy<BuildError>([&] { broken.get(); }), "nothing");
        forEachAsync(devices_[0], buffer, "x /= 2").get();
        QCOMPARE(buffer.read(), std::vector{4});
    }

    // While the queue is held, the work cannot finish, so a call that waited for it would never return.
    void asyncReturnsBeforeTheWorkIsDone() {
        const Device device = Device::best([](const DeviceInfo& info) {
            return !info.name.starts_with("basic-") && !info.name.starts_with("cpu-minimal-");
        });
        const Buffer<int> buffer(device, std::vector{8});
        cl::UserEvent hold(device.context());
        const std::vector<cl::Event> waitFor{hold};
        device.queue().enqueueBarrierWithWaitList(&waitFor);
        auto halved = forEachAsync(buffer, "x /= 2");
        const bool wasPending = halved.wait_for(std::chrono::seconds(0)) == std::future_status::timeout;
        hold.setStatus(CL_COMPLETE);
        halved.get();
        QVERIFY(wasPending);
        QCOMPARE(buffer.read(), std::vector{4});
    }

    void halvesAsTheHostDoes() {
        const std::uint64_t fresh = std::random_device()();
        qInfo("the fresh seed is %lu", fresh);
        const Device device = Device::select();
        for (const ElementType type : builtInElementTypes) {
            for (const std::uint64_t seed : {1UL, 2UL, fresh}) {
                if (type != ElementType::F64 || device.info().hasDouble) {
                    visitType(type, [&]<typename T>(T) { checkHalving<T>(device, seed); });
                }
            }
        }
    }
};

KERNELSCOPE_SUITE(OpenclTest)
#include "opencl_test.moc"
