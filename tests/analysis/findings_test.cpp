#include "analysis/findings.hpp"
#include "analysis/sample_review.hpp"
#include "analysis/timeline.hpp"
#include "support/support.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

Result ordinary() {
    return {.caseName = "scan",
            .size = MiB,
            .gridX = MiB,
            .groupX = 256,
            .medianUs = 100,
            .bytes = 8 * MiB,
            .percentOfCopy = 50,
            .launches = 1,
            .computeUnits = 132,
            .deviceWave = 32,
            .emptyLaunchUs = 3,
            .status = Status::Passed};
}

std::string verdictOf(const std::function<void(Result&)>& change) {
    Result row = ordinary();
    change(row);
    std::vector<std::string> headlines;
    std::ranges::transform(findingsOf(row), std::back_inserter(headlines), &Note::headline);
    return fmt::to_string(fmt::join(headlines, "; "));
}

} // namespace

class FindingsTest : public QObject {
    Q_OBJECT

private slots:
    void eachCauseIsNamed() {
        QCOMPARE(verdictOf([](Result&) {}), "Below the memory ceiling");
        QCOMPARE(verdictOf([](Result& row) { row.medianUs = 5; }), "Bound by launch latency");
        QCOMPARE(verdictOf([](Result& row) { row.percentOfCopy = 97; }), "At the memory ceiling");
        QCOMPARE(verdictOf([](Result& row) { row.gridX = 256 * 10; }),
                 "Too few groups for the compute units");
        QCOMPARE(verdictOf([](Result& row) { row.groupX = 48; }), "Group is no multiple of the wave");
        QCOMPARE(verdictOf([](Result& row) { row.uploadUs = 101; }),
                 "Below the memory ceiling; Transfers dominate");
        QCOMPARE(verdictOf([](Result& row) { row.status = Status::Mismatch; }), "");
        QCOMPARE(verdictOf([](Result& row) {
                     row.cache = CacheState::Warm;
                     row.percentOfCopy = 180;
                 }),
                 "Fits in cache");
        QCOMPARE(verdictOf([](Result& row) { row.percentOfCopy = 180; }), "Faster than a plain copy");
    }

    void onlyAWideIntervalBringsAWarning() {
        Result row = ordinary();
        row.ciLowUs = 96;
        row.ciHighUs = 105;
        QVERIFY(findingsOf(row).back().tone != Tone::Caution);
        row.ciHighUs = 1200;
        QVERIFY(findingsOf(row).back().tone == Tone::Caution);
        VERIFY_CONTAINS(findingsOf(row).back().text, "to 1.20 ms");
    }

    void aRateAboveTheCeilingIsExplained() {
        Result row = ordinary();
        row.percentOfCopy = 103;
        VERIFY_CONTAINS(findingsOf(row).at(0).text, "last writes may still be in the cache");
        row.bytes = 4 * row.size;
        VERIFY_CONTAINS(findingsOf(row).at(0).text, "only reads");
    }

    void theTimelineHasTransfersLaunchesAndGaps() {
        Result row = ordinary();
        row.uploadUs = 10;
        row.downloadUs = 5;
        QCOMPARE(Timeline::of(row).entries.at(1).span.name, "all launches");
        row.setTiming({{100}, {{"first", 0, 60}, {"second", 90, 10}}}, 1);
        std::vector<Span> spans;
        std::ranges::transform(Timeline::of(row).entries, std::back_inserter(spans), &Timeline::Entry::span);
        QVERIFY(spans == (std::vector<Span>{{"upload", 0, 10},
                                            {"first", 10, 60},
                                            {"gap", 70, 30},
                                            {"second", 100, 10},
                                            {"download", 110, 5}}));
        QCOMPARE(findingsOf(row).at(0).headline, "Gaps between launches");
    }

    void driftAndOutliersAreFlaggedAndNoiseIsNot() {
        std::mt19937 random(1);
        std::vector<double> samples(90);
        std::ranges::generate(samples, [&] { return 100 + static_cast<double>(random() % 100) / 25; });
        QVERIFY(reviewSamples(samples).remarks().empty());
        samples[7] = 130;
        QVERIFY(reviewSamples(samples).outliers == std::vector<std::size_t>{7} &&
                !reviewSamples(samples).driftPercent);
        for (std::size_t index = 0; index < samples.size(); ++index) {
            samples[index] += static_cast<double>(index) / 6;
        }
        QVERIFY(std::abs(reviewSamples(samples).driftPercent.value_or(0) - 9.5) < 1.5);
    }
};

KERNELSCOPE_SUITE(FindingsTest)
#include "findings_test.moc"
