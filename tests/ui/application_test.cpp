// Recording a program in the window, reading its timeline, and capturing a launch.

#include "support/window_fixture.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class ApplicationTest : public WindowFixture {
    Q_OBJECT

    TimelineView& timeline() { return find<TimelineView>("timeline"); }
    QString launchesShown() {
        return find<QTableView>("recordedKernels").model()->index(0, 1).data().toString();
    }

    void startRecording(const QString& habit) {
        open({.page = "application"});
        find<QLineEdit>("program").setText(QCoreApplication::applicationDirPath() +
                                           "/kernelscope-sample-program");
        find<QLineEdit>("folder").setText(qt(folder.path("")));
        type("arguments", habit);
        press("record");
    }

    /// The middle of a launch on its queue's lane.
    QPoint placeOfLaunch(std::size_t number) {
        const TimelineScene& scene = timeline().scene();
        const TimeSpan work =
            scene.opened->recording.activities[scene.opened->tracks.back().activities.at(number)].work;
        return {static_cast<int>(scene.xOf(work.start + (work.length() / 2))), scene.rectOf(1).center().y()};
    }

private slots:
    void initTestCase() { qputenv("POCL_DEVICES", "pthread"); }
    void cleanup() { forgetEverything(); }

    void fromRecordToACapturedKernelThatPasses() {
        startRecording("one-group 4");
        waitUntilIdle();
        VERIFY_CONTAINS(label("recordingTitle"), "kernelscope-sample-program ran for");
        QCOMPARE(launchesShown(), "4");

        const std::deque<Activity>& activities = timeline().scene().opened->recording.activities;
        const std::vector<std::uint32_t>& onQueue = timeline().scene().opened->tracks.back().activities;
        window->resize(1280, 900); // The offscreen display is too small for both lanes.
        QTRY_VERIFY(timeline().isVisible() && timeline().scene().area.height() > 50);
        const TimeSpan third = activities[onQueue.at(2)].work;
        timeline().setView({third.start - third.length(), third.end + third.length()});
        QTest::mouseClick(timeline().viewport(), Qt::LeftButton, {}, placeOfLaunch(2));
        VERIFY_CONTAINS(label("reportSubject"), "Launch 3: grid 256, group 256");

        QTest::mousePress(timeline().viewport(), Qt::LeftButton, {}, placeOfLaunch(2) - QPoint(20, 0));
        QTest::mouseMove(timeline().viewport(), placeOfLaunch(2) + QPoint(20, 0));
        QTest::mouseRelease(timeline().viewport(), Qt::LeftButton, {}, placeOfLaunch(2) + QPoint(20, 0));
        waitUntilIdle();
        QCOMPARE(launchesShown(), "1");
        press("wholeRun");
        QCOMPARE(launchesShown(), "4");

        answerFileDialog(folder.path(""));
        pressAndWait("captureLaunch");
        VERIFY_CONTAINS(details(), "of the program's data");
        pressAndWait("openCapturedJob");
        pressAndWait("runKernel");
        VERIFY_CONTAINS(label("reportHeadline"), "Passed");

        // The user has typed this command, so nothing asks whether to run it.
        pressAndWait("runInProgram");
        QCOMPARE(page(), "kernel");
        VERIFY_CONTAINS(details(), "Changed 4 launches of churn");
        VERIFY_CONTAINS(details(), "with the overrides and");
    }

    void theExampleOpensAndComparesWithAnother() {
        open({.page = "application"});
        pressAndWait("openExampleRecording");
        const QAbstractItemModel& kernels = *find<QTableView>("recordedKernels").model();
        QCOMPARE(kernels.rowCount(), 4);
        QVERIFY(kernels.index(0, 0).data(Qt::DecorationRole) != kernels.index(1, 0).data(Qt::DecorationRole));

        answerFileDialog(RESOURCES "/examples/edges.ksr");
        pressAndWait("compareRecordings");
        VERIFY_CONTAINS(label("reportHeadline"), "6 same");
        QCOMPARE(find<QTableView>("recordingChanges").model()->rowCount(), 6);
    }

    void aProgramIsTuned() {
        startRecording("address");
        waitUntilIdle();
        answerFileDialog(folder.path("groups.toml"));
        pressAndWait("tune");
        VERIFY_CONTAINS(label("reportHeadline"), "Nothing could be tried");
        VERIFY_CONTAINS(details(), "does not reproduce its own outputs");
        VERIFY_CONTAINS(folder.read("groups.toml"), "schema = 1");
    }

    void aProgramsOwnOutputIsNotTakenForAMessage() {
        std::ignore = folder.write("noisy.sh", "echo 'kernelscope: from the program' >&2\nexec \"$@\"\n");
        open({.page = "application"});
        find<QLineEdit>("folder").setText(qt(folder.path("")));
        find<QLineEdit>("arguments")
            .setText("noisy.sh '" + QCoreApplication::applicationDirPath() +
                     "/kernelscope-sample-program' one-group 4");
        type("program", "sh");
        pressAndWait("record");
        auto& kernels = find<QTableView>("recordedKernels");
        click(kernels, kernels.model()->index(0, 0));
        waitUntilIdle();

        answerFileDialog(folder.path(""));
        pressAndWait("captureLaunch");
        VERIFY_CONTAINS(find<QPlainTextEdit>("programOutput").toPlainText().toStdString(),
                        "from the program");
        VERIFY_CONTAINS(details(), "It replays on");
        QVERIFY(!qt(details()).contains("from the program", Qt::CaseInsensitive));
    }

    void stopKeepsWhatWasRecorded() {
        startRecording("linger 5");
        QTRY_VERIFY_WITH_TIMEOUT(find<QPlainTextEdit>("programOutput").toPlainText().contains("waiting"),
                                 patienceMs);
        pressAndWait("stopProgram");
        QCOMPARE(launchesShown(), "5");
        VERIFY_CONTAINS(details(), "The recording is incomplete");
    }

    void aFileFromElsewhereRunsNothingUnasked() {
        open({.files = {SAMPLES "/fuzz/recording/version-1.ksr"}});
        QVERIFY(page() == "application" && find<QLineEdit>("arguments").text() == "stream 3");
        auto& kernels = find<QTableView>("recordedKernels");
        click(kernels, kernels.model()->index(0, 0));
        waitUntilIdle();
        answerQuestion(QMessageBox::Cancel);
        press("captureLaunch");
        QVERIFY(window->isIdle());

        answerFileDialog(folder.path("report.csv"));
        pressAndWait("export");
        VERIFY_CONTAINS(folder.read("report.csv"), "kernel,add,3,");
    }

    void aProgramThatCannotStartIsNamed() {
        open({.page = "application"});
        find<QLineEdit>("folder").setText(qt(folder.path("")));
        type("program", "<b>nothing");
        pressAndWait("record");
        VERIFY_CONTAINS(details(), "<b>nothing cannot be started");
    }
};

KERNELSCOPE_SUITE(ApplicationTest)
#include "application_test.moc"
