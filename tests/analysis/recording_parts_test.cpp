// The parts of recording that need no program: records, clocks, lanes, overrides, and what a kernel can see.

#include "jobs/declared_variables.hpp"
#include "jobs/dividing_groups.hpp"
#include "jobs/group_use.hpp"
#include "recording/control/overrides.hpp"
#include "recording/device_clock.hpp"
#include "recording/exports.hpp"
#include "recording/recording_changes.hpp"
#include "recording/recording_reader.hpp"
#include "recording/skipped_launches.hpp"
#include "recording/time_use.hpp"
#include "recording/tracks.hpp"
#include "recording/typical_launch.hpp"
#include "support/support.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

Recording recordingOf(std::initializer_list<TimeSpan> launches) {
    Recording recording{.wallNs = 100'000};
    recording.processes.emplace_back();
    recording.threads.emplace_back();
    recording.queues.emplace_back();
    recording.kernels.push_back({.name = "k", .queue = 0});
    recording.shapes.emplace_back();
    for (const TimeSpan& work : launches) {
        recording.activities.push_back({.work = work, .kind = ksr::Kind::Launch, .isTimed = true});
    }
    return recording;
}

} // namespace

class RecordingPartsTest : public QObject {
    Q_OBJECT

private slots:
    void noCutOrFlippedRecordIsTaken() {
        const ksr::Record record{ksr::Kind::Kernel, {1, 0, UINT64_MAX, 300}, "name"};
        const std::string bytes = record.encoded();
        std::string_view whole = bytes;
        const ksr::Record back = ksr::Record::take(whole).value_or(ksr::Record());
        QVERIFY(back.numbers == record.numbers && back.text == "name" && whole.empty());
        for (std::size_t at = 0; at < bytes.size(); ++at) {
            std::string flipped = bytes;
            flipped[at] ^= 4;
            for (std::string_view broken :
                 {std::string_view(flipped), std::string_view(bytes).substr(0, at)}) {
                QVERIFY(!ksr::Record::take(broken));
            }
        }
    }

    void aRecordingOfTheFirstFormatOpensWhole() {
        const Recording recording = readRecording(SAMPLES "/fuzz/recording/version-1.ksr");
        QCOMPARE(recording.gaps, std::vector<std::string>{"the file is cut off"}); // Its padding is left out.
        QCOMPARE(timeUseOf(recording).kernels.at(0).timedCount, 3U);
        QCOMPARE(recording.commandLine(), "kernelscope-sample-program stream 3");
    }

    void aLateStampDoesNotMoveTheClock() {
        DeviceClock clock;
        clock.addBound(1'000'000, 500); // The driver compiled for a millisecond within this call.
        clock.addBound(1'002'000, 1'002'400);
        clock.settle();
        QVERIFY(std::abs(clock.onHost(1'000'000) - 1'000'400) <= 1);
        QCOMPARE(clock.onHost(2'000'000), 2'000'400);
    }

