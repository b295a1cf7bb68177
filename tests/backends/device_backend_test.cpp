// Guards, garbage, loops and timing on a device that has no API behind it. So ComputeDevice is all they need.

#include "backends/device_backend.hpp"
#include "backends/fake_device.hpp"
#include "measure/runner.hpp"
#include "measure/validator.hpp"
#include "support/support.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class DeviceBackendTest : public QObject {
    Q_OBJECT

    using Role = PlannedBuffer::Role;

    static constexpr std::uint64_t elementCount = 1000;

    /// Its kernel for the case "square" handles `surplus` more elements than there are.
    static std::shared_ptr<FakeDevice> squaringDevice(std::int64_t surplus = 0) {
        auto device = std::make_shared<FakeDevice>();
        device->kernels["transform"] = [surplus](const FakeArguments& arguments) {
            const auto size = static_cast<std::int64_t>(arguments.numbers.at(2));
            for (std::int64_t index = 0; index < size + surplus; ++index) {
                const auto value = static_cast<std::uint32_t>(arguments.buffers.at(0)[index % size]);
                arguments.buffers.at(1)[index] = static_cast<std::int32_t>(value * value);
            }
        };
        return device;
    }

    static Job squareJob() {
        Job job = quickJob("square", "coalesced", ElementType::I32, elementCount);
        job.method.samples = 3;
        return job;
    }

    static Result runOn(const std::shared_ptr<FakeDevice>& device, const Job& job = squareJob()) {
        return Runner(std::make_unique<DeviceBackend>(device)).run(job);
    }

    /// Counts the first element of buffer 0 down to zero, one step in each round of a loop. Every run starts
    /// from the input.
    static LaunchPlan countdownOn(FakeDevice& device, std::uint64_t mostRounds) {
        device.kernels["decrement"] = [](const FakeArguments& arguments) {
            std::int32_t& counter = *arguments.buffers.at(0);
            --counter;
            *arguments.buffers.at(1) = counter;
        };
        LaunchPlan plan{.source = "any"};
        plan.buffers = {{"counter", Role::InPlace, ElementType::I32, 1},
                        {"flag", Role::Scratch, ElementType::I32, 1},
                        {"input", Role::Input, ElementType::I32, 1}};
        plan.buffers.front().original = BufferId{2};
        plan.steps = {Launch{"decrement", {}, {BufferId{0}, BufferId{1}}}};
        plan.loops = {{.flag = BufferId{1}, .mostRounds = mostRounds}};
        return plan;
    }

private slots:
    void aRightKernelPassesWithTheTimeOfTheDevicesClock() {
        const Result row = runOn(squaringDevice());
        VERIFY_STATUS(row, Status::Passed);
        QVERIFY(row.clock == Clock::Device);
        QCOMPARE(row.medianUs.value_or(0), 100.0);
    }

    void garbageShowsAnElementThatWasLeftOut() {
        const Result row = runOn(squaringDevice(-1));
        VERIFY_STATUS(row, Status::Mismatch);
        VERIFY_CONTAINS(row.message, "index 999");
    }

    void aGuardShowsAWritePastTheEnd() {
        const Result row = runOn(squaringDevice(1));
        VERIFY_STATUS(row, Status::Mismatch);
        VERIFY_CONTAINS(row.message, "past the end");
    }

    void aSampleIsHeldBackTogetherWithItsLeadIn() {
        const auto device = squaringDevice();
        Job job = squareJob();
        runOn(device, job);
        VERIFY_CONTAINS(device->log, "wait hold busy transform release wait hold");

        job.method.cache = CacheState::Cold;
        job.method.copyBack = true;
        runOn(device, job);
        VERIFY_CONTAINS(device->log, "wait hold evict transform read release wait hold");
    }

    void aLaunchThatThrowsLeavesTheQueueReleased() {
        FakeDevice device;
        DeviceTimer timer(device);
        const auto failing = []() -> std::vector<DeviceEvent> { throw DeviceFailure("refused"); };
        QCOMPARE(thrownBy<DeviceFailure>([&] { timer.time(CacheState::Warm, failing); }), "refused");
        QVERIFY(device.log.ends_with("hold busy release "));
    }

    void aClockThatStandsStillGivesWayToTheHosts() {
        const auto device = squaringDevice();
        device->hasWorkingClock = false;
        const Result row = runOn(device);
        VERIFY_STATUS(row, Status::Passed);
        QVERIFY(row.clock == Clock::Host);
        VERIFY_CONTAINS(row.message, "stand still");
    }

    void eachSampleOfALoopStartsFromTheRestoredInput() {
        const auto start = arrayOf<std::int32_t>({3});
        for (const std::uint64_t mostRounds : {2U, 3U, 10U}) {
            FakeDevice device;
            TrialResources resources(device);
            DeviceTrial trial(resources, countdownOn(device, mostRounds));
            trial.load(std::array{start->view()});
            trial.time(CacheState::Warm, {});
            trial.time(CacheState::Warm, {});

            const std::uint64_t rounds = std::min<std::uint64_t>(mostRounds, 3);
            QCOMPARE(trial.lastRun().commands, rounds);
            QCOMPARE(trial.lastRun().hasCutALoopShort, mostRounds < 3);
            QCOMPARE(download(trial, 0, 0, 1).as<std::int32_t>().front(),
                     3 - static_cast<std::int32_t>(rounds));
            // Reading the flag would hang on a queue that is held.
            QVERIFY(device.log.find("hold") == std::string::npos);
        }
    }

    void aPairedRunCanHaveItsBaselineOnAnotherBackEnd() {
        const auto slow = squaringDevice();
        slow->launchTime *= 3;
        DeviceBackend baselineBackend(slow);
        Runner runner(std::make_unique<DeviceBackend>(squaringDevice()));
        Job job = squareJob();
        job.purpose = Purpose::PairedRun;
        job.baseline = Baseline{.workload = job.workload};

        RunObserver nobody;
        const Result row = runner.runPaired(job, baselineBackend, nobody);
        VERIFY_STATUS(row, Status::Unchecked);
        QCOMPARE(row.pairedTimes->candidateUs, std::vector(3, 100.0));
        QCOMPARE(row.pairedTimes->baselineUs, std::vector(3, 300.0));
    }
};

KERNELSCOPE_SUITE(DeviceBackendTest)
#include "device_backend_test.moc"
