// `run --rounds`, `versus`, and the options that make `compare` a gate.

#include "formats/results_csv.hpp"
#include "support/cli_fixture.hpp"

#include <set>

using namespace kernelscope;
using namespace kernelscope::test;

class GateTest : public CliFixture {
    Q_OBJECT

    static Result rowOf(const std::string& name, Status status = Status::Passed, double medianUs = 100,
                        double spreadUs = 0.1) {
        return {.device = "GPU",
                .caseName = name,
                .variant = "v",
                .size = 1,
                .medianUs = medianUs,
                .ciLowUs = medianUs - spreadUs,
                .ciHighUs = medianUs + spreadUs,
                .status = status};
    }

    [[nodiscard]] Outcome compare(const std::deque<Result>& before, const std::deque<Result>& after,
                                  const QString& options) const {
        writeResultsCsv(folder.path("old.csv"), before);
        writeResultsCsv(folder.path("new.csv"), after);
        return run("compare old.csv new.csv " + options);
    }

    /// The kernel updates `y` in place and also writes its input, so a paired run must restore both before
    /// each launch.
    void writeJob(const std::string& name, const std::string& statement) const {
        std::ignore =
            folder.write(name + ".cl", "kernel void k(global int* x, global int* y) {\n"
                                       "  int i = get_global_id(0);\n"
                                       "  if (x[i] != 0 || y[i] != 0) *(volatile global int*)8 = 0;\n"
                                       "  x[i] = 1; y[i] = i + 1;\n" +
                                           statement + "\n}");
        std::ignore = folder.write("check.py", "def check(y):\n    assert y[5] == 6\n");
        std::ignore = folder.write(
            name + ".toml", "schema = 2\nsource = '" + name +
                                ".cl'\nverify = 'check.py:check'\n"
                                "[sizes]\nn = 64\n[buffers.x]\ntype = 'i32'\ncount = 'n'\ndata = 'zero'\n"
                                "[buffers.y]\ntype = 'i32'\ncount = 'n'\ndata = 'zero'\noutput = true\n"
                                "[[launches]]\nkernel = 'k'\ngrid = 'n'\narguments = ['x', 'y']\n");
    }

    [[nodiscard]] std::size_t launchingWorkers() const {
        std::set<std::string> launchers;
        for (const std::string& line : split(folder.read("calls"), '\n')) {
            if (line.ends_with("clEnqueueNDRangeKernel")) {
                launchers.insert(line);
            }
        }
        return launchers.size();
    }

private slots:
    void eachRoundHasItsOwnWorkerAndResumingCountsThem() {
        qputenv("KERNELSCOPE_FAULT_LOG", folder.write("calls", "").c_str());
        useFaultyDriver("log=1");
        const QString command =
            "run --device 0 --case copy --size 10,20 --samples 2 --csv rounds.csv --rounds ";
        QCOMPARE(run(command + "3").status, 0);
        useSmallDevices();
        QCOMPARE(launchingWorkers(), 3U);
        const std::vector<Result> rows = readResultsCsv(folder.path("rounds.csv"));
        QCOMPARE(rows.size(), 2U);
        QVERIFY(rows[1].rounds == 3U && rows[1].sampleCount == 6U &&
                rows[1].intervalKind == IntervalKind::Rounds);
        QVERIFY(rows[1].ciLowUs <= rows[1].medianUs && rows[1].medianUs <= rows[1].ciHighUs);

        VERIFY_CONTAINS(run(command + "3 --resume").errors, "0 jobs to run");
        VERIFY_CONTAINS(run(command + "4 --resume").errors, "2 jobs to run");
        VERIFY_CONTAINS(run(command + "0").errors, "--rounds");
        VERIFY_CONTAINS(run("run --size 1..1000:1 --rounds 1000").errors, "above the limit");
        QCOMPARE(run("tune --rounds 2").status, 2);
    }

    void strictAlsoFailsWhatCannotBeJudged_data() {
        QTest::addColumn<QString>("objection");
        for (const char* objection : {"now missing", "now unsupported", "now unchecked", "too noisy"}) {
            QTest::newRow(objection) << objection;
        }
    }

    void strictAlsoFailsWhatCannotBeJudged() {
        QFETCH(const QString, objection);
        const std::map<QString, Result> changed{{"now missing", rowOf("a", Status::Cancelled)},
                                                {"now unsupported", rowOf("a", Status::Unsupported)},
                                                {"now unchecked", rowOf("a", Status::Unchecked)},
                                                {"too noisy", rowOf("a", Status::Passed, 100, 20)}};
        const std::deque before{rowOf("a"), rowOf("b")};
        const std::deque after{changed.at(objection), rowOf("b")};
        QCOMPARE(compare(before, after, "").status, 0);
        const Outcome strict = compare(before, after, "--strict");
        QCOMPARE(strict.status, 1);
        VERIFY_CONTAINS(strict.errors, "fails: 1 " + objection.toStdString());
    }

    void cancellingLeavesEachJobOneRow() {
        QProcess process;
        qputenv("KERNELSCOPE_FAULT_LOG", folder.write("calls", "").c_str());
        useFaultyDriver("log=1");
        start(process, "run --device 0 --case copy --size 10,20,30 --samples 1 --rounds 1000 --csv cut.csv");
        useSmallDevices();
        QTRY_VERIFY_WITH_TIMEOUT(launchingWorkers() > 2, patienceMs);
        process.terminate();
        QVERIFY(process.waitForFinished(patienceMs) && process.exitCode() == 1);
        const std::vector<Result> rows = readResultsCsv(folder.path("cut.csv"));
        QCOMPARE(rows.size(), 3U);
        QVERIFY(rows[0].rounds >= 2U && rows[1].rounds >= 2U &&
                rows[0].size + rows[1].size + rows[2].size == 60);
        VERIFY_STATUS(rows[2], Status::Cancelled);
    }