    void overlappingWorkCountsOnce() {
        Recording recording = recordingOf({{10'000, 30'000}, {20'000, 40'000}});
        recording.activities.push_back({.call = {35'000, 50'000}, .kind = ksr::Kind::Wait});
        QCOMPARE(timeUseOf(recording).partsUs, (std::array<double, 5>{30, 0, 0, 10, 60}));
        const TimeUse part = timeUseOf(recording, TimeSpan{32'000, 45'000});
        QCOMPARE(part.partsUs, (std::array<double, 5>{8, 0, 0, 5, 0}));
        QCOMPARE(part.kernels.at(0).count, 1U);
        const Track queue = tracksOf(recording).back();
        QCOMPARE(queue.busyShare(recording, {0, 100'000}), 0.3);
        QCOMPARE(queue.busyShare(recording, {35'000, 45'000}), 0.5);
    }

    void slowerOrMoreLaunchesAreARegression() {
        const Recording before = recordingOf({{0, 100}, {0, 101}, {0, 102}});
        QCOMPARE(compareRecordings(before, before, 5).at(0).change.kind, ChangeKind::Same);
        QCOMPARE(compareRecordings(before, recordingOf({{0, 120}, {0, 121}, {0, 122}}), 5).at(0).change.kind,
                 ChangeKind::Slower);
        QCOMPARE(compareRecordings(before, recordingOf({{0, 100}, {0, 101}, {0, 101}, {0, 102}}), 5)
                     .at(0)
                     .change.kind,
                 ChangeKind::Slower);
    }

    void eachDeviceAndEachProgramHasItsOwnRowAndPartner() {
        // Two cards of one model run k, and the first also runs another kernel of that name.
        Recording recording = recordingOf({{0, 100}, {0, 200}, {0, 400}});
        recording.queues = {{.device = "GPU"}, {.device = "GPU", .devicePosition = 1}};
        recording.kernels = {{.name = "k", .sourceHash = 1, .queue = 0},
                             {.name = "k", .sourceHash = 2, .queue = 0},
                             {.name = "k", .sourceHash = 1, .queue = 1}};
        recording.shapes = {{0}, {1}, {2}};
        for (std::uint32_t index = 0; index < 3; ++index) {
            recording.activities[index].subject = index;
        }
        std::vector<std::string> titles;
        for (const TimeUse::Row& row : timeUseOf(recording).kernels) {
            titles.push_back(row.title);
        }
        QCOMPARE(titles, (std::vector<std::string>{"k #1 on GPU #2", "k #2 on GPU #1", "k #1 on GPU #1"}));

        // The order in which the programs come up does not matter.
        Recording reordered = recording;
        std::swap(reordered.kernels[0], reordered.kernels[1]);
        std::swap(reordered.shapes[0], reordered.shapes[1]);
        for (const RecordedChange& row : compareRecordings(recording, reordered, 5)) {
            QCOMPARE(row.change.kind, ChangeKind::Same);
        }
    }

    void aSkippedLaunchTakesTheNextTimeUnlessThatIsUnheardOf() {
        Recording recording = recordingOf(
            {{0, 10}, {}, {}, {1000, 1030}, {}, {1040, 9040}, {}, {9100, 9200}, {}, {10000, 17000}, {}});
        for (Activity& launch : recording.activities) {
            launch.isEstimated = launch.work.length() == 0;
            launch.isTimed = !launch.isEstimated;
        }
        recording.activities[7].isOutsideSample = true;
        QCOMPARE(estimateSkippedLaunches(recording), 0U);
        std::vector<std::int64_t> lengths;
        for (const Activity& launch : recording.activities) {
            lengths.push_back(launch.work.length());
        }
        // The first long launch stands in for none, and the second does. The last goes by the one before it.
        QCOMPARE(lengths, (std::vector<std::int64_t>{10, 30, 30, 30, 30, 8000, 7000, 100, 7000, 7000, 7000}));
    }

    void aTypicalLaunchIsNotTheSlowFirstOne() {
        const Recording recording = recordingOf({{0, 9'000'000}, {0, 100'000}, {0, 101'000}, {0, 99'000}});
        QCOMPARE(typicalLaunchOf(recording, [](const Activity&) { return true; })
                     .value_or(TypicalLaunch())
                     .activity,
                 1U);
    }

    void workThatOverlapsGetsRowsOfItsOwnInATrace() {
        const Folder folder;
        writeTrace(folder.path("trace.json"), recordingOf({{0, 20'000}, {10'000, 30'000}, {25'000, 40'000}}));
        const std::string trace = folder.read("trace.json");
        QVERIFY(trace.find(" (2)") != std::string::npos && trace.find(" (3)") == std::string::npos);
    }

    void theExampleIsAWholeRecordingOfVersion2() {
        const Recording recording = readRecording(RESOURCES "/examples/edges.ksr");
        QVERIFY(recording.gaps.empty());
        const TimeUse use = timeUseOf(recording);
        QVERIFY(use.kernels.size() == 4 && use.kernels[0].name == "denoise" &&
                use.kernels[0].timedCount == 30);
    }

    void overridesReadBackAsWritten() {
        const std::vector<Override> overrides{
            {LaunchFilter{"blur", Extent{1280, 720}, "a \"GPU\"", 1, 0xffffffff, {{"/a b.h", 7}}},
             Extent{32, 4}, "a b.cl",
             /*isUnchecked=*/true}};
        QVERIFY(parseOverrides(formatOverrides(overrides)) == overrides);
        VERIFY_CONTAINS(thrownBy([] { parseOverrides("[[kernels]]\nname = 'k'\ngroup = [0]"); }), "line 3");
        VERIFY_CONTAINS(thrownBy([] { parseOverrides("schema = 2"); }), "newer");
    }

    void aKernelSeesItsGroupThroughAnyHelper() {
        const auto sees = [](const std::string& helpers, const std::string& body, const char* options = "") {
            return mayObserveItsGroup(
                {"k.cl",
                 helpers +
                     "\nkernel void other(local int* x) { barrier(0); }\nkernel void k(global int* x) {" +
                     body + '}'},
                options, "k");
        };
        QVERIFY(!sees("", "x[get_global_id(0)] = 1; /* get_local_id */"));
        QVERIFY(
            !sees("#define ID get_global_id(0)\nint twice(int a) { return 2 * a; }", "x[ID] = twice(1);"));
        QVERIFY(sees("", "x[get_group_id(0)] = 1;"));
        QVERIFY(sees("int lane(void) { return get_local_id(0); }\n#define LANE \\\n lane()", "x[LANE] = 1;"));
        QVERIFY(
            sees("#define FN(name) int name(void)\nFN(lane) { return get_local_id(0); }", "x[lane()] = 1;"));
        QVERIFY(sees("typedef local int* Shared;", "Shared s;"));
        QVERIFY(sees("#define GET(what) get_##what(0)", "x[GET(local_id)] = 1;"));
        QVERIFY(sees("", "x[ID] = 1;", "-D A=1 -D ID=get_local_id(0)"));
    }

    void onlyVariablesThatLastBetweenLaunchesAreGlobal() {
        for (const char* source :
             {"global int n;", "int n = 1;", "float table[4] = {1};", "struct S { int a; } s;",
              "kernel void k() { static global int n; }", "void f() {} int n;"}) {
            QVERIFY2(declaresGlobalVariable(source, /*isGlobalByDefault=*/true), source);
        }
        for (const char* source :
             {"constant int n = 1;", "const int n = 1;", "typedef global int* P;",
              "struct S { global int* a; };", "enum { A = 1 };", "int f(global int* x);",
              "#define N global int n;", "kernel void k(global int* x) { global int* y = x; }"}) {
            QVERIFY2(!declaresGlobalVariable(source, /*isGlobalByDefault=*/true), source);
        }
        QVERIFY(!declaresGlobalVariable("int n;", /*isGlobalByDefault=*/false));
    }

    void triedGroupsDivideTheGrid() {
        for (const Extent& grid : {Extent{1280, 720}, Extent{1009}, Extent{1}, Extent{100, 30, 7}}) {
            const std::vector<Extent> groups = dividingGroups(grid, describedGpu());
            QVERIFY(!groups.empty());
            for (const Extent& group : groups) {
                QVERIFY(grid.x % group.x == 0 && grid.y % group.y == 0 && grid.z % group.z == 0 &&
                        group.volume() <= 1024);
            }
        }
    }
};

KERNELSCOPE_SUITE(RecordingPartsTest)
#include "recording_parts_test.moc"
