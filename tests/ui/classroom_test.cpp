// Lessons, presenting, the dispatch picture, the step-through and exercises in the window.

#include "formats/files.hpp"
#include "lessons/work_item_picture.hpp"
#include "support/sample.hpp"
#include "support/window_fixture.hpp"

#include <QMenuBar>

using namespace kernelscope;
using namespace kernelscope::test;

class ClassroomTest : public WindowFixture {
    Q_OBJECT

    QAbstractButton& choiceButton(const char* name) {
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        return find<QAbstractButton>(name);
    }

private slots:
    void cleanup() { forgetEverything(); }

    void aClickerTakesEveryLessonToItsEnd_data() {
        QTest::addColumn<int>("steps");
        for (const Lesson& lesson : shareOf(builtInLessons(), 3, 0)) {
            QTest::newRow(lesson.name.c_str()) << static_cast<int>(lesson.steps.size());
        }
    }

    void aClickerTakesEveryLessonToItsEnd() {
        QFETCH(int, steps);
        open();
        // A portrait takes long, and has a suite of its own.
        find<QCheckBox>("recordingsOnly").setChecked(QTest::currentDataTag() == std::string("memory"));
        find<QAction>((std::string("lesson ") + QTest::currentDataTag()).c_str()).trigger();
        waitUntilIdle();
        for (int step = 1; step <= steps; ++step) {
            VERIFY_CONTAINS(label("lessonPlace"), fmt::format("step {} of", step));
            QVERIFY(!find<QLabel>("lessonConclusion").isVisible());
            if (!find<QLabel>("lessonQuestion").isVisible()) {
                key(Qt::Key_Right);
                continue;
            }
            for (int presses = 0; presses < 100 && !find<QLabel>("lessonConclusion").isVisible(); ++presses) {
                key(Qt::Key_PageDown);
            }
            const QString conclusion = find<QLabel>("lessonConclusion").text();
            const bool asksForSimulator = !hasSimulator && conclusion.contains("needs the simulator");
            QVERIFY2(asksForSimulator || conclusion.contains(QRegularExpression(R"(^(?!.*no conclusion).+)")),
                     qPrintable(conclusion));
            if (find<QLabel>("liveHeading").isVisible()) {
                VERIFY_CONTAINS(label("recordedHeading"), "Recording: NVIDIA H100, 20");
            }
            if (step < steps) {
                key(Qt::Key_Right);
            }
        }
        press("lessonClose");
        QVERIFY(find<QWidget>("reductionTile").isVisible() && rows().empty());
    }

    void theEndOfALessonLeadsToTheNext() {
        const Lesson& first = builtInLessons().at(0);
        open({.runsAtOnce = true, .lesson = first, .step = first.steps.size()});
        VERIFY_CONTAINS(find<QAction>("lessonNext").iconText().toStdString(), builtInLessons().at(1).title);
        pressAndWait("lessonNext");
        VERIFY_CONTAINS(label("lessonPlace"), builtInLessons().at(1).title + ", step 1 of");
    }

    void aLessonStaysReadableWhenTheThemeChanges() {
        open({.lesson = openLesson("reduction")});
        for (const char* theme : {"dark", "light"}) {
            choose(theme);
            QCoreApplication::processEvents();
            const int ground = window->palette().color(QPalette::Window).lightness();
            for (const char* name : {"lessonTitle", "lessonText", "lessonQuestion", "lessonPlace"}) {
                QVERIFY2(std::abs(find<QLabel>(name).palette().color(QPalette::WindowText).lightness() -
                                  ground) > 90,
                         name);
            }
        }
    }

    void theTreeOfAdditionsGrowsRoundByRound() {
        SKIP_WITHOUT_SIMULATOR();
        open({.lesson = openLesson("reduction")});
        const auto picture = [this]() -> const AdditionsPicture& {
            QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
            return dynamic_cast<AdditionsPicture&>(find<QWidget>("additionsPicture"));
        };
        for (std::size_t round = 0; round < 4; ++round) {
            QCOMPARE(picture().lastShown(), round);
            key(Qt::Key_Right);
        }
        QVERIFY(find<QLabel>("lessonConclusion").isVisible());
        const LocalWrite last = picture().rounds().back().writes.at(0);
        QVERIFY(last.element == 0 && last.value == 80 && last.sources == (std::vector<std::uint64_t>{0, 8}));
    }

    void theAnswerToFramesShowsEveryRound() {
        Lesson lesson = openLesson("reduction");
        lesson.steps.front().display = kernelscope::Display::Frames;
        lesson.steps.front().runs.front().onCpu = {
            .cases = "reduce", .variants = "interleaved", .groups = "16"};
        open({.lesson = lesson});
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
        VERIFY_CONTAINS(label("lessonConclusion"), "<i>9");
        QCOMPARE(find<QLabel>("lessonConclusion").textFormat(), Qt::PlainText);
    }

