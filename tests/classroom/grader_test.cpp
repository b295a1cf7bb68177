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

private slots:
    void bothSharesComeFromRaces() {
        const DeviceInfo cpu = selectDevices(listDevices().devices, "BESTCPU").front();
        Grader grader;
        QSignalSpy finished(&grader, &Grader::finished);
        grader.start(findExercise("square"), {"mine.cl", readTextFile(RESOURCES "/solutions/square.cl", MiB)},
                     cpu, 60);
        QVERIFY(finished.wait(patienceMs));
        const Grade& grade = grader.grade();
        QVERIFY2(grade.hasPassed(), grade.message.c_str());

        const Result& answer = grade.rows.at(grade.rows.size() - 2);
        const Result& best = grade.rows.back();
        VERIFY_CONTAINS(answer.source, "mine.cl");
        QCOMPARE(answer.message + best.message, ""); // They would say so if a race had failed.
        QCOMPARE(grade.plainSharePercent().value_or(-1), 100 * answer.gain.value_or(0));
        QCOMPARE(grade.sharePercent().value_or(-1), 100 / best.gain.value_or(1));
    }
};

KERNELSCOPE_SUITE(GraderTest)
#include "grader_test.moc"
