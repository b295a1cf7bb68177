// What searches of several sizes conclude, and its export. The times are made up.

#include "jobs/user_plan.hpp"
#include "runs/sweep_builder.hpp"
#include "search/candidates.hpp"
#include "search/search_in_rows.hpp"
#include "search/winner_export.hpp"
#include "support/support.hpp"

#include <cmath>
#include <numeric>

using namespace kernelscope;
using namespace kernelscope::test;

class InsightTest : public QObject {
    Q_OBJECT

    using Times = std::vector<double>; ///< Of A = 1, 2 and 3. A time of 0 is a crash.

    Folder folder_;

    SearchSpaces spacesOf(const std::string& sizes,
                          const std::vector<DeviceInfo>& devices = {describedGpu()}) {
        RunOptions options;
        options.jobFile = folder_.path("j.toml");
        options.sourceText = "";
        options.jobText = fmt::format("schema = 2\nsource = 'k.cl'\n[sizes]\n{}\n"
                                      "[parameters]\nA = [1, 2, 3]\nT = ['f32']\nWORD = ['f32']\n"
                                      "[buffers.y]\ntype = 'T'\ncount = 'n'\noutput = true\n"
                                      "[[launches]]\nkernel = 'k'\ngrid = 'n'\narguments = ['y']\n",
                                      sizes);
        return searchSpacesOf(buildSweep(options), devices);
    }

    /// The rows of each search: its candidates, and then its winner.
    static std::deque<Result> rowsOf(const SearchSpaces& spaces, const std::vector<Times>& times) {
        std::deque<Result> rows;
        for (std::size_t index = 0; index < times.size(); ++index) {
            std::optional<Result> winner;
            for (std::size_t candidate = 0; candidate < times[index].size(); ++candidate) {
                Result& row =
                    rows.emplace_back(Result::of(spaces[index]->jobOf(candidate), spaces[index]->device()));
                row.tuning = TuningRole::Candidate;
                row.status = times[index][candidate] > 0 ? Status::Passed : Status::Crashed;
                if (row.status == Status::Passed) {
                    row.setLaunch({{row.size}, {16}}, 1);
                    row.setTiming({{times[index][candidate]}}, 1);
                    winner = !winner || row.medianUs < winner->medianUs ? row : winner;
                }
            }
            if (winner) {
                rows.emplace_back(*winner).tuning = TuningRole::Winner;
            }
        }
        return rows;
    }

    static SearchesInRows searchesAround(const Result& row, const std::deque<Result>& rows) {
        std::vector<std::size_t> all(rows.size());
        std::iota(all.begin(), all.end(), 0);
        return SearchesInRows::around(row, rows, all);
    }

    static std::vector<TuningOutcome> outcomesAround(const Result& row, const std::deque<Result>& rows) {
        std::vector<TuningOutcome> outcomes;
        std::ranges::transform(searchesAround(row, rows).searches, std::back_inserter(outcomes),
                               &SearchInRows::outcome);
        return outcomes;
    }

    SizeComparison comparisonOf(const std::string& sizes, const std::vector<Times>& times) {
        const SearchSpaces spaces = spacesOf(sizes);
        const std::deque<Result> rows = rowsOf(spaces, times);
        return compareSizes(spaces, outcomesAround(rows.front(), rows)).at(0);
    }

private slots:
    void theBestOverAllSizesNeedNotWinAny() {
        // By the sum of its times, A=3 would be best.
        const SizeComparison comparison = comparisonOf("n = [64, 128]", {{10, 11, 30}, {3000, 1400, 1000}});
        QCOMPARE(comparison.sizes.at(0).cells(),
                 (std::vector<std::string>{"n=64", "A=1 T=f32 WORD=f32", "10.0 µs", "10% slower"}));
        QCOMPARE(comparison.sizes.at(1).cells().at(1), "A=3 T=f32 WORD=f32");
        QCOMPARE(comparison.overall.value_or(SizeComparison::Overall()).meanLoss, std::sqrt(1.1 * 1.4));
        QCOMPARE(comparison.verdict(), "Best over all sizes: A=2 T=f32 WORD=f32\nAgainst each size's winner, "
                                       "it is 24% slower on average, and at worst 40% slower (n=128).");
    }

    void onlyACandidateThatPassedEverywhereCounts() {
        VERIFY_CONTAINS(comparisonOf("n = [64, 128]", {{10, 0, 50}, {0, 10, 50}}).verdict(), ": A=3 ");
        for (const SizeComparison& comparison :
             {comparisonOf("n = [64, 128]", {{10, 0}, {0, 10}}),
              comparisonOf("n = [64, 128]", {{10, 20}, {0, 0}}), comparisonOf("n = [64, 128]", {{10, 20}})}) {
            QCOMPARE(comparison.sizes.size(), 2U);
            VERIFY_CONTAINS(comparison.verdict(), "No candidate was measured at every size");
            VERIFY_CONTAINS(formatHeader(comparison), "#else\n#error");
        }
    }

