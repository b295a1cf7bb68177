// The tuner, with made-up times in place of a device.

#include "answers/tuning_report.hpp"
#include "report/formats.hpp"
#include "search/candidates.hpp"
#include "search/kept_tuning.hpp"
#include "search/lattice_space.hpp"
#include "search/tuner.hpp"
#include "support/support.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

constexpr double crash = -1;

using MadeUpClock = std::function<double(const Job& job, std::size_t turn)>;

std::uint64_t groupOf(const Job& job) {
    return job.builtIn().dispatch.group.value_or(Extent()).x;
}

/// One variant is best, some steps away from its own shape.
double bowl(const Job& job, std::size_t /*turn*/) {
    const double away =
        std::abs(std::log2(static_cast<double>(groupOf(job)) / 64)) +
        std::abs(std::log2(static_cast<double>(job.builtIn().dispatch.items.value_or(1)) / 32));
    const std::map<std::string, double> bases{{"coarsened", 100}, {"wave", 110}};
    return (bases.contains(job.builtIn().variant) ? bases.at(job.builtIn().variant) : 400) + (5 * away) +
           (job.builtIn().dispatch.grid ? 3 : 0);
}

std::shared_ptr<const SearchSpace> spaceOf(Sweep sweep) {
    sweep.cases = {"reduce"};
    return searchSpacesOf(sweep, std::vector{describedGpu()}).at(0);
}

struct Record {
    TuningOutcome outcome;
    std::vector<Result> rows;
    std::vector<std::uint64_t> groups; ///< Of each job in turn.

    [[nodiscard]] Result winner() const { return outcome.winner.value_or(Result()); }
};

Record tune(const SearchSpace& space, const MadeUpClock& clock, bool isExhaustive = false) {
    Record record;
    Tuner tuner(space, {.isExhaustive = isExhaustive});
    const auto next = [&] {
        const auto candidate = tuner.nextCandidate({});
        return candidate ? candidate : tuner.nextFinalist({});
    };
    while (const auto job = next()) {
        Result row = Result::of(*job, space.device());
        try {
            std::ignore = planJob(*job, space.device());
            const double microseconds = clock(*job, record.groups.size());
            row.status = microseconds == crash ? Status::Crashed : Status::Passed;
            if (microseconds != crash) {
                row.setTiming({std::vector(6, microseconds)}, 1);
            }
        } catch (const Unsupported&) {
            row.status = Status::Unsupported;
        }
        record.groups.push_back(groupOf(*job));
        std::ranges::copy(tuner.digest({}, row), std::back_inserter(record.rows));
    }
    record.outcome = tuner.outcome();
    return record;
}

} // namespace

class TunerTest : public QObject {
    Q_OBJECT

private slots:
    void climbsToTheBestWithAFractionOfTheCandidates() {
        const auto space = spaceOf({});
        const Record record = tune(*space, bowl);
        QCOMPARE(record.winner().variant, "coarsened");
        QVERIFY(record.winner().groupX == 64U && record.winner().items == 32U);
        QVERIFY(record.outcome.triedCount * 4 < space->viableCount());
        QCOMPARE(record.rows.front().variant, "wave");
        QCOMPARE(record.rows.back().tuning, TuningRole::Winner);
        QVERIFY(std::ranges::count(record.rows, TuningRole::Dropped, &Result::tuning) > 0);
        VERIFY_CONTAINS(formatText(reportOf(record.outcome)), "Without tuning, auto takes");
    }

    void anEditedCopyIsNotCalledAuto() {
        TuningOutcome outcome = tune(*spaceOf({}), bowl).outcome;
        Result standard = outcome.standard.value_or(Result());
        standard.source = "my.cl@1eb064b3";
        outcome.standard = standard;
        VERIFY_CONTAINS(formatText(reportOf(outcome)), "Without tuning, this source takes");
    }

