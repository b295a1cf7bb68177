// A driver that misbehaves while jobs run, in real workers.

#include "base/limits.hpp"
#include "support/worker_runs.hpp"

#include <set>

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

/// A job that switches the faults on when it is built. In place and with copy-back, it makes every kind of
/// call.
Job jobWithFaults(const std::string& faults) {
    Job job = quickJob("halve", "coalesced", ElementType::I32, 50'000);
    job.method = {.samples = 3, .copyBack = true};
    job.builtIn().source =
        sourceOf("faulty.cl", fmt::format("// faults: {}\n#include \"elementwise/coalesced.cl\"", faults));
    return job;
}

Job soundJob() {
    return jobWithFaults("none=1");
}

DeviceInfo deviceWith(const std::string& faults) {
    useFaultyDriver(faults);
    return listDevices().devices.at(0);
}

std::string unlessPlausible(const Result& row) {
    const bool isPlausible = row.minUs > 1 && row.maxUs < 1e7 && row.gbPerS > 0 && row.gbPerS < 500 &&
                             row.copyRate() > 0 && row.copyRate() < 5000;
    return isPlausible ? unlessStatus(row, Status::Passed)
                       : fmt::format("{} µs, {} GB/s: {}", row.minUs.value_or(-1), row.gbPerS.value_or(-1),
                                     row.message);
}

} // namespace

class FaultsTest : public QObject {
    Q_OBJECT

    Folder folder_;

    /// The calls that have been given an error.
    [[nodiscard]] std::vector<std::string> failedCalls() const {
        std::vector<std::string> calls = split(folder_.read("calls"), '\n');
        calls.pop_back();
        return calls;
    }

private slots:
    void init() { qputenv("KERNELSCOPE_FAULT_LOG", folder_.write("calls", "").c_str()); }

    void aSoundClockIsUsedWhereverItStarts() {
        const Result row = runJobs(deviceWith("clock=late"), {soundJob()}).at(0);
        VERIFY_NO_COMPLAINT(unlessPlausible(row));
        QCOMPARE(row.clock, Clock::Device);
        QCOMPARE(row.message, "");
    }

    void aBadClockGivesWayToTheHosts_data() {
        QTest::addColumn<QString>("cause");
        for (const char* kind : {"backwards", "zero", "constant"}) {
            QTest::newRow(kind) << "stand still or run backwards";
        }
        for (const char* kind : {"fast", "slow", "instant"}) {
            QTest::newRow(kind) << "disagree with the host's clock";
        }
        QTest::newRow("absent") << "no timestamps";
        QTest::newRow("unprofiled") << "no timestamps";
    }

    void aBadClockGivesWayToTheHosts() {
        QFETCH(const QString, cause);
        const Result row =
            runJobs(deviceWith(std::string("clock=") + QTest::currentDataTag()), {soundJob()}).at(0);
        VERIFY_NO_COMPLAINT(unlessPlausible(row));
        QCOMPARE(row.clock, Clock::Host);
        VERIFY_CONTAINS(row.message, cause.toStdString());
    }

    void aClockThatGoesBadLaterDoesToo() {
        for (const std::string kind : {"zero", "constant", "fast", "slow", "absent"}) {
            const auto rows = runJobs(deviceWith(""), {soundJob(), jobWithFaults("clock=" + kind)});
            QCOMPARE(rows.at(0).clock, Clock::Device);
            VERIFY_NO_COMPLAINT(unlessPlausible(rows.at(1)));
            QVERIFY2(rows[1].clock == Clock::Host, kind.c_str());
        }
    }

    void anErrorAtEachCallOfAJobCostsOneRow() {
        constexpr int moreThanThereAre = 150;
        std::vector<Job> jobs;
        jobs.reserve(moreThanThereAre);
        for (int place = 1; place <= moreThanThereAre; ++place) {
            jobs.push_back(jobWithFaults(fmt::format("error={}", place)));
        }
        const DeviceInfo device = deviceWith("");
        JobQueue queue;
        std::size_t errors = 0;
        std::vector<std::string> causes; // by row; empty where no call failed
        connect(&queue, &JobQueue::jobFinished, this, [&] {
            const auto calls = failedCalls();
            causes.push_back(std::exchange(errors, calls.size()) < calls.size() ? calls.back() : "");
            if (causes.back().empty()) {
                QTimer::singleShot(0, &queue, &JobQueue::cancel);
            }
        });
        const std::vector<Result> rows = runJobs(device, jobs, queue);
        std::set<std::string> seen;
        std::size_t index = 0;
        for (; !causes.at(index).empty(); ++index) {
            seen.insert(causes[index]);
            if (rows[index].status != Status::Passed) { // a destructor has nobody to tell
                VERIFY_STATUS(rows[index], Status::RuntimeError);
                VERIFY_CONTAINS(rows[index].message,
                                index % 2 == 0 ? "ran out of resources" : "out of memory");
                QVERIFY(!rows[index].medianUs && !rows[index].gbPerS);
            } else {
                QVERIFY2(causes[index] == "clEnqueueUnmapMemObject" || causes[index] == "clFinish",
                         causes[index].c_str());
            }
        }
        VERIFY_NO_COMPLAINT(unlessPlausible(rows[index]));
        QVERIFY2(seen.size() >= 20, fmt::to_string(fmt::join(seen, " ")).c_str());
    }