    void strictFailsAWrongRowThatHasNeverPassed() {
        const std::deque rows{rowOf("a"), rowOf("b", Status::Mismatch)};
        QCOMPARE(compare(rows, rows, "").status, 0);
        VERIFY_CONTAINS(compare({rowOf("a")}, rows, "--strict").errors, "fails: 1 failing");
    }

    void strictPassesWhatIsNewOrNeverRan() {
        QCOMPARE(compare({rowOf("a"), rowOf("b", Status::Unsupported), rowOf("c", Status::Unchecked)},
                         {rowOf("a"), rowOf("c", Status::Unchecked), rowOf("d")}, "--strict")
                     .status,
                 0);
    }

    void aThresholdThatIsTooFineGetsAWarning() {
        Result row = rowOf("a");
        VERIFY_CONTAINS(compare({row}, {row}, "--threshold 1").errors, "--rounds 10");
        QCOMPARE(compare({row}, {row}, "").errors, "1 same (threshold 5%)\n");
        row.intervalKind = IntervalKind::Rounds;
        QCOMPARE(compare({row}, {row}, "--threshold 1").errors, "1 same (threshold 1%)\n");
        VERIFY_CONTAINS(compare({row}, {rowOf("a")}, "--threshold 1").errors, "--rounds 10");
        VERIFY_CONTAINS(compare({row}, {row}, "--threshold 0.1").errors, "up to ±0.2%");
    }

    void jsonAndMarkdownHoldTheSameVerdicts() {
        const std::string name = "a|<b>[x](y)`*";
        const std::deque before{rowOf(name), rowOf("gone")};
        const std::deque after{rowOf(name, Status::Passed, 110, 0)};
        const Outcome asJson = compare(before, after, "--json");
        QCOMPARE(asJson.status, 1);
        const QJsonArray list = asJson.json().array();
        QVERIFY(list[0]["job"].toString().startsWith(name.c_str()) && list[0]["verdict"] == "slower");
        QVERIFY(list[0]["change_percent"] == 10 && list[0]["low_percent"] == 9.8901 &&
                list[0]["high_percent"] == 10.1101);
        QVERIFY(list[1]["verdict"] == "only in old" && list[1]["change_percent"].isNull());

        const Outcome asMarkdown = compare(before, after, "--markdown");
        VERIFY_CONTAINS(asMarkdown.output, "**1 slower, 1 only in old**");
        VERIFY_CONTAINS(asMarkdown.output, "| **slower** | `` a\\|<b>[x](y)`* v f32 1 `` | `GPU` | 100.0 |");
        QCOMPARE(compare(before, after, "--markdown --json").status, 2);
    }

    void versusComparesJobFilesAndSources() {
        writeJob("old", "");
        writeJob("new", "y[i] += 0;");
        const QString quickly = " --device 0 --samples 3 --budget 0.001 --threshold 1e6 ";
        const Outcome files = run("versus old.toml new.toml --size 64,128 --json" + quickly);
        QVERIFY2(files.status == 0, files.errors.c_str());
        QCOMPARE(files.json().array().size(), 2);
        QVERIFY(files.json()[1]["change_percent"].isDouble());
        VERIFY_CONTAINS(run("versus old.cl new.cl --job old.toml --copy-back" + quickly).output,
                        "new.cl is ");

        std::ignore = folder.write("mine.cl", run("source compact fused").output);
        const Outcome sources = run("versus compact:atomic-append mine.cl --size 1000 --copy-back" + quickly);
        VERIFY_CONTAINS(sources.output, "than compact:atomic-append");
        QVERIFY2(sources.errors.find("took turns") == std::string::npos, sources.errors.c_str());
    }

    void versusPairsByTheParametersThatBothSidesHave() {
        writeJob("old", "");
        const std::string job = folder.read("old.toml");
        std::ignore = folder.write("g.toml", job + "[parameters]\nG = [1, 2]\n");
        std::ignore = folder.write("gu.toml", job + "[parameters]\nU = 7\nG = [2, 3]\n");
        const QJsonArray rows =
            run("versus g.toml gu.toml --device 0 --samples 1 --budget 0.001 --json").json().array();
        QVERIFY(rows.size() == 3 && rows[0]["change_percent"].isDouble());
        QVERIFY(rows[1]["verdict"] == "only in new" && rows[2]["verdict"] == "only in old");
    }

    void versusTimesNothingThatIsWrong() {
        writeJob("old", "");
        writeJob("wrong", "y[i] = 0;");
        const Outcome outcome = run("versus old.toml wrong.toml --device 0 --samples 1 --markdown");
        VERIFY_CONTAINS(outcome.output, "AssertionError");
        VERIFY_CONTAINS(outcome.output, "now fails");
        QCOMPARE(outcome.status, 1);
        QVERIFY(run("versus wrong.toml wrong.toml --device 0 --json").json()[0]["fails"].toBool());
        VERIFY_CONTAINS(run("versus old.toml scan:blelloch --device 0").errors, "two job files");
        VERIFY_CONTAINS(run("versus scan:blelloch reduce:wave --device 0").errors, "one built-in case");
        VERIFY_CONTAINS(run("versus old.cl wrong.cl").errors, "--job");
        VERIFY_CONTAINS(run("versus old.toml old.toml --budget soon").errors, "not a time");
    }
};

KERNELSCOPE_SUITE(GateTest)
#include "gate_test.moc"
