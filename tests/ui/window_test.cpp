#include "formats/results_csv.hpp"
#include "support/window_fixture.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class WindowTest : public WindowFixture {
    Q_OBJECT

private slots:
    void cleanup() { forgetEverything(); }

    void fromRunToTheExportedFileAndBack() {
        openBenchmark();
        const QAbstractItemModelTester tableTester(find<QTableView>("resultsTable").model());
        const QAbstractItemModelTester gridTester(find<QTableView>("validationGrid").model());
        type("size", "1000,4K");
        press("run");
        QVERIFY(find<QProgressBar>("progress").isVisible() && !find<QAction>("run").isEnabled());
        waitUntilIdle();
        VERIFY_CONTAINS(label("status"), "10 passed");
        QCOMPARE(find<PlotView>("curves").markers().size(), 10U);
        QCOMPARE(find<QTableView>("validationGrid").model()->index(4, 0).data(), "✓ 2 passed");

        answerFileDialog(folder.path("exported"));
        pressAndWait("export");
        const std::vector<Result> exported = readResultsCsv(folder.path("exported.csv"));
        QCOMPARE(exported.size(), 10U);
        QCOMPARE(resultsCsvRow(exported.back()), resultsCsvRow(rows().back()));

        choose("clear");
        QVERIFY(rows().empty() && !find<PlotView>("curves").isVisible());
        answerFileDialog(folder.path("exported.csv"));
        pressAndWait("open");
        QCOMPARE(find<PlotView>("curves").markers().size(), 10U);

        clickTab("plotTabs", "Bars");
        for (const auto& [name, signature] : {std::pair("plot.png", "PNG"), {"plot.pdf", "PDF"}}) {
            answerFileDialog(folder.path(name));
            press("savePlot");
            QCOMPARE(folder.read(name).substr(1, 3), signature);
        }
    }

    void theLadderShowsEveryVariantInOrder() {
        open({.options = {.cases = "square", .sizes = "1000"}});
        pressAndWait("runLadder");
        auto& ladder = find<PlotView>("ladder");
        QVERIFY(ladder.isVisible());
        const auto markers = ladder.markers();
        QVERIFY(std::ranges::is_sorted(markers, {},
                                       [](const PlotView::Marker& marker) { return marker.position.y(); }));
        QCOMPARE(rows().at(markers.at(0).row).variant, "strided");
        QTest::mouseClick(ladder.findChild<QWidget*>(), Qt::LeftButton, {}, markers.at(0).position.toPoint());
        QTRY_VERIFY(label("reportSubject").starts_with("square strided"));
    }

    void aFailureIsMarkedAndExplained() {
        const std::string source = folder.write("broken.cl", "kernel void transform() { <b>oops</b> }");
        open({.options = {.devices = {"BESTCPU"}, .cases = "square", .sizes = "100", .source = source},
              .runsAtOnce = true});
        auto& grid = find<QTableView>("validationGrid");
        QCOMPARE(grid.model()->index(0, 0).data(), "✕ 1 does not compile");
        click(grid, grid.model()->index(0, 0));
        VERIFY_CONTAINS(details(), "broken.cl:1");

        QCOMPARE(rowsDrawnOn("Bars").size(), 1U);
    }

    void cancelKeepsRowsAndClosingAsksAboutThem() {
        open({.options = {.cases = "copy", .sizes = "1..2^20", .duration = "1"}});
        press("run");
        QTRY_VERIFY_WITH_TIMEOUT(!rows().empty(), patienceMs);
        press("cancel");
        QVERIFY(window->isIdle() && find<QAction>("run").isEnabled());
        VERIFY_STATUS(rows().front(), Status::Passed);
        VERIFY_STATUS(rows().back(), Status::Cancelled);

        answerQuestion(QMessageBox::Cancel);
        QVERIFY(!window->close());
        answerQuestion(QMessageBox::Discard);
        window->close();
        QTRY_VERIFY(!window->isVisible());
    }

    void dispatchFieldsAndTextStayInStep() {
        openBenchmark();
        press("Items, comment and file");
        auto& text = find<QPlainTextEdit>("dispatchText");
        type("grid", "1000x4");
        type("group", "64x2");
        type("wave", "16");
        QCOMPARE(text.toPlainText(), "grid_size (1000, 4, 1)\ngroup_size (64, 2, 1)\nwave_size 16\n");
        QCOMPARE(label("cudaLaunch"), "<<<dim3(15, 2), dim3(64, 2)>>>");
        VERIFY_CONTAINS(label("verdicts"), "rounded down to 960");

        text.setPlainText("grid_size (64, 2, 0)\ngroup_size (32, 0, 0)\nwave_size 8\ncomment <i>hi");
        QCOMPARE(find<QLineEdit>("group").text(), "32");
        QCOMPARE(find<QLineEdit>("comment").text(), "<i>hi");
        VERIFY_CONTAINS(label("verdicts"), "GridY (2) is above 1 while GroupY is 0");
        QVERIFY(!find<QAction>("run").isEnabled());

        type("grid", "1M");
        type("group", "1M");
        VERIFY_CONTAINS(label("verdicts"), "cannot launch it");
        answerFileDialog(folder.path("saved.dispatch"));
        press("dispatchSave");
        press("dispatchAutomatic");
        QVERIFY(text.toPlainText().isEmpty() && find<QAction>("run").isEnabled());
        press("dispatchAutomatic");
        QCOMPARE(find<QLineEdit>("grid").text() + find<QLineEdit>("comment").text(), "1M<i>hi");
        type("grid", "(64,64,4)");
        type("group", "(8, 8, 1)");
        QCOMPARE(label("cudaLaunch"), "<<<dim3(8, 8, 4), dim3(8, 8)>>>");
        answerFileDialog(folder.path("saved.dispatch"));
        press("dispatchOpen");
        QCOMPARE(find<QLineEdit>("group").text(), "1048576");
    }

    void autoStaysBesideNamedVariants() {
        for (const std::string variants : {"vector,auto", "strided,coalesced,vector,auto", "all"}) {
            open({.options = {.cases = "square", .variants = variants}});
            press("copyCommand");
            QVERIFY(QApplication::clipboard()->text().toStdString().ends_with("--variant " + variants));
        }
    }

    void ticksAndFieldsBecomeACommandLine() {
        open({.options = {
                  .devices = {"0"}, .cases = "histogram", .variants = "local", .comment = "it's $HOME"}});
        auto& devices = find<QListView>("devices");
        clickCheckBox(devices, devices.model()->index(1, 0));
        auto& cases = find<QTreeWidget>("cases");
        clickCheckBox(cases, cases.model()->index(0, 0));
        type("range", "-1:1");
        press("copyCommand");
        const std::string command = QApplication::clipboard()->text().toStdString();
        QCOMPARE(QApplication::clipboard()->text().count("--device"), 2);
        VERIFY_CONTAINS(
            command,
            R"(--case square,histogram --variant histogram:local --comment 'it'\''s $HOME' --range=-1:1)");

        type("size", "lots");
        VERIFY_CONTAINS(label("startError"), "Sizes: \"lots\" is not a count");
        QVERIFY(!find<QAction>("run").isEnabled());
    }

    void theTableSortsFiltersAndCopies() {
        const std::string path =
            folder.write("rows.csv", "device,case,type,size,status,gb_per_s\n"
                                     "=d,scan,i32,9,passed,100\n=d,scan,i32,10,passed,20\n"
                                     "=d,reduce,i32,0,passed,0\n=d,scan,i32,11,mismatch,999\n");
        open({.files = {path}});
        auto& table = find<QTableView>("resultsTable");
        type("filter", "SCAN passed");
        QCOMPARE(table.model()->rowCount(), 2);
        constexpr int speed = 5;
        QHeaderView* header = table.horizontalHeader();
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {},
                          {header->sectionViewportPosition(speed) + 15, 5});
        QCOMPARE(table.model()->index(0, speed).data(), "20.00");

        click(table, table.model()->index(1, 0));
        VERIFY_CONTAINS(label("reportSubject"), "9 i32");
        choose("copyRows");
        QCOMPARE(QApplication::clipboard()->text().count('\n'), 2);
        VERIFY_CONTAINS(QApplication::clipboard()->text().toStdString(), "\t100\t\t\t\t\t\t\t'=d\t");
    }
};

KERNELSCOPE_SUITE(WindowTest)
#include "window_test.moc"
