// Editing, running and checking kernels in the window.

#include "formats/files.hpp"
#include "formats/job_names.hpp"
#include "formats/results_file.hpp"
#include "formats/results_json.hpp"
#include "jobs/file/job_loader.hpp"
#include "support/window_fixture.hpp"

#include <Qsci/qsciscintilla.h>

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

constexpr auto scale =
    "kernel void scale(float a, global const float* x, global float* y) {\n"
    "    size_t i = get_global_id(0); y[i] = a * x[i]; if (i == 0) printf(\"hello\\n\"); }\n"
    "kernel void same(float a, global const float* x, global float* y) {\n"
    "    y[get_global_id(0)] = x[get_global_id(0)] * a; }\n";

} // namespace

class EditorTest : public WindowFixture {
    Q_OBJECT

    QsciScintilla& text(const char* editor = "sourceEditor") {
        return *find<CodeEditor>(editor).findChild<QsciScintilla*>();
    }

    /// Returns the line, from 1.
    std::uint64_t replace(const QString& from, const QString& to, const char* editor = "sourceEditor") {
        QTest::keyClick(&text(editor), Qt::Key_Home, Qt::ControlModifier);
        QTest::keyClick(&text(editor), Qt::Key_F, Qt::ControlModifier);
        QTest::keyClicks(find<CodeEditor>(editor).findChild<QLineEdit*>(), from);
        QTest::keyClicks(&text(editor), to);
        int line = 0;
        int index = 0;
        text(editor).getCursorPosition(&line, &index);
        return static_cast<std::uint64_t>(line) + 1;
    }

    void pressCtrlEnter() {
        window->activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(window.get()));
        QTest::keyClick(&text(), Qt::Key_Return, Qt::ControlModifier);
        waitUntilIdle();
    }

    /// Presses Ctrl+S with the focus in `widget`, and gives `path` to the file dialog.
    void pressCtrlS(QWidget& widget, const std::string& path) {
        window->activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(window.get()));
        widget.setFocus();
        answerFileDialog(path);
        QTest::keyClick(&widget, Qt::Key_S, Qt::ControlModifier);
        waitUntilIdle();
    }

    /// Only a paired run gives the change an interval.
    std::string unlessPairedWithTheOriginal() {
        const std::string text = label("reportChange");
        return unlessContains(text, "Original") + unlessContains(text, " to ");
    }

    void openCopy() {
        open({.options = {.sizes = "999", .samples = "3"}});
        choose("edit square:coalesced");
        waitUntilIdle();
    }

