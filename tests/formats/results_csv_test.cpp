#include "formats/csv_stream.hpp"
#include "support/support.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

Result measuredRow() {
    Result row = Result::of(quickJob("histogram", "local", ElementType::I32, 1000), describedGpu());
    row.setLaunch({{1024}, {256}, 32}, 4);
    row.setTiming({{1, 2, 2, 2, 2, 4.125}}, 4000);
    row.timing.reset(); // CSV does not hold it
    row.status = Status::Passed;
    return row;
}

} // namespace

class ResultsCsvTest : public QObject {
    Q_OBJECT

private slots:
    void headerHasThePromisedColumns() {
        QVERIFY(resultsCsvHeader().starts_with("schema,version,timestamp,host,platform,device,driver,case,"
                                               "variant,type,size,input,seed,parameters,grid_x,"
                                               "grid_y,grid_z,group_x,group_y,group_z,wave,items,cache,copy_"
                                               "back,clock,samples,median_us,ci_low_us,"
                                               "ci_high_us,min_us,max_us,bytes,gb_per_s,gelem_per_s,percent_"
                                               "of_copy,upload_us,download_us,reference_us,"
                                               "status,message,comment"));
    }

    void wordsOfALaterVersionAreKept() {
        const Result row = parseResultsCsv("device,case,type,size,status,clock,tuning,automatic,parameters\n"
                                           "d,scan,i32,1,passed,atomic,pruned,grid cache,A=1 fast\n")
                               .at(0);
        QVERIFY(row.isNonWinningSearchRow() && row.automatic.grid && !row.clock);
        for (const char* cell : {",atomic,", ",pruned", ",grid cache", ",A=1 fast,"}) {
            VERIFY_CONTAINS(resultsCsvRow(row), cell);
        }
    }

    void anyTextReadsBackUnchanged() {
        const Folder folder;
        std::vector<Result> rows;
        for (const char* text : {"=1+1", "'=1", "'plain", "-x", "@a", "a,\"b\"\nc", " padded ", "é;\t<b>"}) {
            rows.push_back(measuredRow());
            rows.back().device = rows.back().comment = text;
        }
        rows.back().fail(Status::BuildFailed, "line 1\nline 2");
        writeResultsCsv(folder.path("r.csv"), {rows.begin(), rows.end()});
        QVERIFY(readResultsCsv(folder.path("r.csv")) == rows);
        VERIFY_CONTAINS(folder.read("r.csv"), ",'=1+1,");
        QVERIFY(folder.read("r.csv").find(",=") == std::string::npos);
    }

    void readsWhatASpreadsheetSaved() {
        const auto rows =
            parseResultsCsv("My results;;\n\nStatus;note;CASE;device;type;size;GB per s;copy-back\n"
                            "PASSED;x;Scan;GPU;I32;1,00E+06;12,5;FALSE\n;;;;\n");
        QCOMPARE(rows.size(), 1U);
        QCOMPARE(rows[0].caseName, "scan");
        QCOMPARE(rows[0].size, 1'000'000U);
        QCOMPARE(rows[0].gbPerS, 12.5);
        QVERIFY(!rows[0].medianUs);
    }

    void undoesWhatASpreadsheetRewrote_data() {
        QTest::addColumn<QString>("cells");
        QTest::newRow("as written") << "2026-12-25T17:30:00Z|1048576|1234.5|707.125|true";
        QTest::newRow("German") << "25.12.2026 17:30|1.048.576|1.234,5|707,125|WAHR";
        QTest::newRow("French") << "25/12/2026 17:30:00|1\u202F048\u202F576|1\u00A0234,5|707,125|VRAI";
        QTest::newRow("American") << "12/25/26 5:30 PM|1,048,576|1,234.50|707.125|TRUE";
        QTest::newRow("named month") << "25-Dec-2026 17:30|1.048576E+06|1.2345E+03|707.125|1";
        QTest::newRow("day number") << "46381,7291666667|1048576,00|1234,5|707,125|True";
        QTest::newRow("offset") << "2026-12-25 18:30:00.000+01:00|1048576.0|1234.5|707.125|true";
    }

    void undoesWhatASpreadsheetRewrote() {
        QFETCH(const QString, cells);
        const Result row =
            parseResultsCsv(
                "device|case|type|status|timestamp|size|max_us|median_us|copy_back\nd|scan|i32|passed|" +
                cells.toStdString())
                .at(0);
        QCOMPARE(row.timestamp, "2026-12-25T17:30:00Z");
        QVERIFY(row.size == MiB && row.maxUs == 1234.5 && row.medianUs == 707.125 && row.copyBack);
    }

    void refusesWhatASpreadsheetMadeAmbiguous() {
        const auto errorOf = [](const std::string& cells) {
            return thrownBy([&] {
                parseResultsCsv(
                    "device,case,type,status,timestamp,size,bytes,median_us,gb_per_s\nd,scan,i32,passed," +
                    cells + '\n');
            });
        };
        VERIFY_CONTAINS(errorOf("01/02/2026 10:00,1,,,"),
                        "line 2: timestamp: in \"01/02/2026\" either the day or the month");
        VERIFY_CONTAINS(errorOf("soon,1,,,"), "not a date");
        VERIFY_CONTAINS(errorOf(",1,,\"1,234\","), "line 2: median_us: in \"1,234\" the mark");
        VERIFY_CONTAINS(errorOf(",1.000,,,"), "line 2: size");
        VERIFY_CONTAINS(errorOf(",1,,12. Mai,"), "is not a number");
        VERIFY_CONTAINS(errorOf(",1,2147483648,707125,3036.92"), "thousands mark");
    }

    void refusesWithLineAndCause() {
        const std::string header = "schema,device,case,type,size,status,gb_per_s\n";
        VERIFY_CONTAINS(thrownBy([&] { parseResultsCsv(header + "2,d,scan,i32,1,passed,1\n"); }),
                        "schema 2 is newer");
        VERIFY_CONTAINS(thrownBy([&] { parseResultsCsv(header + "1,d,scan,i32,1,passed,fast\n"); }),
                        "line 2: gb_per_s");
        VERIFY_CONTAINS(thrownBy([&] { parseResultsCsv(header + "1,d,scan\n"); }),
                        "line 2: the row has 3 cells");
        VERIFY_CONTAINS(thrownBy([] { parseResultsCsv("a,b\n1,2\n"); }), "not a results file");
    }

    void streamKeepsOtherFilesAndWritesEachRowAtOnce() {
        const Folder folder;
        VERIFY_CONTAINS(thrownBy([&] { ResultsCsvStream{folder.write("thesis.csv", "a,b\n")}; }),
                        "not a results file");
        QCOMPARE(folder.read("thesis.csv"), "a,b\n");

        const std::string path = folder.path("r.csv");
        writeResultsCsv(path, std::deque(3, measuredRow()));
        ResultsCsvStream stream(path);
        QCOMPARE(readResultsCsv(path).size(), 3U);
        stream.append(measuredRow());
        QCOMPARE(readResultsCsv(path).size(), 1U);
        stream.append(measuredRow());
        QCOMPARE(readResultsCsv(path).size(), 2U);
    }

    void aFailedWriteIsAnError() {
        VERIFY_CONTAINS(thrownBy([] { ResultsCsvStream("/dev/full").append(measuredRow()); }),
                        "cannot write");
        VERIFY_CONTAINS(thrownBy([] { writeResultsCsv(Folder().path("no/r.csv"), {}); }), "cannot write");
    }
};

KERNELSCOPE_SUITE(ResultsCsvTest)
#include "results_csv_test.moc"
