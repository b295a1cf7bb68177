// Searches of job files, with made-up times and no device.

#include "answers/tuning_report.hpp"
#include "formats/results_csv.hpp"
#include "report/formats.hpp"
#include "runs/expansion.hpp"
#include "runs/sweep_builder.hpp"
#include "search/candidates.hpp"
#include "search/job_file_space.hpp"
#include "search/size_comparison.hpp"
#include "search/tuning_campaign.hpp"
#include "support/support.hpp"

#include <cmath>

using namespace kernelscope;
using namespace kernelscope::test;

class LargeSpaceTest : public QObject {
    Q_OBJECT

    static constexpr auto threeAxes = "A = '1..20:1'\nB = '1..20:1'\nC = '1..20:1'";
    static constexpr auto aBillion = "A = '1..1000:1'\nB = '1..1000:1'\nC = '1..1000:1'";

    Folder folder_;

    Sweep sweepOf(const std::string& parameters, const std::string& constraints = "",
                  const std::string& source = "", const std::string& sizes = "") {
        RunOptions options;
        options.jobFile = folder_.path("j.toml");
        options.sourceText = source;
        options.jobText =
            fmt::format("schema = 2\nsource = 'k.cl'\nconstraints = [{}]\n[sizes]\n{}\n[parameters]\n{}\n"
                        "[buffers.y]\ntype = 'f32'\ncount = 64\noutput = true\n"
                        "[[launches]]\nkernel = 'k'\ngrid = 64\ngroup = 'A'\narguments = ['y']\n",
                        constraints, sizes, parameters);
        return buildSweep(options);
    }

    static TuningCampaign campaignOf(const Sweep& sweep, const SearchRules& rules) {
        return {searchSpacesOf(sweep, std::vector{describedGpu()}), rules};
    }

    static double valueOf(const Result& row, const char* name) {
        return std::stod(std::ranges::find(row.parameters, name, &Parameter::name)->value);
    }

    static std::vector<DeviceInfo> twins() {
        std::vector devices(2, describedGpu());
        devices[1].route = {"ssh b"};
        devices[1].host = "b";
        return devices;
    }

    /// The fastest is A=12 B=5 C=9, and a B above 14 fails. A size W is the best C instead.
    static Result measured(const Job& job, const DeviceInfo& device = describedGpu()) {
        Result row = Result::of(job, device);
        const Parameters& sizes = job.user().point.sizes;
        const double bestC = sizes.contains("W") ? std::stod(sizes.at("W")) : 9;
        const auto away = [&](const char* name, double best) {
            return std::abs(std::log(valueOf(row, name) / best));
        };
        row.status = valueOf(row, "B") > 14 ? Status::Crashed : Status::Passed;
        if (row.status == Status::Passed) {
            row.setTiming(
                {std::vector(6, 100 * (1 + (3 * away("A", 12)) + (2 * away("B", 5)) + away("C", bestC)))}, 1);
        }
        return row;
    }

    static std::vector<Result> rowsOf(TuningCampaign& campaign, std::size_t mostJobs = 1000) {
        std::vector<Result> rows;
        const Route route = describedGpu().route;
        for (std::size_t count = 0; count < mostJobs; ++count) {
            const auto assignment = campaign.next(route);
            if (!assignment) {
                break;
            }
            std::ranges::copy(campaign.digest(route, measured(assignment->job)), std::back_inserter(rows));
        }
        return rows;
    }

    /// The machines take turns, and each builds ahead. The last is lost in its `lostAt`th job.
    static std::vector<Result> rowsOfMachines(TuningCampaign& campaign, std::size_t lostAt = 1000) {
        std::vector<Result> rows;
        std::vector<DeviceInfo> machines = campaign.machines();
        const Route last = machines.back().route;
        for (std::size_t turn = 1; !machines.empty(); ++turn) {
            std::erase_if(machines, [&](const DeviceInfo& machine) {
                const auto assignment = campaign.next(machine.route);
                if (!assignment) {
                    return true;
                }
                campaign.upcoming(machine.route);
                if (machine.route == last && turn == lostAt) {
                    campaign.abandon(last);
                    return true;
                }
                std::ranges::copy(
                    campaign.digest(machine.route, measured(assignment->job, *assignment->device)),
                    std::back_inserter(rows));
                return false;
            });
        }
        return rows;
    }

    static std::vector<std::string> candidatesIn(const std::vector<Result>& rows) {
        std::vector<std::string> names;
        for (const Result& row : rows) {
            if (row.tuning == TuningRole::Candidate || row.tuning == TuningRole::Dropped) {
                names.push_back(formatParameters(row.parameters));
            }
        }
        return names;
    }

