// `tune` and `versus` rank only kernels that compute the same thing.

#include "formats/results_csv.hpp"
#include "support/cli_fixture.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class OneAnswerTest : public CliFixture {
    Q_OBJECT

    /// Both kernels multiply by a helper's `factor`. G is harmless, and TIMES changes the answer.
    void writeSource(const std::string& name, const std::string& factor) {
        std::ignore = folder.write(
            name, "int scaled(int v) { return v * " + factor +
                      "; }\n#define BODY y[get_global_id(0)] = scaled(x[get_global_id(0)]) + times\n"
                      "kernel void k(global const int* x, global int* y, int times) { BODY; }\n"
                      "kernel void plain(global const int* x, global int* y, int times) { BODY; }");
    }

    void writeJob(const std::string& check, const std::string& argument = "0") {
        std::ignore = folder.write(
            "f.py", "def f(x, TIMES): return x * TIMES\ndef holds(x, y, TIMES): return y == f(x, TIMES)");
        std::ignore = folder.write(
            "k.toml",
            fmt::format(
                "schema = 2\nsource = 'k.cl'\n{}\nparameters = {{ TIMES = [3, 2], G = [4, 8] }}\n"
                "buffers.x = {{ type = 'i32', count = 64 }}\n"
                "buffers.y = {{ type = 'i32', count = 64, output = true }}\n"
                "launches = [{{ kernel = 'k', grid = 64, group = 'G', arguments = ['x', 'y', '{}'] }}]",
                check, argument));
    }

    std::vector<Result> rowsOf(const QString& command) {
        return parseResultsCsv(run(command + " k.toml --samples 1 --csv -").output);
    }

private slots:
    void onlyTheAnswerOfTheFirstValuesCanWin_data() {
        QTest::addColumn<QString>("check");
        QTest::addColumn<QString>("factor");
        QTest::addColumn<QString>("argument");
        QTest::newRow("a define") << "reference = 'plain'" << "TIMES" << "0";
        QTest::newRow("an argument") << "reference = 'plain'" << "1" << "TIMES";
        QTest::newRow("Python") << "reference = 'f.py:f'" << "TIMES" << "0";
        QTest::newRow("a verify function") << "verify = 'f.py:holds'" << "TIMES" << "0";
        QTest::newRow("Python, with scratch of its size")
            << "reference = 'f.py:f'\nbuffers.s = { type = 'u8', count = 'TIMES', scratch = true }" << "TIMES"
            << "0";
        QTest::newRow("no reference") << "" << "TIMES" << "0";
    }

    void onlyTheAnswerOfTheFirstValuesCanWin() {
        QFETCH(const QString, check);
        QFETCH(const QString, factor);
        QFETCH(const QString, argument);
        writeSource("k.cl", factor.toStdString());
        writeJob(check.toStdString(), argument.toStdString());
        const std::vector<Result> rows = rowsOf("tune");
        QVERIFY(rows.size() > 4 && rows.back().tuning == TuningRole::Winner);
        for (const Result& row : rows) {
            if (formatParameters(row.parameters).find("TIMES=3") != std::string::npos) {
                VERIFY_STATUS(row, check.isEmpty() ? Status::Unchecked : Status::Passed);
            } else {
                VERIFY_STATUS(row, Status::Mismatch);
                VERIFY_CONTAINS(row.message, "TIMES changes the answer");
            }
        }
    }

    void outsideARankingPythonFollowsTheParametersThatItNames() {
        writeSource("k.cl", "TIMES");
        writeJob("reference = 'f.py:f'");
        QCOMPARE(std::ranges::count(rowsOf("run"), Status::Passed, &Result::status), 4);
    }

    void theReferenceOfAReplacedSourceKeepsItsHelpers() {
        writeSource("k.cl", "5");
        writeSource("edit.cl", "6");
        writeJob("reference = 'plain'");
        VERIFY_STATUS(rowsOf("run --source edit.cl").at(0), Status::Mismatch);
    }

    void versusComparesTheOutputsOfItsSides() {
        writeSource("k.cl", "5");
        writeSource("same.cl", "(2 + 3)");
        writeSource("other.cl", "6");
        writeJob("");
        const QString options = " --job k.toml --set TIMES=3 --set G=4 --budget 0.1s --threshold 1000";
        const Outcome same = run("versus k.cl same.cl" + options);
        VERIFY_CONTAINS(same.output, " than k.cl");
        const Outcome other = run("versus k.cl other.cl" + options);
        QCOMPARE(other.status, 1);
        VERIFY_CONTAINS(other.errors, "do not compute the same thing");
        QVERIFY(other.output.find(" than k.cl") == std::string::npos);
    }
};

KERNELSCOPE_SUITE(OneAnswerTest)
#include "one_answer_test.moc"
