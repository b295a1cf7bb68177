// Platforms and devices that misbehave while they are listed.

#include "formats/results_csv.hpp"
#include "model/device_selection.hpp"
#include "support/cli_fixture.hpp"
#include "support/worker_runs.hpp"

#include <QDir>

using namespace kernelscope;
using namespace kernelscope::test;

class DiscoveryTest : public CliFixture {
    Q_OBJECT

    void registerBrokenDriver(const char* kind, bool isAlone) {
        const std::string vendors = isAlone ? "alone" : "beside";
        QDir().mkpath(QString::fromStdString(folder.path(vendors)));
        std::ignore = folder.write(vendors + "/broken.icd", BROKEN_DRIVER "\n");
        if (!isAlone) {
            QFile::copy("/etc/OpenCL/vendors/pocl.icd",
                        QString::fromStdString(folder.path(vendors + "/pocl.icd")));
        }
        qputenv("OCL_ICD_VENDORS", folder.path(vendors).c_str());
        qputenv("KERNELSCOPE_BROKEN_DRIVER", kind);
    }

private slots:
    void init() { useFaultyDriver(""); }

    void aGoodPlatformIsUsedBesideABadOne_data() {
        QTest::addColumn<QString>("warning");
        QTest::newRow("empty") << "";
        QTest::newRow("failing") << "platform \"Broken\" is left out: the host is out of memory";
        QTest::newRow("crashing") << "broken.icd is left out: the worker crashed (Segmentation fault)";
        QTest::newRow("hanging") << "broken.icd is left out: it gave no answer";
    }

    void aGoodPlatformIsUsedBesideABadOne() {
        QFETCH(const QString, warning);
        registerBrokenDriver(QTest::currentDataTag(), false);
        const Outcome outcome = run("run --device all --case copy --size 100 --csv -");
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        QCOMPARE(parseResultsCsv(outcome.output).size(), 2U);
        VERIFY_CONTAINS(outcome.errors, warning.toStdString());
        QCOMPARE(outcome.errors.find("warning") == std::string::npos, warning.isEmpty());
    }

    void aDriverGetsItsOwnLibrariesIfTheyAreNewer_data() {
        QTest::addColumn<QString>("library");
        QTest::addColumn<QString>("fileName");
        QTest::addColumn<bool>("isUsed");
        QTest::newRow("newer") << TBB_LIBRARY << "libtbb.so.12.999" << true;
        QTest::newRow("older") << TBB_LIBRARY << "libtbb.so.12.1" << false;
        QTest::newRow("of unknown age") << TBB_LIBRARY << "libtbb.so.12" << true;
        QTest::newRow("too old") << OLD_TBB << "libtbb.so.12" << false;
    }

    void aDriverGetsItsOwnLibrariesIfTheyAreNewer() {
        QFETCH(const QString, library);
        QFETCH(const QString, fileName);
        QFETCH(const bool, isUsed);
        const Folder installed;
        std::filesystem::copy_file(BROKEN_DRIVER, installed.path("driver.so"));
        std::filesystem::copy_file(library.toStdString(), installed.path(fileName.toStdString()));
        if (fileName != "libtbb.so.12") {
            std::filesystem::create_symlink(fileName.toStdString(), installed.path("libtbb.so.12"));
        }
        // The driver that is registered after it has the system's oneTBB, and is always left out.
        registerBrokenDriver("needy", false);
        const std::string registration = folder.write("beside/a.icd", installed.path("driver.so") + '\n');
        const Outcome outcome = run("run --device all --case copy --size 100");
        std::filesystem::remove(registration);
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        QCOMPARE(QString::fromStdString(outcome.errors).count("is left out"), isUsed ? 1 : 2);
    }

    void withoutAGoodOneTheHostStillRuns() {
        registerBrokenDriver("crashing", true);
        const Outcome outcome = run("devices");
        QCOMPARE(outcome.status, 3);
        VERIFY_CONTAINS(outcome.errors, "broken.icd is left out");
        QCOMPARE(run("run --device host --case copy --size 100").status, 0);
    }

    void anErrorAtEachQueryIsToldOrDoesNoHarm() {
        qputenv("KERNELSCOPE_FAULT_LOG", folder.path("calls").c_str());
        const DeviceList whole = listDevices();
        int place = 0;
        do {
            std::ignore = folder.write("calls", "");
            useFaultyDriver(fmt::format("error={}", ++place));
            const DeviceList list = listDevices();
            QVERIFY2(list.devices.size() == whole.devices.size() ||
                         list.problem().find("out of") != std::string::npos,
                     folder.read("calls").c_str());
        } while (!folder.read("calls").empty());
        QVERIFY(place > 25);
    }

    void namesAreTrimmedAndTypesAreBits() {
        useFaultyDriver("name0=  Card, \"rev. B\"  |type0=3|name1==SUM(A1)|type1=5");
        const std::vector<DeviceInfo> devices = listDevices().devices;
        QCOMPARE(selectDevices(devices, "BESTCPU").at(0).name, "Card, \"rev. B\"");
        QCOMPARE(selectDevices(devices, "").at(0).name, "=SUM(A1)");
        QCOMPARE(devices[1].typeName(), "GPU");

        const Outcome outcome = run("run --device all --case copy --size 100 --csv -");
        VERIFY_CONTAINS(outcome.output, ",'=SUM(A1),");
        const std::vector<Result> rows = parseResultsCsv(outcome.output);
        QVERIFY(rows.at(0).device == devices[0].name && rows.at(1).device == devices[1].name);
    }

    void twoDevicesOfOneNameStayApart() {
        useFaultyDriver("name0=Twin|name1=Twin");
        const Outcome byName = run("run --device twin");
        QCOMPARE(byName.status, 3);
        VERIFY_CONTAINS(byName.errors, "pick one by its number");

        QCOMPARE(run("run --device 1 --case copy --size 100 --csv twins.csv").status, 0);
        QCOMPARE(run("run --device all --case copy --size 100 --csv twins.csv --resume").status, 0);
        const std::vector<Result> rows = readResultsCsv(folder.path("twins.csv"));
        QCOMPARE(rows.size(), 2U);
        QVERIFY(rows[0].deviceIndex == 1U && rows[1].deviceIndex == 0U);
    }

    void anAmdSumoIsNotTheDefault() {
        useFaultyDriver("name0=AMD SUMO|type0=5");
        const std::vector<DeviceInfo> devices = listDevices().devices;
        QCOMPARE(selectDevices(devices, "").at(0).index, 1U);
        QCOMPARE(selectDevices(devices, "SYSTEM:DEFAULT").at(0).name, "AMD SUMO");
    }
};

KERNELSCOPE_SUITE(DiscoveryTest)
#include "discovery_test.moc"
