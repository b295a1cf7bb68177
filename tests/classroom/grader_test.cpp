#include "classroom/grader.hpp"
#include "formats/files.hpp"
#include "model/device_selection.hpp"
#include "support/support.hpp"
#include "workers/device_lister.hpp"

#include <QSignalSpy>

using namespace kernelscope;
using namespace kernelscope::test;

class GraderTest : public QObject {
    Q_OBJECT

    static Grade gradeOfSquare(const QString& text) {
        const DeviceInfo cpu = selectDevices(listDevices().devices, "BESTCPU").front();
        Grader grader;
        QSignalSpy finished(&grader, &Grader::finished);
        grader.start(findExercise("square"), {"mine.cl", text.toStdString()}, cpu, 60);
        finished.wait(patienceMs);
        return grader.grade();
    }

    static QString solution() {
        return QString::fromStdString(readTextFile(RESOURCES "/solutions/square.cl", MiB));
    }

private slots:
    void bothSharesComeFromPairedRuns() {
        SKIP_WITHOUT_SIMULATOR();
        const Grade grade = gradeOfSquare(solution());
        QVERIFY2(grade.hasPassed(), grade.message.c_str());
        const auto makesEachWorkItemLoop = [](const Result& row) {
            return !row.automatic.grid && row.size > 100 * row.gridX.value_or(row.size);
        };
        QVERIFY(std::ranges::any_of(grade.rows, makesEachWorkItemLoop));

        const Result& plain = grade.rows.at(grade.rows.size() - 2);
        const Result& best = grade.rows.back();
        QCOMPARE(plain.message + best.message, ""); // They would say so if there had been no paired run.
        QCOMPARE(grade.plainSharePercent().value_or(-1), 100 / plain.gain.value_or(1));
        QCOMPARE(grade.sharePercent().value_or(-1), 100 / plain.gain.value_or(1) / best.gain.value_or(1));
        QCOMPARE(grade.isUnsteady, plain.unsteady.gain || best.unsteady.gain);
    }

    void anUnsteadyGradeSaysSo() {
        Grade grade{.verdict = "passed", .medianUs = 20, .plainUs = 10, .bestUs = 5};
        const std::string steady = grade.describe();
        grade.isUnsteady = true;
        QCOMPARE(grade.describe(), steady + ' ' + Grade::unsteadyWarning);
    }

    void aCheckIsJudgedByItsFirstFailure() {
        CheckReport report{.runs = {{{.status = Status::Unchecked}}}};
        QVERIFY(report.causeOfFailure() == nullptr);
        report.runs = {{{.status = Status::TimedOut}}, {{.status = Status::Unchecked}}};
        QVERIFY(report.causeOfFailure() == &report.runs.front().row);
        report.runs.back().row.status = Status::Cancelled;
        QVERIFY(report.causeOfFailure() == &report.runs.back().row);
    }

    void aWorkItemWithoutAnElementMustNotRead() {
        SKIP_WITHOUT_SIMULATOR();
        const Grade grade = gradeOfSquare(
            solution().replace("    for (", "    volatile T early = in[item_id()];\n    for ("));
        QCOMPARE(grade.verdict, "faulty");
        VERIFY_CONTAINS(grade.message, "out-of-bounds read");
    }

    void anAnswerThatFailsOnlyWhenTimedGetsItsOwnFault() {
        SKIP_WITHOUT_SIMULATOR();
        const Grade grade = gradeOfSquare(solution().replace("i < n", "i < min(n, 1000000UL)"));
        QCOMPARE(grade.verdict, "mismatch");
        QCOMPARE(grade.stage, GradeStage::Speed);
        VERIFY_CONTAINS(grade.message, "index 1000000");
        QVERIFY(std::ranges::none_of(grade.rows, &std::string::empty, &Result::source));
    }
};

KERNELSCOPE_SUITE(GraderTest)
#include "grader_test.moc"