    static std::size_t distinct(const std::vector<std::string>& names) {
        return std::set(names.begin(), names.end()).size();
    }

private slots:
    void itLearnsWhereTheFastOnesAreAndWhereTheyFail() {
        TuningCampaign campaign = campaignOf(sweepOf(threeAxes), {.budget = Budget::parse("70")});
        const std::vector<Result> rows = rowsOf(campaign);
        QCOMPARE(candidatesIn(rows).size(), 70U);
        QCOMPARE(distinct(candidatesIn(rows)), 70U);
        QCOMPARE(formatParameters(rows.back().parameters), "A=12 B=5 C=9");
        // By chance, 16 of the 54 after the scattered start would fail.
        QVERIFY(std::ranges::count(std::span(rows).subspan(16), Status::Crashed, &Result::status) <= 5);
        VERIFY_CONTAINS(formatText(reportOf(campaign.outcomes().at(0))),
                        "tried 70 of at most 8,000 candidates");
    }

    void theInsightRanksTheParametersByWhatAWrongValueCosts() {
        TuningCampaign campaign =
            campaignOf(sweepOf("A = [12, 24]\nB = [5, 10, 20]\nC = [9, 9.1, 18]\nD = [0, 1]\nE = 1"),
                       {.isExhaustive = true});
        rowsOf(campaign);
        const Insight insight = campaign.outcomes().at(0).insight;
        std::vector<std::string> lines;
        for (const auto& [parameter, values, cost] : insight.effects()) {
            lines.push_back(fmt::format("{} {} {:.2f}", parameter, fmt::join(values, ","), cost.value_or(0)));
        }
        QCOMPARE(fmt::to_string(fmt::join(lines, "; ")), "A 12 3.08; B 5 2.39; C 9,9.1 1.69; D 0,1 0.00");
        QCOMPARE(insight.improvements().back().microseconds, 100.0);
    }

    void aSeedRepeatsTheSearch() {
        const auto order = [&](std::uint64_t seed) {
            TuningCampaign campaign =
                campaignOf(sweepOf(threeAxes), {.budget = Budget::parse("20"), .seed = seed});
            return candidatesIn(rowsOf(campaign));
        };
        QVERIFY(order(7) == order(7));
        QVERIFY(order(7) != order(8));
    }

    void theCountEqualsThatOfASweep_data() {
        QTest::addColumn<QString>("constraints");
        QTest::newRow("apart") << "'A % 3 == 0', 'B < 7', 'D > C'";
        QTest::newRow("joined late") << "'A < B', 'C % D == 0', 'B + D == 9'";
        QTest::newRow("guarded") << "'A != B', 'C % (A - B) == 0', 'D == 2'";
    }

    void theCountEqualsThatOfASweep() {
        QFETCH(QString, constraints);
        const Sweep sweep = sweepOf(std::string(threeAxes) + "\nD = '1..20:1'", constraints.toStdString());
        const std::vector devices{describedGpu()};
        QCOMPARE(searchSpacesOf(sweep, devices).at(0)->viableCount(), countJobs(sweep, devices));
    }

    void aBillionCombinationsAreNeverListed() {
        TuningCampaign campaign =
            campaignOf(sweepOf(aBillion, "'(A + B + C) % 7 == 0'"), {.budget = Budget::parse("12")});
        const std::vector<Result> rows = rowsOf(campaign);
        QCOMPARE(candidatesIn(rows).size(), 12U);
        for (const Result& row : rows) {
            QCOMPARE(std::lround(valueOf(row, "A") + valueOf(row, "B") + valueOf(row, "C")) % 7, 0);
        }
        VERIFY_CONTAINS(formatText(reportOf(campaign.outcomes().at(0))), "of at most 1,000,000,000");
    }

    void aCheckTakesASampleOfThem() {
        const std::vector<Job> jobs =
            sampleSweep(sweepOf(aBillion, "'(A + B + C) % 7 == 0'"), describedGpu());
        QVERIFY(jobs.size() > 100 && jobs.size() < 1000);
        QVERIFY(std::ranges::none_of(jobs, [](const Job& job) { return job.user().refusal.has_value(); }));
        VERIFY_CONTAINS(thrownBy([&] { sampleSweep(sweepOf(aBillion, "'C > 1000'"), describedGpu()); }),
                        "no combination meets this constraint");
    }

