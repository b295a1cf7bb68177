// Portraits, the table of devices and the names of runs, on the command line.

#include "formats/csv.hpp"
#include "formats/results_file.hpp"
#include "support/cli_fixture.hpp"

#include <set>

using namespace kernelscope;
using namespace kernelscope::test;

class PortraitTest : public CliFixture {
    Q_OBJECT

private slots:
    void cleanup() { useSmallDevices(); }

    void everyProbePassesAndReachesBothFiles() {
        useSmallDevices(2 * MiB);
        const Outcome made = run("summary --full --csv - --json p.json");
        QVERIFY2(made.status == 0, made.errors.c_str());
        std::vector<Row> lines;
        CsvReader reader(',', [&](const Row& cells, std::uint64_t) { lines.push_back(cells); });
        reader.feed(made.output);
        QVERIFY(made.output.starts_with("device,measure,parameter,value,unit,status,"));

        const DevicePortrait portrait = readResultsFile(folder.path("p.json")).summaries.at(0)->portrait;
        QCOMPARE(lines.size(), portrait.size() + 1);
        std::set<Measure> passed;
        for (const PortraitPoint& point : portrait) {
            QVERIFY2(point.value > 0 || point.status == Status::Unsupported, point.message.c_str());
            if (point.value) {
                passed.insert(point.measure);
            }
        }
        QCOMPARE(passed.size(), EnumNames<Measure>::names.size());
    }

    void aDeviceThatCorruptsDataGetsNoFigureForIt() {
        useFaultyDriver("corrupt=always");
        const Outcome made = run("summary --json bad.json");
        QCOMPARE(made.status, 1);
        const DeviceRates rates = readResultsFile(folder.path("bad.json")).summaries.at(0)->rates;
        QVERIFY(!rates.downloadGbPerS && !rates.gflops && rates.emptyLaunchUs);
    }

    void anotherFileIsNotOverwritten() {
        std::ignore = folder.write("notes.csv", "mine\n");
        QCOMPARE(run("summary --full --csv notes.csv").status, 2);
        QCOMPARE(run("compare --devices h100 h200 --csv notes.csv").status, 2);
        QCOMPARE(folder.read("notes.csv"), "mine\n");
    }

    void oneRunOnTwoDevicesMakesATableWithARecording() {
        QCOMPARE(
            run("run --device 0 --device 1 --case scan --size 2^10,999 --samples 3 --csv two.csv").status, 0);
        const QJsonObject table =
            run("compare --devices two.csv H200 --json", /*hasDriver=*/false).json().object();
        QCOMPARE(table["devices"].toArray().size(), 3);
        QCOMPARE(table["devices"][2].toString(), "NVIDIA H200 (recording)");
        QCOMPARE(table["jobs"][0]["job"].toString(), "scan i32 999");
        QVERIFY(table["jobs"][0]["median_us"][2].isNull());
        const QJsonValue times = table["jobs"][1]["median_us"];
        QCOMPARE(table["speedup"][0].toDouble(), 1.0);
        QCOMPARE(table["speedup"][2].toDouble(), times[0].toDouble() / times[2].toDouble());

        const Outcome text = run("compare --devices two.csv --csv table.csv", /*hasDriver=*/false);
        VERIFY_CONTAINS(text.output, "Geometric mean");
        VERIFY_CONTAINS(run("compare --devices table.csv").errors, "a table of devices for spreadsheets");
        VERIFY_CONTAINS(run("compare --devices h100").errors, "only one device");
        VERIFY_CONTAINS(run("compare two.csv two.csv two.csv").errors, "--devices");
    }

    void joinedFilesComeBackAsTheirRuns() {
        QCOMPARE(run("run --case copy --size 1,2 --samples 1 --csv a.csv --json a.json").status, 0);
        QCOMPARE(run("run --case copy --size 3 --samples 1 --csv b.csv").status, 0);
        const std::string both = folder.write("both.csv", folder.read("a.csv") + folder.read("b.csv"));
        const std::deque<NamedRun> runs = splitIntoRuns(readResultsFile(both), "both.csv");
        QVERIFY(runs.size() == 2 && runs[0].name == "a.csv" && runs[0].results.rows.size() == 2);
        QCOMPARE(readResultsFile(folder.path("a.json")).rows.at(1).runName, "a.csv");
        QCOMPARE(splitIntoRuns(readResultsFile(folder.path("a.csv")), "renamed.csv").at(0).name,
                 "renamed.csv");
    }
};

KERNELSCOPE_SUITE(PortraitTest)
#include "portrait_test.moc"