    void anExhaustiveSearchTriesAll() {
        const auto space = spaceOf({});
        QCOMPARE(tune(*space, bowl, true).outcome.triedCount, space->viableCount());
    }

    void constraintsAreCheckedWithoutADevice() {
        const auto space =
            spaceOf({.variants = {"sequential"}, .groups = {{64}, {96}, {2048}}, .items = {1, 2}});
        QCOMPARE(dynamic_cast<const LatticeSpace&>(*space).candidateCount(), 6U);
        QCOMPARE(space->viableCount(), 1U);
        QCOMPARE(tune(*space, bowl).rows.size(), 7U);
    }

    void finalistsTakeTurnsAndTheStandardWinsATie() {
        const auto space = spaceOf({.variants = {"wave"}, .groups = {{256}, {512}}, .items = {16}});
        const Record record =
            tune(*space, [](const Job& job, std::size_t) { return groupOf(job) == 256 ? 99.8 : 100.0; });
        QCOMPARE(record.winner().groupX, 512U);
        QCOMPARE(record.outcome.tied.size(), 1U);
        QCOMPARE(record.winner().sampleCount, 5U * 6);
        const auto confirmed = std::span(record.groups).subspan(2);
        QVERIFY(confirmed.size() == 10 && std::ranges::adjacent_find(confirmed) == confirmed.end());
        VERIFY_CONTAINS(formatText(reportOf(record.outcome)), "Tied with it: wave");
    }

    void aFinalistWithinTheWinnersNoiseIsTied() {
        const auto space = spaceOf({.variants = {"wave"}, .groups = {{256}, {512}}, .items = {16}});
        const Record record = tune(*space, [](const Job& job, std::size_t turn) {
            if (groupOf(job) == 512) {
                return 102.0;
            }
            // The time in the search, and then in each round of the confirmation.
            constexpr std::array timesUs{100.0, 96.0, 98.0, 100.0, 104.0, 108.0};
            return timesUs.at(turn / 2);
        });
        QCOMPARE(record.winner().groupX, 256U);
        QCOMPARE(record.outcome.tied.size(), 1U);
    }

    void neitherLuckNorALateCrashWins() {
        const auto space = spaceOf({.variants = {"wave"}, .groups = {{64}, {128}, {256}}, .items = {16}});
        const Record record = tune(*space, [](const Job& job, std::size_t turn) {
            const std::map<std::uint64_t, double> times{
                {64, turn < 3 ? 95 : 120}, {128, turn < 8 ? 96 : crash}, {256, 100}};
            return times.at(groupOf(job));
        });
        QCOMPARE(record.winner().groupX, 256U);
        QVERIFY(record.outcome.tied.empty());
        QVERIFY(!tune(*space, [](const Job&, std::size_t) { return crash; }).outcome.winner);
    }

    void aKeptTuningAppliesNearItsSizeOnItsDriver() {
        const Result winner = tune(*spaceOf({}), bowl).winner();
        const auto planFor = [&](std::uint64_t size, const char* driver,
                                 const DispatchSettings& dispatch = {}) {
            std::vector<Batch> batches{
                {describedGpu(), {quickJob("reduce", "auto", ElementType::F32, size)}}};
            batches[0].device.driver = driver;
            batches[0].jobs[0].builtIn().dispatch = dispatch;
            applyTunings(std::vector{KeptTuning::of(winner)}, batches);
            return planJob(batches[0].jobs[0], batches[0].device);
        };
        const LaunchPlan near = planFor(winner.size * 2, "");
        QVERIFY(near.isTuned && near.variant == "coarsened" && near.items == 32 &&
                near.dispatch.group.x == 64);
        QVERIFY(!planFor(winner.size / 4, "").isTuned && !planFor(winner.size, "newer").isTuned);
        QVERIFY(!planFor(winner.size, "", {.items = 4}).isTuned);
    }
};

KERNELSCOPE_SUITE(TunerTest)
#include "tuner_test.moc"
