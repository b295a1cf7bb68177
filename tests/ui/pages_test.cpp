// The Start page, the rail, and the list of runs.

#include "support/window_fixture.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class PagesTest : public WindowFixture {
    Q_OBJECT

    QTreeWidget& runs() { return find<QTreeWidget>("runs"); }
    void clickRun(int run) { click(runs(), runs().model()->index(run, 1)); }

    void runTwice() {
        open({.options = {.cases = "copy", .sizes = "1,2", .samples = "3"}, .runsAtOnce = true});
        pressAndWait("run");
    }

private slots:
    void cleanup() { forgetEverything(); }

    void oneClickLeadsFromTheFirstStartToASummary() {
        open();
        QCOMPARE(page(), "start");
        QTest::mouseClick(&find<QWidget>("overviewTile"), Qt::LeftButton);
        waitUntilIdle();
        QVERIFY(page() == "benchmark" && window->lastRun().isSuccess());
        VERIFY_CONTAINS(label("reportHeadline"), fmt::format("All {} results are right", rows().size()));
        QVERIFY(find<PlotView>("curves").isVisible());
        QCOMPARE(find<PlotView>("curves").markers().size(), rows().size());
        QVERIFY2(figures().size() == 2, details().c_str());
        find<QTableView>("resultsTable").selectRow(0);
        clickRun(0);
        VERIFY_CONTAINS(label("reportHeadline"), "results are right");
    }

    void theNextStartReturnsToThePageAndListsTheFile() {
        open();
        drop(folder.write("a&b.csv", "device,case,type,size,status,gb_per_s\nd,scan,i32,9,passed,1\n"));
        key(Qt::Key_5, Qt::ControlModifier);
        QVERIFY(window->close());
        open();
        QCOMPARE(page(), "lessons");
        press("startPage");
        pressAndWait("recentFile");
        QVERIFY(page() == "benchmark" && rows().size() == 1);
    }

    void everyPageFitsASmallLaptop() {
        open({.options = {.cases = "copy", .sizes = "1", .samples = "1"}, .runsAtOnce = true});
        choose("exercise reduce");
        for (const char* name :
             {"startPage", "benchmarkPage", "kernelPage", "applicationPage", "lessonsPage"}) {
            press(name);
            QCoreApplication::processEvents();
            const QSize least = window->minimumSizeHint();
            QVERIFY2(least.width() <= 1366 && least.height() <= 700, name);
        }
    }

    void everyCommandHasAnIconAndKeysOfItsOwn() {
        open();
        std::multiset<QString> keys;
        for (const QAction* action : window->actions()) {
            QVERIFY2(!action->icon().pixmap(16).isNull(), qPrintable(action->objectName()));
            for (const QKeySequence& sequence : action->shortcuts()) {
                keys.insert(sequence.toString());
            }
        }
        // Esc cancels a run, or else ends presenting.
        for (const QString& each : keys) {
            QCOMPARE(keys.count(each), each == "Esc" ? 2U : 1U);
        }
    }

    void plotsShowTheLatestRunUntilOthersAreTicked() {
        runTwice();
        QCOMPARE(rowsDrawnOn("Curves"), (std::set<std::size_t>{2, 3}));
        clickCheckBox(runs(), runs().model()->index(0, 0));
        QCOMPARE(rowsDrawnOn("Curves"), (std::set<std::size_t>{0, 1, 2, 3}));
        type("filter", "nothing-has-this");
        QTRY_VERIFY(!find<PlotView>("curves").isVisible());
        type("filter", "");
        clickCheckBox(runs(), runs().model()->index(1, 0));
        QTRY_COMPARE(find<QTableView>("resultsTable").model()->rowCount(), 2);
        QCOMPARE(rowsDrawnOn("Curves"), (std::set<std::size_t>{0, 1}));
    }

    void theReportComparesWithTheBaselineForAsLongAsItExists() {
        runTwice();
        QCOMPARE(label("reportChange"), "");
        clickRun(0);
        press("makeBaseline");
        runs().topLevelItem(0)->setText(0, "<b>old driver");
        clickRun(1);
        VERIFY_CONTAINS(label("reportChange"), "as <b>old driver");

        clickRun(0);
        press("deleteRun");
        QVERIFY(label("reportChange").empty() && window->results().copyOfAll().rows.size() == 2);
        press("undoDeletion");
        clickRun(1);
        VERIFY_CONTAINS(label("reportChange"), "as <b>old driver");
        QCOMPARE(window->results().copyOfAll().rows.size(), 4U);
    }

    void theCompareTabWarnsOfAThresholdThatIsTooFine() {
        runTwice();
        clickTab("lowerTabs", "Compare");
        find<QDoubleSpinBox>("compareThreshold").setValue(0.5);
        VERIFY_CONTAINS(label("changeCaveats"),
                        "A threshold of 0.5% is finer than these results can support.");
        VERIFY_CONTAINS(find<QLabel>("changeCaveats").toolTip().toStdString(),
                        "only the noise within one run");
        find<QDoubleSpinBox>("compareThreshold").setValue(1000);
        QVERIFY(label("changeCaveats").find("can support") == std::string::npos);
    }

    void clearingDropsASelectionThatIsNotShown() {
        runTwice();
        clickCheckBox(runs(), runs().model()->index(1, 0));
        clickTab("lowerTabs", "Compare");
        auto& changes = find<QTableView>("changesTable");
        changes.selectRow(0);
        VERIFY_CONTAINS(label("reportHeadline"), "Passed");
        answerQuestion(QMessageBox::Discard);
        choose("clear");
        QVERIFY(rows().empty() && label("reportHeadline") == "No result is selected");
    }

    void aFileStaysBesideANewRunAndInItsReport() {
        open({.options = {.cases = "copy", .sizes = "9", .samples = "3"},
              .files = {folder.write("old.csv",
                                     "device,case,type,size,status,gb_per_s\nd,scan,i32,9,passed,1\n")}});
        pressAndWait("run");
        QCOMPARE(find<QTableView>("resultsTable").model()->rowCount(), 2);
        window->saveReport(folder.path("report.html"));
        VERIFY_CONTAINS(folder.read("report.html"), "against old.csv");
    }

    void aReportComparesOnlyWhenAsked() {
        runTwice();
        window->saveReport(folder.path("report.html"));
        QVERIFY(folder.read("report.html").find("against Run 1") == std::string::npos);
        clickRun(0);
        press("makeBaseline");
        clickRun(1);
        window->saveReport(folder.path("report.html"));
        VERIFY_CONTAINS(folder.read("report.html"), "against Run 1");
    }

    void aSweepStaysReachableAfterATune() {
        open({.options = {.cases = "square",
                          .variants = "coalesced",
                          .sizes = "99",
                          .groups = "8,16,32",
                          .items = "1",
                          .samples = "6"},
              .runsAtOnce = true});
        pressAndWait("tune");
        clickRun(0);
        QVERIFY(find<PlotView>("sweep").isVisible());
        QCOMPARE(rowsDrawnOn("Sweep"), (std::set<std::size_t>{0, 1, 2}));
    }
};

KERNELSCOPE_SUITE(PagesTest)
#include "pages_test.moc"
