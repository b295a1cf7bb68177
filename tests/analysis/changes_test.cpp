#include "analysis/changes.hpp"
#include "analysis/job_key.hpp"
#include "support/support.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

Result timed(double median, double spread, const char* device = "GPU") {
    return {.device = device,
            .caseName = "scan",
            .variant = "v",
            .size = 1,
            .groupX = 64,
            .automatic = {true, true, true, true, true},
            .medianUs = median,
            .ciLowUs = median - spread,
            .ciHighUs = median + spread,
            .status = Status::Passed};
}

std::string verdicts(const std::vector<Result>& before, const std::vector<Result>& after) {
    const auto addresses = [](const std::vector<Result>& rows) {
        std::vector<const Result*> all;
        std::ranges::transform(rows, std::back_inserter(all), [](const Result& row) { return &row; });
        return all;
    };
    return summariseChanges(compareRuns(addresses(before), addresses(after), defaultThresholdPercent));
}

} // namespace

class ChangesTest : public QObject {
    Q_OBJECT

private slots:
    void theWholeIntervalDecides_data() {
        QTest::addColumn<double>("median");
        QTest::addColumn<double>("spread");
        QTest::addColumn<QString>("verdict");
        QTest::newRow("10% slower") << 110.0 << 1.0 << "slower";
        QTest::newRow("10% faster") << 90.0 << 1.0 << "faster";
        QTest::newRow("2% slower") << 102.0 << 1.0 << "same";
        QTest::newRow("astride the threshold") << 106.0 << 1.0 << "too noisy";
        QTest::newRow("equal, but wide") << 100.0 << 20.0 << "too noisy";
    }

    void theWholeIntervalDecides() {
        QFETCH(double, median);
        QFETCH(double, spread);
        QFETCH(QString, verdict);
        QCOMPARE(verdicts({timed(100, 1)}, {timed(median, spread)}), "1 " + verdict.toStdString());
    }

    void rowsOfSeveralMachinesMatchByHostInAnyOrder() {
        const auto on = [](const char* host, double median) {
            Result row = timed(median, 1);
            row.host = host;
            return row;
        };
        QCOMPARE(verdicts({on("a", 100), on("b", 200)}, {on("b", 200), on("a", 100)}), "2 same");
        QCOMPARE(verdicts({on("a", 100), on("b", 200)}, {on("b", 200)}), "1 same, 1 only in old");
        QCOMPARE(verdicts({on("a", 100), on("b", 200)}, {on("c", 200), on("a", 100)}), "2 same");
    }

    void oneSampleProvesNothing() {
        Result once = timed(0, 0);
        once.ciLowUs = once.ciHighUs = std::nullopt;
        once.setTiming({{500}}, 1);
        QCOMPARE(verdicts({timed(100, 1)}, {once}), "1 too noisy");
        once.setTiming({{500, 501, 502}}, 1);
        QCOMPARE(verdicts({timed(100, 1)}, {once}), "1 slower");
    }

    void onlyANewFailureIsARegression() {
        const Result passed = timed(100, 1);
        Result other = passed;
        other.fail(Status::Crashed, "");
        QVERIFY(changeBetween(passed, other, 5).isRegression());
        QVERIFY(!changeBetween(other, passed, 5).isRegression() &&
                !changeBetween(other, other, 5).isRegression());
        other.status = Status::Unsupported;
        QCOMPARE(verdicts({passed}, {other}), "1 not timed");
    }

    void devicesMatchByNameWhereBothRunsHaveThem() {
        const Result a = timed(100, 1, "A");
        const Result b = timed(200, 1, "B");
        QCOMPARE(verdicts({a, b}, {b, a}), "2 same");
        QCOMPARE(verdicts({a}, {b}), "1 slower");
        QCOMPARE(verdicts({a, b}, {b}), "1 same, 1 only in old");
        QCOMPARE(verdicts({a, b}, {timed(50, 0.1, "C"), b}), "1 faster, 1 same");
    }

    void jobsMatchAsAskedOrAsLaunched() {
        const Result before = timed(100, 1);
        Result after = before;
        after.variant = std::string("newer");
        after.driver = std::string("2");
        QCOMPARE(verdicts({before}, {after}), "1 same");
        after = before;
        after.automatic = {};
        after.source = std::string("my.cl@0");
        QCOMPARE(verdicts({before}, {after}), "1 same");
        after.size = 2;
        QCOMPARE(verdicts({before}, {after}), "1 only in old, 1 only in new");
        QCOMPARE(verdicts({before}, {timed(300, 1), before}), "1 same");
    }

    void resumingKnowsAGridThatWasRounded() {
        Job job = quickJob("scan", "auto", ElementType::I32, 10);
        job.builtIn().dispatch.grid = Extent{1000, 0, 0};
        Result row = Result::of(job, describedGpu());
        row.setLaunch({{960}, {64}, 32}, 4);
        row.variant = std::string("chosen");
        row.status = Status::Mismatch;
        std::vector<Batch> batches{{describedGpu(), {job, job}}};
        QCOMPARE(removeFinishedJobs(batches, std::vector{row}).size(), 1U);
        row.status = Status::Cancelled;
        QVERIFY(removeFinishedJobs(batches, std::vector{row}).empty());
        QCOMPARE(batches[0].jobs.size(), 1U);
    }
};

KERNELSCOPE_SUITE(ChangesTest)
#include "changes_test.moc"
