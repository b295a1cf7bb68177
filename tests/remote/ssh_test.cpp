// Workers behind a real sshd, which has keys and a configuration of its own.

#include "formats/data_file.hpp"
#include "remote_fixture.hpp"

#include <QDir>

using namespace kernelscope;
using namespace kernelscope::test;

class SshTest : public RemoteFixture {
    Q_OBJECT

    int port_ = freePort();

    [[nodiscard]] QString sshWith(const char* key = "key") const {
        return QString("ssh -F %1 -i '%2' gpu1").arg(pathOf("client"), pathOf(key));
    }

    [[nodiscard]] QString launcher(const char* key = "key") const {
        return " --launcher \"" + sshWith(key) + "\" ";
    }

private slots:
    void initTestCase() {
        if (mayLack("sshd")) {
            QSKIP("install openssh-server");
        }
        for (const char* key : {"host_key", "key", "strange key"}) {
            outputOf("ssh-keygen", {"-q", "-t", "ed25519", "-N", "", "-f", pathOf(key)});
        }
        QDir().mkpath("/run/sshd"); // which it needs only as root
        std::ignore = folder.write(
            "server", fmt::format("ListenAddress 127.0.0.1:{}\nHostKey {}\nAuthorizedKeysFile {}\nPidFile "
                                  "none\nStrictModes no\nUsePAM no\n"
                                  "PasswordAuthentication no\nKbdInteractiveAuthentication no\nAcceptEnv *\n",
                                  port_, folder.path("host_key"), folder.path("key.pub")));
        std::ignore = folder.write("known", "gpu1 " + folder.read("host_key.pub"));
        std::ignore = folder.write(
            "client", fmt::format("Host gpu1\nHostName 127.0.0.1\nPort {}\nHostKeyAlias "
                                  "gpu1\nUserKnownHostsFile {}\nBatchMode yes\nIdentitiesOnly yes\n"
                                  "IdentityAgent none\nSendEnv XDG_DATA_HOME OCL_ICD_VENDORS OPENCL_LAYERS "
                                  "KERNELSCOPE_FAULTS *SAN_OPTIONS\n",
                                  port_, folder.path("known")));
        useFaultyDriver("name0=Far away");
        startServer("sshd", {"-D", "-e", "-f", pathOf("server")});
        QVERIFY2(
            QTest::qWaitFor([this] { return folder.read("sshd.log").find("listening") != std::string::npos; },
                            20'000),
            folder.read("sshd.log").c_str());
    }

    void cleanup() { QVERIFY(leavesNoWorker()); }

    void devicesAreListedUnderTheirHost() {
        const Outcome outcome = run("devices --json" + launcher());
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        const QJsonObject device = outcome.json().array().first().toObject();
        QCOMPARE(device["name"], "Far away");
        QCOMPARE(device["host"], QSysInfo::machineHostName());
        QCOMPARE(device["launcher"], sshWith());
    }

    // The remote worker starts in another folder, where these relative paths lead nowhere.
    void usersKernelsAndDataTravel() {
        std::ignore = folder.write("x.txt", "1\n2\n3\n");
        std::ignore = folder.write("factor.h", "#define FACTOR 7\n");
        std::ignore = folder.write(
            "k.cl", "#include \"factor.h\"\nkernel void k(global const int* x, global int* y) {\n"
                    "y[get_global_id(0)] = FACTOR * x[get_global_id(0)]; printf(\"hi\\n\"); }");
        std::ignore = folder.write(
            "j.toml",
            "source = 'k.cl'\nkernel = 'k'\ngrid = 'n'\ngroup = 1\n"
            "arguments = [{type = 'i32', file = 'x.txt'}, {type = 'i32', count = 'n', output = true}]");
        const Outcome outcome = run("run j.toml --samples 1 --dump y.npy" + launcher());
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        VERIFY_CONTAINS(outcome.errors, "hi\nhi\nhi\n");
        const HostArray values = readDataFile(folder.path("y.npy"), "");
        QVERIFY(std::ranges::equal(values.view().as<int>(), std::array{7, 14, 21}));
    }

    void oneLoginOutlastsAKernelThatCrashes() {
        std::ignore = folder.write("c.cl", "kernel void transform(global T* in, global T* out, ulong n) {\n"
                                           "if (n == 1) *(volatile global T*)8 = 1; if (get_global_id(0) < "
                                           "n) out[get_global_id(0)] = in[get_global_id(0)]; }");
        const auto logins = [this] {
            return QByteArray::fromStdString(folder.read("sshd.log")).count("Accepted publickey");
        };
        const qsizetype before = logins();
        const auto rows = parseResultsCsv(
            run(QString("run --source c.cl --size 1,2 --csv -") + quickJobs + launcher()).output);
        VERIFY_STATUS(rows.at(0), Status::Crashed);
        VERIFY_STATUS(rows.at(1), Status::Passed);
        QCOMPARE(logins(), before + 1);
    }

    void aBannerIsNamedAndSkipped() {
        const QString worker =
            script("noisy $(worker)", "echo Welcome to the lab; exec " +
                                          QCoreApplication::applicationDirPath().toStdString() +
                                          "/kernelscope-worker");
        const Outcome outcome = run("devices --worker \"" + worker + '"' + launcher());
        QCOMPARE(outcome.status, 0);
        VERIFY_CONTAINS(outcome.errors,
                        "banner on standard output, which is ignored: \"Welcome to the lab\"");
    }

    void eachFailureToConnectNamesItsCause() {
        const QString older =
            script("older", R"(printf '\0\0\0\25\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\1\0\0\0\1x'; cat >/dev/null)");
        const std::map<QString, const char*> causes{
            {launcher("strange key"), "Permission denied"},
            {launcher() + "--worker /nowhere/ks-worker", "give the worker's path"},
            {launcher() + "--worker " + older, "the worker speaks protocol 1"},
            {" --launcher \"ssh -tt" + sshWith().mid(3) + '"', "leave out ssh -t"},
            {" --launcher \"no-such-ssh gpu1\"", "cannot start no-such-ssh"}};
        for (const auto& [options, cause] : causes) {
            const Outcome outcome = run("run" + options);
            QCOMPARE(outcome.status, 3);
            VERIFY_CONTAINS(outcome.errors, cause);
        }
    }

    void aMachineThatRefusesDoesNotStopAnother() {
        const Outcome outcome =
            run(QString("run --size 9 --csv -") + quickJobs + launcher("strange key") + launcher());
        VERIFY_CONTAINS(outcome.errors, "Permission denied");
        VERIFY_STATUS(parseResultsCsv(outcome.output).at(0), Status::Passed);
    }

    void aDroppedLinkKeepsFinishedRowsAndOtherMachines() {
        const QString recorded = script("recorded", "echo $$ > ssh.pid; exec \"$@\"");
        QProcess process;
        start(process, "run --case copy --size 1..30:1 --duration 0.1 --csv d.csv --launcher \"" + recorded +
                           ' ' + sshWith() + "\" --launcher local");
        QVERIFY(waitForRows("d.csv", 2));
        kill(std::stoi(folder.read("ssh.pid")), SIGKILL);
        QVERIFY(process.waitForFinished(patienceMs));
        QCOMPARE(process.exitCode(), 1);

        const std::vector<Result> rows = readResultsCsv(folder.path("d.csv"));
        const auto lost = std::ranges::find(rows, Status::RuntimeError, &Result::status);
        QVERIFY(lost - rows.begin() >= 2 && rows.end() - lost == 31);
        VERIFY_CONTAINS(lost->message, "was lost");
        VERIFY_CONTAINS(process.readAllStandardError().toStdString(),
                        fmt::format("{} not run because", 29 - (lost - rows.begin())));
        QCOMPARE(std::ranges::count(rows, Status::Passed, &Result::status), std::ssize(rows) - 1);
    }

    void aKilledCommandLineLeavesNothingOverThere() {
        QProcess process;
        start(process, "run --case copy --size 1..99:1 --duration 0.1 --csv k.csv" + launcher());
        QVERIFY(waitForRows("k.csv", 1));
        QVERIFY(folder.workersOfThisHome().size() >= 2); // the relay, and the worker of the device
        process.kill();
        QVERIFY(process.waitForFinished(patienceMs));
    }
};

KERNELSCOPE_SUITE(SshTest)
#include "ssh_test.moc"
