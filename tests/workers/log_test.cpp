// The log of --verbose, as the programs write it.

#include "support/cli_fixture.hpp"

#include <QRegularExpression>
#include <QScopeGuard>

using namespace kernelscope;
using namespace kernelscope::test;

class LogTest : public CliFixture {
    Q_OBJECT

    static constexpr auto squareJob = " --device BESTCPU --case square --variant coalesced --size 512 --grid "
                                      "128 --group 64 --samples 7 --cache warm";

    static qsizetype linesMatching(const Outcome& outcome, const QString& pattern) {
        return QString::fromStdString(outcome.errors).split('\n').filter(QRegularExpression(pattern)).size();
    }

    /// A job file of two launches. `name` is its source's, and `statement` ends its second kernel.
    void writeJob(const std::string& name, const std::string& nameInToml,
                  const std::string& statement) const {
        std::ignore = folder.write(name, "kernel void fill(global int* y) { y[get_global_id(0)] = 1; }\n"
                                         "kernel void bump(global int* y) { y[get_global_id(0)] += 1;\n" +
                                             statement + "\n}");
        std::ignore = folder.write(
            "j.toml", "schema = 2\nsource = \"" + nameInToml +
                          "\"\noptions = '-cl-mad-enable'\n"
                          "[buffers.y]\ntype = 'i32'\ncount = 64\noutput = true\n"
                          "[[launches]]\nkernel = 'fill'\ngrid = 64\ngroup = 8\narguments = ['y']\n"
                          "[[launches]]\nkernel = 'bump'\ngrid = 32\ngroup = 4\narguments = ['y']\n");
    }

private slots:
    void aRunLogsItsWorkerBuildAndLaunch() {
        const Outcome outcome = run(QString("run --verbose --csv -") + squareJob);
        QCOMPARE(outcome.status, 0);
        QCOMPARE(linesMatching(outcome, R"(kernelscope.worker: worker 2: started as process [1-9]\d*: )"), 1);
        QCOMPARE(linesMatching(outcome, "worker 2: query: measure square coalesced f32 512$"), 1);
        QCOMPARE(linesMatching(outcome, "kernelscope.build: worker 2: building square coalesced f32 512, "),
                 1);
        QCOMPARE(linesMatching(outcome, R"(kernelscope.build: worker 2: the build took [\d.]+ )"), 1);
        QCOMPARE(linesMatching(outcome, "kernelscope.launch: "), 1);
        VERIFY_CONTAINS(outcome.errors, "worker 2: launched transform, grid 128, group 64");
        QCOMPARE(linesMatching(outcome, "worker 2: reply: finished, passed, median .*, samples 7"), 1);
        QCOMPARE(linesMatching(outcome, "worker 2: ended"), 1);
        QVERIFY(outcome.output.find("kernelscope.") == std::string::npos);
    }

    void nothingIsLoggedUnlessAskedFor() {
        QCOMPARE(linesMatching(run(QString("run") + squareJob), R"(kernelscope\.|worker \d)"), 0);

        qputenv("QT_LOGGING_RULES", "kernelscope.launch.debug=true");
        qputenv("QT_FORCE_STDERR_LOGGING", "1");
        const auto restore = qScopeGuard([] { qunsetenv("QT_LOGGING_RULES"); });
        const Outcome outcome = run(QString("run") + squareJob);
        QCOMPARE(linesMatching(outcome, "kernelscope.launch: worker 2: launched transform"), 1);
        QCOMPARE(linesMatching(outcome, R"(kernelscope\.)"), 1);
    }

    void theFlagStandsBeforeOrAfterAnyCommand() {
        VERIFY_CONTAINS(run("--verbose devices").errors, "worker 1: query: list the devices");
        const QString help = QString::fromStdString(run("--help").output).section("Subcommands:", 1);
        int commands = 0;
        for (const auto& match : QRegularExpression(R"(\n  ([a-z]+)  )").globalMatch(help)) {
            VERIFY_CONTAINS(run(match.captured(1) + " --help").output, "--verbose");
            ++commands;
        }
        QVERIFY(commands > 20);

        // What follows the dashes belongs to the recorded program.
        QCOMPARE(run("--verbose record -o a.ksr -- printf %s/ [a,b] --verbose").output, "[a,b]/--verbose/");
    }

    void theWindowTakesTheFlag() {
        const Outcome outcome =
            run(QString("--verbose --run --screenshot w.png") + squareJob, true, "kernelscope");
        VERIFY_CONTAINS(outcome.errors, "launched transform, grid 128, group 64");
    }

    void aWorkerOnAnotherMachineIsLogged() {
        const Outcome outcome = run(QString("run --verbose --launcher env") + squareJob);
        QCOMPARE(linesMatching(outcome, R"(worker 1: started as process \d+: env .*kernelscope-worker)"), 1);
        VERIFY_CONTAINS(outcome.errors, "worker 3: started through \"env\"");
        VERIFY_CONTAINS(outcome.errors,
                        "worker 3: reply: running on " + QSysInfo::machineHostName().toStdString());
        VERIFY_CONTAINS(outcome.errors, "worker 3: launched transform, grid 128, group 64");
    }

    void aJobFileLogsItsSourceOptionsAndEachLaunch() {
        writeJob("k.cl", "k.cl", "");
        const Outcome outcome = run("run j.toml --verbose --device BESTCPU --samples 1 --cache warm");
        QCOMPARE(linesMatching(outcome, "building j.toml .* from k.cl@.*options \".*-cl-mad-enable"), 1);
        VERIFY_CONTAINS(outcome.errors, "launched fill+bump, grid 64, group 8");
        VERIFY_CONTAINS(outcome.errors, "then bump, grid 32, group 4");
    }

    void aCrashIsLoggedAndAUsersTextCannotControlTheTerminal() {
        writeJob("k\x1b[2J\u009b.cl", R"(k\u001b[2J\u009b.cl)", "*(volatile global int*)8 = 1;");
        const Outcome outcome = run("run j.toml --verbose --device BESTCPU --samples 1 --cache warm");
        VERIFY_CONTAINS(outcome.errors, "from k [2J .cl@");
        VERIFY_CONTAINS(outcome.errors, "worker 2: lost, the worker crashed");
        QCOMPARE(linesMatching(outcome, R"(kernelscope\..*[\x{1b}\x{9b}])"), 0);
    }
};

KERNELSCOPE_SUITE(LogTest)
#include "log_test.moc"
