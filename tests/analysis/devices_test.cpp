// The steps in a portrait's curves, the table of devices, and the files that both are exported as.

#include "analysis/memory_levels.hpp"
#include "analysis/overview.hpp"
#include "analysis/roofs.hpp"
#include "answers/comparison_report.hpp"
#include "answers/device_table_report.hpp"
#include "portrait/device_exports.hpp"
#include "portrait/probe_schedule.hpp"
#include "portrait/recorded_devices.hpp"
#include "report/formats.hpp"
#include "support/support.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class DevicesTest : public QObject {
    Q_OBJECT

    std::deque<Result> rows_;
    ShownRows shown_{rows_};

    Result& add(const char* device, const char* caseName, double medianUs, const char* origin = "") {
        rows_.push_back({.device = device,
                         .caseName = caseName,
                         .variant = device,
                         .size = KiB,
                         .automatic = {.variant = true},
                         .medianUs = medianUs,
                         .status = Status::Passed});
        shown_.add(rows_.size() - 1, {origin});
        return rows_.back();
    }

    /// The working sets double from 4 KiB on.
    static DevicePortrait latencies(const std::vector<double>& nanoseconds) {
        DevicePortrait portrait;
        for (const double value : nanoseconds) {
            portrait.push_back({Measure::Latency, fmt::to_string(4 * KiB << portrait.size()), value});
        }
        return portrait;
    }

    static std::string levelsOf(const DevicePortrait& portrait) {
        std::string text;
        for (const MemoryLevel& level : memoryLevelsOf(portrait)) {
            text += fmt::format("{} to {}, ", level.name, formatBytes(level.toBytes));
        }
        return text;
    }

