// Recording a program, and reporting on it.

#include "recording/program_findings.hpp"
#include "recording/recording_reader.hpp"
#include "recording/time_use.hpp"
#include "support/recording_fixture.hpp"

#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <numeric>

using namespace kernelscope;
using namespace kernelscope::test;

class RecordTest : public RecordingFixture {
    Q_OBJECT

private slots:
    void cleanup() { inChild = {}; }

    void theProgramBehavesAsWithoutIt() {
        for (const char* habit : {"ask", "add 7", "unknown-habit"}) {
            const Outcome plain = alone(habit);
            const Outcome recorded = record(habit);
            QCOMPARE(recorded.output, plain.output);
            QCOMPARE(recorded.status, plain.status);
        }
        QCOMPARE(run(R"(record -o a.ksr -- printf %s/ [a,b] -- --help """q""")").output,
                 R"([a,b]/--/--help/"q"/)");
    }

    void allIsCountedOnOneClock() {
        QCOMPARE(record("stream 20").status, 0);
        const QJsonDocument json = report();
        QVERIFY(json["complete"].toBool());
        QCOMPARE(launchesOf("add"), 20);
        QCOMPARE(entryOf(json["transfers"], "direction", "upload")["bytes"].toInt(), 20 * 65536);
        QCOMPARE(entryOf(json["transfers"], "direction", "download")["count"].toInt(), 21);

        // A blocking transfer happens within its call. The slack is for the drift between the clocks.
        const Recording recording = readRecording(folder.path("a.ksr"));
        for (const Activity& activity : recording.activities) {
            QVERIFY(!activity.blocks || (activity.isTimed && activity.work.start >= activity.call.start &&
                                         activity.work.end <= activity.call.end + 1000));
        }
        const TimeUse use = timeUseOf(recording);
        QVERIFY(std::abs(std::reduce(use.partsUs.begin(), use.partsUs.end()) - use.range.microseconds()) <
                0.01);
        QVERIFY(use.partsUs[TimeUse::Kernels] > 0 && use.partsUs[TimeUse::Builds] > 0);
    }

    void childrenAndThreadsAreRecordedToo() {
        std::ignore = folder.write("both.sh", "\"$1\" threads 3000 & cd / && \"$1\" add 5; wait");
        QCOMPARE(run("record -o a.ksr -- sh both.sh \"" + sample() + '"').status, 0);
        const Recording recording = readRecording(folder.path("a.ksr"));
        QVERIFY(recording.gaps.empty() && recording.processes.size() == 2 && recording.threads.size() == 3);
        QCOMPARE(launchesOf("add"), 6005);
    }

    void whatHadFinishedSurvives_data() {
        QTest::addColumn<int>("status");
        QTest::newRow("abort") << -1;
        QTest::newRow("kill") << -1;
        QTest::newRow("_exit") << 7;
        QTest::newRow("no-finish") << 0;
    }

    void whatHadFinishedSurvives() {
        QFETCH(const int, status);
        const Outcome outcome = record(QTest::currentDataTag() + QString(" 100"));
        QCOMPARE(outcome.status, status);
        VERIFY_CONTAINS(outcome.errors, "incomplete");
        QCOMPARE(report()["complete"], false);
        QCOMPARE(timeUseOf(readRecording(folder.path("a.ksr"))).kernels.at(0).timedCount, 100U);
    }

    void anExitFromASignalHandlerNeverHangs() {
        for (int round = 0; round < 6; ++round) {
            QCOMPARE(record("alarm").status, 5);
        }
    }

    void aChildThatOutlivesTheProgramIsAGap() {
        std::ignore = folder.write("script", "sleep 1 >/dev/null 2>&1 & exit 3");
        QFile::setPermissions(QString::fromStdString(folder.path("script")),
                              QFile::ReadOwner | QFile::ExeOwner);
        inChild = [] { std::ignore = std::signal(SIGCHLD, SIG_IGN); };
        const Outcome outcome = run("record -o a.ksr -- ./script");
        QCOMPARE(outcome.status, 3);
        VERIFY_CONTAINS(outcome.errors, "left other processes running");
    }

    void aFileThatCannotGrowStopsOnlyTheRecording() {
        // The launches alone must overfill the file, since a slow driver delivers their timings last.
        const std::string expected = alone("tiny 200000").output;
        inChild = [] {
            const rlimit limit{3 * MiB, 3 * MiB}; // PoCL writes files of its own.
            setrlimit(RLIMIT_FSIZE, &limit);
        };
        QFile::remove(folder.path("a.ksr").c_str());
        const Outcome outcome = record("tiny 200000");
        QVERIFY2(outcome.status == 0 && outcome.output == expected, outcome.errors.c_str());
        VERIFY_CONTAINS(outcome.errors, "stopped early");
        QVERIFY(launchesOf("add") > 5000 && launchesOf("add") < 200000);
    }

    void aRecordingThatIsCutShortOrComesSecondReplacesNone() {
        QCOMPARE(record("add 3", "kept.ksr").status, 0);
        QProcess first;
        start(first, "record -o kept.ksr -- \"" + sample() + "\" linger 5");
        QVERIFY(first.waitForReadyRead(patienceMs)); // The program prints once it has made its launches.
        VERIFY_CONTAINS(record("add 7", "kept.ksr").errors, "another run was writing");
        first.terminate();
        QVERIFY(first.waitForFinished(patienceMs));
        for (const auto& [file, launches] :
             {std::pair("kept.ksr", 3), {"kept-2.ksr", 5}, {"kept-3.ksr", 7}}) {
            QCOMPARE(entryOf(report(file)["kernels"], "name", "add")["launches"].toInt(), launches);
        }
    }

    void aRecordingNeverReplacesAPipe() {
        const std::string pipe = folder.path("pipe");
        QCOMPARE(mkfifo(pipe.c_str(), S_IRWXU), 0);
        VERIFY_CONTAINS(record("add 3", "pipe").errors, "not an ordinary file");
        QVERIFY(std::filesystem::is_fifo(pipe));
    }

    void tinyLaunchesAreAllCountedAndFairlySampled() {
        // Every 16th launch takes twice as long. A sample in step with that would be far off.
        constexpr int launches = 48'000;
        constexpr double totalUs = launches * 17.0 / 16;
        for (const bool timesAll : {false, true}) {
            const QString verb = timesAll ? "record --time-all -o a.ksr" : "record -o a.ksr";
            QCOMPARE(underFaults(verb, fmt::format("uneven {}", launches), "time8=100|time16=200").status, 0);
            const QJsonDocument json = report();
            const QJsonObject kernel = entryOf(json["kernels"], "name", "add");
            QCOMPARE(kernel["launches"].toInt(), launches);
            QCOMPARE(json["gaps"].toArray(), QJsonArray());
            QCOMPARE(json["estimated"].toBool(), !timesAll);
            QVERIFY(std::abs((10 * kernel["total_us"].toDouble() / totalUs) - 1) < 0.05);
            QCOMPARE(run("report a.ksr").output.find('~') == std::string::npos, timesAll);
        }
    }

    void timesThatCannotBeTrueAreLeftOut() {
        QCOMPARE(underFaults("record -o a.ksr", "add 3", "clock=constant").status, 0);
        VERIFY_CONTAINS(run("report a.ksr").output, "stands still");
        QVERIFY(entryOf(report()["kernels"], "name", "add")["median_us"].isNull());

        QCOMPARE(underFaults("record -o a.ksr", "add 3", "clock=unstarted").status, 0);
        VERIFY_CONTAINS(run("report a.ksr").output, "aborted");
        QCOMPARE(report()["summary"]["kernels_us"].toDouble(), 0.0);
    }

    void workThroughAnExtensionIsAGapAndNoFinding() {
        QCOMPARE(underFaults("record -o a.ksr", "extension 30", "").status, 0);
        VERIFY_CONTAINS(run("report a.ksr").output, "not recorded: clEnqueueCopyFAKE");
        QVERIFY(entryOf(report()["findings"], "kind", "wait_after_launch").isEmpty());
    }

    void aStrictComparisonFailsACrashAndNewFailedCalls() {
        QVERIFY(record("add 9", "old.ksr").status == 0 && record("abort 3", "crashed.ksr").status != 0 &&
                record("retry 9", "failing.ksr").status == 0);
        QCOMPARE(run("compare --strict old.ksr old.ksr").status, 0);
        QCOMPARE(run("compare --strict failing.ksr failing.ksr").status, 0);
        for (const QString format : {"", "--json", "--markdown"}) {
            const Outcome outcome = run("compare --strict old.ksr crashed.ksr " + format);
            QCOMPARE(outcome.status, 1);
            VERIFY_CONTAINS(outcome.output, "Aborted");
            QVERIFY(outcome.errors.find("faster") == std::string::npos);
        }
        VERIFY_CONTAINS(run("compare --strict old.ksr failing.ksr").errors, "1 with new failed calls");
    }

    void aLaunchAndItsWaitTakeUnder64Bytes() {
        QCOMPARE(record("waits 20000").status, 0);
        QVERIFY(folder.read("a.ksr").size() < 64 * 20000);
    }

    void aCutOrDamagedFileGivesWhatIsWhole() {
        QCOMPARE(record("add 5000").status, 0);
        const std::string whole = folder.read("a.ksr");
        std::string damaged = whole;
        damaged[ksr::chunkBytes + 30000] ^= 1;
        for (const std::string& bytes : {whole.substr(0, ksr::chunkBytes + 30000), damaged}) {
            std::ignore = folder.write("a.ksr", bytes);
            QCOMPARE(report()["complete"], false);
            QVERIFY(launchesOf("add") > 500 && launchesOf("add") < 5000);
        }
        std::string newer = whole;
        newer[8] = ksr::version + 1;
        for (const auto& [bytes, message] :
             {std::pair(whole.substr(0, 20), "cut off"), {newer, "version 3"}, {"a,b", "not a recording"}}) {
            std::ignore = folder.write("a.ksr", bytes);
            const Outcome outcome = run("report a.ksr");
            QCOMPARE(outcome.status, 2);
            VERIFY_CONTAINS(outcome.errors, message);
        }
        QFile::remove(QString::fromStdString(folder.path("a.ksr")));
    }

    void mistakesAreNamedAndDestroyNothing() {
        VERIFY_CONTAINS(run("record -o a.ksr -- true").errors, "never reached an OpenCL driver");
        const std::string earlier = folder.read("a.ksr");
        QCOMPARE(run("record -o a.ksr -- no-such-program").status, 127);
        QCOMPARE(folder.read("a.ksr"), earlier);
        VERIFY_CONTAINS(run("record true").errors, "put -- before");
        std::ignore = folder.write("mine.c", "precious");
        QCOMPARE(record("add", "mine.c").status, 2);
        QCOMPARE(run("report a.ksr --csv mine.c").status, 2);
        QCOMPARE(folder.read("mine.c"), "precious");
    }

    void aLoaderWithoutLayersIsPassedOver() {
        QDir().mkpath(QString::fromStdString(folder.path("cuda")));
        QVERIFY(QFile::copy(BROKEN_DRIVER, QString::fromStdString(folder.path("cuda/libOpenCL.so.1"))));
        const QByteArray usual = qgetenv("LD_LIBRARY_PATH");
        const auto restore = qScopeGuard([&] { qputenv("LD_LIBRARY_PATH", usual); });
        qputenv("LD_LIBRARY_PATH", QByteArray::fromStdString(folder.path("cuda")));
        QCOMPARE(record("add 3").status, 0);
        QCOMPARE(launchesOf("add"), 3);

        SKIP_WITHOUT_SIMULATOR(); // It is the second driver.
        // Such a loader takes drivers from this variable, and keeps their order.
        std::ignore = folder.write("cuda/libOpenCL.so.1", "OCL_ICD_FILENAMES");
        const auto forget = qScopeGuard([] { qunsetenv("OCL_ICD_FILENAMES"); });
        for (const auto& [drivers, platforms] :
             {std::pair(OCLGRIND_ICD ":libpocl.so.2", "Oclgrind\nPortable"),
              {"libpocl.so.2:" OCLGRIND_ICD, "Language\nOclgrind"}}) {
            qputenv("OCL_ICD_FILENAMES", drivers);
            VERIFY_CONTAINS(record("platforms").output, platforms);
        }
        qputenv("OCL_ICD_FILENAMES", OCLGRIND_ICD ":/." OCLGRIND_ICD);
        QCOMPARE(record("platforms").output, "Oclgrind\n");
    }

    // The program's loader is the last on the library path, as one that it finds by RUNPATH would be.
    void aProgramKeepsItsOwnLoader() {
        QVERIFY(QDir().mkpath(folder.path("own").c_str()) &&
                QFile::copy(OPENCL_LOADER, folder.path("own/libOpenCL.so.1").c_str()));
        const Outcome outcome = underFaults("record -o a.ksr", "add", "",
                                            "export LD_DEBUG=libs LD_LIBRARY_PATH=$LD_LIBRARY_PATH:$PWD/own");
        VERIFY_CONTAINS(outcome.errors,
                        "calling init: " + QDir(folder.path("own").c_str()).canonicalPath().toStdString());
        QCOMPARE(launchesOf("add"), 1);
    }

    void eachFindingHasAProgramThatShowsItAndOneThatDoesNot_data() {
        QTest::addColumn<QString>("shows");
        QTest::addColumn<QString>("doesNot");
        QTest::newRow("wait_after_launch") << "waits 30" << "stream 30";
        QTest::newRow("tiny_launches") << "tiny 3000" << "one-group 120";
        QTest::newRow("tiny_transfers") << "crumbs 200" << "stream 200";
        QTest::newRow("round_trip") << "round-trip 5" << "stream 5";
        QTest::newRow("pageable_memory") << "pageable" << "pinned";
        QTest::newRow("repeated_build") << "rebuild" << "other-build";
        QTest::newRow("few_groups") << "one-group" << "steady";
        QTest::newRow("wasted_lanes") << "narrow" << "steady";
        QTest::newRow("failed_calls") << "fail" << "steady";
    }

    void eachFindingHasAProgramThatShowsItAndOneThatDoesNot() {
        QFETCH(const QString, shows);
        QFETCH(const QString, doesNot);
        for (const QString& habit : {shows, doesNot}) {
            QCOMPARE(record(habit).status, 0);
            // Two of the findings need a device like a graphics card.
            Recording recording = readRecording(folder.path("a.ksr"));
            recording.queues.at(0).hasOwnMemory = true;
            recording.queues.at(0).computeUnits = 8;
            const std::vector<ProgramFinding> findings = findingsOf(recording);
            QCOMPARE(std::ranges::count(findings, QTest::currentDataTag(), &ProgramFinding::kind),
                     habit == shows ? 1 : 0);
            QVERIFY(std::ranges::is_sorted(findings, std::greater(), &ProgramFinding::stakeUs));
        }
    }

    void theExportsAndTheComparisonAgreeWithTheReport() {
        QVERIFY(record("steady 8", "old.ksr").status == 0 && record("steady 8", "a.ksr").status == 0);
        const Outcome outcome = run("report a.ksr --csv a.csv --trace a.json");
        VERIFY_CONTAINS(outcome.output, "grid 16384, group 64");
        VERIFY_CONTAINS(folder.read("a.csv"), "1,kernel,churn,8,");
        const QJsonArray events =
            QJsonDocument::fromJson(QByteArray::fromStdString(folder.read("a.json")))["traceEvents"]
                .toArray();
        for (const char* name : {"churn", "enqueue churn"}) {
            QCOMPARE(std::count_if(events.begin(), events.end(),
                                   [&](const QJsonValue& event) { return event["name"] == name; }),
                     8);
        }
        VERIFY_CONTAINS(run("compare a.ksr a.ksr").output, "+0.0");
        QCOMPARE(record("add 8", "old.ksr").status, 0);
        VERIFY_CONTAINS(run("compare old.ksr a.ksr").output, "only in new  churn");
        QCOMPARE(run("compare a.csv a.ksr").status, 2);
    }
};

KERNELSCOPE_SUITE(RecordTest)
#include "record_test.moc"