    void presentingHidesAllButThePlots() {
        open({.options = {.cases = "copy", .sizes = "1,2", .samples = "1"}, .runsAtOnce = true});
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
        openBenchmark();
        clickTab("plotTabs", "Dispatch");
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
        open({.page = "lessons"});
        find<QAbstractButton>("stepsTile").click();
        const auto& canvas = dynamic_cast<FrameCanvas&>(find<QWidget>("stepsMemory"));
        type("stepsValues", "1, 2, 3, 4, 5, 6, 7, 8, -9");
        pressAndWait("stepsRecord");
        QCOMPARE(canvas.frames().back().global.back().now.values.at(0), 27);
        press("stepsForward");
        QCOMPARE(canvas.currentIndex(), 1U);
        press("stepsPlay");
        QTRY_VERIFY(canvas.currentIndex() > 1);
    }

    void aChoiceIsClickedAndAStepJumpedTo() {
        open({.lesson = openLesson("coalescing"), .isRecordingsOnly = true});
        find<QMenu>("lessonSteps").actions().at(1)->trigger();
        VERIFY_CONTAINS(label("lessonPlace"), "step 2 of 3");
        QVERIFY(window->isIdle());
        choiceButton("choiceA").click();
        QVERIFY(choiceButton("choiceA").text().endsWith("✕") && choiceButton("choiceB").text().endsWith("✓"));
        VERIFY_CONTAINS(label("lessonConclusion"), "Recorded on the NVIDIA H100");
        QVERIFY(!find<QLabel>("liveHeading").isVisible());
    }

    void aSlidesKernelIsEditedOnTheSpotAndLeadsToItsExercise() {
        SKIP_WITHOUT_SIMULATOR();
        open({.runsAtOnce = true, .lesson = openLesson("transpose"), .step = 2});
        VERIFY_CONTAINS(label("lessonConclusion"), "takes 32 passes");
        press("lessonEdit");
        auto& editor = *find<QWidget>("slideEditor").findChild<CodeEditor*>();
        emit editor.edited(editor.text().replace("[32][32]", "[32][33]"));
        pressAndWait("lessonNext");
        VERIFY_CONTAINS(label("lessonConclusion"), "With your edit: ");
        VERIFY_CONTAINS(label("lessonConclusion"), "tile takes 1 pass");
        pressAndWait("lessonUndoEdit");
        VERIFY_CONTAINS(label("lessonConclusion"), "takes 32 passes");
        press("lessonExercise");
        QCOMPARE(label("exerciseTitle"), "Transpose");
    }

    void aClickShowsWhatAWorkItemSees() {
        SKIP_WITHOUT_SIMULATOR();
        open({.runsAtOnce = true, .lesson = openLesson("first-kernel"), .step = 2});
        const auto& code = dynamic_cast<CodeEditor&>(find<QWidget>("slideCode"));
        QCOMPARE(code.noteAt(5).simplified(), "reads x[13], writes y[13]");
        auto& picture = find<WorkItemPicture>("workItemPicture");
        QTest::mouseClick(&picture, Qt::LeftButton, {}, picture.placeOfItem(21).center().toPoint());
        QCOMPARE(code.noteAt(3).simplified(), "get_global_id(0) is 21");
        QCOMPARE(code.noteAt(5).simplified(), "touches no memory here");
    }

    void aLessonExportsAsOnePage() {
        SKIP_WITHOUT_SIMULATOR();
        Lesson lesson = openLesson("first-kernel");
        lesson.steps.at(1).choices.at(0) = "<script>";
        open({.lesson = lesson, .isRecordingsOnly = true});
        answerFileDialog(folder.path("lesson.html"));
        pressAndWait("exportLesson");
        const QString html = qt(folder.read("lesson.html"));
        QCOMPARE(html.count("<details>"), 4);
        QCOMPARE(html.count("src=\"data:image/png;base64,"), 4);
        QCOMPARE(html.count("src="), 4);
        QVERIFY(html.contains(">        y[i] = x[i] * x[i];<"));
        QVERIFY(html.contains("&lt;script&gt;") && !html.contains("<script") &&
                html.contains("B is right: x[13]"));
    }

