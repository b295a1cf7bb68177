// Capturing a program's launches as jobs.

#include "base/system.hpp"
#include "recording/control/capture_folder.hpp"
#include "support/recording_fixture.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class CaptureTest : public RecordingFixture {
    Q_OBJECT

private slots:
    void aCapturedLaunchReplaysAndCatchesAWrongEdit() {
        const Outcome outcome = under("capture add:3 --into job", "add 5");
        QVERIFY(outcome.status == 0 && outcome.output == alone("add 5").output);
        VERIFY_CONTAINS(outcome.errors, "128.2 KiB of the program's data");
        const std::string third = folder.read("job/add-x-expected.npy");
        QCOMPARE(third.substr(third.size() - 4), std::string("\3\0\0\0", 4));
        VERIFY_CONTAINS(run("run job/add.toml --samples 1").output, "passed");

        std::ignore = folder.write(
            "job/add.cl",
            QString::fromStdString(folder.read("job/add.cl")).replace("+= step", "= step").toStdString());
        VERIFY_CONTAINS(run("run job/add.toml --samples 1").output, "mismatch");
        VERIFY_CONTAINS(under("capture add --into job", "add").errors, "has been edited");
    }

    void everyKindOfArgumentAndBuildReplays_data() {
        QTest::addColumn<QString>("habit");
        QTest::addColumn<QString>("excerpt");
        QTest::newRow("mixed") << "arguments" << R"({ buffer = "in", offset = 512 })";
        QTest::newRow("linked") << "link" << "linked-include";
        // This launch changes nothing, so its output must start as garbage.
        QTest::newRow("fill:2") << "fill 2" << R"(expect = "fill-x.npy")";
        QTest::newRow("pair:2") << "pair 2" << R"(expect = "pair-y.npy")";
    }

    void everyKindOfArgumentAndBuildReplays() {
        QFETCH(const QString, habit);
        QFETCH(const QString, excerpt);
        const QString launch = QTest::currentDataTag();
        VERIFY_CONTAINS(under("capture --into job " + launch, habit).errors,
                        "with the program's own outputs");
        VERIFY_CONTAINS(folder.read("job/" + launch.section(':', 0, 0).toStdString() + ".toml"),
                        excerpt.toStdString());
    }

    void anOriginalThatDoesNotReproduceBlamesNoEdit() {
        VERIFY_CONTAINS(under("capture address --into job", "address").errors, "does not reproduce");
        VERIFY_CONTAINS(run("run job/address.toml --samples 1").output, "unchecked");
        QCOMPARE(under("capture address --into job", "address").status, 0);
        std::ignore = folder.write("job/address.toml", folder.read("job/address.toml") + "# mine");
        VERIFY_CONTAINS(under("capture address --into job", "address").errors, "has been edited");
    }

    void whatCannotBeCapturedIsNamed() {
        VERIFY_CONTAINS(under("capture fill --into other", "shared").errors, "shared virtual memory");
        VERIFY_CONTAINS(under("capture add:9 --into other", "add 2").errors, "add (2)");
        VERIFY_CONTAINS(under("capture fill --into other", "gated").errors, "user event");
        VERIFY_CONTAINS(underFaults("capture add --into other", "extension", "").errors,
                        "argument 1 comes from an extension");
        QCOMPARE(alone("cache").status, 0);
        VERIFY_CONTAINS(under("capture add --into other", "cache").errors, "cache of binaries");
        QVERIFY(QFile::remove(QString::fromStdString(folder.path("cache"))));
    }

    void aRefusedCallIsNoLaunch() {
        VERIFY_CONTAINS(under("capture add:2 --into retried", "retry 3").errors, "launch 2 of 3");
        VERIFY_CONTAINS(folder.read("retried/add.toml"), "    102,");
    }

    void theDefaultIsALaunchOfTheBusiestShape() {
        QCOMPARE(under("capture churn --into typical", "small-first 3").status, 0);
        VERIFY_CONTAINS(folder.read("typical/churn.toml"), "grid = 16384");
    }

    void aLaunchFromACallbackIsCaptured() {
        VERIFY_CONTAINS(
            underFaults("capture add --into called", "callback", "", "export POCL_MAX_PTHREAD_COUNT=1")
                .errors,
            "with the program's own outputs");
    }

    // The program's first launch gets zeros, so its outputs hold the right answer before it runs.
    void anEditThatForgetsAStoreIsCaught_data() {
        QTest::addColumn<QString>("guard");
        QTest::newRow("whole") << "";
        QTest::newRow("part") << "if (i < 100) { return; }";
    }

    void anEditThatForgetsAStoreIsCaught() {
        QFETCH(const QString, guard);
        const std::string into = QTest::currentDataTag();
        writeKernel("1.cl", guard.toStdString() +
                                "if (x[i] > 0) { y[i] = x[i]; } else { y[i] = get_work_dim() - 1; }");
        VERIFY_CONTAINS(under(QString("capture k:1 --into ") + into.c_str(), "files").errors,
                        "with the program's own outputs");
        edit(into + "/k.cl", "y[i] = get_work_dim() - 1;", "");
        VERIFY_CONTAINS(run(QString("run --samples 1 %1/k.toml").arg(into.c_str())).output, "mismatch");
    }

    void anEditOfAHiddenHeaderIsNotReplaced() {
        const QDir here(folder.path("").c_str());
        QVERIFY(here.mkpath(".venv"));
        std::ignore = folder.write(".venv/one.h", "#define ONE 1");
        writeKernel("1.cl", "y[i] = ONE;",
                    "#include \"" + here.canonicalPath().toStdString() + "/.venv/one.h\"");
        QCOMPARE(under("capture k --into hidden", "files").status, 0);
        edit("hidden/k-include" + here.canonicalPath().toStdString() + "/.venv/one.h", "1", "(1)");
        VERIFY_CONTAINS(under("capture k --into hidden", "files").errors, "has been edited");
    }

    void aLongNameGetsAShortFile() {
        const std::string name(300, 'k');
        QVERIFY(captureStemOf(name).size() < 100 && captureStemOf(name + 'a') != captureStemOf(name + 'b'));
        QCOMPARE(captureStemOf("blur"), "blur");
    }

    void aCaptureThatFailsLeavesTheEarlierOneAndTheUsersFiles() {
        QCOMPARE(under("capture add --into kept", "add").status, 0);
        const auto entries = [this] {
            return QDir(folder.path("kept").c_str())
                .entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot);
        };
        const QStringList before = entries();
        const std::string job = folder.read("kept/add.toml");
        VERIFY_CONTAINS(under("capture add --into kept --timeout 0.000001", "add 2").errors,
                        "cannot be captured");
        QCOMPARE(entries(), before);
        QCOMPARE(folder.read("kept/add.toml"), job);

        std::ignore = folder.write("kept/add-x.npy", "the user's data");
        VERIFY_CONTAINS(under("capture add --into kept", "add").errors, "has been edited");
        QVERIFY(QFile::remove(folder.path("kept/add.toml").c_str()) &&
                QFile::remove(folder.path("kept/add.cl").c_str()));
        VERIFY_CONTAINS(under("capture add --into kept", "add").errors, "is not from a capture");
        QCOMPARE(folder.read("kept/add-x.npy"), "the user's data");
    }

    void aKilledCaptureLeavesNoDataBehind() {
        const QDir temporary(folder.path("temporary").c_str());
        QVERIFY(temporary.mkpath("."));
        QProcess process;
        auto environment = QProcessEnvironment::systemEnvironment();
        environment.insert("TMPDIR", temporary.path());
        process.setProcessEnvironment(environment);
        inChild = startProcessGroup;
        start(process, "capture add --into killed -- \"" + sample() + "\" linger");
        inChild = {};
        QVERIFY(process.waitForReadyRead(patienceMs)); // The program prints once it has made its launch.
        QVERIFY(!temporary.isEmpty());
        VERIFY_CONTAINS(under("capture add --into killed", "add").errors, "another process is capturing");

        signalGroup(process.processId(), /*mayTidyUp=*/false);
        QVERIFY(process.waitForFinished(patienceMs));
        QTRY_VERIFY_WITH_TIMEOUT(temporary.isEmpty() && QDir(folder.path("killed").c_str()).isEmpty(),
                                 patienceMs);
        QCOMPARE(under("capture add --into killed", "add").status, 0);
    }
};

KERNELSCOPE_SUITE(CaptureTest)
#include "capture_test.moc"