private slots:
    void cleanup() { forgetEverything(); }

    void aJobFileRunsTheRoundsThatAreAskedFor() {
        open({.options =
                  {.sizes = "256", .samples = "3", .rounds = "2", .assignments = {"GROUP=16", "UNROLL=1"}},
              .files = {RESOURCES "/examples/saxpy.toml"}});
        pressAndWait("runKernel");
        QCOMPARE(rows().size(), 1U);
        QVERIFY(rows().front().rounds == 2U);
    }

    void aSearchKeepsToItsBudgetAndExportsItsWinners() {
        open({.options = {.sizes = "256,512", .samples = "1", .assignments = {"GROUP=16,32,64", "UNROLL=1"}},
              .files = {RESOURCES "/examples/saxpy.toml"}});
        type("budget", "soon");
        pressAndWait("tune");
        VERIFY_CONTAINS(details(), "Budget: \"soon\" is not a budget");

        type("budget", "2");
        pressAndWait("tune");
        VERIFY_CONTAINS(details(), "tried 2 of 3 candidates");
        clickTab("plotTabs", "Tuning");
        const auto triedAt = [this](std::uint64_t size) {
            return std::ranges::count_if(rows(), [size](const Result& row) {
                return row.size == size &&
                       (row.tuning == TuningRole::Candidate || row.tuning == TuningRole::Dropped);
            });
        };
        QVERIFY(triedAt(512) >= 2);
        QCOMPARE(std::ssize(find<PlotView>("searchProgress").markers()), triedAt(512));
        VERIFY_CONTAINS(rows().back().run->command, "tune --budget 2 ");

        clickTab("tuningPages", "Sizes");
        auto& winners = find<QTableView>("winners");
        QCOMPARE(winners.model()->rowCount(), 2);
        click(winners, winners.model()->index(0, 0));
        QTRY_VERIFY(label("reportSubject").find("256") != std::string::npos);
        press("copyDefines");
        QCOMPARE(QApplication::clipboard()->text(),
                 "-D" + winners.model()->index(0, 1).data().toString().replace(" ", " -D"));
        answerFileDialog(folder.path("tuned.h"));
        press("exportHeader");
        VERIFY_CONTAINS(folder.read("tuned.h"), "TUNED_n == 512\n");

        clickTab("tuningPages", "Progress");
        answerQuestion(QMessageBox::Discard);
        choose("clear");
        QVERIFY(!find<QAction>("exportHeader").isEnabled());
    }

    void theFindingsFollowTheEdits() {
        SKIP_WITHOUT_SIMULATOR();
        open({.options = {.sizes = "256", .samples = "1", .assignments = {"TILE=32", "ROWS=8", "PAD=0"}},
              .files = {RESOURCES "/examples/transpose-tiled.toml"},
              .runsAtOnce = true});
        const auto& editor = find<CodeEditor>("sourceEditor");
        QTRY_VERIFY_WITH_TIMEOUT(editor.noteAt(36).contains("32-way"), patienceMs);

        text().ensureLineVisible(35);
        const int start = text().positionFromLineIndex(35, 14);
        QTest::mouseClick(
            text().viewport(), Qt::LeftButton, {},
            {static_cast<int>(text().SendScintilla(QsciScintilla::SCI_POINTXFROMPOSITION, 0, start)),
             static_cast<int>(text().SendScintilla(QsciScintilla::SCI_POINTYFROMPOSITION, 0, start)) + 3});
        const auto& picture = dynamic_cast<RequestPicture&>(find<QWidget>("requestPicture"));
        QVERIFY(picture.isVisible());
        QCOMPARE(picture.summary(), "32 passes over the banks where 1 would do");

        replace("TILE + PAD", "TILE + 1");
        VERIFY_CONTAINS(label("linesDoubt"), "before your latest edit");
        pressCtrlEnter();
        QTRY_VERIFY_WITH_TIMEOUT(editor.noteAt(36).isEmpty(), patienceMs);
        VERIFY_CONTAINS(label("linesSummary"), "lower. Gone: the bank conflict in tile.");
    }

    void editsLandBesideTheOriginalWithTheirSources() {
        openCopy();
        const std::uint64_t line = replace("APPLY(in[i])", "oops");
        pressCtrlEnter();
        VERIFY_CONTAINS(find<CodeEditor>("sourceEditor").noteAt(line).toStdString(), "oops");
        replace("oops", "in[i] * in[i]");
        pressCtrlEnter();
        VERIFY_CONTAINS(label("reportHeadline"), "Passed");
        VERIFY_CONTAINS(label("reportSubject"), "Edit 2: ");
        VERIFY_NO_COMPLAINT(unlessPairedWithTheOriginal());
        QVERIFY(find<CodeEditor>("sourceEditor").noteAt(line).isEmpty());
        QCOMPARE(rowsDrawnOn("Bars"), (std::set<std::size_t>{0, 2}));
        QVERIFY(rows()[0].source.empty() && rows()[1].source != rows()[2].source);

        auto& history = find<QTreeWidget>("runs");
        QCOMPARE(history.topLevelItem(1)->text(1), "✕ Does not compile");
        click(history, history.model()->index(1, 1));
        QVERIFY(find<QLabel>("reportOutdated").isVisible());
        press("restoreEdit");
        QVERIFY(text().text().contains("oops") && !find<QLabel>("reportOutdated").isVisible());
        text().undo();
        QVERIFY(!text().text().contains("oops"));
    }

    void aBareSourceLeadsToAComparisonByItsButtonsAlone() {
        open({.options = {.sizes = "64", .samples = "3"}, .files = {folder.write("scale.cl", scale)}});
        QCOMPARE(label("reportHeadline"), "Ready to run");
        replace("a * x[i]", "x[i] * a");
        pressAndWait("runKernel");
        QCOMPARE(label("reportChange"), "");
        pressAndWait("runOriginal");
        VERIFY_CONTAINS(label("reportSubject"), "Edit 1: ");
        VERIFY_NO_COMPLAINT(unlessPairedWithTheOriginal());
        QVERIFY(rows().back().build->userSource == scale && !text().text().contains("a * x[i]"));
    }

    void anEditWithAnotherOutputIsNotRacedWithTheOriginal() {
        open({.options = {.sizes = "64", .samples = "3"}, .files = {folder.write("scale.cl", scale)}});
        replace("a * x[i]", "a + x[i]");
        pressAndWait("runKernel");
        pressAndWait("runOriginal");
        VERIFY_CONTAINS(label("reportChange"), "Its output differs from that of");
    }

    void theOriginalCatchesAWrongEditOfABareSource() {
        open({.options = {.sizes = "64", .samples = "3"},
              .files = {folder.write("scale.cl", scale)},
              .runsAtOnce = true});
        pressAndWait("checkAgainstOriginal");
        VERIFY_STATUS(rows().back(), Status::Passed);
        replace("a * x[i]", "a + x[i]");
        pressCtrlEnter();
        VERIFY_CONTAINS(label("reportHeadline"), "Wrong result");
    }

    void theOriginalKeepsItsOwnHelpers() {
        const auto source = "float twice(float v) { return 2 * v; }\n"
                            "kernel void k(global const float* x, global float* y) {\n"
                            "    y[get_global_id(0)] = twice(x[get_global_id(0)]);\n}\n";
        open({.options = {.sizes = "64", .samples = "3"},
              .files = {folder.write("twice.cl", source)},
              .runsAtOnce = true});
        pressAndWait("checkAgainstOriginal");
        VERIFY_STATUS(rows().back(), Status::Passed);
        replace("twice(float v) { return 2", "twice(float v) { return 3");
        pressCtrlEnter();
        VERIFY_CONTAINS(label("reportHeadline"), "Wrong result");
    }

    void aKernelThatIsOpenedAgainStartsANewHistory() {
        const std::string path = folder.write("scale.cl", scale);
        open({.options = {.samples = "3"}, .files = {path}, .runsAtOnce = true});
        drop(path);
        pressCtrlEnter();
        QVERIFY(label("reportSubject").starts_with("Original: "));
        QCOMPARE(window->results().runs().back().fullName(), "scale.cl (2): Original");
    }

    void aSizeInTheFormIsTheOneThatRuns() {
        open({.options = {.sizes = "64", .samples = "3"}, .files = {folder.write("scale.cl", scale)}});
        type("jobSize", "128");
        pressCtrlEnter();
        QCOMPARE(rows().back().size, 128U);
    }

    void theFormLabelsTheFieldsThatShareARow() {
        open({.files = {folder.write("scale.cl", scale)}});
        clickTab("editorTabs", "Job form");
        QMap<QString, QString> labelOfField;
        for (const QLabel* each : window->currentPage().findChildren<QLabel*>()) {
            if (each->buddy() != nullptr && each->isVisible()) {
                labelOfField[each->buddy()->objectName()] = each->text();
            }
        }
        QCOMPARE(labelOfField.value("jobTolerance"), "Tolerance");
        QCOMPARE(labelOfField.value("jobBytes"), "Bytes");
        QCOMPARE(labelOfField.value("jobFlops"), "Flops");
    }

    void ctrlSInTheFormSavesTheJobAndElsewhereExports() {
        open({.options = {.sizes = "64", .samples = "3"},
              .files = {folder.write("scale.cl", scale)},
              .runsAtOnce = true});
        clickTab("editorTabs", "Job form");
        type("jobSize", "123");
        pressCtrlS(find<QLineEdit>("jobSize"), folder.path("typed.toml"));
        VERIFY_CONTAINS(folder.read("typed.toml"), "scale.cl");
        VERIFY_CONTAINS(folder.read("typed.toml"), "123");

        choose("benchmarkPage");
        pressCtrlS(window->currentPage(), folder.path("exported.csv"));
        QCOMPARE(readResultsFile(folder.path("exported.csv")).rows.size(), rows().size());
    }

    void oneWrongSumIsThreeNumbers() {
        std::ignore = folder.write("sum.cl", "kernel void sum(global int* out) { *out = 40; }\n"
                                             "kernel void right(global int* out) { *out = 42; }");
        open({.files = {folder.write("sum.toml", R"(schema = 2
                  source = "sum.cl"
                  buffers = { out = { type = "i32", count = 1, output = true } }
                  launches = [{ kernel = "sum", grid = 1, arguments = ["out"] }]
                  reference = "right")")},
              .runsAtOnce = true});
        QCOMPARE(figures(), QStringList({"42", "40", "-2"}));
        QVERIFY(!find<QTabWidget>("explainPages").isVisible());
    }

    void theKeysForTextSizeTypeNothing() {
        openCopy();
        const QString before = text().text();
        const int usual = text().textHeight(0);
        const int usualHeading = find<QLabel>("reportHeadline").fontMetrics().height();
        text().setFocus();
        key(Qt::Key_Plus, Qt::ControlModifier);
        key(Qt::Key_Plus, Qt::ControlModifier);
        QVERIFY(text().text() == before && text().textHeight(0) > usual);
        QVERIFY(find<QLabel>("reportHeadline").fontMetrics().height() > usualHeading);
        choose("usualText");
        QTRY_COMPARE(text().textHeight(0), usual);
    }

    void presentingKeepsTheCodeBesideThePlot() {
        openCopy();
        key(Qt::Key_F11);
        QVERIFY(text().isVisible() && find<PlotView>("bars").isVisible() && buttonOf("runKernel") == nullptr);
        replace("APPLY(in[i])", "in[i] * in[i]");
        pressCtrlEnter();
        VERIFY_NO_COMPLAINT(unlessPairedWithTheOriginal());
        key(Qt::Key_Escape);
    }

    void aMismatchIsPlottedAndKept() {
        openCopy();
        replace("APPLY(in[i])", "i == 300 ? NAN : APPLY(in[i])");
        pressCtrlEnter();
        QCoreApplication::processEvents();
        auto& pages = find<QTabWidget>("explainPages");
        QVERIFY(pages.isVisible() && pages.tabText(pages.currentIndex()) == "Mismatch");
        for (PlotView* plot : pages.currentWidget()->findChildren<PlotView*>()) {
            QVERIFY(!plot->picture().isNull());
        }
        writeResultsJson(folder.path("m.json"), window->results().copyOfAll());
        const MismatchMap map = *readResultsFile(folder.path("m.json")).rows.back().mismatch;
        QVERIFY(std::isnan(map.actual.at(300 - map.windowFirst)) &&
                map.marks == rows().back().mismatch->marks);
    }

    void unsavedWorkSurvivesACrashAndClosingAsks() {
        openCopy();
        replace("APPLY(in[i])", "precious");
        QTRY_VERIFY(!QDir(QString::fromStdString(folder.path("data/KernelScope/drafts")))
                         .entryList({"*.json"})
                         .empty());
        window.reset(); // as a crash does, without closing
        QDir(QString::fromStdString(folder.path("data/KernelScope/journals"))).removeRecursively();
        open();
        QVERIFY(text().isVisible() && rows().empty());
        VERIFY_CONTAINS(text().text().toStdString(), "precious");
        answerQuestion(QMessageBox::Cancel);
        QVERIFY(!window->close());
        pressCtrlS(text(), folder.path("kept.cl"));
        VERIFY_CONTAINS(folder.read("kept.cl"), "precious");
        QVERIFY(window->close());
    }

    void aQuitThatIsCancelledAtTheRowsKeepsTheKernel() {
        openCopy();
        replace("APPLY(in[i])", "precious");
        QTimer answerer;
        answerer.callOnTimeout([] {
            if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
                box->button(box->text().contains("kernel") ? QMessageBox::Discard : QMessageBox::Cancel)
                    ->click();
            }
        });
        answerer.start(10);
        QVERIFY(!window->close());
        QVERIFY(text().isVisible() && text().text().contains("precious"));
    }

    void aDraftOfTheFirstFormatIsRestored() {
        QDir().mkpath(recoveryFolder("drafts"));
        QVERIFY(QFile::copy(SAMPLES "/formats-1/draft.json", recoveryFolder("drafts") + "/old.json"));
        open();
        QVERIFY(text().text().startsWith("// größe\nkernel void transform"));
        answerQuestion(QMessageBox::Discard);
        QVERIFY(window->close());
    }

    void aBareSourceGetsAFormThatSavesAsAJob() {
        // An earlier test saved a job for this source, which would open with it.
        QFile::remove(QString::fromStdString(folder.path("typed.toml")));
        const std::string path = folder.write("scale.cl", scale);
        open({.options = {.sizes = "64", .samples = "3"}, .files = {path}});
        QVERIFY(rows().empty());
        QCOMPARE(find<QComboBox>("jobKernel").count(), 2);
        QCOMPARE(find<QComboBox>("jobRole_y").currentText(), "output");
        pressCtrlEnter();
        VERIFY_STATUS(rows().back(), Status::Unchecked);
        QCOMPARE(find<QPlainTextEdit>("output").toPlainText().count("hello"), 1);

        QTest::keyClick(&find<QComboBox>("jobReference"), Qt::Key_Down);
        QTest::keyClick(&find<QComboBox>("jobReference"), Qt::Key_Down);
        type("jobParameters", "G=8,16");
        type("jobGroupX", "H");
        pressCtrlEnter();
        VERIFY_CONTAINS(details(), "cannot be worked out");
        type("jobGroupX", "G");
        pressCtrlEnter();
        QCOMPARE(rowsDrawnOn("Sweep").size(), 2U);
        VERIFY_STATUS(rows().back(), Status::Passed);

        QVERIFY(QDir().mkpath(QString::fromStdString(folder.path("jobs"))));
        answerFileDialog(folder.path("jobs/scale.toml"));
        choose("saveKernel");
        VERIFY_CONTAINS(folder.read("jobs/scale.toml"), "source = \"../scale.cl\"");
        const std::uint64_t line = replace("grid", "grit", "jobEditor");
        VERIFY_CONTAINS(find<CodeEditor>("jobEditor").noteAt(line).toStdString(), "is not a key");
    }

    void aT1FileIsTunedAndSavedAsT1() {
        std::filesystem::create_directory(folder.path("below"));
        const std::string path =
            folder.write("below/t1.json", readTextFile(RESOURCES "/examples/t1/scale.json", MiB));
        std::ignore = folder.write("scale.cl", readTextFile(RESOURCES "/examples/t1/scale.cl", MiB));
        open({.options = {.samples = "1"}});
        drop(path);
        VERIFY_CONTAINS(text().text().toStdString(), "kernel void scale");
        replace("BudgetValue\": 6", "BudgetValue\": 1", "jobEditor");
        choose("saveKernel");
        QCOMPARE(readJobFile({path}, {}).budget.candidates, 1U);
        QVERIFY(isT1File(path));
        pressAndWait("tune");
        QCOMPARE(std::ranges::count(rows(), TuningRole::Candidate, &Result::tuning), 1);
        VERIFY_STATUS(rows().back(), Status::Passed);
    }

    void theFormDraftsAnImageKernelInTwoDimensions() {
        // A copy, since the example itself opens with its job.
        const std::string path = folder.write("blur.cl", readTextFile(RESOURCES "/examples/blur.cl", MiB));
        open({.options = {.samples = "3"}, .files = {path}});
        QCOMPARE(find<QComboBox>("jobType_picture").currentText(), "f32 rgba");
        QCOMPARE(find<QComboBox>("jobRole_blurred").currentText(), "output");
        type("jobSize", "W=32 H=8");
        type("jobAmount_sampler", R"({ sampler = "clamp linear" })");
        pressCtrlEnter();
        VERIFY_STATUS(rows().back(), Status::Unchecked);
        QVERIFY(rows().back().size == 1024 && rows().back().grid() == (Extent{32, 8}));
    }

    void pythonRunsOnlyAfterOneYes() {
        std::ignore = folder.write("scale.cl", scale);
        std::ignore = folder.write("right.py", "open('ran', 'w').close()\ndef scaled(x): return 3 * x\n");
        open({.options = {.samples = "3"}, .files = {folder.write("python.toml", R"(schema = 2
                  source = "scale.cl"
                  reference = "right.py:scaled"
                  buffers = { x = { type = "f32", count = 64 }, y = { type = "f32", count = 64, output = true } }
                  launches = [{ kernel = "scale", grid = 64, arguments = [3, "x", "y"] }])")}});
        QList<QMessageBox::StandardButton> answers{QMessageBox::Cancel, QMessageBox::Yes};
        QTimer user;
        user.callOnTimeout([&] {
            if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
                QVERIFY(box->text().contains("right.py") && !answers.empty());
                box->button(answers.takeFirst())->click();
            }
        });
        user.start(10);
        pressCtrlEnter();
        QVERIFY(rows().empty() && !QFile::exists(QString::fromStdString(folder.path("ran"))));
        pressCtrlEnter();
        pressCtrlEnter();
        QCOMPARE(rows().size(), 2U);
        VERIFY_STATUS(rows().back(), Status::Passed);
    }

    void aSaveElsewhereRunsItOnlyWhenAsked() {
        const std::string path = folder.write("watched.cl", scale);
        open({.options = {.sizes = "64", .samples = "3"}, .files = {path}});
        std::ignore = folder.write("watched.cl", scale + std::string("// first"));
        QTRY_VERIFY(text().text().endsWith("first"));
        QVERIFY(window->isIdle() && rows().empty());
        find<QCheckBox>("runsOnSave").click();
        std::ignore = folder.write("watched.cl", scale + std::string("// second"));
        QTRY_COMPARE_WITH_TIMEOUT(rows().size(), 1U, patienceMs);
        QVERIFY(rows().back().build->userSource.ends_with("second"));

        replace("second", "mine");
        std::ignore = folder.write("watched.cl", scale);
        QTRY_VERIFY(label("diskWarning").find("changed on disk") != std::string::npos);
        QVERIFY(text().text().endsWith("mine"));
    }

    void checkMarksTheLine() {
        SKIP_WITHOUT_SIMULATOR();
        openCopy();
        const std::uint64_t line = replace("out[i]", "out[i / 2]");
        press("benchmarkPage");
        key(Qt::Key_F9);
        VERIFY_CONTAINS(find<CodeEditor>("sourceEditor").noteAt(line).toStdString(), "data race");
        VERIFY_CONTAINS(details(), "global loads");
    }

    void aBlockIsIndentedFromTheStartOfItsHead() {
        CodeEditor editor(CodeEditor::Syntax::Kernel);
        editor.setText("void k(int a,\n       int b) {");
        auto* typed = editor.findChild<QsciScintilla*>();
        typed->setCursorPosition(1, typed->lineLength(1));
        for (const char* line : {"if (a) b();", "c();", "}"}) {
            QTest::keyClick(typed, Qt::Key_Return);
            QTest::keyClicks(typed, line);
        }
        QCOMPARE(editor.text(), "void k(int a,\n       int b) {\n    if (a) b();\n    c();\n}");
    }
};

KERNELSCOPE_SUITE(EditorTest)
#include "editor_test.moc"
