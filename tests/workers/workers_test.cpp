// Real worker processes. The kernels that crash or hang run on the CPU only.

#include "model/device_selection.hpp"
#include "support/support.hpp"
#include "workers/device_lister.hpp"
#include "workers/job_queue.hpp"

#include <QSignalSpy>

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

constexpr auto endlessLoop = "for (volatile global T* p = out;; *p = 1) {}";

Job plainJob() {
    return quickJob("square", "coalesced", ElementType::F32, 100);
}

Job jobWith(const std::string& body) {
    Job job = plainJob();
    job.builtIn().source =
        sourceOf("test.cl", "kernel void transform(global T* in, global T* out, ulong n) {" + body + "}");
    return job;
}

} // namespace

class WorkersTest : public QObject {
    Q_OBJECT

    DeviceInfo cpu_;

    std::vector<Result> run(const std::vector<Job>& jobs,
                            const std::function<void(JobQueue&)>& afterRow = {}) {
        JobQueue queue;
        std::vector<Result> rows;
        connect(&queue, &JobQueue::jobFinished, this, [&](const Result& row) {
            rows.push_back(row);
            if (afterRow) {
                afterRow(queue);
            }
        });
        QSignalSpy finished(&queue, &JobQueue::finished);
        queue.start({{cpu_, jobs}});
        return finished.wait(300'000) && finished.size() == 1 ? rows : std::vector<Result>();
    }

private slots:
    void initTestCase() {
        useSmallDevices();
        cpu_ = selectDevices(listDevices().devices, "BESTCPU").front();
    }

    void queriesAreAnsweredInTheirOrder() {
        std::vector<std::string> events;
        WorkerClient worker(Route(), [&](const WorkerLoss& loss) { events.push_back(loss.cause); });
        const auto noteKernel = [&](const reply::Kernels& found) {
            events.push_back(found.kernels.at(0).name);
        };
        worker.ask(query::OpenDevice::of(cpu_), [&](const reply::Done&) { events.emplace_back("opened"); });
        worker.ask(query::ListKernels{"kernel void first() {}"}, noteKernel);
        worker.ask(query::ListKernels{"kernel void second() {}"}, noteKernel);
        QTRY_COMPARE_WITH_TIMEOUT(events.size(), 3U, patienceMs);
        QCOMPARE(events, (std::vector<std::string>{"opened", "first", "second"}));
    }

    void aFailedQueryEndsThoseBehindIt() {
        std::vector<std::string> events;
        std::optional<WorkerClient> worker;
        worker.emplace(Route(), [&](const WorkerLoss& loss) {
            worker.reset();
            events.push_back(loss.cause);
        });
        worker->ask(query::OpenDevice{.name = "a device that is gone"});
        worker->ask(query::ListDrivers{}, [&](const reply::Drivers&) { events.emplace_back("answered"); });
        QTRY_VERIFY_WITH_TIMEOUT(!worker, patienceMs);
        QCOMPARE(events.size(), 1U);
        VERIFY_CONTAINS(events[0], "a device that is gone is no longer device 0");
    }

    void aCrashOrAHangCostsOneRow() {
        Job hang = jobWith(endlessLoop);
        hang.method.timeoutSeconds = 6;
        const auto rows = run({jobWith("*(volatile global T*)8 = 1;"), plainJob(), hang, plainJob()});
        QCOMPARE(rows.size(), 4U);
        VERIFY_STATUS(rows[0], Status::Crashed);
        VERIFY_CONTAINS(rows[0].message, "Segmentation fault");
        QCOMPARE(rows[0].groupX, 256U);
        VERIFY_STATUS(rows[1], Status::Passed);
        VERIFY_STATUS(rows[2], Status::TimedOut);
        VERIFY_STATUS(rows[3], Status::Passed);
        QVERIFY(rows[3].percentOfCopy > 0 && !rows[3].host.empty() && rows[3].timestamp.ends_with('Z'));
    }

    void printfInAKernelDoesNotDisturbTheProtocol() {
        const auto rows = run({jobWith(
            R"(size_t i = get_global_id(0); if (i < n) { out[i] = in[i] * in[i]; printf("hello\n"); })")});
        VERIFY_STATUS(rows.at(0), Status::Passed);
    }

    void cancelStopsAHungKernelAndKeepsFinishedRows() {
        const auto rows = run({plainJob(), jobWith(endlessLoop), plainJob()},
                              [](JobQueue& queue) { QTimer::singleShot(2000, &queue, &JobQueue::cancel); });
        QCOMPARE(rows.size(), 2U);
        VERIFY_STATUS(rows[0], Status::Passed);
        VERIFY_STATUS(rows[1], Status::Cancelled);
    }

    void usersValuesReachTheWorkerWholeAndComeBack() {
        constexpr std::uint64_t size = 1'500'000;
        const auto values = randomValues(ElementType::U32, size, 1);
        Job job = quickJob("copy", "auto", ElementType::U32, size, {}, values);
        job.returnsOutput = true;
        JobQueue queue;
        QByteArray output;
        connect(&queue, &JobQueue::outputReceived, this,
                [&](const ArrayPiece& piece) { output += piece.bytes; });
        queue.start({{cpu_, {job}}});
        QVERIFY(QSignalSpy(&queue, &JobQueue::finished).wait(300'000));
        QVERIFY(output == ArrayPiece::of(values->view(), 0, size).bytes);
    }
};

KERNELSCOPE_SUITE(WorkersTest)
#include "workers_test.moc"