    void otherFaultsCostOneRow_data() {
        QTest::addColumn<QString>("status");
        QTest::addColumn<QString>("cause");
        QTest::newRow("stuck=clEnqueueNDRangeKernel") << "timed_out" << "a launch took longer";
        QTest::newRow("stuck=clEnqueueReadBuffer") << "timed_out" << "a transfer";
        QTest::newRow("lost=clEnqueueNDRangeKernel") << "runtime_error" << "was lost";
        QTest::newRow("failed=1") << "runtime_error" << "a command failed on the device";
        QTest::newRow("corrupt=once") << "runtime_error" << "two reads of the same device memory";
        QTest::newRow("corrupt=always") << "mismatch" << "at index 16";
    }

    void otherFaultsCostOneRow() {
        QFETCH(const QString, status);
        QFETCH(const QString, cause);
        Job faulty = jobWithFaults(QTest::currentDataTag());
        faulty.method.timeoutSeconds = status == "timed_out" ? 4 : 30;
        const auto rows = runJobs(deviceWith(""), {soundJob(), faulty, soundJob()});
        VERIFY_STATUS(rows.at(1), parseEnum<Status>(status.toStdString()));
        VERIFY_CONTAINS(rows[1].message, cause.toStdString());
        QVERIFY(!rows[1].gbPerS);
        VERIFY_NO_COMPLAINT(unlessPlausible(rows.at(2)));
    }

    void anErrorWhileTheCopyRateIsMeasuredCostsOnlyThatRate() {
        const DeviceInfo device = deviceWith("");
        useFaultyDriver("lost=clCreateContext");
        JobQueue queue;
        connect(&queue, &JobQueue::jobStarted, this,
                [] { useFaultyDriver(""); }); // for all but the first worker
        const QSignalSpy warnings(&queue, &JobQueue::warned);
        const Result row = runJobs(device, {soundJob()}, queue).at(0);
        VERIFY_STATUS(row, Status::Passed);
        QVERIFY(row.gbPerS && !row.percentOfCopy);
        VERIFY_CONTAINS(warnings.at(0).at(0).value<std::string>(), "was lost");
    }

    void automaticGroupsStayWithinOddLimits_data() {
        QTest::addColumn<QString>("refusal");
        QTest::newRow("kernel-group=12") << "CL_KERNEL_WORK_GROUP_SIZE";
        QTest::newRow("width=12") << "12";
    }

    void automaticGroupsStayWithinOddLimits() {
        QFETCH(const QString, refusal);
        std::vector<Job> jobs;
        for (const char* name : {"square", "reduce", "scan", "compact", "histogram"}) {
            jobs.push_back(quickJob(name, "auto", ElementType::I32, 10'007));
        }
        jobs.push_back(quickJob("square", "coalesced", ElementType::I32, 100));
        jobs.back().builtIn().dispatch.group = Extent{16};
        // As a GPU, whose variants want large groups.
        std::vector<Result> rows =
            runJobs(deviceWith(std::string("type0=4|") + QTest::currentDataTag()), jobs);
        VERIFY_STATUS(rows.at(5), Status::Unsupported);
        VERIFY_CONTAINS(rows.back().message, refusal.toStdString());
        for (const Result& row : std::span(rows).first(5)) {
            VERIFY_STATUS(row, Status::Passed);
            QVERIFY(row.groupX > 1 && row.groupX <= 12 && row.percentOfCopy);
        }
    }

    void buffersThatFitOnlySinglyAreRefusedBeforeAnythingIsMade() {
        // Were the input made, the host would run out of memory; were the device opened, it would be lost.
        const auto run = [](const std::string& limits) {
            return runJobs(deviceWith(limits + "|buffer=8000000000000|lost=clCreateContext"),
                           {quickJob("square", "auto", ElementType::F32, maxElements)})
                .at(0);
        };
        const Result onDevice = run("memory=8000000000000");
        VERIFY_STATUS(onDevice, Status::Unsupported);
        VERIFY_CONTAINS(onDevice.message, "8 TiB together");
        const Result onHost = run("memory=80000000000000");
        VERIFY_STATUS(onHost, Status::Unsupported);
        VERIFY_CONTAINS(onHost.message, "of host memory");
    }
};

KERNELSCOPE_SUITE(FaultsTest)
#include "faults_test.moc"
