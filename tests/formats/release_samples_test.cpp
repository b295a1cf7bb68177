// samples/formats-2 holds the formats that came after those in formats-1: job files of schema 2, recordings
// and overrides. They are as commit 3544c64 wrote them, and heat.toml is an example that it shipped. They
// never change, and must always open. The recording's expected values are those that this commit reported.
// samples/formats-3 adds a recording of version 2, and the keys with which a kernel goes back into its
// program. samples/formats-4 adds a portrait, and results whose rows name their runs.

#include "classroom/conclusions.hpp"
#include "exercises/grades_file.hpp"
#include "formats/files.hpp"
#include "formats/results_file.hpp"
#include "jobs/file/job_toml.hpp"
#include "recording/control/busy_launches.hpp"
#include "recording/control/overrides.hpp"
#include "recording/recording_reader.hpp"
#include "recording/time_use.hpp"
#include "support/support.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class ReleaseSamplesTest : public QObject {
    Q_OBJECT

    using Texts = std::vector<std::string>;

    static std::string pathOf(const std::string& name) { return SAMPLES "/formats-2/" + name; }

    static JobFile jobIn(const std::string& name) {
        return parseJobFile(readTextFile(pathOf(name), MiB), name);
    }

    static Texts textsOf(const std::vector<LocatedText>& entries) {
        Texts texts;
        for (const LocatedText& entry : entries) {
            texts.push_back(entry.text);
        }
        return texts;
    }

    /// Each size or parameter as "NAME=A,B".
    static Texts textsOf(const std::vector<JobAxis>& axes) {
        Texts texts;
        for (const JobAxis& axis : axes) {
            texts.push_back(fmt::format("{}={}", axis.name, fmt::join(axis.values, ",")));
        }
        return texts;
    }

    /// Each buffer as its name, role, type and shape, such as "in input f32 [H,W]".
    static Texts textsOf(const std::vector<JobBuffer>& buffers) {
        Texts texts;
        for (const JobBuffer& buffer : buffers) {
            texts.push_back(fmt::format("{} {} {} [{}]", buffer.name, nameOf(buffer.role), buffer.type.text,
                                        fmt::join(textsOf(buffer.shape), ",")));
        }
        return texts;
    }

    static Texts textsOf(const std::vector<JobArgument>& arguments) {
        Texts texts;
        for (const JobArgument& argument : arguments) {
            texts.push_back(formatJobArgument(argument));
        }
        return texts;
    }

