// Comparing devices in the window, and exporting what is shown.

#include "formats/results_file.hpp"
#include "support/window_fixture.hpp"

#include <QTextBlock>

using namespace kernelscope;
using namespace kernelscope::test;

class SideBySideTest : public WindowFixture {
    Q_OBJECT

    QTreeWidget& runs() { return find<QTreeWidget>("runs"); }
    QString currentTab() {
        return find<QTabBar>("plotTabs").tabText(find<QTabBar>("plotTabs").currentIndex());
    }

    /// Presses Export CSV, and picks the choice that starts with `choice`.
    void exportAs(const std::string& name, const QString& choice = {}) {
        QTimer::singleShot(0, [choice] {
            auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
            QVERIFY(dialog != nullptr);
            for (const QString& filter : dialog->nameFilters()) {
                if (filter.startsWith(choice)) {
                    dialog->selectNameFilter(filter);
                    return;
                }
            }
            QFAIL(qPrintable(dialog->nameFilters().join(" | ")));
        });
        answerFileDialog(folder.path(name));
        pressAndWait("export");
    }

    /// Three runs of two rows each, of which the second is renamed.
    void runThrice() {
        open({.options = {.cases = "copy", .sizes = "1,2", .samples = "1"}, .runsAtOnce = true});
        pressAndWait("run");
        runs().topLevelItem(1)->setText(0, "=with, care");
        pressAndWait("run");
    }

    QStringList runNames() {
        QStringList names;
        for (const MeasuredRun& run : window->results().runs()) {
            names.append(QString("%1: %2").arg(run.name).arg(run.rows.size()));
        }
        return names;
    }

private slots:
    void cleanup() { forgetEverything(); }

    void theFirstStartLeadsToAnExportedTable() {
        open();
        QTest::mouseClick(&find<QWidget>("compareDevicesTile"), Qt::LeftButton);
        find<QDialog>("compareDevicesDialog").accept();
        waitUntilIdle();
        QVERIFY(window->lastRun().isSuccess() && currentTab() == "Devices");
        const QAbstractItemModel& table = *find<QTableView>("deviceTable").model();
        QCOMPARE(table.columnCount(), 4);
        QCOMPARE(figures(), QStringList(table.index(0, 3).data().toString()));
        const QTableView& rowsTable = find<QTableView>("resultsTable");
        QCOMPARE(rowsTable.model()
                     ->headerData(rowsTable.horizontalHeader()->logicalIndex(1), Qt::Horizontal)
                     .toString(),
                 "Device");

        exportAs("table.csv");
        const std::string csv = folder.read("table.csv");
        QCOMPARE(std::ranges::count(csv, '\n'), table.rowCount() + 1);
        VERIFY_CONTAINS(csv, "\ngeometric mean,");
        QVERIFY(window->isWindowModified()); // The table does not hold the rows.
    }

    void aRecordingLiesOverTheUsersPortraitUntilItIsUnticked() {
        open({.files = {SAMPLES "/formats-4/portrait.json"}});
        QCOMPARE(currentTab(), "Portrait");
        VERIFY_CONTAINS(details(), "L1, to 48 KiB");
        press("addH200");
        VERIFY_CONTAINS(details(), "NVIDIA H200 (recording):");
        for (const char* title : {"Bandwidth", "Stride", "Arithmetic", "Local, atomic", "Transfers"}) {
            clickTab("portraitTabs", title);
            QVERIFY2(!qobject_cast<PlotView*>(
                          find<QWidget>("portrait").findChild<QStackedWidget*>()->currentWidget())
                          ->picture()
                          .isNull(),
                     title);
        }
        exportAs("portraits.csv");
        VERIFY_CONTAINS(folder.read("portraits.csv"), "NVIDIA H200,rate,f64,");
        clickCheckBox(runs(), runs().model()->index(1, 0));
        QVERIFY(details().find("H200") == std::string::npos);
    }

    void exportWritesWhatIsShownAndOffersAll() {
        runThrice();
        exportAs("shown.csv");
        QCOMPARE(readResultsFile(folder.path("shown.csv")).rows.size(), 2U);
        QVERIFY(window->isWindowModified());
        exportAs("all.csv", "All runs, 6 rows");
        QVERIFY(!window->isWindowModified());

        open({.files = {folder.path("all.csv")}});
        QCOMPARE(runNames(), (QStringList{"Run 1: 2", "=with, care: 2", "Run 3: 2"}));
        QCOMPARE(label("rowCount"), "6 rows");
    }

    void runsComeBackAsRunsAfterACrash() {
        runThrice();
        window->workspace().results.remove(0);
        // A window that ends without being closed leaves its journal, as a crash does.
        openBenchmark();
        QTest::mouseClick(window->findChild<QMessageBox*>()->button(QMessageBox::Yes), Qt::LeftButton);
        QCOMPARE(runNames(), (QStringList{"=with, care: 2", "Run 3: 2"}));
    }

    void theTableOfResultsHasRoomOnASmallLaptop() {
        open({.options = {.cases = "copy", .sizes = "1", .samples = "1"}, .runsAtOnce = true});
        window->resize(1366, 740);
        QCoreApplication::processEvents();
        const QTableView& table = find<QTableView>("resultsTable");
        QVERIFY(table.viewport()->height() >= 7 * table.rowHeight(0));
    }

    void helpOpensTheManualAtThePageThatIsShown() {
        openBenchmark();
        choose("manual");
        auto& text = find<QTextBrowser>("manualText");
        QVERIFY(text.toPlainText().startsWith("Measuring devices"));
        emit text.anchorClicked(QUrl("files.md#data-files"));
        QCOMPARE(text.textCursor().block().text(), "Data files");
        type("manualSearch", "ClientAliveInterval");
        QTest::keyClick(&find<QLineEdit>("manualSearch"), Qt::Key_Return);
        QCOMPARE(text.textCursor().selectedText(), "ClientAliveInterval");
    }
};

KERNELSCOPE_SUITE(SideBySideTest)
#include "side_by_side_test.moc"
