// Drives the campaigns with made-up times, so that no result depends on this machine's speed.

#include "analysis/ladder.hpp"
#include "paired/job_pairs.hpp"
#include "paired/run_campaign.hpp"
#include "support/support.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

using Answer = std::function<Result(const Campaign::Assignment&)>;

Result rowTaking(const Campaign::Assignment& task, double microseconds) {
    Result row = Result::of(task.job, *task.device);
    row.status = Status::Passed;
    row.setTiming({std::vector(7, microseconds)}, 8000);
    return row;
}

Result pairedRunTaking(std::vector<double> candidateUs, std::vector<double> baselineUs) {
    return {.status = Status::Unchecked,
            .pairedTimes =
                std::make_shared<PairedTimes>(PairedTimes{std::move(candidateUs), std::move(baselineUs)})};
}

std::vector<Result> play(Campaign& campaign, const Answer& answer, std::size_t mostJobs = 10'000) {
    std::vector<Result> rows;
    for (auto task = campaign.next({}); task && mostJobs-- > 0; task = campaign.next({})) {
        std::ranges::copy(campaign.digest({}, answer(*task)), std::back_inserter(rows));
    }
    return rows;
}

Job copyJob(const std::string& variant, std::uint64_t size = 1000, std::uint64_t rounds = 1) {
    Job job = quickJob("copy", variant, ElementType::U32, size);
    job.method.rounds = rounds;
    return job;
}

DeviceInfo describedHost() {
    return {.index = 1, .name = hostDeviceName, .isHost = true};
}

std::vector<JobPairsOnDevice> oneDuel() {
    return {{describedGpu(), pairJobs({copyJob("strided")}, {copyJob("vector")})}};
}

/// A GPU on which the side that gets its buffers first is 4% slower, and each worker favours a side by 0.3%.
ChangeKind verdictOnABiasedGpu(double trueRatio, std::mt19937& random) {
    VersusCampaign campaign(oneDuel(), {.thresholdPercent = 1, .seconds = 1e9});
    std::normal_distribution<double> noise(1, 0.003);
    double favour = noise(random);
    play(
        campaign,
        [&](const Campaign::Assignment& task) {
            favour = task.needsNewWorker ? noise(random) : favour;
            if (!task.job.baseline) {
                return rowTaking(task, 10);
            }
            const double place = task.job.baseline->goesFirst ? 1 / 1.04 : 1.04;
            return pairedRunTaking({10 * trueRatio * place * favour}, {10});
        },
        60);
    return campaign.changes().at(0).kind;
}

} // namespace

class CampaignsTest : public QObject {
    Q_OBJECT

private slots:
    void theIntervalIsStudentsOnTheLogarithms() {
        // The logarithms are -1, 0 and 1, so their standard error is 1 / sqrt(3).
        const std::array three{std::exp(-1.0), 1.0, std::exp(1.0)};
        const auto factorOf = [](const Estimate& estimate, double error) {
            return std::log(estimate.interval.value_or(Interval()).high) / error;
        };
        QVERIFY(std::abs(factorOf(trimmedEstimate(three, 0), 1 / std::sqrt(3)) - 4.303) < 1e-3);
        QVERIFY(std::abs(factorOf(trimmedEstimate(three, 0, 0.99), 1 / std::sqrt(3)) - 9.925) < 1e-3);
        QVERIFY(std::abs(factorOf(trimmedEstimate(std::array{three[0], three[2]}, 0), 1) - 12.706) < 1e-3);
        std::vector ten(5, three[0]);
        ten.resize(10, three[2]);
        QVERIFY(std::abs(factorOf(trimmedEstimate(ten, 0), 1.0 / 3) - 2.262) < 1e-3);
        QVERIFY(!trimmedEstimate(std::array{5.0}, 0.2).interval);
    }

    void theIntervalHoldsItsShareAndIgnoresAnOutlier() {
        std::mt19937 random(1); // NOLINT(cert-msc51-cpp,cert-msc32-c)
        std::lognormal_distribution<double> round(0, 0.03);
        int hits = 0;
        for (int trial = 0; trial < 2000; ++trial) {
            std::vector<double> values(10);
            std::ranges::generate(values, [&] { return round(random); });
            const auto [low, high] = trimmedEstimate(values, 0.1).interval.value_or(Interval());
            hits += low <= 1 && high >= 1 ? 1 : 0;
            values[0] = 3;
            QVERIFY(trimmedEstimate(values, 0.1).isWithin(0.1));
        }
        QVERIFY2(hits > 1870 && hits < 1930, qPrintable(QString::number(hits)));
    }

