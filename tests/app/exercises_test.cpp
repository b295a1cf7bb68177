// Grading on the command line. The wrong answers run on the CPU only.

#include "exercises/exercise.hpp"
#include "formats/csv.hpp"
#include "formats/files.hpp"
#include "support/cli_fixture.hpp"
#include "support/sample.hpp"

#include <QDir>

#include <QRegularExpression>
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

    void onlyTheSolutionPasses() {
        std::vector<std::string> names;
        for (const Exercise& exercise : shareOf(builtInExercises(), 3, 0)) {
            names.push_back(exercise.name);
            submit("all/" + exercise.name + "-starter.cl",
                   QString::fromStdString(run(QString::fromStdString("exercise " + exercise.name)).output));
            submit("all/" + exercise.name + ".cl", solution(exercise.name.c_str()));
        }
        const auto rows = grade("all");
        for (const std::string& name : names) {
            QCOMPARE(rows.at(name + "-starter").at(verdict), "mismatch");
            QCOMPARE(rows.at(name).at(verdict), "passed");
            // The cost in the exercise's file is this solution's. Another LLVM counts a little differently.
            const Number percent = parseNumber(rows.at(name).at(verdict + 1)).value_or(0);
            QVERIFY2(percent >= 95 && percent <= 105, name.c_str());
        }
    }

    void answersToTheFirstEditionStillGrade() {
        const std::vector<std::string> names{"square", "reduce", "scan", "compact", "histogram"};
        for (const std::string& name : names) {
            submit("first/" + name + ".cl",
                   QString::fromStdString(readTextFile(SAMPLES "/answers-1/" + name + ".cl", MiB)));
            submit("first/" + name + "-starter.cl",
                   QString::fromStdString(
                       readTextFile(RESOURCES "/classroom/exercises/first-edition/" + name + ".cl", MiB)));
        }
        submit("first/cheat.cl",
               "// Exercise: reduce.\n#include \"reduce/tree.cl\"\n#include \"reduce/sequential.cl\"\n");
        const auto rows = grade("first");
        for (const std::string& name : names) {
            QCOMPARE(rows.at(name).at(verdict), "passed");
            QCOMPARE(rows.at(name + "-starter").at(verdict), "mismatch");
        }
        QCOMPARE(rows.at("cheat").at(verdict), "refused");
    }

    void aHandoutHoldsNoSolutionAndGradesAlike() {
        QString job =
            QString::fromStdString(readTextFile(RESOURCES "/classroom/exercises/14-compact.toml", MiB));
        job.replace("references.cl:right_compact", "solved.cl:compact").replace("2^20", "2^14");
        submit("own/own.toml", job.replace(QRegularExpression("cost = .*"), "solution = 'solved.cl'"));
        submit("own/compact.cl", QString::fromStdString(findExercise("compact").starter));
        submit("own/solved.cl", solution("compact"));
        QCOMPARE(run("exercise own/own.toml --hand-out own").status, 2);
        QCOMPARE(run("exercise own/own.toml --hand-out students").status, 0);
        QCOMPARE(QDir(QString::fromStdString(folder.path("students"))).entryList(QDir::Files).join(' '),
                 "compact.cl expected.npz own.toml");
        QVERIFY(folder.read("students/own.toml").find("solved") == std::string::npos);

        submit("handed/slow.cl",
               solution("compact").replace("tile[me] += left;",
                                           "for (int k = 0; k < left; ++k) { atomic_inc(&tile[me]); }"));
        submit("handed/count.cl", solution("compact").replace("counts[get_group_id(0)] = tile[me]",
                                                              "counts[get_group_id(0)] = 1"));
        submit("handed/peeks.cl", "#inc\\\nlude \"solved.cl\"\n");
        const auto ofLecturer = grade("handed --exercise own/own.toml");
        const auto ofStudent = grade("handed --exercise students/own.toml");
        QCOMPARE(ofLecturer.at("count").at(verdict) + ofStudent.at("count").at(verdict), "mismatchmismatch");
        QCOMPARE(ofLecturer.at("peeks").at(verdict), "refused");
        QVERIFY(parseNumber(ofLecturer.at("slow").at(verdict + 1)).value_or(100) < 95);
        QCOMPARE(ofStudent.at("slow").at(verdict + 1), ofLecturer.at("slow").at(verdict + 1));

        submit("own/solved.cl",
               solution("compact").replace("barrier(CLK_LOCAL_MEM_FENCE); // All have read.", ""));
        VERIFY_CONTAINS(run("grade handed --exercise own/own.toml").errors, "does not pass its own exercise");
    }

    void aHangOrAStrayFileCostsOneRow() {
        submit("class/a/hangs.cl",
               solution("square").replace("y[i] = x[i] * x[i];",
                                          "for (volatile global float* p = y;; *p = 1) {}"));
        submit("class/b/=stray.cl", "kernel void other() {}");
        submit("class/c/right.cl.txt", solution("square"));
        submit("class/c/notes.txt", "My kernel is fast.");
        const auto rows = grade("class --timeout 6");
        QCOMPARE(rows.at("hangs").at(verdict), "timed_out");
        QCOMPARE(rows.at("=stray").at(verdict), "unreadable");
        QCOMPARE(rows.at("right").at(verdict), "passed");
        QCOMPARE(rows.at("notes").at(verdict), "skipped");
        QCOMPARE(run("grade class --csv class/c/right.cl.txt").status, 2);
        QCOMPARE(run("lessons --json", false).json().array().size(), 14);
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
        submit("hangs.cl", solution("square").replace("y[i] = x[i] * x[i];",
                                                      "for (volatile global float* p = y;; *p = 1) {}"));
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
