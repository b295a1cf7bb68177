// Sweeping, tuning, explaining, comparing and keeping results in the window.

#include "search/tunings_file.hpp"
#include "support/window_fixture.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class InvestigationTest : public WindowFixture {
    Q_OBJECT

    void clickResult(const char* plotName, std::size_t row) {
        auto& plot = find<PlotView>(plotName);
        const auto markers = plot.markers();
        const auto marker = std::ranges::find(markers, row, &PlotView::Marker::row);
        QVERIFY(plot.isVisible() && marker != markers.end());
        QTest::mouseClick(plot.findChild<QWidget*>(), Qt::LeftButton, {}, marker->position.toPoint());
        QCoreApplication::processEvents();
    }

private slots:
    void cleanup() { forgetEverything(); }

    void aHeatMapCellSelectsItsRowAndLoadsItsDispatch() {
        open({.options = {.cases = "square", .variants = "coalesced", .sizes = "999", .samples = "9"}});
        type("group", "1..999:1");
        type("items", "1..999:1");
        VERIFY_CONTAINS(label("verdicts"), "the limit is 100000");
        type("group", "16,32,1M");
        type("items", "1,2");
        QCOMPARE(label("jobCount"), "6 jobs to run");
        pressAndWait("run");
        clickResult("sweep", 5);
        VERIFY_CONTAINS(label("reportHeadline"), "Not supported");
        clickResult("sweep", 3);
        QCOMPARE(find<QTableView>("resultsTable").currentIndex().row(), 3);
        choose("loadDispatch");
        QCOMPARE(find<QLineEdit>("group").text() + '/' + find<QLineEdit>("items").text(), "32/2");

        choose("explain");
        VERIFY_CONTAINS(find<QPlainTextEdit>("explainSource").toPlainText().toStdString(), "#define ITEMS 2");
        const auto& pages = find<QTabWidget>("explainPages");
        QCOMPARE(pages.findChildren<PlotView*>().size(), 6);
        for (int page = 0; page < pages.count(); ++page) {
            const bool isDrawn = pages.tabText(page) != "Mismatch"; // the row passed
            for (PlotView* plot : pages.widget(page)->findChildren<PlotView*>()) {
                QCOMPARE(!plot->picture().isNull(), isDrawn);
            }
        }
        answerFileDialog(folder.path("trace.json"));
        choose("trace");
        VERIFY_CONTAINS(folder.read("trace.json"), "transform");
    }

    void aWinnerCanBeKeptAndForgotten() {
        open({.options = {.cases = "square",
                          .variants = "coalesced",
                          .sizes = "999",
                          .groups = "16,32",
                          .items = "1",
                          .samples = "6"}});
        pressAndWait("tune");
        VERIFY_CONTAINS(details(), "Winner: coalesced");
        QVERIFY(find<PlotView>("ranking").isVisible());
        QCOMPARE(rowsDrawnOn("Ranking").size(), 2U);
        QCOMPARE(rowsDrawnOn("Sweep").size(), 2U);
        press("keep");
        QCOMPARE(readTunings().at(0).variant, "coalesced");
        choose("keptTunings");
        auto& list = find<QListWidget>("keptTunings");
        click(list, list.model()->index(0, 0));
        QTest::mouseClick(&find<QPushButton>("forget"), Qt::LeftButton);
        QVERIFY(list.count() == 0 && readTunings().empty());
    }

    void aLadderTakesNoRowOfASearchOrOfAnotherFile() {
        const auto rowsOf = [](std::initializer_list<const char*> variantsAndRoles) {
            std::string text = "device,case,type,size,status,gb_per_s,variant,tuning\n";
            for (const char* each : variantsAndRoles) {
                text += fmt::format("d,square,f32,9,passed,1,{}\n", each);
            }
            return text;
        };
        openBenchmark();
        drop(folder.write(
            "a.csv", rowsOf({"strided,", "coalesced,", "vector,", "coalesced,candidate", "vector,winner"})));
        drop(folder.write("b.csv", rowsOf({"coalesced,"})));
        QCOMPARE(rowsDrawnOn("Ladder"), (std::set<std::size_t>{0, 1, 2}));
        QCOMPARE(rowsDrawnOn("Bars"), (std::set<std::size_t>{0, 1, 2, 4, 5}));
    }

    void theLatestSweepShowsThoughAnotherDeviceHasANewerRow() {
        openBenchmark();
        drop(folder.write("sweeps.csv", "device,case,items,type,size,status,gb_per_s\n"
                                        "early,square,1,f32,9,passed,1\n"
                                        "early,square,2,f32,9,passed,2\n"
                                        "late,square,1,f32,9,passed,3\n"
                                        "late,square,2,f32,9,passed,4\n"
                                        "early,copy,,f32,9,passed,5\n"));
        clickTab("plotTabs", "Sweep");
        const auto markers = find<PlotView>("sweep").markers();
        QCOMPARE(markers.size(), 2U);
        QVERIFY(markers[0].row == 2 && markers[1].row == 3);
    }

    void droppedFilesAreOverlaidComparedAndReported() {
        const std::string header = "device,case,type,size,status,gb_per_s,median_us,ci_low_us,ci_high_us\n";
        openBenchmark();
        drop(folder.write("old.csv",
                          header + "<i>d,scan,i32,1,passed,9,100,99,101\n<i>d,scan,i32,2,passed,9,1,1,1\n"));
        drop(folder.write("new.csv", header + "<i>d,scan,i32,1,passed,8,110,109,111\n"));
        const QAbstractItemModelTester tester(find<QTableView>("changesTable").model());
        QCOMPARE(rowsDrawnOn("Curves").size(), 3U);
        QTRY_COMPARE(label("changeSummary"), "1 slower, 1 only in old");
        find<QDoubleSpinBox>("compareThreshold").setValue(20);
        QCOMPARE(label("changeSummary"), "1 same, 1 only in old");

        answerFileDialog(folder.path("report.html"));
        choose("report");
        const std::string report = folder.read("report.html");
        for (const char* part :
             {"data:image/png;base64,", "new.csv against old.csv", "&lt;i&gt;d", "--case scan"}) {
            VERIFY_CONTAINS(report, part);
        }
        QVERIFY(report.find("<i>") == std::string::npos && report.find("http") == std::string::npos);
    }

    void theRooflineAndTheSamplesSurviveJson() {
        useSmallDevices(2 * MiB); // A portrait then has few working sets.
        open({.options = {.cases = "square", .sizes = "999", .samples = "9"}, .runsAtOnce = true});
        pressAndWait("portrait");
        useSmallDevices();
        VERIFY_CONTAINS(details(), "Memory: ");
        const Timing timing = *rows().at(0).timing;
        answerFileDialog(folder.path("all.json"));
        choose("exportJson");
        waitUntilIdle();
        QVERIFY(window->close());

        open({.files = {folder.path("all.json")}});
        QVERIFY(*rows().at(0).timing == timing && window->results().copyOfAll().summaries.size() == 1);
        clickTab("plotTabs", "Roofline");
        clickResult("roofline", 0);
        VERIFY_CONTAINS(label("reportSubject"), "square");
    }

    void resultsComeBackAfterAKill() {
        QProcess victim;
        victim.start(QCoreApplication::applicationDirPath() + "/kernelscope",
                     QProcess::splitCommand(u"--run --case copy --size 1,2 --samples 3"));
        const auto journalledRows = [&] {
            const QStringList names =
                QDir(QString::fromStdString(folder.path("data/KernelScope/journals"))).entryList({"*.jsonl"});
            return names.empty()
                       ? 0
                       : std::ranges::count(
                             folder.read("data/KernelScope/journals/" + names[0].toStdString()), '\n');
        };
        QTRY_COMPARE_WITH_TIMEOUT(journalledRows(), 2, patienceMs);
        victim.kill();
        victim.waitForFinished();

        openBenchmark();
        QTest::mouseClick(window->findChild<QMessageBox*>()->button(QMessageBox::Yes), Qt::LeftButton);
        QCOMPARE(rows().size(), 2U);
        QCOMPARE(rows().back().timing->samplesUs.size(), 3U);
        answerQuestion(QMessageBox::Discard);
        window->close();
        QTRY_COMPARE(journalledRows(), 0);
    }
};

KERNELSCOPE_SUITE(InvestigationTest)
#include "investigation_test.moc"
