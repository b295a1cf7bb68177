#include "analysis/metric.hpp"
#include "analysis/series.hpp"
#include "analysis/tally.hpp"
#include "support/support.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

Result rowOf(const char* caseName, std::uint64_t size, std::uint64_t group,
             const char* automatic = "grid group") {
    return {.device = "GPU",
            .caseName = caseName,
            .variant = "v",
            .size = size,
            .gridX = size,
            .groupX = group,
            .automatic = automatic,
            .status = Status::Passed};
}

} // namespace

class AnalysisTest : public QObject {
    Q_OBJECT

private slots:
    void onlyFixedChoicesSplitACurve() {
        SeriesSet set;
        std::size_t index = 0;
        for (const Result& row : {rowOf("scan", 1, 64), rowOf("scan", 2, 128), rowOf("scan", 2, 128),
                                  rowOf("reduce", 1, 64, "grid"), rowOf("reduce", 1, 128, "grid")}) {
            set.add(row, index++);
        }
        QVERIFY(set.configurationLabels() ==
                (std::vector<std::string>{"scan · v", "reduce · v · group 64", "reduce · v · group 128"}));
        QVERIFY(set.series().front().rowBySize == (std::map<std::uint64_t, std::size_t>{{1, 0}, {2, 2}}));
    }

    void automaticVariantsOfTwoDevicesAreOneConfiguration() {
        SeriesSet set;
        Result row = rowOf("scan", 1, 64, "variant grid group");
        set.add(row, 0);
        QCOMPARE(set.configurationLabels().at(0), "scan · v");
        row.device = std::string("CPU");
        row.variant = std::string("other");
        set.add(row, 1);
        QVERIFY(set.configurationLabels() == std::vector<std::string>{"scan · auto"});
    }

    void devicesOfOneNameAreToldApart() {
        SeriesSet set;
        for (const char* driver : {"570", "580"}) {
            Result row = rowOf("scan", 1, 64);
            row.driver = driver;
            set.add(row, 0);
        }
        QVERIFY(set.deviceLabels() == (std::vector<std::string>{"GPU · 570", "GPU · 580"}));
    }

    void aFailedRowHasNoSpeedWhateverItsCellsSay() {
        const Metric& throughput = allMetrics().front();
        Result row{.medianUs = 10,
                   .ciLowUs = 8,
                   .ciHighUs = 20,
                   .gbPerS = 100,
                   .percentOfCopy = 50,
                   .status = Status::Passed};
        QCOMPARE(throughput.intervalOf(row).value_or(Interval{}).low, 50);
        QCOMPARE(throughput.intervalOf(row).value_or(Interval{}).high, 125);
        QCOMPARE(throughput.ceilingOf(row), 200);
        row.status = Status::Mismatch;
        QVERIFY(!throughput.valueOf(row) && !throughput.ceilingOf(row));
    }

    void successNeedsAJobThatRanAndNoFailure() {
        Tally tally;
        tally.add(Status::Unsupported);
        QVERIFY(!tally.isSuccess());
        tally.add(Status::Passed);
        QVERIFY(tally.isSuccess());
        tally.add(Status::Crashed);
        QVERIFY(!tally.isSuccess());
        QCOMPARE(tally.summary(), "1 passed, 1 unsupported, 1 crashed");
    }
};

QTEST_GUILESS_MAIN(AnalysisTest)
#include "analysis_test.moc"
