#include "analysis/metric.hpp"
#include "analysis/series.hpp"
#include "analysis/sweep_grid.hpp"
#include "analysis/tally.hpp"
#include "support/support.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

Result rowOf(const char* caseName, std::uint64_t size, std::uint64_t group,
             AutomaticChoices automatic = {.grid = true, .group = true}) {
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
        for (const Result& row :
             {rowOf("scan", 1, 64), rowOf("scan", 2, 128), rowOf("scan", 2, 128),
              rowOf("reduce", 1, 64, {.grid = true}), rowOf("reduce", 1, 128, {.grid = true})}) {
            set.add(row, index++);
        }
        QCOMPARE(set.series().size(), 3U);
        QCOMPARE(set.configurationLabel(0), "scan · v");
        QCOMPARE(set.configurationLabel(2), "reduce · v · group 128");
        QVERIFY(set.series().front().rowBySize == (std::map<std::uint64_t, std::size_t>{{1, 0}, {2, 2}}));
    }

    void automaticVariantsOfTwoDevicesAreOneConfiguration() {
        SeriesSet set;
        Result row = rowOf("scan", 1, 64, {.variant = true, .grid = true, .group = true});
        set.add(row, 0);
        QCOMPARE(set.configurationLabel(0), "scan · v");
        row.device = std::string("CPU");
        row.variant = std::string("other");
        set.add(row, 1);
        QCOMPARE(set.series().back().configuration, 0U);
        QCOMPARE(set.configurationLabel(0), "scan · auto");
    }

    void aSweepLiesOnItsAxesInOrder() {
        std::deque<Result> rows{rowOf("scan", 9, 256)}; // an earlier automatic run is no part of it
        for (const std::uint64_t group : {1024U, 64U, 128U}) {
            for (const std::uint64_t items : {2U, 16U}) {
                Result& row = rows.emplace_back(rowOf("scan", 9, group, {.grid = true, .wave = true}));
                row.items = items;
                row.medianUs = static_cast<double>(group + items);
                row.status = group == 64 && items == 2 ? Status::Mismatch : Status::Passed;
            }
        }
        const std::vector<std::size_t> newestFirst{6, 5, 4, 3, 2, 1, 0};
        const SweepGrid grid = findSweep(rows, newestFirst);
        QVERIFY(grid.axes.at(0).levels == (std::vector<std::string>{"64", "128", "1024"}));
        QVERIFY(grid.axes.at(1).levels == (std::vector<std::string>{"2", "16"}));
        QCOMPARE(grid.cells.size(), 6U);
        QCOMPARE(grid.best.value_or(SweepGrid::Cell()).row, 4U);
        QCOMPARE(findSweep(rows, newestFirst, std::vector<std::string>{"items"}).axes.at(0).name, "items");
        QCOMPARE(findSweep(rows, std::vector<std::size_t>{3, 1, 0}).axes.size(), 1U);
        QVERIFY(findSweep(rows, std::vector<std::size_t>{1, 0}).axes.empty());
    }

    void devicesOfOneNameAreToldApart() {
        SeriesSet set;
        for (const char* driver : {"570", "580"}) {
            Result row = rowOf("scan", 1, 64);
            row.driver = driver;
            set.add(row, 0);
        }
        QVERIFY(set.deviceLabels() == (std::vector<std::string>{"GPU · 570", "GPU · 580"}));
        QVERIFY(set.shortDeviceLabels() == (std::vector<std::string>{"570", "580"}));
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

    void aCancelledJobIsNoSuccess() {
        Tally tally;
        tally.add(Status::Passed);
        tally.add(Status::Cancelled);
        QVERIFY(!tally.isSuccess());
    }
};

KERNELSCOPE_SUITE(AnalysisTest)
#include "analysis_test.moc"
