// Job files of schema 2, without a device.

#include "analysis/job_key.hpp"
#include "formats/results_csv.hpp"
#include "jobs/file/job_toml.hpp"
#include "runs/expansion.hpp"
#include "runs/sweep_builder.hpp"
#include "search/candidates.hpp"
#include "support/support.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class Schema2Test : public QObject {
    Q_OBJECT

    static constexpr auto plate = R"(schema = 2
source = "k.cl"
[sizes]
W = 64
H = [8, 16]
[parameters]
TILE = [4, 8]
[buffers.now]
type = "f32"
shape = ["H", "W"]
range = [0, "W"]
output = true
[buffers.next]
type = "f32"
shape = ["H", "W"]
scratch = true
[[launches]]
kernel = "step"
grid = ["W", "H"]
arguments = ["now", "next", 0.25]
repeat = 3
swap = ["now", "next"]
)";

    Folder folder_;

    Sweep sweepOf(const QString& text, RunOptions options = {}) {
        options.jobFile = folder_.path("j.toml");
        options.jobText = text.toStdString();
        options.sourceText = options.sourceText.value_or("");
        return buildSweep(options);
    }

    std::vector<Batch> batchesOf(const QString& text, const RunOptions& options = {}) {
        return expandSweep(sweepOf(text, options), std::vector{describedGpu()});
    }

    std::vector<Result> rowsOf(const QString& text, const RunOptions& options = {}) {
        std::vector<Result> rows;
        for (const std::vector<Batch> batches = batchesOf(text, options);
             const Job& job : batches.at(0).jobs) {
            rows.push_back(Result::of(job, describedGpu()));
        }
        return rows;
    }

    std::size_t jobsLeftAfter(const std::vector<Result>& rows, const QString& text,
                              const RunOptions& options = {}) {
        std::vector<Batch> batches = batchesOf(text, options);
        removeFinishedJobs(batches, rows);
        return batches.at(0).jobs.size();
    }

