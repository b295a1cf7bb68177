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

    void messagesSurviveBeingCutAnywhere() {
        Job job = quickJob("histogram", "local", ElementType::U16, 5, {{"bins", "3"}});
        job.builtIn().dispatch = {Extent{8, 2, 1}, {}, 4};
        const Result row = Result::of(job, describedGpu());
        FrameReader reader;
        std::vector<Reply> replies;
        for (const char byte : QByteArray(encodeFrame(reply::Finished{row}) + encodeFrame(reply::Done{}))) {
            reader.feed(QByteArray(1, byte));
            if (auto reply = reader.nextReply()) {
                replies.push_back(*reply);
            }
        }
        QCOMPARE(replies.size(), 2U);
        QVERIFY(std::get<reply::Finished>(replies[0]).row == row);

        reader.feed(encodeFrame(request::Run{job}));
        const Job sent = std::get<request::Run>(reader.nextRequest().value_or(Request())).job;
        QVERIFY(sent.builtIn().problem == job.builtIn().problem && Result::of(sent, describedGpu()) == row);

        reader.feed("Welcome to this machine\n");
        QVERIFY_THROWS_EXCEPTION(ProtocolError, reader.nextReply());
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