    void aLuckyTimeDoesNotOverturnTheConfirmation() {
        const SearchSpaces spaces = spacesOf("n = [64, 128]");
        std::deque<Result> rows = rowsOf(spaces, {{11, 10}, {11, 10}});
        rows.at(0).medianUs = rows.at(3).medianUs = 5;
        QCOMPARE(searchesAround(rows.front(), rows).compared(rows).verdict(),
                 "Best over all sizes: A=2 T=f32 WORD=f32\nAgainst each size's winner, it is as fast.");
    }

    void aSlowConfirmationDoesNotFlatterTheOtherCandidates() {
        const SearchSpaces spaces = spacesOf("n = [64, 128]");
        std::deque<Result> rows = rowsOf(spaces, {{10, 15}, {11, 10}});
        rows.at(2).medianUs = 20;
        VERIFY_CONTAINS(searchesAround(rows.front(), rows).compared(rows).verdict(), ": A=1 ");
    }

    void eachDeviceHasItsOwnWinnersEvenIfResumedOnAnotherNode() {
        DeviceInfo twin = describedGpu();
        ++twin.index;
        const SearchSpaces spaces = spacesOf("n = [64, 128]", {describedGpu(), twin});
        std::deque<Result> rows = rowsOf(spaces, {{1, 2}, {1, 2}, {2, 1}, {2, 1}});
        for (Result& row : rows) {
            row.host = "earlier-node";
        }
        std::vector<TuningOutcome> outcomes = outcomesAround(rows.back(), rows);
        outcomes.at(0).space = 2;
        outcomes.at(1).space = 3;
        std::ranges::copy(outcomesAround(rows.front(), rows), std::back_inserter(outcomes));
        const std::vector<SizeComparison> devices = compareSizes(spaces, outcomes);
        QCOMPARE(devices.size(), 2U);
        VERIFY_CONTAINS(devices[0].verdict(), ": A=1 ");
        VERIFY_CONTAINS(devices[1].verdict(), ": A=2 ");
    }

    void theRowsTellHowTheBestTimeFell() {
        const std::deque<Result> rows = rowsOf(spacesOf("n = [64, 128]"), {{1, 2, 3}, {30, 0, 20}});
        const SearchesInRows found = searchesAround(rows.back(), rows);
        const SearchInRows& search = found.searches.at(found.chosen);
        QCOMPARE(search.tried, (std::vector<std::size_t>{4, 5, 6}));
        QCOMPARE(search.leadingRow, 7U);
        QCOMPARE(search.outcome.insight.improvements().size(), 2U);
        QCOMPARE(search.outcome.insight.improvements().back().tried, 3U);
        QVERIFY(search.outcome.reliableEffects().empty());
    }

    void theExportsHaveTheValuesThatTheCompilerGot() {
        const SizeComparison comparison = comparisonOf("n = 64", {{2, 1, 3}});
        const std::string defines = "#define A 2\n#define T float\n#define WORD f32\n";
        QVERIFY(planWorkload(spacesOf("n = 64").at(0)->jobOf(1).user(), describedGpu())
                    .source.starts_with(defines));
        VERIFY_CONTAINS(formatHeader(comparison), "/* n=64, grid 64, group 16: 1.00 µs */\n" + defines);
        QCOMPARE(defineOptionsOf({"A=f(x,'y') T=f32 WORD=f32"}, *comparison.program),
                 R"x('-DA=f(x,'\''y'\'')' -DT=float -DWORD=f32)x");
    }

    void onlyTheSizesThatVarySelectAWinner() {
        VERIFY_CONTAINS(formatHeader(comparisonOf("n = 64\nH = [1, 2]\nalpha = 0.5", {{1, 2}, {2, 1}})),
                        "#elif defined(TUNED_H) && TUNED_H == 2\n");
        const SizeComparison fractions = compareSizes(spacesOf("n = 64\nalpha = [0.5, 1]"), {}).at(0);
        VERIFY_CONTAINS(thrownBy([&] { requireHeaderWritable(folder_.path("a.h"), fractions); }),
                        "alpha is 0.5");
    }

    void namesStayInsideTheirComments() {
        SizeComparison comparison = comparisonOf("n = 64", {{1}});
        comparison.device = "a*/b/*/c\\\n#error\r*";
        VERIFY_CONTAINS(formatHeader(comparison), "\n/* j.toml on a* /b/ * /c\\ #error * */\n");
    }

    void onlyAHeaderIsReplaced() {
        const SizeComparison comparison = comparisonOf("n = 64", {{1}});
        writeHeader(folder_.write("own.h", formatHeader(comparisonOf("n = 64", {{2, 1}}))), comparison);
        QCOMPARE(folder_.read("own.h"), formatHeader(comparison));
        for (const std::string& text : {std::string("#define A 1\n"), formatHeader(comparison) + "kernel"}) {
            VERIFY_CONTAINS(thrownBy([&] { writeHeader(folder_.write("mine.h", text), comparison); }),
                            "is not a tuning header");
            QCOMPARE(folder_.read("mine.h"), text);
        }
    }
};

KERNELSCOPE_SUITE(InsightTest)
#include "insight_test.moc"