private slots:
    void aLoopIsWrittenAsItWasReadAndItsMistakesAreNamed() {
        const auto withLoop = [](const QString& keys) {
            return plate + QString("[buffers.more]\ntype = 'i32'\ncount = 1\n[[launches]]\n") + keys +
                   "\nlaunches = [{ kernel = 'a', grid = 1 }, { kernel = 'b', grid = 1 }]";
        };
        const std::string text = withLoop("repeat = 9\nwhile = 'more'").toStdString();
        const JobFile back = parseJobFile(formatJobFile(parseJobFile(text, "j.toml")), "j.toml");
        const JobLoop& loop = back.loops.at(0);
        QVERIFY(loop.firstLaunch == 1 && loop.launchCount == 2 && loop.flag.text == "more" &&
                loop.repeat.text == "9");

        const auto refusalOf = [&](const QString& keys) {
            return thrownBy([&] { batchesOf(withLoop(keys)); });
        };
        VERIFY_CONTAINS(refusalOf("while = 'more'"), "needs a repeat");
        VERIFY_CONTAINS(refusalOf("repeat = 9\nwhile = 'less'"), "there is no buffer");
        VERIFY_CONTAINS(refusalOf("repeat = 9\nwhile = 'now'"), "needs a buffer of one element");
        VERIFY_CONTAINS(refusalOf("repeat = 9\nwhile = 'more'\nswap = ['now', 'next']"),
                        "in place of a swap");
        VERIFY_CONTAINS(refusalOf("repeat = '2^39'"), "limit of 10,000 launches");
    }

    void sizesSweepAndAreNoDefines() {
        const std::vector<Batch> batches = batchesOf(plate, {.assignments = {"W=2^5"}});
        QCOMPARE(batches.at(0).jobs.size(), 4U);
        const Job& last = batches[0].jobs.back();
        QVERIFY(last.user().size == 512 && last.user().bytes == 4096);
        QVERIFY(planJob(last, describedGpu()).source.starts_with("#define TILE 8\n#line"));
        QCOMPARE(searchSpacesOf(sweepOf(plate), std::vector{describedGpu()}).size(), 2U);
        VERIFY_CONTAINS(thrownBy([&] { batchesOf(plate, {.sizes = "9"}); }),
                        "give W, H their values with --set");
    }

    void aRowRepeatsAsItsOwnJob() {
        const Result row = rowsOf(plate, {.groups = "8x2,4x4"}).back();
        QCOMPARE(toCommandLine(optionsOf(row)), "kernelscope-cli run j.toml --set H=16 --set W=64 --set "
                                                "TILE=8 --device 'Described GPU' --group 4x4");
    }

    void aMistakeIsNamedWithItsLine_data() {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        const auto add = [](const char* from, const char* to, const char* message) {
            QTest::newRow(message) << from << to;
        };
        add("schema = 2", "", "line 3: sizes is a key of schema 2");
        add("TILE = [4, 8]", "W = 1", "W is both a size and a parameter");
        add("TILE = [4, 8]", "reference = 'plain'", "line 7: reference belongs at the top");
        add("\"next\", 0.25", "\"nxet\", 0.25",
            "line 20: there is no buffer, size or parameter named \"nxet\"");
        add("0.25", "{ local = 4, null = true }", "line 20: an argument in braces is one of");
        add("0.25", "{ bytes = '0g' }", "line 20: bytes takes pairs");
        add("0.25", "{ sampler = 'repeat' }", "line 20: OpenCL has repeat only with normalized");
        add("0.25", "{ buffer = 'now', offset = 512 }", "line 20: the offset 512 is not within now");
        add("\"W\"]\nscratch", "1]\nscratch", "line 22: now and next differ in type or shape");
        add("repeat = 3", "repeat = 1e9", "line 21: one sample has more than the limit of 10,000 launches");
        add("f32", "unorm8", "line 9: only an image can have the type unorm8");
        add("[sizes]", "verify = 'check.py'\n[sizes]",
            "line 3: \"check.py\" does not name a Python function");
        add("[sizes]", "reference = 'none.py:f'\n[sizes]", "line 3: cannot read");
    }

    void aMistakeIsNamedWithItsLine() {
        QFETCH(const QString, from);
        QFETCH(const QString, to);
        VERIFY_CONTAINS(thrownBy([&] { batchesOf(QString(plate).replace(from, to)); }),
                        QTest::currentDataTag());
    }

    void onlyWhatDecidesAResultMakesAJobRunAgain() {
        const std::vector<Result> rows = rowsOf(plate);
        QCOMPARE(jobsLeftAfter(rows, QString("# moved down\n") + plate), 0U);
        QCOMPARE(jobsLeftAfter(rows, QString(plate).replace("[4, 8]", "[4, 8, 16]")), 2U);
        for (const auto& [from, to] : {std::pair("0.25", "0.5"),
                                       {"repeat = 3", "repeat = 5"},
                                       {"[0, ", "[1, "},
                                       {"[sizes]", "options = '-w'\n[sizes]"},
                                       {"[sizes]", "tolerance = 1\n[sizes]"}}) {
            QCOMPARE(jobsLeftAfter(rows, QString(plate).replace(from, to)), 4U);
        }
        const QString withFiles = QString(plate).replace("[sizes]", "reference = 'r.py:f'\n[sizes]") +
                                  "[buffers.table]\nfile = 't.txt'";
        std::ignore = folder_.write("r.py", "from helper import f");
        std::ignore = folder_.write("helper.py", "");
        std::ignore = folder_.write("t.txt", "1 2");
        for (const char* name : {"helper.py", "r.py", "t.txt"}) {
            const std::vector<Result> before = rowsOf(withFiles);
            std::ignore = folder_.write(name, "1 3");
            QCOMPARE(jobsLeftAfter(before, withFiles), 4U);
        }
    }

    void rowsWithoutAnIdentityResumeAsBefore() {
        const QString withoutN =
            "source = 'k.cl'\nkernel = 'k'\ngrid = 8\n[[arguments]]\ntype = 'i32'\ncount = 8\noutput = true";
        std::vector<Result> rows = rowsOf(withoutN);
        QCOMPARE(rows.at(0).size, 8U);
        rows[0].identity.clear();
        rows[0].size = MiB;
        QCOMPARE(jobsLeftAfter(rows, withoutN), 0U);
        QCOMPARE(jobsLeftAfter(rows, withoutN, {.sourceText = "edited"}), 1U);
    }

    void eachSizeAndParameterHasAColumn() {
        const std::vector<Result> rows =
            rowsOf(QString(plate).replace("TILE = [4, 8]", "tile = -4\nTILE = '@x'"));
        writeResultsCsv(folder_.path("r.csv"), {rows.begin(), rows.end()});
        const std::vector<std::string> lines = split(folder_.read("r.csv"), '\n');
        QVERIFY(lines.at(0).ends_with(",size_H,size_W,param_TILE,param_tile") &&
                lines.at(2).ends_with(",16,64,'@x,-4"));
        QVERIFY(readResultsCsv(folder_.path("r.csv")).at(1).settings() == rows[1].settings());
        QCOMPARE(mendResultsCsv(folder_.path("r.csv"), {"size_W", "param_New"}).layout->names.back(),
                 "param_New");
    }

    void constraintsApplyBeforeTheLimitOnJobs() {
        const QString text = QString(plate)
                                 .replace("TILE = [4, 8]", "A = '1..50:1'\nB = '1..50:1'\nC = '1..50:1'")
                                 .replace("[sizes]", "constraints = ['A == B == C']\n[sizes]");
        QCOMPARE(batchesOf(text).at(0).jobs.size(), 100U);
        VERIFY_CONTAINS(thrownBy([&] { batchesOf(QString(text).replace("== C", "== C + 99")); }),
                        "no combination meets");
    }

    void movingAJobKeepsItsComments() {
        const QString text = QString(plate).replace("[sizes]", "verify = 'v.py:f' # mine\n[sizes]");
        QCOMPARE(withPathsMoved(text.toStdString(), [](const std::string& path) { return "../" + path; }),
                 QString(text).replace("k.cl", "../k.cl").replace("'v.py:f'", "\"../v.py:f\"").toStdString());
    }

    void aKeyOfVeryManyPartsIsRefused() {
        VERIFY_CONTAINS(thrownBy([&] { batchesOf(QString("a.").repeated(50'000) + "a = 1"); }),
                        "dotted parts");
    }
};

KERNELSCOPE_SUITE(Schema2Test)
#include "schema2_test.moc"