    void whatTheDeviceRefusesCostsNoBudget() {
        TuningCampaign campaign = campaignOf(sweepOf("A = '1..65536'\nB = '1..14:1'\nC = '1..20:1'"),
                                             {.budget = Budget::parse("20")});
        const std::vector<Result> rows = rowsOf(campaign);
        QCOMPARE(candidatesIn(rows).size(), 20U);
        QVERIFY(std::ranges::all_of(
            rows, [](const Result& row) { return valueOf(row, "A") <= real(describedGpu().maxGroupSize); }));
    }

    void rareCombinationsAreFoundWhereASweepFindsThem() {
        const Sweep sweep = sweepOf("A = 1\nC = '1..1100:1'\nB = '1..1000:1'", "'C * B == 1100 * 999'");
        QCOMPARE(searchSpacesOf(sweep, std::vector{describedGpu()}).at(0)->viableCount(), 1U);
    }

    void anEmptySpaceNamesOnlyTheConstraintsThatEmptyIt() {
        VERIFY_CONTAINS(thrownBy([&] {
                            campaignOf(sweepOf(threeAxes, "'A < C', 'B > 9', 'A * B > 1', 'B < C / 3'"), {});
                        }),
                        "no combination meets these constraints together: B > 9; B < C / 3");
        VERIFY_CONTAINS(thrownBy([&] { campaignOf(sweepOf(aBillion, "'A < B', 'C > 1000'"), {}); }),
                        "no combination meets this constraint: C > 1000");
    }

    void aSpentTimeStillEndsInAWinner() {
        TuningCampaign campaign =
            campaignOf(sweepOf(threeAxes, "'B < 15'"), {.budget = Budget{.time = std::chrono::seconds(0)}});
        const std::vector<Result> rows = rowsOf(campaign);
        QCOMPARE(rows.size(), 2U);
        QVERIFY(rows.back().tuning == TuningRole::Winner);
    }

    void aCancelledSearchNamesItsBest() {
        TuningCampaign campaign = campaignOf(sweepOf(threeAxes, "'B < 15'"), {});
        const Result best = std::ranges::min(rowsOf(campaign, 9), {}, &Result::medianUs);
        VERIFY_CONTAINS(formatText(reportOf(campaign.outcomes().at(0))),
                        "Best so far: k, " + formatParameters(best.parameters));
        VERIFY_CONTAINS(campaign.progress(), "best " + formatTime(best.medianUs.value_or(0)));
    }

    void aResumedSearchMeasuresNothingTwice() {
        const SearchRules rules{.budget = Budget::parse("25")};
        TuningCampaign first = campaignOf(sweepOf(threeAxes), rules);
        std::vector<Result> rows = rowsOf(first, 11);
        writeResultsCsv(folder_.path("r.csv"), {rows.begin(), rows.end()});
        const auto saved = readResultsCsv(folder_.path("r.csv"));
        rows.assign(saved.begin(), saved.end());

        QCOMPARE(campaignOf(sweepOf(threeAxes, "", "// edited"), rules).recall(rows).size(), 0U);
        VERIFY_CONTAINS(
            campaignOf(sweepOf(threeAxes, "", "// edited"), rules).firstDifferingSetting(rows.back()),
            "source");
        TuningCampaign second = campaignOf(sweepOf(threeAxes), rules);
        QCOMPARE(second.recall(rows).size(), 11U);
        std::ranges::copy(rowsOf(second), std::back_inserter(rows));
        QCOMPARE(candidatesIn(rows).size(), 25U);
        QCOMPARE(distinct(candidatesIn(rows)), 25U);

        TuningCampaign third = campaignOf(sweepOf(threeAxes), rules);
        third.recall(rows);
        QVERIFY(!third.next(describedGpu().route));
        QCOMPARE(formatText(reportOf(third.outcomes().at(0))), formatText(reportOf(second.outcomes().at(0))));
    }

    void whatIsBuiltAheadIsWhatRunsNext() {
        TuningCampaign campaign =
            campaignOf(sweepOf(threeAxes), {.budget = Budget::parse("100"), .builders = 3});
        const auto first = campaign.next({});
        QVERIFY(first && first->builders == 3);
        const std::vector<Job> upcoming = campaign.upcoming({});
        QCOMPARE(upcoming.size(), 8U);
        campaign.digest({}, measured(first.value_or(Campaign::Assignment()).job));
        const std::vector<Result> rows = rowsOf(campaign, upcoming.size());
        for (std::size_t index = 0; index < upcoming.size(); ++index) {
            QVERIFY(rows.at(index).parameters == parameterList(upcoming[index].user().point.parameters));
        }
    }

