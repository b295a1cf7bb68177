#include "support/window_fixture.hpp"

#include <csignal>

using namespace kernelscope;
using namespace kernelscope::test;

class AddMachineTest : public WindowFixture {
    Q_OBJECT

    void add(const QString& launcher) {
        press("addMachine");
        type("launcher", launcher);
        QTest::keyClick(&find<QLineEdit>("launcher"), Qt::Key_Return);
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }

    QString lastHeading() {
        QString heading;
        const DeviceModel& devices = window->workspace().devices;
        for (int row = 0; row < devices.rowCount(); ++row) {
            heading = devices.item(row)->font().bold() ? devices.item(row)->text() : heading;
        }
        return heading;
    }

private slots:
    void initTestCase() { useFaultyDriver(""); }

    void itsDevicesAppearUnderTheirHostAndRun() {
        open({.options = {.cases = "copy", .sizes = "100", .samples = "1"}});
        add("env A=1");
        waitUntilIdle();
        QCOMPARE(lastHeading(), QSysInfo::machineHostName() + " (env A=1)");
        QCOMPARE(label("jobCount"), "2 jobs to run");
        press("copyCommand");
        VERIFY_CONTAINS(QApplication::clipboard()->text().toStdString(),
                        "--launcher local --launcher 'env A=1'");
        pressAndWait("run");
        QVERIFY(window->lastRun().isSuccess() && rows().size() == 2);

        auto& devices = find<QListView>("devices");
        click(devices, devices.model()->index(devices.model()->rowCount() - 1, 0));
        choose("removeMachine");
        QCOMPARE(lastHeading(), "");
        QCOMPARE(label("jobCount"), "1 job to run");
    }

    void aLostMachineIsMarkedUntilItAnswersAgain() {
        open({.options = {.cases = "copy", .sizes = "1..3:1", .samples = "1"}});
        const std::string pid = folder.path("pid");
        add(QString::fromStdString(fmt::format("sh -c 'test -e {0}.refuse && echo Permission denied >&2 && "
                                               "exit 255; echo $$ > {0}; exec \"$0\"'",
                                               pid)));
        waitUntilIdle();
        std::ignore = folder.write("pid.refuse", "");
        kill(std::stoi(folder.read("pid")), SIGKILL);
        QTRY_VERIFY_WITH_TIMEOUT(lastHeading().contains(": lost"), patienceMs);
        pressAndWait("run");
        VERIFY_CONTAINS(label("status"), "3 passed, 1 failed to run, 2 not run because");
        VERIFY_CONTAINS(label("deviceProblem"), "did not start a worker: Permission denied");

        QVERIFY(QFile::remove(QString::fromStdString(pid + ".refuse")));
        pressAndWait("run");
        QVERIFY(window->lastRun().isSuccess() && !lastHeading().contains(": lost"));
        QCOMPARE(label("deviceProblem"), "");
    }

    void theDialogOffersEarlierMachines() {
        openBenchmark();
        for (const char* launcher : {"env A=10", "env A=1"}) {
            add(launcher);
            waitUntilIdle();
        }
        openBenchmark();
        press("addMachine");
        QCOMPARE(find<QLineEdit>("launcher").text(), "env A=1");
        QTest::keyClick(find<QLineEdit>("launcher").parentWidget(), Qt::Key_Down);
        QCOMPARE(find<QLineEdit>("launcher").text(), "env A=10");
    }

    void aWaitIsShownAndCanBeCancelled() {
        openBenchmark();
        add("sh -c 'echo queued >&2; exec sleep 600'");
        QTRY_VERIFY_WITH_TIMEOUT(label("status").ends_with(": queued"), patienceMs);
        QVERIFY(lastHeading().endsWith("waiting…") && !window->isIdle());
        press("cancel");
        QVERIFY(lastHeading().endsWith("not connected") && window->isIdle());
        VERIFY_CONTAINS(label("deviceProblem"), "was cancelled");
    }

    void theRemedyForAMissingGpuOutlastsTheStart() {
        std::ignore = folder.write("libamdocl64.so", "");
        const QByteArray usual = qgetenv("LD_LIBRARY_PATH");
        const auto restore = qScopeGuard([&] { qputenv("LD_LIBRARY_PATH", usual); });
        qputenv("LD_LIBRARY_PATH", QByteArray::fromStdString(folder.path("")) + ':' + usual);
        open({.options = {.launchers = {"env", "local"}}, .page = "benchmark"});
        VERIFY_CONTAINS(label("deviceProblem"), "installed but not registered");
        VERIFY_CONTAINS(details(), "/amd.icd");
    }

    void aLauncherAtTheStartTicksOnlyItsMachine() {
        open({.options = {.launchers = {"env"}, .cases = "copy", .sizes = "100", .samples = "1"},
              .runsAtOnce = true});
        QCOMPARE(rows().size(), 1U);
        VERIFY_CONTAINS(rows()[0].run->command, "--launcher env --device");
    }
};

KERNELSCOPE_SUITE(AddMachineTest)
#include "add_machine_test.moc"
