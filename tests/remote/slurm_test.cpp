// Workers behind a real Slurm of one node, which has a key and a configuration of its own.

#include "formats/npy.hpp"
#include "remote_fixture.hpp"

#include <QDir>

using namespace kernelscope;
using namespace kernelscope::test;

class SlurmTest : public RemoteFixture {
    Q_OBJECT

    static bool queueBecomes(const QByteArray& states) {
        return QTest::qWaitFor([&] { return outputOf("squeue", {"--noheader", "--format=%T"}) == states; },
                               60'000);
    }

    [[nodiscard]] qsizetype allocations() const {
        return QByteArray::fromStdString(folder.read("slurmctld.log")).count("_slurm_rpc_allocate_resources");
    }

    /// Takes the node, and returns the job's number.
    static QByteArray occupy() {
        const QByteArray job =
            outputOf("sbatch", {"--parsable", "--output=/dev/null", "--wrap", "sleep 300"});
        return queueBecomes("RUNNING") ? job : "";
    }

    static bool waitsInQueue(QProcess& process) {
        QByteArray said;
        return QTest::qWaitFor(
            [&] {
                return (said += process.readAllStandardError()).contains("Waiting for \"srun\": srun: job");
            },
            60'000);
    }

private slots:
    void initTestCase() {
        if (mayLack("slurmd")) {
            QSKIP("install slurm-wlm and munge");
        }
        QDir().mkpath(pathOf("state"));
        QDir().mkpath(pathOf("spool"));
        outputOf("mungekey", {"--keyfile", pathOf("munge.key")});
        startServer("munged",
                    {"--foreground", "--force", "--key-file", pathOf("munge.key"), "--socket",
                     pathOf("munge"), "--pid-file", pathOf("munge.pid"), "--seed-file", pathOf("seed")});
        QTRY_VERIFY_WITH_TIMEOUT(QFileInfo::exists(pathOf("munge")), 20'000);

        const std::string configuration = fmt::format(
            "ClusterName=test\nSlurmctldHost=localhost(127.0.0.1)\nSlurmctldPort={0}\nSlurmdPort={1}\n"
            "CommunicationParameters=NoCtldInAddrAny,NoInAddrAny\nSlurmUser={2}\nSlurmdUser={2}\n"
            "AuthInfo=socket={3}munge\nStateSaveLocation={3}state\nSlurmdSpoolDir={3}spool\n"
            "SlurmctldPidFile={3}ctld.pid\nSlurmdPidFile={3}d.pid\nProctrackType=proctrack/"
            "linuxproc\nTaskPlugin=task/none\n"
            "MpiDefault=none\nMailProg=/bin/"
            "true\nSlurmdParameters=config_overrides\nSchedulerParameters=sched_interval=1,batch_sched_delay="
            "0\n"
            "NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=1\nPartitionName=all Nodes=node "
            "Default=yes\n",
            freePort(), freePort(), outputOf("id", {"-un"}).toStdString(), folder.path("") + '/');
        qputenv("SLURM_CONF", folder.write("slurm.conf", configuration).c_str());
        useFaultyDriver("");
        startServer("slurmctld", {"-D"});
        startServer("slurmd", {"-D", "-N", "node"});
        QVERIFY2(QTest::qWaitFor([] { return outputOf("sinfo", {"--noheader", "--format=%t"}) == "idle"; },
                                 60'000),
                 (folder.read("slurmctld.log") + folder.read("slurmd.log")).c_str());
    }

    void cleanup() { QVERIFY(queueBecomes("") && leavesNoWorker()); }

    void oneAllocationListsAndRunsAndCarriesAnyBytes() {
        const auto values = randomValues(ElementType::U8, 5'000'000, 1);
        NpyWriter(folder.path("in.npy")).append(values->view(), values->size());
        const qsizetype before = allocations();
        const Outcome outcome = run(QString("run --launcher srun --input in.npy --dump out.npy") + quickJobs);
        QVERIFY2(outcome.status == 0, (outcome.errors + outcome.output).c_str());
        QVERIFY(folder.read("in.npy") == folder.read("out.npy"));
        QCOMPARE(allocations(), before + 1);
    }

    void waitingInTheQueueIsShownAndIsNoTimeout() {
        const QByteArray blocker = occupy();
        QProcess process;
        start(process, QString("run --launcher srun --device host --size 9 --timeout 2") + quickJobs);
        QVERIFY(waitsInQueue(process));
        QVERIFY(!process.waitForFinished(6000)); // longer than the timeout, and than a listing may take
        outputOf("scancel", {blocker});
        QVERIFY(process.waitForFinished(patienceMs));
        QCOMPARE(process.exitCode(), 0);
    }

    void aWaitCanBeCancelled() {
        const QByteArray blocker = occupy();
        for (const int signal : {SIGINT, SIGKILL}) {
            QProcess process;
            start(process, "run --launcher srun");
            QVERIFY(waitsInQueue(process));
            kill(static_cast<pid_t>(process.processId()), signal);
            QVERIFY(process.waitForFinished(patienceMs));
            QVERIFY(signal == SIGKILL || process.exitCode() == 1);
            QVERIFY(queueBecomes("RUNNING"));
        }
        outputOf("scancel", {blocker});
    }

    void aCancelledAllocationIsNotAskedForAgain() {
        QProcess process;
        start(process, "run --launcher srun --case copy --size 1..999:1 --duration 0.1 --csv c.csv");
        QVERIFY(waitForRows("c.csv", 1));
        const qsizetype before = allocations();
        outputOf("scancel", {"--partition=all"});
        QVERIFY(process.waitForFinished(patienceMs));
        const std::vector<Result> rows = readResultsCsv(folder.path("c.csv"));
        VERIFY_STATUS(rows.front(), Status::Passed);
        VERIFY_CONTAINS(rows.back().message, "was lost");
        QCOMPARE(allocations(), before);
    }

    void aMissingWorkerAndSeveralTasksAreNamed() {
        VERIFY_CONTAINS(run("devices --launcher srun --worker /nowhere/ks-worker").errors,
                        "give the worker's path");
        VERIFY_CONTAINS(run("devices --launcher \"srun --overcommit --ntasks=2\"").errors, "--ntasks=1");
    }

    void theFilesOfTheExampleJobArrayOpenTogether() {
        qputenv("PATH", QCoreApplication::applicationDirPath().toUtf8() + ':' + qgetenv("PATH"));
        const QString example = RESOURCES "/examples/sweep.sbatch";
        outputOf("sbatch", {"--wait", "--array=0-1", "--chdir", pathOf(""), example, "--size", "100"});
        std::ignore = folder.write("all.csv", folder.read("square.csv") + folder.read("reduce.csv"));
        QCOMPARE(readResultsCsv(folder.path("all.csv")).size(), 2U);
        QCOMPARE(run("square.csv reduce.csv --report both.html", true, "kernelscope").status, 0);
        VERIFY_CONTAINS(folder.read("both.html"), "reduce");
    }
};

KERNELSCOPE_SUITE(SlurmTest)
#include "slurm_test.moc"
