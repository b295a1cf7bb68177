// The comparison on the device may only confirm what the host's would accept.

#include "backends/resident_arrays.hpp"
#include "measure/comparison.hpp"
#include "opencl/opencl_compute_device.hpp"
#include "support/properties.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class ResidentArraysTest : public QObject {
    Q_OBJECT

    Device opencl_ = Device::select();
    OpenclComputeDevice device_{opencl_};

    bool confirms(const std::shared_ptr<const HostArray>& expected, ArrayView actual, Tolerance tolerance) {
        ResidentArrays residents(device_);
        residents.retainOnly({&expected, 1});
        const DeviceBuffer output = device_.allocate(actual.type, actual.size());
        device_.wait(device_.write(*output, 0, actual.bytes));
        return residents.confirm(output, 0, expected->view(), tolerance);
    }

    template <typename T>
    bool confirms(T expected, T actual, Tolerance tolerance) {
        return confirms(arrayOf<T>({1, expected}), arrayOf<T>({1, actual})->view(), tolerance);
    }

private slots:
    void itConfirmsWhatIsEqualOrClearlyClose() {
        constexpr float nan = std::numeric_limits<float>::quiet_NaN();
        constexpr float infinity = std::numeric_limits<float>::infinity();
        constexpr Tolerance percent{.relative = 0.01};
        QVERIFY(confirms(100.F, 100.9F, percent) && confirms(nan, nan, percent));
        QVERIFY(!confirms(100.F, 101.01F, percent) && !confirms(100.F, nan, percent));
        QVERIFY(!confirms(infinity, 1e38F, percent) && !confirms(infinity, -infinity, percent));
        QVERIFY(!confirms(1e-42F, 0.F, percent));
        QVERIFY(confirms(100.0, 100.9, percent) && !confirms(100.0, 98.9, percent));
        QVERIFY(confirms<std::int16_t>(7, 7, {}) && !confirms<std::int16_t>(7, 263, {}));
    }

    void itNeverConfirmsWhatTheHostRejects() {
        constexpr Tolerance tolerance{.relative = 0.002, .absolute = 1e-4};
        std::size_t closeCalls = 0;
        QVERIFY(test::holds([&] {
            const ElementType type =
                std::array{ElementType::F16, ElementType::F32, ElementType::F64}.at(anyCount(0, 3));
            const auto expected = std::make_shared<HostArray>(type, 1);
            for (std::byte& each : expected->bytes()) {
                each = static_cast<std::byte>(anyCount(0, 256));
            }
            HostArray actual(expected->view());
            actual.bytes()[anyCount(0, actual.bytes().size())] ^=
                static_cast<std::byte>(1U << anyCount(0, 8));
            const PlannedBuffer buffer{.type = type, .size = 1};
            Comparison comparison(buffer, buffer.columns().front(), {.tolerance = tolerance}, std::byte{0},
                                  0);
            comparison.add({0, expected->view()}, actual.view());
            const bool isConfirmed = confirms(expected, actual.view(), tolerance);
            closeCalls += isConfirmed ? 1 : 0;
            RC_ASSERT(!isConfirmed || !comparison.mismatch());
        }));
        QVERIFY(closeCalls > 10);
    }

    void aPartOfAnArrayIsFoundUntilTheArrayIsGone() {
        auto array = arrayOf<std::int32_t>({1, 2, 3, 4});
        const ArrayView tail = array->view().slice(2, 2);
        ResidentArrays residents(device_);
        residents.retainOnly({&array, 1});
        const auto target = std::make_shared<Buffer<std::int32_t>>(opencl_, std::vector{0, 0, 4});
        QVERIFY(residents.fill(*target, tail));
        QCOMPARE(target->read(), (std::vector{3, 4, 4}));
        QVERIFY(residents.confirm(target, 0, tail, {}) && !residents.confirm(target, 1, tail, {}));
        QVERIFY(!residents.fill(*target, arrayOf<std::int32_t>({3, 4})->view()));
        residents.retainOnly({});
        QVERIFY(!residents.fill(*target, tail));
    }
};

KERNELSCOPE_SUITE(ResidentArraysTest)
#include "resident_arrays_test.moc"
