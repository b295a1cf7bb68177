// The installed interface, through the shared library. Later versions must pass this unchanged.

#include "support/support.hpp"

#include <kernelscope/kernelscope.hpp>

using namespace kscope;
using kernelscope::test::thrownBy;
using kernelscope::test::unlessContains;

class PublicTest : public QObject {
    Q_OBJECT

    Device device_ = Device::select("0");

    static Case<std::uint8_t, std::uint32_t> countOfOdd(const std::string& test) {
        return {.name = "odd",
                .source = "kernel void odd(global const uchar* in, global uint* out, ulong n) { ulong i = "
                          "get_global_id(0); if (i < n && " +
                          test + ") atomic_inc(out); }",
                .reference =
                    [](std::span<const std::uint8_t> in) {
                        return std::vector{static_cast<std::uint32_t>(
                            std::ranges::count_if(in, [](int x) { return x % 2 == 1; }))};
                    },
                .startsAtZero = true};
    }

private slots:
    void buffersAndLoops() {
        const Buffer<long long> sums(device_, std::vector{1LL, -2LL});
        parallelFor(device_, 2, "a[i] += b[i]", sums, Buffer<double>(device_, std::vector{5.0, 6.0}));
        forEachAsync(sums, "x /= 2").get();
        QCOMPARE(sums.read(), (std::vector{3LL, 2LL}));
        QVERIFY(Device::best([](const DeviceInfo& info) { return info.hasDouble; }).info().memoryBytes > 0);
    }

    void errorsHaveTheirPublicTypes() {
        const Buffer<int> foreign(Device::all().at(1), 1);
        QVERIFY_THROWS_EXCEPTION(NoDeviceError, Device::select("nothing like it"));
        QVERIFY_THROWS_EXCEPTION(DeviceMismatch, parallelFor(device_, 1, "a[i] = 0", foreign));
        QVERIFY_THROWS_EXCEPTION(BuildError, forEachAsync(foreign, "x = y").get());
        QVERIFY_THROWS_EXCEPTION(Error, Buffer<int>(device_, ~0ULL));
        VERIFY_CONTAINS(thrownBy<Error>([&] { timeCase(device_, "sort"); }), "choose from square");
        VERIFY_CONTAINS(thrownBy<Error>([&] { timeCase(device_, "scan", {.samples = 0}); }), "limits");
    }

    void aBuiltInCaseIsTimed() {
        const Measurement timed =
            timeCase(device_, "Reduce",
                     {.size = 1000, .group = 8, .samples = 3, .variant = "coarsened", .type = "u8"});
        QVERIFY(timed.passed() && timed.variant == "coarsened" && timed.samplesUs.size() == 3);
        QCOMPARE(timed.gbPerS.value_or(0), 1 / timed.medianUs.value_or(0));
        QCOMPARE(timeCase(device_, "scan", {.size = 1ULL << 40U}).status, "unsupported");
    }

    void anOwnCaseIsValidated() {
        const Measurement right = timeCase(device_, countOfOdd("in[i] % 2"), {.size = 1009});
        QVERIFY2(right.passed() && right.gbPerS, right.message.c_str());
        const Measurement wrong = timeCase(device_, countOfOdd("in[i] % 4"), {.size = 1009});
        QVERIFY(wrong.status == "mismatch" && !wrong.gbPerS);
        QCOMPARE(timeCase(device_, countOfOdd("nonsense")).status, "build_failed");
    }
};

KERNELSCOPE_SUITE(PublicTest)
#include "public_test.moc"