    void roundsTakeTurnsInNewWorkersAndGiveOneRowEach() {
        RunCampaign campaign({{describedGpu(), {copyJob("vector", 1000, 3), copyJob("vector", 2000, 3)}}});
        std::string order;
        double microseconds = 50;
        const auto rows = play(campaign, [&](const Campaign::Assignment& task) {
            const std::uint64_t size = task.job.builtIn().problem.size;
            order +=
                fmt::format("{}{}:{} ", task.needsNewWorker ? "| " : "", size, campaign.remainingJobs({}));
            return rowTaking(task, size == 1000 ? microseconds *= 2 : 7);
        });
        QCOMPARE(order, "1000:5 2000:4 | 1000:3 2000:2 | 1000:1 2000:0 ");
        QCOMPARE(rows.size(), 2U);
        const Result& row = rows.front();
        QVERIFY(row.rounds == 3U && row.sampleCount == 21U && row.intervalKind == IntervalKind::Rounds);
        QCOMPARE(row.medianUs.value_or(0), 200.0);
        QCOMPARE(row.gbPerS.value_or(0), 0.04);
        // Each round's samples agree exactly, so all of the width comes from between the rounds.
        QVERIFY(row.ciLowUs < 100 && row.ciHighUs > 400 && row.minUs == 100 && row.maxUs == 400);
        QCOMPARE(campaign.jobsWithoutRows(), 4U);
    }

    void anotherProcessIsReportedIfItMetAtLeastHalfOfTheRounds() {
        const auto otherProcessesAfter = [](std::uint64_t rounds) {
            RunCampaign campaign({{describedGpu(), {copyJob("vector", 1000, rounds)}}});
            std::uint64_t others = 1; // Only the first round meets another process.
            const auto rows = play(campaign, [&](const Campaign::Assignment& task) {
                Result row = rowTaking(task, 5);
                row.otherProcesses = others;
                others = 0;
                return row;
            });
            return rows.at(0).otherProcesses;
        };
        QVERIFY(otherProcessesAfter(2) == 1U);
        QVERIFY(otherProcessesAfter(3) == 0U);
    }

    // The side that gets its buffers first may be a few percent faster or slower for that alone.
    void theBaselineGetsItsBuffersFirstInEveryOtherRound() {
        RunCampaign campaign({{describedGpu(), {copyJob("strided", 1000, 4), copyJob("vector", 1000, 4)}}});
        std::vector<bool> goesFirst;
        play(campaign, [&](const Campaign::Assignment& task) {
            if (!task.job.baseline) {
                return rowTaking(task, 10);
            }
            goesFirst.push_back(task.job.baseline->goesFirst);
            return pairedRunTaking({10}, {10});
        });
        QCOMPARE(goesFirst, std::vector({false, true, false, true}));
    }

    void aJobThatFailsInAnyRoundHasNoTimeAndKeepsItsPlace() {
        RunCampaign campaign({{describedGpu(), {copyJob("vector", 1000, 4), copyJob("vector", 2000, 4)}}});
        int tries = 0;
        const auto rows = play(campaign, [&](const Campaign::Assignment& task) {
            Result row = rowTaking(task, 5);
            if (row.size == 1000 && ++tries == 2) {
                row.fail(Status::Mismatch, "wrong");
            }
            return row;
        });
        QVERIFY(tries == 2 && rows.size() == 2 && !rows[0].medianUs && rows[1].rounds == 4U);
        VERIFY_STATUS(rows[0], Status::Mismatch);
        VERIFY_CONTAINS(rows[0].message, "round 2");
    }

    void aCancelledRunKeepsTheRoundsThatItHas() {
        RunCampaign campaign({{describedGpu(), {copyJob("vector", 1000, 10), copyJob("vector", 2000, 10)}}});
        QVERIFY(play(campaign, [](const auto& task) { return rowTaking(task, 5); }, 5).empty());
        const std::vector<Result> rows = campaign.abandon({});
        QVERIFY(rows.size() == 1 && rows[0].rounds == 3U);
        VERIFY_CONTAINS(rows[0].message, "after 3 of 10 rounds");
    }

    void ratiosComeFromPairedRunsAndNotFromTheRows() {
        RunCampaign campaign({{describedGpu(), {copyJob("strided"), copyJob("coalesced"), copyJob("vector")}},
                              {describedHost(), {copyJob("vector")}}});
        const auto rows = play(campaign, [](const Campaign::Assignment& task) {
            const std::string& variant = task.job.builtIn().variant;
            if (!task.job.baseline) {
                return rowTaking(task, task.device->isHost ? 1000 : 10);
            }
            if (task.job.baseline->isOnHost) {
                return variant == "strided" ? Result{.status = Status::Unsupported, .message = "no room"}
                                            : pairedRunTaking({10, 20, 40}, {30, 60, 120});
            }
            return variant == "coalesced" ? pairedRunTaking({10, 30, 10}, {20, 60, 20})
                                          : pairedRunTaking({10, 10, 10}, {5, 10, 20});
        });
        QVERIFY(rows.size() == 4 && rows[0].hostSpeedup == 1);
        QCOMPARE(rows[1].hostSpeedup.value_or(0), 100.0);
        VERIFY_CONTAINS(rows[1].message, "not measured in turns: no room");
        QCOMPARE(rows[2].hostSpeedup.value_or(0), 3.0);
        QCOMPARE(gainOver(rows[1], rows[2]).value_or(Gain()).text(), "×2.00");
        QCOMPARE(gainOver(rows[2], rows[3]).value_or(Gain()).text(), "~×1.00");
        QVERIFY(rows[2].unsteady == UnsteadyRatios() && !rows[1].gain);
    }