    void anExerciseGivesHintsAndAChecklistAndIsRemembered() {
        SKIP_WITHOUT_SIMULATOR();
        open({.page = "lessons"});
        find<QAbstractButton>("squareExerciseTile").click();
        const auto checklist = [this] {
            QString symbols;
            for (const char* goal : {"gradeSizes", "gradeRaces", "gradeEfficiency"}) {
                symbols += find<QLabel>(goal).text().front();
            }
            return symbols;
        };
        QVERIFY(page() == "kernel" && checklist() == "○○○");
        key(Qt::Key_H, Qt::ControlModifier);
        key(Qt::Key_H, Qt::ControlModifier);
        VERIFY_CONTAINS(label("exerciseHints"), "Hint 1 of 3");
        VERIFY_CONTAINS(label("exerciseHints"), "Hint 2 of 3");
        key(Qt::Key_G, Qt::ControlModifier);
        VERIFY_CONTAINS(details(), "With n = 1");
        VERIFY_CONTAINS(find<QTextBrowser>("failingCase").toPlainText().toStdString(), "expected y");
        QCOMPARE(checklist(), "✕○○");

        const QString solution = qt(readTextFile(RESOURCES "/solutions/square.cl", MiB));
        emit find<CodeEditor>("sourceEditor").edited(solution);
        QVERIFY(find<QLabel>("gradeOutdated").isVisible() && find<QLabel>("reportOutdated").isVisible());
        key(Qt::Key_Return, Qt::ControlModifier);
        QVERIFY2(checklist() == "✓✓✓" && figures().size() == 1, details().c_str());

        open({.page = "lessons"});
        VERIFY_CONTAINS(find<QAbstractButton>("squareExerciseTile").accessibleDescription().toStdString(),
                        "✓ Solved");
        find<QAbstractButton>("squareExerciseTile").click();
        QCOMPARE(find<CodeEditor>("sourceEditor").text(), solution);
    }

    void aLecturerGoesFromAKernelToTheGradesOfAClass() {
        SKIP_WITHOUT_SIMULATOR();
        open();
        pressAndWait("newKernel");
        choose("makeExercise");
        type("draftTitle", "Twice");
        find<QPlainTextEdit>("draftTask").setPlainText("Double it.");
        type("draftSizes", "n = 1, 5, 300");
        answerFileDialog(folder.path("twice.toml"));
        find<QDialog>("exerciseDialog")
            .findChild<QDialogButtonBox*>()
            ->button(QDialogButtonBox::Save)
            ->click();
        waitUntilIdle();
        VERIFY_CONTAINS(label("gradeEfficiency"), "100%");
        answerFileDialog(folder.path("students"));
        pressAndWait("handOut");
        const QString starter = qt(folder.read("students/twice.cl"));
        QVERIFY2(starter.contains("// Your code here.") && !starter.contains("x[i]"), details().c_str());

        const auto answerWith = [&](const char* code) {
            return QString(starter).replace("// Your code here.", code).toStdString();
        };
        writeFiles(
            {{folder.path("class/a/twice.cl"), answerWith("int i = get_global_id(0); y[i] = 2 * x[i];")},
             {folder.path("class/b.cl.txt"),
              answerWith("int i = get_global_id(0); if (i < n) y[i] = 2 * x[i];")}});
        answerFileDialog(folder.path("class"));
        pressAndWait("gradeClass");
        QCOMPARE(label("classSummary"), "1 of 2 passed.");
        answerFileDialog(folder.path("grades.csv"));
        press("export");

        open({.files = {folder.path("grades.csv")}});
        auto& table = find<QTableView>("classTable");
        QCOMPARE(table.model()->index(1, GradesModel::Verdict).data().toString(), "Solved");
        click(table, table.model()->index(0, 0));
        VERIFY_CONTAINS(find<CodeEditor>("classSource").noteAt(4).toStdString(), "out-of-bounds");
        press("classEdit");
        QVERIFY(page() == "kernel" && label("exerciseTitle") == "Twice");
        VERIFY_CONTAINS(find<CodeEditor>("sourceEditor").text().toStdString(), "y[i] = 2");

        // Trying a fix and grading again leaves the student's file alone.
        const std::string submitted = folder.read("class/a/twice.cl");
        auto& job = find<CodeEditor>("jobEditor");
        emit job.edited(job.text() + "# changed\n");
        emit find<CodeEditor>("sourceEditor").edited(starter);
        answerFileDialog(folder.path("class"));
        pressAndWait("gradeClass");
        QCOMPARE(folder.read("class/a/twice.cl"), submitted);
        VERIFY_CONTAINS(folder.read("twice.toml"), "# changed");
    }

    void theTabsOfAnExerciseSkipTheJobForm() {
        open();
        choose("exercise square");
        for (int turn = 0; turn < 3; ++turn) {
            QTest::keyClick(&find<QTabWidget>("editorTabs"), Qt::Key_Tab, Qt::ControlModifier);
            QVERIFY(!find<QWidget>("jobKernel").isVisible());
        }
    }
};

KERNELSCOPE_SUITE(ClassroomTest)
#include "classroom_test.moc"