private slots:
    void cleanup() {
        shown_.clear();
        shown_.setSummaries({});
        rows_.clear();
    }

    void stepsAreFoundDespiteSpikesAndSlopes() {
        QCOMPARE(
            levelsOf(latencies({1, 1, 9, 1, 2.5, 4, 4, 4.5, 8, 12, 13, 14, 60, 90, 95, 100, 130, 150, 160})),
            "L1 to 32 KiB, L2 to 512 KiB, L3 to 8 MiB, memory to 1 GiB, ");
        QCOMPARE(levelsOf(latencies({50, 50, 51, 52})), "memory to 32 KiB, ");
        QCOMPARE(levelsOf(latencies({1, 1, 1, 90})), "L1 to 16 KiB, memory to 32 KiB, ");
    }

    void aCacheIsNeverCalledMemory() {
        DevicePortrait portrait = latencies({1, 1, 1, 5, 5, 5, 90});
        portrait.back().value.reset();
        QCOMPARE(levelsOf(portrait), "");
        QCOMPARE(levelsOf({}), "");
    }

    // The limits follow from the cards' data sheets: 132 units at 1,980 MHz, each with 128 lanes for f32, 64
    // for f64 and integers, and 128 bytes a cycle from L1 or local memory.
    void noRecordedFigureIsAboveItsHardware() {
        constexpr double unitGigahertz = 132 * 1.98;
        const std::map<std::string, double> memoryGbPerS{{"h100", 3352}, {"h200", 4917}};
        const std::map<std::string, double> lanes{{"f16", 256}, {"f32", 128}, {"f64", 64},      {"i8", 64},
                                                  {"i16", 64},  {"i32", 64},  {"i64", 64.0 / 3}};
        for (const RecordedDevice& device : recordedDevices) {
            const ResultsFile file = device.read();
            const DevicePortrait& portrait = file.summaries.at(0)->portrait;
            QVERIFY(file.rows.size() == 95 && file.rows.front().device.starts_with(device.title));
            QCOMPARE(levelsOf(portrait), "L1 to 192 KiB, L2 to 24 MiB, memory to 512 MiB, ");
            QVERIFY(curveOf(portrait, Measure::Bandwidth).back().value < memoryGbPerS.at(device.name));
            for (const PortraitPoint& point : portrait) {
                double limit = 128 * unitGigahertz;
                if (point.measure == Measure::Rate) {
                    limit = 2 * lanes.at(point.parameter) * unitGigahertz;
                }
                QVERIFY2(point.value > 0 && point.value < limit, point.label().c_str());
            }
        }
    }

    void theRooflineTakesItsRoofsFromThePortrait() {
        Result& row = add("d", "scan", 1);
        row.gbPerS = 10;
        row.percentOfCopy = 50;
        QCOMPARE(roofsOf(shown_).at(0).memory.value, 20.0);

        const ResultsFile recorded = recordedDevices.back().read();
        shown_.setSummaries(recorded.summaries);
        const Roof roof = roofsOf(shown_).at(1);
        const DevicePortrait& portrait = recorded.summaries.at(0)->portrait;
        QCOMPARE(roof.memory.value, curveOf(portrait, Measure::Bandwidth).back().value);
        QVERIFY(roof.gflops == valueOf(portrait, Measure::Rate, "f32") && roof.caches.size() == 2);
    }

    void aProbeGetsMoreWorkUntilItIsLongEnoughToTime() {
        ProbeSchedule schedule(describedGpu(), SurveyScope::Full);
        const auto loads = [&] {
            return parseCount(schedule.nextJob().builtIn().problem.parameters.at("loads"));
        };
        const auto runAt = [&](double nanoseconds) {
            schedule.digest({.medianUs = real(loads()) * nanoseconds / 1000,
                             .gflopPerS = 1 / nanoseconds,
                             .status = Status::Passed});
        };
        while (schedule.points().empty()) {
            runAt(20);
        }
        QVERIFY(loads() > 100'000 && schedule.points().front().value == 20);

        // A wrong answer gives no value, and a hang ends its curve.
        schedule.digest({.gflopPerS = 1, .status = Status::Mismatch});
        QVERIFY(!schedule.points().back().value);
        schedule.digest({.status = Status::TimedOut});
        QVERIFY(schedule.nextPoint().measure == Measure::Bandwidth);
    }

    void workThatTakesNoTimeGivesNoFigure() {
        ProbeSchedule schedule(describedGpu(), SurveyScope::Limits);
        while (!schedule.isFinished()) {
            schedule.digest({.medianUs = 3, .gbPerS = 1e9, .gflopPerS = 1e9, .status = Status::Passed});
        }
        for (const PortraitPoint& point : schedule.points()) {
            QVERIFY(!point.value);
            VERIFY_CONTAINS(point.message, "removed the work");
        }
    }

    void theMeanIsOverTheJobsThatBothDevicesGotRight() {
        add("a", "scan", 80);
        add("a", "square", 20);
        add("a", "reduce", 5);
        add("a", "copy", 5);
        add("b", "scan", 10);
        add("b", "square", 10);
        add("b", "reduce", 1).status = Status::Mismatch;
        DeviceTable table(shown_);
        QCOMPARE(table.devices().at(1).meanSpeedUp.value_or(0), 4.0);
        QCOMPARE(table.devices().at(1).comparedJobs, 2U);
        QCOMPARE(tableOf(table).rows.at(2).cells,
                 (std::vector<std::string>{"reduce f32 2^10", "5.00 µs", "Wrong result", ""}));
        VERIFY_CONTAINS(formatText(reportOf(table)), "b is faster");
        VERIFY_CONTAINS(formatText(reportOf(table)), "1 result failed");
        table.putFirst(1);
        QCOMPARE(table.devices().at(1).meanSpeedUp.value_or(0), 0.25);
    }

    void runsOfOneDeviceShareAColumnUnlessThatWouldHideARow() {
        add("a", "scan", 1, "first");
        add("a", "square", 1, "second");
        add("b", "scan", 1, "third");
        QCOMPARE(DeviceTable(shown_).devices().size(), 2U);
        add("a", "scan", 2, "fourth");
        const DeviceTable table(shown_);
        QCOMPARE(table.devices().at(0).label, "a · first");
        QCOMPARE(table.devices().at(2).label, "a · fourth");
    }

    void theFastestIsFoundOnTheJobsThatAllHaveTimed() {
        add("a", "scan", 100);
        add("a", "square", 100);
        add("b", "scan", 100);
        add("b", "square", 10);
        add("c", "square", 20);
        const std::string text = formatText(reportOf(DeviceTable(shown_)));
        VERIFY_CONTAINS(text, "b is fastest");
        VERIFY_CONTAINS(text, "the means cover different jobs");
    }

    void aTieHasNoWinner() {
        add("a", "scan", 100);
        add("b", "scan", 101);
        QCOMPARE(reportOf(DeviceTable(shown_)).headline, "The two are about as fast");
    }

    void aRepeatAndAChangedJobAreNotHidden() {
        add("a", "job", 1).identity = "old";
        add("a", "job", 2).identity = "old";
        add("b", "job", 3).identity = "new";
        const DeviceTable table(shown_);
        QCOMPARE(table.devices().at(1).label, "a · repeat 1");
        QCOMPARE(table.lines().at(1).job, "job f32 2^10 · version 2");
        QCOMPARE(table.devices().at(2).comparedJobs, 0U);
    }

    void exportedNamesStayText() {
        add("=a", "=cmd", 4);
        add("b,c", "=cmd", 1);
        const std::string csv = formatDeviceTableCsv(DeviceTable(shown_));
        VERIFY_CONTAINS(csv, "job,median_us: =a,speedup: =a,status: =a,unsteady: =a,\"median_us: b,c\"");
        VERIFY_CONTAINS(csv, "\n'=cmd f32 2^10,4,1,passed,false,1,4,passed,false,1");
        VERIFY_CONTAINS(csv, "\ngeometric mean,,1,,,,4,,,1");
        const std::array summaries{
            std::make_shared<const RunRecord>(RunRecord{.device = "=a", .portrait = latencies({2})})};
        VERIFY_CONTAINS(formatPortraitsCsv(summaries), "\n'=a,latency,4096,2,ns,passed,");
    }

    // Each row has its share of the copy that ran beside it. The plot draws one line for all of them.
    void theOverviewComparesWithTheLineThatIsDrawn() {
        for (const auto& [name, copyRate] : {std::pair("reduce", 10.0), {"scan", 25.0}, {"square", 26.0}}) {
            Result& row = add("d", name, 1);
            row.gbPerS = 20;
            row.setCopyRate(copyRate);
        }
        const CopyCeiling drawn = shown_.copyCeilings().at(0);
        QVERIFY(drawn.median == 25 && drawn.isUnsteady());
        VERIFY_CONTAINS(overviewOf(rows_, shown_.indices(), {}).at(0).text,
                        "from 80% (reduce) to 80% (square)");
    }

    void aChangeThatItsRowsContradictBlamesTheMachine() {
        Change change{.kind = ChangeKind::Slower};
        change.before = &add("d", "scan", 33'600);
        change.after = &add("d", "scan", 33'300);
        change.percent = 3.2;
        change.percentInterval = {2.5, 4};
        change.isPaired = true;
        Report report;
        addChange(report, change, "Original", /*expectsPairedRun=*/true);
        VERIFY_CONTAINS(formatText(report), "the machine was unsteady");
        VERIFY_CONTAINS(formatText(report), "33.6 ms and 33.3 ms");
        rows_.back().medianUs = 34'700;
        QVERIFY(!contradictsItsRows(change));
    }
};

KERNELSCOPE_SUITE(DevicesTest)
#include "devices_test.moc"