    void versusCancelsThePlacesOfTheBuffers() {
        std::mt19937 random(1); // NOLINT(cert-msc51-cpp,cert-msc32-c)
        std::map<std::pair<double, ChangeKind>, int> counts;
        for (int trial = 0; trial < 200; ++trial) {
            for (const double ratio : {1.0, 1.02, 0.98}) {
                ++counts[{ratio, verdictOnABiasedGpu(ratio, random)}];
            }
        }
        QVERIFY((counts[{1.0, ChangeKind::Same}] >= 198));
        QVERIFY((counts[{1.02, ChangeKind::Slower}] >= 198 && counts[{0.98, ChangeKind::Faster}] >= 198));
    }

    // It looks at its verdict after every round, so 95% would give too many false alarms.
    void theIntervalOfVersusHasAConfidenceOf99Percent() {
        VersusCampaign campaign({{describedGpu(), pairJobs({copyJob("strided")}, {copyJob("vector")})}},
                                {.seconds = 0});
        // Three rounds of two paired runs each. The standard error of the rounds is 0.01 / sqrt(3).
        const std::array logRatios{-0.01, -0.01, 0.0, 0.0, 0.01, 0.01};
        std::size_t pairedRuns = 0;
        play(campaign, [&](const Campaign::Assignment& task) {
            if (!task.job.baseline) {
                return rowTaking(task, 10);
            }
            const double ratio = std::exp(logRatios.at(pairedRuns));
            ++pairedRuns;
            return pairedRunTaking({10 * ratio}, {10});
        });
        const Interval percent = campaign.changes().at(0).percentInterval.value_or(Interval());
        const double studentsFactor = std::log1p(percent.high / 100) / (0.01 / std::sqrt(3));
        QVERIFY2(std::abs(studentsFactor - 9.925) < 1e-3, qPrintable(QString::number(studentsFactor)));
    }

    void versusStopsWhenItsTimeIsUpAndSaysSo() {
        VersusCampaign campaign(oneDuel(), {.seconds = 0});
        int pairedRuns = 0;
        play(campaign, [&](const Campaign::Assignment& task) {
            return task.job.baseline ? pairedRunTaking({10.0 * ++pairedRuns}, {30}) : rowTaking(task, 10);
        });
        QCOMPARE(pairedRuns, 6);
        QVERIFY(campaign.changes().at(0).kind == ChangeKind::TooNoisy && campaign.isComplete());
    }

    void versusPairsOnlyWhatHasPassed() {
        VersusCampaign campaign(oneDuel(), {});
        const auto rows = play(campaign, [](const Campaign::Assignment& task) {
            Result row = rowTaking(task, 10);
            if (row.variant == "vector") {
                row.fail(Status::Mismatch, "wrong");
            }
            return row;
        });
        QVERIFY(rows.size() == 2 && campaign.changes().at(0).kind == ChangeKind::NowFails);

        for (const auto& [status, kind] :
             {std::pair(Status::Crashed, ChangeKind::NowFails), {Status::Unsupported, ChangeKind::Same}}) {
            VersusCampaign racing(oneDuel(), {});
            play(racing, [&](const auto& task) {
                return task.job.baseline ? Result{.status = status} : rowTaking(task, 10);
            });
            QVERIFY(racing.changes().at(0).kind == kind && !racing.changes().at(0).isPaired);
        }
    }

    void duelsPairJobsOfOneProblem() {
        const auto pairs = pairJobs({copyJob("strided", 1), copyJob("strided", 2)},
                                    {copyJob("vector", 2), copyJob("vector", 3)});
        QVERIFY(pairs.size() == 3 && pairs[0].before && pairs[0].after && !pairs[1].before &&
                !pairs[2].after);
        VERIFY_CONTAINS(thrownBy([] { pairJobs({copyJob("vector", 1)}, {copyJob("vector", 2)}); }),
                        "no job in common");
    }

    void aChangeReadsAsAPhrase() {
        const Result row;
        QCOMPARE(pairedChange(row, row, {0.958, Interval{0.954, 0.962}}, 1).phrase(),
                 "4.2% faster (3.8 to 4.6)");
        QCOMPARE(pairedChange(row, row, {1.003, Interval{0.995, 1.011}}, 1).phrase(),
                 "0.3% slower (-0.5 to 1.1)");
    }
};

KERNELSCOPE_SUITE(CampaignsTest)
#include "campaigns_test.moc"