    void machinesWithTheSameDeviceShareOneSearch() {
        const SearchRules rules{.budget = Budget::parse("100")};
        TuningCampaign campaign(searchSpacesOf(sweepOf(threeAxes), twins()), rules);
        const std::vector<Result> rows = rowsOfMachines(campaign);
        QCOMPARE(candidatesIn(rows).size(), 100U);
        QCOMPARE(distinct(candidatesIn(rows)), 100U);
        QVERIFY(std::ranges::count(rows, "b", &Result::host) >= 45);
        QCOMPARE(campaign.outcomes().size(), 1U);
        VERIFY_CONTAINS(formatText(reportOf(campaign.outcomes().at(0))), "and Described GPU on b: tried 100");
        QCOMPARE(formatParameters(rows.back().parameters), "A=12 B=5 C=9");

        TuningCampaign resumed(searchSpacesOf(sweepOf(threeAxes), twins()), rules);
        QCOMPARE(resumed.recall(rows).size(), rows.size());
        QVERIFY(rowsOfMachines(resumed).empty());

        std::vector unlike = twins();
        unlike[1].driver = "another";
        QCOMPARE(TuningCampaign(searchSpacesOf(sweepOf(threeAxes), unlike), rules).spaces().size(), 2U);
    }

    void theOthersTakeOverFromALostMachine() {
        TuningCampaign campaign(searchSpacesOf(sweepOf("A = '1..6:1'\nB = '1..6:1'\nC = '1..3:1'"), twins()),
                                {.isExhaustive = true});
        const std::vector<Result> rows = rowsOfMachines(campaign, 5);
        QCOMPARE(candidatesIn(rows).size(), 108U);
        QCOMPARE(distinct(candidatesIn(rows)), 108U);
        QVERIFY(rows.back().tuning == TuningRole::Winner);
    }

    void eachSizeTimesTheWinnersOfTheOthers() {
        const Sweep sweep = sweepOf(threeAxes, "", "", "W = [2, 18]");
        const SearchRules rules{.budget = Budget::parse("30")};
        TuningCampaign campaign = campaignOf(sweep, rules);
        const std::vector<Result> rows = rowsOf(campaign);
        QCOMPARE(candidatesIn(rows).size(), 60U);
        QCOMPARE(campaign.outcomes().size(), 2U);
        for (const TuningOutcome& outcome : campaign.outcomes()) {
            const Result winner = outcome.winner.value_or(Result());
            QVERIFY(std::ranges::any_of(rows, [&](const Result& row) {
                return row.parameters == winner.parameters && row.sizes != winner.sizes;
            }));
        }
        QVERIFY(compareSizes(campaign.spaces(), campaign.outcomes()).at(0).overall.has_value());
        TuningCampaign resumed = campaignOf(sweep, rules);
        resumed.recall(rows);
        QVERIFY(rowsOf(resumed).empty());
    }

    void aRecalledWinnerThatTheSearchNeverTriedIsTimedAgain() {
        const Sweep sweep = sweepOf(threeAxes, "'B < 15'");
        const SearchSpaces spaces = searchSpacesOf(sweep, std::vector{describedGpu()});
        const auto& space = dynamic_cast<const JobFileSpace&>(*spaces.at(0));
        Result winner = measured(space.jobOf(space.domain().candidateAt({11, 4, 8, 0})));
        winner.tuning = TuningRole::Winner;
        TuningCampaign campaign = campaignOf(sweep, {.budget = Budget::parse("3")});
        QCOMPARE(campaign.recall({&winner, 1}).size(), 1U);
        QCOMPARE(formatParameters(rowsOf(campaign).back().parameters), "A=12 B=5 C=9");
    }

    void budgetsAreCountsOrTimes() {
        QCOMPARE(Budget::parse("200").candidates, 200U);
        for (const char* text : {"90s", "1.5min", " 90 S", "0.025h", "1.5 minutes"}) {
            QCOMPARE(Budget::parse(text).time.value_or(std::chrono::seconds(0)).count(), 90.0);
        }
        for (const char* text : {"0", "0s", "-3", "2.5", "5m", "nan", "1e9", "soon"}) {
            VERIFY_CONTAINS(thrownBy([&] { Budget::parse(text); }), "is not a budget");
        }
    }
};

KERNELSCOPE_SUITE(LargeSpaceTest)
#include "large_space_test.moc"
