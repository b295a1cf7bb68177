// The programs as processes, as a script would use them.

#include "formats/data_file.hpp"
#include "formats/results_csv.hpp"
#include "support/cli_fixture.hpp"

#include <csignal>

using namespace kernelscope;
using namespace kernelscope::test;

class CliTest : public CliFixture {
    Q_OBJECT

private slots:
    void listsDevicesAndCases() {
        const QJsonArray devices = run("devices --json").json().array();
        QVERIFY(devices.size() >= 2);
        QCOMPARE(devices[1].toObject()["index"], 1);
        QVERIFY(devices[0].toObject()["compute_units"].toInt() > 0);
        VERIFY_CONTAINS(run("devices").output, "(default)");

        const QJsonArray cases = run("cases --json").json().array();
        QCOMPARE(cases.size(), 7);
        QCOMPARE(cases[4].toObject()["variants"].toArray().first().toObject()["name"], "global");
        VERIFY_CONTAINS(run("run --help").output, "Examples:");
    }

    void describesADispatchFileWithoutADriver() {
        std::ignore = folder.write(
            "a.dispatch", "grid_size (1000, 8, 0)\ngroup_size (256, 2, 0)\nwave_size 64\ncomment hi\n");
        const QJsonObject described = run("dispatch a.dispatch --json", false).json().object();
        QCOMPARE(described["groups"], (QJsonArray{3, 4, 1}));
        QCOMPARE(described["is_3d"], true);
        QCOMPARE(described["comment"], "hi");
        QCOMPARE(described["warnings"].toArray().size(), 1);
    }

    void runsTheFiveCasesOnEveryDevice() {
        const Outcome outcome = run("run --device all --size 1000,2^12 --samples 6 --csv -");
        QCOMPARE(outcome.status, 0);
        const std::vector<Result> rows = parseResultsCsv(outcome.output);
        QCOMPARE(std::ssize(rows), run("devices --json").json().array().size() * 5 * 2);
        for (const Result& row : rows) {
            VERIFY_STATUS(row, Status::Passed);
            QVERIFY(row.variant != "auto" && row.gbPerS > 0 && row.percentOfCopy > 0);
        }
    }

    void runsAUsersFileWithADispatchAndDumpsTheOutput() {
        std::ignore = folder.write("data.csv", "Survey\nid;age\n1;5\n2;-7\n3;11\n");
        std::ignore = folder.write("b.dispatch",
                                   "grid_size (10, 0, 0)\ngroup_size (3, 0, 0)\nwave_size 3\ncomment =odd\n");
        const Outcome outcome = run("run --case scan --input data.csv --column age --dispatch b.dispatch "
                                    "--dump out.npy --csv out.csv");
        QCOMPARE(outcome.status, 0);
        VERIFY_CONTAINS(outcome.output, "rounded down to 9");
        const HostArray dumped = readDataFile(folder.path("out.npy"), "");
        QVERIFY(std::ranges::equal(dumped.view().as<int>(), std::array{0, 5, -2}));
        const Result row = readResultsCsv(folder.path("out.csv")).at(0);
        QVERIFY(row.gridX == 9U && row.comment == "=odd" && row.input == "data.csv:age" && !row.seed);
    }

    void quotesSpeedUpsAgainstTheHostAndGainsAlongALadder() {
        const Outcome outcome =
            run("run --device 0 --device host --case copy --variant all --size 1000 --csv ladder.csv");
        VERIFY_CONTAINS(outcome.output, "Gain");
        const std::vector<Result> rows = readResultsCsv(folder.path("ladder.csv"));
        QCOMPARE(rows.size(), 5U);
        QCOMPARE(rows[0].device, "host");
        QVERIFY(rows[0].hostSpeedup == 1 && rows[1].hostSpeedup > 0 && !rows[1].gain);
        QVERIFY(rows[4].hostSpeedup > 0 && rows[4].gain > 0 && rows[4].gainOver == rows[3].variant);
        QCOMPARE(rows[4].message, ""); // It would say so if a paired run had failed.
        QCOMPARE(run("run --device host --size 1000", false).status, 0);
    }

    void autoIsARungEvenBesideItsUsualChoice() {
        const QString table =
            QString::fromStdString(run("run --case reduce --variant auto,blocked --size 1000").output);
        QVERIFY(table.contains("Gain") && table.count("×") == 1);
    }