private slots:
    void aDraftedJob() {
        const JobFile job = jobIn("drafted.toml");
        QCOMPARE(textsOf(job.sources), Texts{"stencil.cl"});
        QCOMPARE(job.options.text, "-cl-mad-enable");
        QVERIFY(!job.validatesOutput());
        QCOMPARE(textsOf(job.sizes), (Texts{"W=1024", "H=1024"}));
        QCOMPARE(textsOf(job.parameters), Texts{"SCALE=1,2"});
        QCOMPARE(textsOf(job.buffers), (Texts{"in input f32 [H,W]", "out output f32 [H,W]"}));
        QCOMPARE(job.buffers[0].data.text, "uniform");
        QVERIFY(!job.buffers[1].isFilled());

        QCOMPARE(job.launches.size(), 1U);
        const JobLaunch& launch = job.launches[0];
        QCOMPARE(launch.kernel.text, "smooth");
        QCOMPARE(textsOf(launch.grid), (Texts{"W", "H"}));
        QVERIFY(launch.group.empty());
        QCOMPARE(textsOf(launch.arguments),
                 (Texts{R"("in")", R"("out")", R"("W")", R"("H")", "2", "{ local = 256 }"}));
        // A buffer and a size are both written as a name.
        QCOMPARE(launch.arguments[1].kind, JobArgument::Kind::Buffer);
        QCOMPARE(launch.arguments[2].kind, JobArgument::Kind::Numbers);
    }

    void aCapturedJob() {
        const JobFile job = jobIn("captured.toml");
        QCOMPARE(textsOf(job.sources), Texts{"mixed.cl"});
        QCOMPARE(job.options.text, "-cl-std=CL2.0");
        QCOMPARE(textsOf(job.buffers), (Texts{"in output f32 []", "picture input unorm8 [4,4]"}));
        QCOMPARE(job.buffers[0].file.text, "mixed-in.npy");
        QCOMPARE(job.buffers[0].expect.text, "mixed-in-expected.npy");
        QCOMPARE(job.buffers[1].file.text, "mixed-picture.npy");
        QCOMPARE(job.buffers[1].image.text, "rgba");

        QCOMPARE(job.launches.size(), 1U);
        const JobLaunch& launch = job.launches[0];
        QCOMPARE(launch.kernel.text, "mixed");
        QCOMPARE(textsOf(launch.grid), Texts{"64"});
        QCOMPARE(textsOf(launch.group), Texts{"16"});
        QCOMPARE(textsOf(launch.offset), Texts{"16"});
        QCOMPARE(textsOf(launch.arguments),
                 (Texts{R"("in")", R"({ buffer = "in", offset = 512 })", R"("in")",
                        R"({ bytes = "cdcccc3dfdffffff" })", R"(["1.5", "0.001"])", "{ local = 16 }",
                        "{ null = true }", R"("picture")", R"({ sampler = "clamp nearest" })"}));
    }

    void aJobWithSeveralLaunches() {
        const JobFile job = jobIn("heat.toml");
        QCOMPARE(textsOf(job.sources), Texts{"heat.cl"});
        QCOMPARE(job.reference.text, "heat.py:expected");
        QCOMPARE(job.bytes.text, "8 * W * H * STEPS + 4 * W * H");
        QCOMPARE(textsOf(job.sizes), (Texts{"W=1024", "H=1024", "STEPS=20"}));
        QCOMPARE(textsOf(job.parameters), Texts{"TILE=8,16"});
        QCOMPARE(textsOf(job.buffers),
                 (Texts{"now output f32 [H,W]", "next scratch f32 [H,W]", "peaks output f32 [H]"}));
        QCOMPARE(textsOf(job.buffers[0].range), (Texts{"20", "100"}));

        QCOMPARE(job.launches.size(), 2U);
        const JobLaunch& first = job.launches[0];
        QCOMPARE(first.kernel.text, "diffuse");
        QCOMPARE(textsOf(first.grid), (Texts{"W", "H"}));
        QCOMPARE(textsOf(first.group), (Texts{"TILE", "TILE"}));
        QCOMPARE(first.arguments.size(), 5U);
        QCOMPARE(textsOf(first.arguments[4].fields.at(0).values), Texts{"0.2"});
        QCOMPARE(first.repeat.text, "STEPS");
        QCOMPARE(textsOf(first.swap), (Texts{"now", "next"}));
        const JobLaunch& second = job.launches[1];
        QCOMPARE(second.kernel.text, "hottest");
        QCOMPARE(textsOf(second.grid), (Texts{"64", "H"}));
        QCOMPARE(textsOf(second.group), (Texts{"64", "1"}));
        QCOMPARE(textsOf(second.arguments), (Texts{R"("now")", R"("peaks")", R"("W")", "{ local = 64 }"}));
    }

    void aRecordingNamesItsProgramAndDevice() {
        const Recording recording = readRecording(pathOf("recording.ksr"));
        QCOMPARE(recording.gaps, Texts());
        QCOMPARE(recording.command, (Texts{"./demo", "two words"}));
        QCOMPARE(recording.folder, "/mnt");
        QCOMPARE(recording.wallNs, 8'391'299'528);
        QCOMPARE(recording.processes.size(), 1U);
        QCOMPARE(recording.processes[0].name, "demo");
        QCOMPARE(recording.threads.size(), 1U);
        QCOMPARE(recording.threads[0].tid, 27925U);
        QCOMPARE(recording.queues.size(), 1U);
        QCOMPARE(recording.queues[0].device, "pthread-haswell-AMD EPYC");
        QCOMPARE(recording.queues[0].computeUnits, 2U);
        QCOMPARE(recording.kernels.size(), 2U);
        QCOMPARE(recording.kernels[1].wave, 8U);
    }

    void aRecordingHasEveryCallWithItsTimes() {
        struct Call {
            std::string title;
            std::string detail;
            TimeSpan onHost;
            TimeSpan onDevice; ///< Empty for a call that queues no command.
        };
        const auto lasting = [](std::int64_t start, std::int64_t nanoseconds) {
            return TimeSpan{start, start + nanoseconds};
        };
        const std::vector<Call> calls{
            {"build", "", lasting(340716674, 7189226065), {}},
            {"allocation", "16 KiB", lasting(7529996629, 3116), {}},
            {"allocation", "8 KiB", lasting(7530001959, 221), {}},
            {"upload", "16 KiB", lasting(7530025474, 17279804), lasting(7548029566, 12533)},
            {"count", "grid 4096, the driver's group", lasting(7547450109, 18715),
             lasting(7983946238, 16872)},
            {"scale", "grid 128x32, group 1", lasting(7547473403, 4899), lasting(8259602570, 7241788)},
            {"scale", "grid 128x32, group 1", lasting(7547509961, 2215), lasting(8266863316, 45496)},
            {"fill", "8 KiB", lasting(7547517415, 6773), lasting(8266911637, 1884)},
            {"copy", "2 KiB", lasting(7547528336, 2965), lasting(8266915905, 581)},
            {"map", "1 KiB", lasting(7547534698, 719398516), lasting(8266917959, 170)},
            {"unmap", "", lasting(8266972818, 7514), lasting(8266997329, 270)},
            {"clEnqueueNDRangeKernel", "CL_INVALID_WORK_DIMENSION", lasting(8266989519, 40), {}},
            {"wait", "", lasting(8266993597, 11561), {}},
            {"download", "4 KiB", lasting(8267009958, 29134), lasting(8267015469, 15308)}};

        const Recording recording = readRecording(pathOf("recording.ksr"));
        QCOMPARE(recording.activities.size(), calls.size());
        for (std::size_t index = 0; index < calls.size(); ++index) {
            const Activity& activity = recording.activities[index];
            const Call& call = calls[index];
            QCOMPARE(recording.titleOf(activity), call.title);
            QCOMPARE(recording.detailOf(activity), call.detail);
            QCOMPARE(activity.call.start, call.onHost.start);
            QCOMPARE(activity.call.end, call.onHost.end);
            QCOMPARE(activity.isTimed, call.onDevice.length() > 0);
            if (activity.isTimed) {
                QCOMPARE(activity.work.start, call.onDevice.start);
                QCOMPARE(activity.work.end, call.onDevice.end);
            }
            QCOMPARE(activity.blocks, call.title == "map" || call.title == "download");
        }
    }

    void overridesStillMatchTheirProgram() {
        const std::vector<Override> overrides = readOverrides(pathOf("overrides.toml"));
        QCOMPARE(overrides.size(), 1U);
        const LaunchFilter& launches = overrides[0].launches;
        QCOMPARE(launches.kernel, "scale");
        QCOMPARE(formatExtent(launches.grid), "128x32");
        QCOMPARE(launches.device, "pthread-haswell-AMD EPYC");
        QCOMPARE(formatExtent(overrides[0].group), "16x4");
        QVERIFY(overrides[0].source.empty());

        // The recorder finds the program by these hashes of its source and of its build options.
        QCOMPARE(
            launches.sourceHash,
            ksr::hashOf("kernel void scale(global float* x, float factor) { x[get_global_id(1) * "
                        "get_global_size(0) + get_global_id(0)] *= factor; }\n"
                        "kernel void count(global float* x) { x[get_global_id(0)] = get_global_id(0); }\n"));
        QCOMPARE(launches.optionsHash, ksr::hashOf(""));
        QCOMPARE(timeOfLaunches(readRecording(pathOf("recording.ksr")), launches), 7287.284);
    }

    // `tune` replaces an overrides file only if it would have written the very same text.
    void overridesAreStillWrittenInTheSameWay() {
        const std::string text = readTextFile(pathOf("overrides.toml"), MiB);
        QCOMPARE(formatOverrides(parseOverrides(text)), text);
    }

    void aSampledRecordingKeepsItsEstimates() {
        const Recording recording = readRecording(SAMPLES "/formats-3/sampled.ksr");
        QCOMPARE(recording.gaps, Texts());
        const TimeUse::Row kernel = timeUseOf(recording).kernels.at(0);
        QCOMPARE(kernel.program, "3f07fde3-811c9dc5");
        QCOMPARE(kernel.count, 1500U);
        QCOMPARE(kernel.estimatedCount, 1104U);
        QCOMPARE(kernel.totalUs, 161.0);
    }

    void aCapturedJobKeepsItsOrigin() {
        const JobFile job =
            parseJobFile(readTextFile(SAMPLES "/formats-3/captured.toml", MiB), "captured.toml");
        const JobOrigin origin{.kernel = "linked",
                               .program = "b4d0f5e0-fd43339e",
                               .headerHashes = {{"lib/twice.h", 0xde937623}},
                               .device = "pthread-skylake-avx512-AMD EPYC",
                               .grid = Extent{16384},
                               .group = Extent{64},
                               .arguments = {{.buffer = "buffer_1"}},
                               .command = "./demo link",
                               .folder = "/tmp/demo"};
        QVERIFY(job.origin == origin);
        QCOMPARE(job.linked.size(), 1U);
    }

    void anOverrideKeepsItsHeadersAndStaysUnchecked() {
        const Override entry = readOverrides(SAMPLES "/formats-3/overrides.toml").at(0);
        QVERIFY(entry.isUnchecked);
        QCOMPARE(entry.launches.headerHashes.at("lib/twice.h"), 0xde937623);
    }

    void aPortraitKeepsItsPoints() {
        const DevicePortrait portrait =
            readResultsFile(SAMPLES "/formats-4/portrait.json").summaries.at(0)->portrait;
        QCOMPARE(portrait.size(), 124U);
        QCOMPARE(portrait.front().label(), "latency at 4 KiB");
        QVERIFY(valueOf(portrait, Measure::Rate, "f64") > 0 && !valueOf(portrait, Measure::Rate, "f16"));
    }

    void rowsKeepTheNamesOfTheirRuns() {
        QCOMPARE(splitIntoRuns(readResultsFile(SAMPLES "/formats-4/runs.csv"), "").at(1).name, "second.csv");
        QCOMPARE(readResultsFile(SAMPLES "/formats-4/run.json").rows.at(0).runName, "first.csv");
    }

    void lessonsOfBothSchemasOpen() {
        const Lesson first = openLesson(SAMPLES "/formats-1/lesson.toml");
        QCOMPARE(first.steps.size(), 3U);
        VERIFY_CONTAINS(answerOf(first.steps.at(1), nullptr, recordedOutcome(first, 1)).headline,
                        "16.2 times as fast");

        const Lesson second = openLesson(SAMPLES "/formats-4/lesson.toml");
        QVERIFY(second.steps.at(0).display == Display::Slide && second.steps.at(0).points.size() == 2);
        QCOMPARE(second.steps.at(0).exercise, "square");
        QVERIFY(second.steps.at(1).exercise.ends_with("/handout/twice.toml"));
        QVERIFY(answerOf(second.steps.at(1), nullptr, {}).rightChoice == 1U);
        QCOMPARE(second.steps.at(2).runs.at(0).onCpu.assignments, std::vector<std::string>{"n=10"});
        QVERIFY(second.steps.at(3).measure == Measure::Stride &&
                !second.steps.at(3).conclusions.at(1).showsEffect);
    }

    void gradesOfBothSchemasOpenWhole() {
        const std::vector<GradeRow> first = readGrades(SAMPLES "/formats-1/grades.csv");
        QVERIFY(first.at(0).schema == 1 && first.at(0).sharePercent > 0 && !first.at(0).bestVariant.empty());
        QCOMPARE(first.at(1).verdict, "mismatch");
        QVERIFY(parseGrades(formatGrades(first)) == first);

        const std::vector<GradeRow> second = readGrades(SAMPLES "/formats-4/grades.csv");
        QVERIFY(second.at(1).student == "first" && second.at(1).sharePercent == 100 &&
                second.at(1).check == "passed");
    }

    // These two are only exported. Opening one says what to open instead.
    void exportsAreRecognised() {
        VERIFY_CONTAINS(thrownBy([] { readResultsFile(SAMPLES "/formats-4/portrait.csv"); }),
                        "save it as JSON");
        VERIFY_CONTAINS(thrownBy([] { readResultsFile(SAMPLES "/formats-4/devices.csv"); }),
                        "export their rows");
    }
};

KERNELSCOPE_SUITE(ReleaseSamplesTest)
#include "release_samples_test.moc"
