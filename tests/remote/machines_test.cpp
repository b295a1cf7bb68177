// Several machines at once. `env` is a launcher that stays on this one.

#include "model/device_selection.hpp"
#include "remote_fixture.hpp"
#include "runs/run_options.hpp"
#include "support/worker_runs.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class MachinesTest : public RemoteFixture {
    Q_OBJECT

    static std::vector<DeviceInfo> twoDevices() {
        return selectDevices(listDevices({{"env ONE=1"}, {"env TWO=2"}}).devices, "0");
    }

private slots:
    void initTestCase() { useFaultyDriver(""); }

    void aCommandIsSplitWithoutAShell() {
        using Words = std::vector<std::string>;
        constexpr auto awkwardCommand = "  ssh -o 'A b' \"c \\\"d\\\" \\e\" f\\ g '' $(x);~ ";
        QCOMPARE(splitWords(awkwardCommand), (Words{"ssh", "-o", "A b", "c \"d\" \\e", "f g", "", "$(x);~"}));
        VERIFY_CONTAINS(thrownBy([] { routesOf({"ssh 'gpu1"}, {}); }), "never closed");
        VERIFY_CONTAINS(thrownBy([] { routesOf({"a", "b", "c"}, {"x", "y"}); }), "once for each");
        QCOMPARE(Route{"srun"}.commandFor("/a b/w"), (Words{"srun", "/a b/w"}));
        QCOMPARE(Route{"ssh h"}.commandFor("~/a b/w"), (Words{"ssh", "h", "~/'a b/w'"}));

        QCOMPARE(run("devices --launcher \"true; touch made\"").status, 3);
        QVERIFY(!QFileInfo::exists(pathOf("made")));
    }

    void noFileCanNameALauncher() {
        std::ignore = folder.write("j.toml", "launcher = 'touch made'\n");
        VERIFY_CONTAINS(run("run j.toml").errors, "\"launcher\" is not a key");
        std::ignore = folder.write(
            "l.toml", "[[steps]]\ntitle = 't'\n[[steps.runs]]\nname = 'r'\nlauncher = 'touch made'\n");
        VERIFY_CONTAINS(run("lesson l.toml").errors, "\"launcher\" is not a key");
        Result row = Result::of(quickJob("copy", "auto", ElementType::I32, 1), describedGpu());
        row.parameters = {{"launcher", "evil"}, {"worker", "evil"}};
        QVERIFY(toCommandLine(optionsToRepeat(row, {})).find("evil") == std::string::npos);
    }

    void theWorkerIsLookedForOnThePathIfItIsNotWhereItIsHere() {
        for (const char* start : {"exec \"$1\"", "exec tcsh -f -c \"$1\""}) {
            const QString elsewhere = script(
                "elsewhere", fmt::format("case $1 in /*) set -- \"/nowhere$1\";; esac; PATH={}:$PATH; {}",
                                         QCoreApplication::applicationDirPath().toStdString(), start));
            const Outcome outcome = run("devices --launcher " + elsewhere);
            QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        }
    }

    void aMachineThatFailsIsAWarningWhileAnotherRuns() {
        const QString work = "--launcher local --launcher false --case copy --size 100 --samples 1";
        for (const Outcome& outcome :
             {run("run " + work), run("--run --screenshot w.png " + work, true, "kernelscope")}) {
            QCOMPARE(outcome.status, 0);
            VERIFY_CONTAINS(outcome.errors, "warning: \"false\" did not start a worker");
        }
    }

    void aSelectorPicksOnEachMachineOrOnOne() {
        std::vector<DeviceInfo> devices(3, describedGpu());
        devices[0].name = "Xeon @ 2GHz";
        std::tie(devices[1].route, devices[1].host) = std::pair(Route{"ssh a"}, "a.lab");
        std::tie(devices[2].route, devices[2].host) = std::pair(Route{"ssh b"}, "b");
        QCOMPARE(selectDevices(devices, std::vector<std::string>{"0", "BESTGPU"}).size(), 3U);
        QCOMPARE(selectDevices(devices, "described").size(), 2U);
        QCOMPARE(selectDevices(devices, "described@A").at(0).host, "a.lab");
        QCOMPARE(selectDevices(devices, "@local").at(0).name, "Xeon @ 2GHz");
        QCOMPARE(selectDevices(devices, "xeon @ 2ghz").size(), 1U);
        VERIFY_CONTAINS(thrownBy<NoDeviceError>([&] { selectDevices(devices, "xeon@b"); }),
                        "Described GPU on b");
    }

    void machinesOfOneHostTakeTurns() {
        const std::vector<DeviceInfo> devices = twoDevices();
        const std::vector jobs(3, quickJob("copy", "auto", ElementType::I32, 100));
        JobQueue queue;
        std::string events;
        connect(&queue, &JobQueue::jobStarted, this, [&] { events += '('; });
        connect(&queue, &JobQueue::jobFinished, this,
                [&](const Result& row) { events += row.gbPerS ? ')' : '!'; });
        queue.start({{devices.at(0), jobs}, {devices.at(1), jobs}});
        QCOMPARE(queue.jobCount(), 6U);
        QVERIFY(QSignalSpy(&queue, &JobQueue::finished).wait(patienceMs));
        QCOMPARE(events, "()()()()()()");
    }

    // The first machine's job never ends, so the second's row can only come beside it.
    void machinesOfTwoHostsRunAtOnce() {
        std::vector<DeviceInfo> devices = twoDevices();
        devices.at(1).host = "another";
        const Job quick = quickJob("copy", "auto", ElementType::I32, 100);
        Job endless = quick;
        endless.method = {.durationSeconds = 1e6};
        JobQueue queue;
        std::vector<Status> statuses;
        connect(&queue, &JobQueue::jobFinished, this,
                [&](const Result& row) { statuses.push_back(row.status); });
        const QSignalSpy finished(&queue, &JobQueue::finished);
        queue.start({{devices[0], {endless, quick}}, {devices[1], {quick}}});
        QTRY_COMPARE_WITH_TIMEOUT(statuses.size(), 1U, patienceMs);
        QVERIFY(queue.isRunning());
        queue.cancel();
        QVERIFY(statuses == (std::vector{Status::Passed, Status::Cancelled}) && finished.size() == 1);

        // Nothing holds the two links any more.
        QVERIFY(leavesNoWorker());
    }

    void tuningAndSummariesWorkThereToo() {
        const Outcome tuned =
            run(QString("tune --launcher env --launcher local --size 99 --group 8,16 --items 1") + quickJobs);
        QVERIFY2(tuned.status == 0, tuned.errors.c_str());
        QCOMPARE(QByteArray::fromStdString(tuned.output).count("Winner:"), 2);
        VERIFY_CONTAINS(run("summary --launcher env --device host").output, "GB/s");
    }
};

KERNELSCOPE_SUITE(MachinesTest)
#include "machines_test.moc"
