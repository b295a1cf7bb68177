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
