// Lessons, presenting, the dispatch picture, the step-through and exercises in the window.

#include "support/sample.hpp"
#include "support/window_fixture.hpp"

#include <QMenuBar>
#include <QToolButton>

using namespace kernelscope;
using namespace kernelscope::test;

class ClassroomTest : public WindowFixture {
    Q_OBJECT

    void key(Qt::Key code) {
        window->activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(window.get()));
        QTest::keyClick(window.get(), code);
        waitUntilIdle();
    }

private slots:
    void cleanup() {
        window.reset();
        QDir(QString::fromStdString(folder.path("data"))).removeRecursively();
    }

    void aClickerTakesEveryLessonToItsEnd_data() {
        QTest::addColumn<int>("steps");
        for (const Lesson& lesson : shareOf(builtInLessons(), 3, 0)) {
            QTest::newRow(lesson.name.c_str()) << static_cast<int>(lesson.steps.size());
        }
    }

    void aClickerTakesEveryLessonToItsEnd() {
        QFETCH(int, steps);
        open();
        find<QAction>((std::string("lesson ") + QTest::currentDataTag()).c_str()).trigger();
        waitUntilIdle();
        for (int step = 1; step <= steps; ++step) {
            VERIFY_CONTAINS(label("lessonPlace"), fmt::format("step {} of", step));
            QVERIFY(!find<QLabel>("lessonConclusion").isVisible());
            for (int presses = 0; presses < 100 && !find<QLabel>("lessonConclusion").isVisible(); ++presses) {
                key(Qt::Key_PageDown);
            }
            const QString conclusion = find<QLabel>("lessonConclusion").text();
            QVERIFY2(conclusion.contains(QRegularExpression(R"(^(?!.*no conclusion).*\d)")),
                     qPrintable(conclusion));
            if (find<QLabel>("liveHeading").isVisible()) {
                VERIFY_CONTAINS(label("recordedHeading"), "Recording: NVIDIA H100 80GB HBM3, 20");
            }
            key(Qt::Key_Right);
        }
        QVERIFY(!find<QPushButton>("lessonNext").isEnabled());
        find<QPushButton>("lessonClose").click();
        QVERIFY(find<QTableView>("resultsTable").isVisible() && window->results().rows().empty());
    }

    void theAnswerToFramesShowsEveryRound() {
        open({.lesson = openLesson("reduction")});
        waitUntilIdle();
        const auto& canvas = dynamic_cast<FrameCanvas&>(find<QWidget>("lessonFrames"));
        for (std::size_t frame = 0; frame < canvas.frames().size(); ++frame) {
            QVERIFY(canvas.rounds().empty());
            key(Qt::Key_Right);
        }
        QCOMPARE(canvas.rounds().size(), 4U);
        for (std::size_t round = 0; round < 4; ++round) {
            for (std::size_t item = 0; item < 16; ++item) {
                QCOMPARE(canvas.rounds()[round].at(item), item % (2U << round) == 0);
            }
        }
        key(Qt::Key_Left);
        QVERIFY(canvas.rounds().empty());
    }

    void aDroppedPictureIsCounted() {
        QImage image(101, 10, QImage::Format_RGB32);
        image.fill(Qt::white);
        QVERIFY(image.save(QString::fromStdString(folder.path("white.jpg"))));
        open();
        drop(folder.path("white.jpg"));
        VERIFY_CONTAINS(label("lessonConclusion"), "Of 1010 pixels, the fullest bin holds 100%");
    }

    void aTeachersOwnLessonWaitsToBeRun() {
        const std::string path = folder.write(
            "own.toml", "[[steps]]\ntitle = '<b>T'\nruns = [{ name = 'a', case = 'copy', size = 9 }]\n"
                        "conclusions = [{ text = '<i>{a_size}' }]\n");
        open({.lesson = openLesson(path)});
        QVERIFY(find<QLabel>("lessonTitle").isVisible() && !find<QLabel>("lessonConclusion").isVisible());
        key(Qt::Key_Right);
        VERIFY_CONTAINS(label("lessonConclusion"), "&lt;i&gt;9");
    }

    void presentingHidesAllButThePlots() {
        open();
        const int usualType = find<PlotView>("curves").fontMetrics().height();
        key(Qt::Key_F11);
        QVERIFY(window->isFullScreen() && !window->menuBar()->isVisible() &&
                !find<QTableView>("resultsTable").isVisible());
        QVERIFY(find<PlotView>("curves").fontMetrics().height() > usualType);
        key(Qt::Key_PageDown);
        QVERIFY(find<PlotView>("bars").isVisible());
        key(Qt::Key_Escape);
        QVERIFY(!window->isFullScreen() && find<QTableView>("resultsTable").isVisible());
    }

    void thePictureFollowsTheEditorAtAnySize() {
        open();
        clickTab("plotTabs", PlotPanel::Picture);
        auto& picture = find<DispatchPicture>("dispatch");
        const auto lastCellOf = [&](const char* grid, const char* group) {
            type("grid", grid);
            type("group", group);
            type("wave", "8");
            picture.grab();
            return picture.cells().size() < 20'000 ? picture.describe(picture.cells().back())
                                                   : "too many cells";
        };
        QCOMPARE(lastCellOf("40", "20"), "Wave 2, lane 7: idle");
        QCOMPARE(lastCellOf("16x4", "8x2"), "Wave 1, lane 7: local id (7, 1, 0), global id (7, 1, 0)");
        QTest::mouseClick(&picture, Qt::LeftButton, {}, picture.cells().at(3).place.center().toPoint());
        VERIFY_CONTAINS(picture.describe(picture.cells().back()).toStdString(), "global id (15, 3, 0)");
        VERIFY_CONTAINS(lastCellOf("1Mx1Mx256", "512x256x128").toStdString(), "local id (511, 255, 127)");
    }

    void typedValuesPlayAndStep() {
        open();
        clickTab("plotTabs", PlotPanel::Steps);
        const auto& canvas = dynamic_cast<FrameCanvas&>(find<QWidget>("stepsMemory"));
        type("stepsValues", "1, 2, 3, 4, 5, 6, 7, 8, -9");
        find<QPushButton>("stepsRecord").click();
        waitUntilIdle();
        QCOMPARE(canvas.frames().back().global.back().now.values.at(0), 27);
        find<QToolButton>("stepsForward").click();
        QCOMPARE(canvas.currentIndex(), 1U);
        find<QPushButton>("stepsPlay").click();
        QTRY_VERIFY(canvas.currentIndex() > 1);
    }

    void anExerciseGivesHintsAndAGrade() {
        open();
        find<QAction>("exercise square").trigger();
        find<QAction>("hint").trigger();
        VERIFY_CONTAINS(label("outcome"), "Hint 1 of 3");
        find<QAction>("grade").trigger();
        waitUntilIdle();
        VERIFY_CONTAINS(label("outcome"), "mismatch: with n = 1");
    }
};

KERNELSCOPE_SUITE(ClassroomTest)
#include "classroom_test.moc"