    void badUsageGetsOneMessage_data() {
        QTest::addColumn<QString>("cause");
        QTest::newRow("") << "give a command";
        QTest::newRow("run --fast") << "--fast";
        QTest::newRow("run --case sort") << "choose from square";
        QTest::newRow("run --variant quick") << "--variant";
        QTest::newRow("run --type f16") << "--type";
        QTest::newRow("run --size 2^41") << "limit";
        QTest::newRow("run --bins 0") << "--bins";
        QTest::newRow("run --range=5:1") << "LO must be below HI";
        QTest::newRow("run --grid 64 --group 128") << "GroupX (128) is above GridX";
        QTest::newRow("run --samples 5 --duration 1") << "give one";
        QTest::newRow("run --timeout 0") << "--timeout";
        QTest::newRow("run --input missing.npy") << "missing.npy";
        QTest::newRow("run --dump x.npy") << "one job";
        QTest::newRow("run --csv missing/r.csv") << "cannot write";
        QTest::newRow("dispatch missing") << "cannot read missing";
    }

    void badUsageGetsOneMessage() {
        QFETCH(const QString, cause);
        const Outcome outcome = run(QTest::currentDataTag());
        QCOMPARE(outcome.status, 2);
        QCOMPARE(outcome.output, "");
        VERIFY_CONTAINS(outcome.errors, cause.toStdString());
    }

    void aDispatchFileNamesItsVariantWithOrWithoutTheCase() {
        const std::string launch = "Variant B\ngrid_size (64)\ngroup_size (64)\nwave_size 1\nvariant ";
        for (const char* variant : {"blelloch", "scan:blelloch"}) {
            std::ignore = folder.write("v.dispatch", launch + variant);
            const Outcome outcome = run("run --dispatch v.dispatch --size 99 --samples 1 --csv -");
            QCOMPARE(parseResultsCsv(outcome.output).at(0).variant, "blelloch");
        }
        std::ignore = folder.write("v.dispatch", launch + "scan:nope");
        for (const char* command : {"dispatch v.dispatch", "run --dispatch v.dispatch"}) {
            VERIFY_CONTAINS(run(command).errors, "v.dispatch: \"scan:nope\" is not a variant");
        }
    }

    void aLessonMakesTheRecordingThatItNames() {
        std::ignore = folder.write("l.toml", "recording = 'l.csv'\n[[steps]]\ntitle = 't'\n"
                                             "runs = [{ name = 'r', case = 'copy', size = '99' }]\n");
        VERIFY_CONTAINS(run("lesson l.toml").errors, "cannot read l.csv");
        QCOMPARE(run("lesson l.toml --csv l.csv").status, 0);
        QCOMPARE(run("lesson l.toml").status, 0);
    }

    void exitStatusTellsHowItWent() {
        std::ignore =
            folder.write("lazy.cl", "kernel void transform(global T* in, global T* out, ulong n) {}");
        QCOMPARE(run("run --device BESTCPU --case square --size 10 --source lazy.cl").status, 1);
        QCOMPARE(run("run --case square --size 10 --group 1M").status, 1);
        QCOMPARE(run("run --case square --size 10 --group 1,1M").status, 0);
        QCOMPARE(run("run --device nothing-like-it").status, 3);
        const Outcome driverless = run("run", false);
        QCOMPARE(driverless.status, 3);
        VERIFY_CONTAINS(driverless.errors, "pocl-opencl-icd");
    }

    void interruptKeepsFinishedRows() {
        QProcess process;
        start(process, "run --case copy --size 1..2^20 --duration 1 --csv cut.csv");
        QVERIFY(process.waitForReadyRead(patienceMs));
        kill(static_cast<pid_t>(process.processId()), SIGINT);
        QVERIFY(process.waitForFinished(patienceMs));
        QCOMPARE(process.exitCode(), 1);
        const std::vector<Result> rows = readResultsCsv(folder.path("cut.csv"));
        VERIFY_STATUS(rows.at(0), Status::Passed);
        VERIFY_STATUS(rows.back(), Status::Cancelled);
    }

    void theWindowRunsUnattendedAndReopensWithoutADriver() {
        QCOMPARE(
            run("--case copy --size 1000 --run --csv w.csv --screenshot w.png", true, "kernelscope").status,
            0);
        VERIFY_STATUS(readResultsCsv(folder.path("w.csv")).at(0), Status::Passed);
        QCOMPARE(run("w.csv --screenshot again.png", false, "kernelscope").status, 0);
        QCOMPARE(folder.read("again.png").substr(1, 3), "PNG");
        QCOMPARE(run("--size many --screenshot w.png", true, "kernelscope").status, 2);
    }
};

KERNELSCOPE_SUITE(CliTest)
#include "cli_test.moc"
