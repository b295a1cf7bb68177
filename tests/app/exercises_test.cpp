// Grading on the command line. The wrong answers run on the CPU only.

#include "formats/csv.hpp"
#include "formats/files.hpp"
#include "support/cli_fixture.hpp"
#include "support/sample.hpp"

#include <QDir>

#include <csignal>

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

constexpr std::size_t verdict = 3;

} // namespace

class ExercisesTest : public CliFixture {
    Q_OBJECT

    /// The rows by file name.
    std::map<std::string, Row> grade(const QString& arguments) {
        std::map<std::string, Row> rows;
        CsvReader reader(',', [&](const Row& cells, std::uint64_t) {
            rows[QFileInfo(QString::fromStdString(cells.at(1))).baseName().toStdString()] = cells;
        });
        std::ignore = run("grade --csv grades.csv " + arguments);
        reader.feed(folder.read("grades.csv"));
        return rows;
    }

    static QString solution(const QString& name) {
        return QString::fromStdString(
            readTextFile(RESOURCES "/solutions/" + name.toStdString() + ".cl", MiB));
    }

    void submit(const std::string& path, const QString& text) {
        QDir().mkpath(QFileInfo(QString::fromStdString(folder.path(path))).path());
        std::ignore = folder.write(path, text.toStdString());
    }

private slots:
    void initTestCase() { SKIP_WITHOUT_SIMULATOR(); }

    void onlyTheSolutionPasses_data() {
        QTest::addColumn<QStringList>("mistakes"); // each as: text, replacement, verdict
        QTest::newRow("square") << QStringList{"i += item_count()", "i = n", "mismatch", "i < n", "i <= n",
                                               "mismatch"};
        QTest::newRow("reduce") << QStringList{
            "half_size > 0",
            "half_size > 1",
            "mismatch",
            "barrier(CLK_LOCAL_MEM_FENCE);",
            "barrier(CLK_LOCAL_MEM_FENCE); if (local_id() == 0) { volatile Sum peek = tree[1]; }",
            "faulty"};
        QTest::newRow("scan") << QStringList{"tile[me] = exclusive;",
                                             "",
                                             "mismatch",
                                             "barrier(CLK_LOCAL_MEM_FENCE); // all have read",
                                             "",
                                             "mismatch"};
        QTest::newRow("compact") << QStringList{" + (stays ? 1 : 0)", "",          "mismatch",
                                                "if (stays)",         "if (true)", "mismatch"};
        QTest::newRow("histogram") << QStringList{"atomic_inc(&own[bin_of(in[i], edges)])",
                                                  "++own[bin_of(in[i], edges)]",
                                                  "faulty",
                                                  "own[bin] = 0;",
                                                  "own[bin] = 1;",
                                                  "mismatch"};
    }

    void onlyTheSolutionPasses() {
        QFETCH(QStringList, mistakes);
        const std::string name = QTest::currentDataTag();
        // One grader serves all exercises, and the mistakes in reduce draw both of its verdicts.
        if (!isThorough() && name != "reduce") {
            mistakes.clear();
        }
        const QString right = solution(name.c_str());
        submit(name + "/starter.cl", QString::fromStdString(run(QString("exercise ") + name.c_str()).output));
        submit(name + "/right.cl", right);
        for (int index = 0; index < mistakes.size(); index += 3) {
            QVERIFY(right.contains(mistakes[index]));
            submit(fmt::format("{}/wrong{}.cl", name, index),
                   QString(right).replace(mistakes[index], mistakes[index + 1]));
        }
        const auto rows = grade(name.c_str());
        QCOMPARE(rows.at("starter").at(verdict), "mismatch");
        QCOMPARE(rows.at("right").at(verdict) + rows.at("right").back(), "passed");
        QVERIFY(parseNumber(rows.at("right").at(verdict + 1)) > 0);
        for (int index = 0; index < mistakes.size(); index += 3) {
            // Whether a race also spoils the answer is up to the device.
            const std::string given = rows.at(fmt::format("wrong{}", index)).at(verdict);
            QVERIFY2(given == mistakes[index + 2].toStdString() || given == "faulty", given.c_str());
        }
    }

    void aHangOrAStrayFileCostsOneRow() {
        submit("class/a/hangs.cl",
               solution("square").replace("out[i] = in[i] * in[i];",
                                          "for (volatile global T* p = out;; *p = 1) {}"));
        submit("class/b/=stray.cl", "kernel void other() {}");
        submit("class/c/right.cl", solution("square"));
        const auto rows = grade("class --timeout 6");
        QCOMPARE(rows.at("hangs").at(verdict), "timed_out");
        QCOMPARE(rows.at("=stray").at(verdict), "unreadable");
        QCOMPARE(rows.at("right").at(verdict), "passed");
        QCOMPARE(run("grade class --csv class/c/right.cl").status, 2);
        QCOMPARE(run("lessons --json", false).json().array().size(), 10);
    }

    void anInterruptionFailsNobody() {
        submit("cut/a.cl", "kernel void other() {}");
        submit("cut/b.cl", solution("square"));
        submit("cut/c.cl", solution("square"));
        QProcess process;
        start(process, "grade cut");
        QVERIFY(process.waitForReadyRead(patienceMs));
        kill(static_cast<pid_t>(process.processId()), SIGINT);
        QVERIFY(process.waitForFinished(patienceMs));
        VERIFY_CONTAINS(process.readAllStandardError().toStdString(),
                        "0 of 1 passed; the interruption left 2");
    }

    void anInterruptionIsNoSuccessEvenIfNobodyHasFailed() {
        submit("hangs.cl", solution("square").replace("out[i] = in[i] * in[i];",
                                                      "for (volatile global T* p = out;; *p = 1) {}"));
        qputenv("KERNELSCOPE_FAULT_LOG", folder.write("calls", "").c_str());
        useFaultyDriver("log=1");
        QProcess process;
        start(process, "grade hangs.cl");
        useSmallDevices();
        // The first launch shows that grading has begun.
        QTRY_VERIFY_WITH_TIMEOUT(folder.read("calls").find("clEnqueueNDRangeKernel") != std::string::npos,
                                 patienceMs);
        kill(static_cast<pid_t>(process.processId()), SIGINT);
        QVERIFY(process.waitForFinished(patienceMs));
        VERIFY_CONTAINS(process.readAllStandardError().toStdString(), "0 of 0 passed");
        QCOMPARE(process.exitCode(), 1);
    }
};

KERNELSCOPE_SUITE(ExercisesTest)
#include "exercises_test.moc"
