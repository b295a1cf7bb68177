#include "model/statistics.hpp"
#include "support/support.hpp"

#include <numeric>

using namespace kernelscope;
using namespace kernelscope::test;

class ModelTest : public QObject {
    Q_OBJECT

private slots:
    void aRangeMayHaveAStep() {
        QVERIFY(parseCounts("0..10:4, 1K..2K:1K") == (std::vector<std::uint64_t>{0, 4, 8, 1024, 2048}));
        VERIFY_CONTAINS(thrownBy([] { parseCounts("1..9:0"); }), "steps above 0");
    }

    void readsCountsInEverySpelling() {
        using Counts = std::vector<std::uint64_t>;
        QCOMPARE(parseCounts("0, 1000,1e6, 2^20 ,16M,3k,1.5G"),
                 (Counts{0, 1000, 1'000'000, MiB, 16 * MiB, 3072, 1536 * MiB}));
        QCOMPARE(parseCounts("2^10..2^12"), (Counts{1024, 2048, 4096}));
        QCOMPARE(parseCounts("100..500"), (Counts{100, 200, 400}));
        QCOMPARE(parseCount("9007199254740993"), 9007199254740993U);
    }

    void refusesWhatIsNoCount() {
        for (const char* text : {"", "-1", "1.5", "ten", "nan", "2^", "1e3x", "5,,6"}) {
            VERIFY_CONTAINS(thrownBy([&] { parseCounts(text); }), "is not a count");
        }
        VERIFY_CONTAINS(thrownBy([] { parseCounts("2^64"); }), "too large");
        VERIFY_CONTAINS(thrownBy([] { parseCounts("0..8"); }), "must rise");
        VERIFY_CONTAINS(thrownBy([] { parseCounts("1,000,000"); }), "commas separate");
    }

    void readsExtents() {
        QVERIFY(parseExtents("8X4x2, 64..128") == (std::vector<Extent>{{8, 4, 2}, {64}, {128}}));
        QVERIFY(parseExtents("(64,64,4), (256, 0, 0)") == (std::vector<Extent>{{64, 64, 4}, {256}}));
        VERIFY_CONTAINS(thrownBy([] { parseExtents("1x2x3x4"); }), "three dimensions");
    }

    void refusalNamesTheLimit() {
        const DeviceInfo gpu = describedGpu();
        const auto refusal = [&](Dispatch dispatch) {
            return dispatchRefusal(DispatchSettings::of(dispatch), gpu).value_or("none");
        };
        QCOMPARE(refusal({{8192}, {1024}, 32}), "none");
        VERIFY_CONTAINS(refusal({{8192, 2048, 256}, {512, 256, 128}, 64}), "limit of 1024");
        VERIFY_CONTAINS(refusal({{8, 1, 128}, {8, 1, 128}, 8}),
                        "GroupZ (128) is above the device's limit of 64");
        VERIFY_CONTAINS(refusal({{8, 70000, 1}, {8}, 8}), "70000 groups in Y");
        VERIFY_CONTAINS(refusal({{1ULL << 40U, 1ULL << 40U, 1}, {8}, 8}), "the grid is above");
    }

    void warnsOfRoundingAndOfAForeignWave() {
        const DeviceInfo gpu = describedGpu();
        QVERIFY(dispatchWarnings(DispatchSettings::of({{1024}, {256}, 32}), &gpu).empty());
        const auto warnings = dispatchWarnings(DispatchSettings::of({{1000}, {256}, 64}), &gpu);
        QCOMPARE(warnings.size(), 2U);
        VERIFY_CONTAINS(warnings[0], "rounded down to 768");
        VERIFY_CONTAINS(warnings[1], "device's own wave size (32)");
    }

    // The ranks are those of published tables for a median's 95% interval.
    void intervalHasTheTabulatedRanks() {
        for (const auto& [count, rank] : {std::pair(6, 1), {10, 2}, {20, 6}, {100, 40}, {10000, 4902}}) {
            std::vector<double> samples(static_cast<std::size_t>(count));
            std::iota(samples.rbegin(), samples.rend(), 1);
            const Summary summary = summarise(samples);
            QCOMPARE(summary.median, (count + 1) / 2.0);
            QCOMPARE(summary.interval.value_or(Interval{}).low, rank);
            QCOMPARE(summary.interval.value_or(Interval{}).high, count + 1 - rank);
        }
        QVERIFY(!summarise({1, 2, 3, 4, 5}).interval);
    }

    void throughputIsBytesOverTheMedian() {
        Result row{.size = 1'000'000};
        row.setTiming({{30, 10, 20}}, 8'000'000);
        QCOMPARE(row.gbPerS, 400);
        QCOMPARE(row.gelemPerS, 50);
        row.fail(Status::Mismatch, "wrong");
        QVERIFY(!row.gbPerS && !row.medianUs);

        row.setTiming({{0}}, 8);
        QVERIFY(!row.gbPerS);
    }
};

KERNELSCOPE_SUITE(ModelTest)
#include "model_test.moc"
