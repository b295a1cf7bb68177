// The rule for whether a candidate is faster than its baseline, on made-up times.

#include "model/paired_comparison.hpp"
#include "support/support.hpp"

#include <cmath>
#include <random>

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

PairedComparison comparisonOfRatios(std::initializer_list<double> timeRatios,
                                    const PairedEstimator& estimator = {}) {
    PairedComparison comparison(estimator);
    for (const double ratio : timeRatios) {
        comparison.addTimeRatio(ratio);
    }
    return comparison;
}

struct PairedSimulation {
    PairedEstimator estimator;
    StoppingRule rule;
    double thresholdPercent = 0;
    double trueRatio = 1;
    double noise = 0; ///< The standard deviation of the logarithm of a pair's ratio.

    /// Counts the verdicts of 2,000 comparisons, on a machine whose pace changes widely from pair to pair.
    [[nodiscard]] std::map<SpeedVerdict, int> verdicts() const {
        std::mt19937 random(1); // NOLINT(cert-msc51-cpp,cert-msc32-c)
        std::lognormal_distribution<double> pace(0, 0.5);
        std::lognormal_distribution<double> error(0, noise);
        std::map<SpeedVerdict, int> counts;
        for (int repeat = 0; repeat < 2000; ++repeat) {
            PairedComparison comparison(estimator);
            while (!comparison.canStop(rule, 0)) {
                const double baselineUs = 100 * pace(random);
                comparison.add(
                    {.baselineUs = baselineUs, .candidateUs = baselineUs * trueRatio * error(random)});
            }
            ++counts[comparison.verdict(thresholdPercent)];
        }
        return counts;
    }

    [[nodiscard]] int alarms() const {
        std::map<SpeedVerdict, int> counts = verdicts();
        return counts[SpeedVerdict::Faster] + counts[SpeedVerdict::Slower];
    }
};

} // namespace

class PairedComparisonTest : public QObject {
    Q_OBJECT

private slots:
    void aCandidateThatTakesLessTimeIsFaster() {
        PairedComparison comparison;
        comparison.addAll({.candidateUs = {10, 30, 20}, .baselineUs = {20, 60, 40}});
        QCOMPARE(comparison.timeRatio().value, 0.5);
        QCOMPARE(comparison.speedUp().value, 2.0);
        QVERIFY(comparison.verdict(5) == SpeedVerdict::Faster);
    }

    void theVerdictIsOfTheWholeInterval() {
        QVERIFY(verdictOn({5.1, 9}, 5) == SpeedVerdict::Slower);
        QVERIFY(verdictOn({5, 9}, 5) == SpeedVerdict::TooNoisy);
        QVERIFY(verdictOn({-9, -5.1}, 5) == SpeedVerdict::Faster);
        QVERIFY(verdictOn({-9, -5}, 5) == SpeedVerdict::TooNoisy);
        QVERIFY(verdictOn({-5, 5}, 5) == SpeedVerdict::Same);
    }

    void aSequentialIntervalNeedsThreePairsAndHas99PercentConfidence() {
        QVERIFY(comparisonOfRatios({2, 2}, sequentialEstimator).verdict(5) == SpeedVerdict::TooNoisy);
        // The logarithms are -1, 0 and 1, so their standard error is 1 / sqrt(3). Student's t is 9.925.
        const PairedComparison three =
            comparisonOfRatios({std::exp(-1), 1, std::exp(1)}, sequentialEstimator);
        const Interval interval = three.speedUp().interval.value_or(Interval{1, 1});
        QVERIFY(std::abs((std::log(interval.high) * std::sqrt(3)) - 9.925) < 1e-3);
        QVERIFY(std::abs((std::log(interval.low) * std::sqrt(3)) + 9.925) < 1e-3);
    }

    void aDisturbedPairAndATimeOfZeroDecideNothing() {
        PairedComparison comparison = comparisonOfRatios({0.5, 0.5, 30, 0.5, 0.5});
        comparison.add({.baselineUs = 0, .candidateUs = 1});
        QCOMPARE(comparison.pairCount(), 6U);
        QCOMPARE(comparison.timeRatio().value, 0.5);
        QVERIFY(comparison.verdict(5) == SpeedVerdict::Faster);
        QVERIFY(comparisonOfRatios({0, 0, 0}).verdict(5) == SpeedVerdict::TooNoisy);
    }

    void aClearVerdictWithAWideIntervalIsNotSettled() {
        const PairedComparison wide = comparisonOfRatios({0.25, 0.28, 0.31}, sequentialEstimator);
        QVERIFY(wide.verdict(5) == SpeedVerdict::Faster && !wide.isSettled(5));
        QVERIFY(comparisonOfRatios({0.27, 0.28, 0.29}, sequentialEstimator).isSettled(5));
        QVERIFY(comparisonOfRatios({0.995, 1, 1.005}, sequentialEstimator).isSettled(5));
        QVERIFY(!comparisonOfRatios({1.049, 1.05, 1.051}, sequentialEstimator).isSettled(5));
    }

    void eachLimitStopsItOnceItHasTheFewestPairs() {
        QVERIFY(!comparisonOfRatios({1, 1}).canStop({.seconds = 1, .precision = 0.1}, 99));
        const PairedComparison three = comparisonOfRatios({0.99, 1, 1.01}); // Its interval reaches 2.5%.
        QVERIFY(!three.canStop({}, 99));
        QVERIFY(three.canStop({.mostPairs = 3}, 0) && !three.canStop({.mostPairs = 4}, 0));
        QVERIFY(three.canStop({.seconds = 1}, 1) && !three.canStop({.seconds = 1}, 0.9));
        QVERIFY(three.canStop({.precision = 0.03}, 0) && !three.canStop({.precision = 0.02}, 0));
        QVERIFY(three.canStop({.thresholdPercent = 3}, 0) && !three.canStop({.thresholdPercent = 2}, 0));
        const StoppingRule wantsSix{.usualPairs = 6, .seconds = 1, .precision = 0.03};
        QVERIFY(three.canStop(wantsSix, 3) && !three.canStop(wantsSix, 2.9));
    }

    void oneLookRaisesAFalseAlarmAboutOnceInTwenty() {
        for (const std::size_t pairs : {3U, 5U, 12U}) {
            const int alarms = PairedSimulation{.rule = {.mostPairs = pairs}, .noise = 0.02}.alarms();
            QVERIFY2(alarms > 60 && alarms < 160, qPrintable(QString::number(alarms)));
        }
    }

    void lookingAfterEveryPairRaisesFewFalseAlarms() {
        // The noise is twice the threshold, so most comparisons take many looks.
        PairedSimulation simulation{.estimator = sequentialEstimator,
                                    .rule = {.mostPairs = 30, .thresholdPercent = 1},
                                    .thresholdPercent = 1,
                                    .noise = 0.02};
        const int alarms = simulation.alarms();
        QVERIFY2(alarms <= 10, qPrintable(QString::number(alarms)));
        simulation.trueRatio = 1.05;
        QVERIFY(simulation.verdicts()[SpeedVerdict::Slower] >= 1990);
    }
};

KERNELSCOPE_SUITE(PairedComparisonTest)
#include "paired_comparison_test.moc"
