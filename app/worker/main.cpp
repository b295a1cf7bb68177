// kernelscope-worker: the one program that calls OpenCL. It answers requests until its input closes.

#include "backends/host_backend.hpp"
#include "backends/opencl_backend.hpp"
#include "channel.hpp"
#include "inspect/counters/cuda_run.hpp"
#include "inspect/counters/hardware_counters.hpp"
#include "inspect/instruments/simulation.hpp"
#include "job_soundness.hpp"
#include "jobs/cuda_words.hpp"
#include "jobs/user_plan.hpp"
#include "measure/runner.hpp"
#include "opencl/signatures.hpp"
#include "print_relay.hpp"
#include "relay.hpp"
#include "watchdog.hpp"
#include "workers/driver_setup.hpp"

#include <QString>
#include <QSysInfo>

namespace kernelscope {
namespace {

/// The timeout for driver calls outside a job, such as opening the device.
constexpr double setupTimeoutSeconds = 30;

std::unique_ptr<Instrument> instrumentFor(Purpose purpose) {
    if (purpose == Purpose::Simulate) {
        return std::make_unique<Simulation>();
    }
    return purpose == Purpose::Count ? std::make_unique<HardwareCounters>() : nullptr;
}

int runForNsightCompute(const char* runPath, const char* blockPath) {
    try {
        makeCudaRun(runPath, blockPath);
        return EXIT_SUCCESS;
    } catch (const std::exception& error) {
        std::fputs(error.what(), stderr);
        std::fputs("\n", stderr);
        return EXIT_FAILURE;
    }
}

class Worker : private RunObserver {
public:
    explicit Worker(Channel& channel) : channel_(channel), watchdog_(channel), prints_(channel) {}

    static Reply answer(const request::ListDrivers& /*request*/) {
        return reply::Drivers{registeredDrivers()};
    }

    // No watchdog here: the parent enforces this request's timeout.
    static Reply answer(const request::ListDevices& request) {
        const std::vector<std::string> registered = registeredDrivers();
        skipDrivers(request.skippedDrivers);
        reply::Devices found;
        found.devices = infosOf(Device::all(found.warnings));
        const DeviceInfo host = hostDevice(found.devices.size());
        for (DeviceInfo& device : found.devices) {
            device.hostCores = host.computeUnits;
            device.skippedDrivers = request.skippedDrivers;
        }
        std::ranges::copy(hintsAtMissingDevices(found.devices, registered),
                          std::back_inserter(found.warnings));
        found.devices.push_back(host);
        return found;
    }

    Reply answer(const request::OpenDevice& request) {
        const ObservedWait wait(*this, "opening the device");
        if (request.isHost) {
            runner_.emplace(std::make_unique<HostBackend>(hostDevice(request.index)));
            return reply::Done{};
        }
        skipDrivers(request.skippedDrivers);
        const std::vector<Device> devices = Device::all();
        if (request.index >= devices.size() || devices[request.index].info().name != request.name) {
            throw Error("{} is no longer device {}; list the devices again", request.name, request.index);
        }
        if (const auto reason = devices[request.index].info().unusableReason()) {
            throw Unsupported("{}", *reason);
        }
        runner_.emplace(std::make_unique<OpenclBackend>(device_.emplace(devices[request.index])),
                        std::make_unique<HostBackend>());
        if (request.createsContext) {
            std::ignore = device_->context();
        }
        return reply::Done{};
    }

    Reply answer(const request::Survey& /*request*/) { return measureRates(true); }

    Reply answer(const request::Input& request) {
        const ArrayPiece& piece = request.piece;
        std::shared_ptr<HostArray>& input = inputs_[request.slot];
        if (piece.first == 0) {
            input = std::make_shared<HostArray>(piece.type, piece.totalSize);
            preferHugePages(input->bytes());
        }
        if (!input || piece.type != input->type() || piece.first > input->size() ||
            piece.view().size() > input->size() - piece.first) {
            throw ProtocolError("a piece of the input lies outside it");
        }
        std::ranges::copy(piece.view().slice(0, piece.view().size()).bytes,
                          input->bytes().subspan(piece.first * byteSize(piece.type)).begin());
        return reply::Done{};
    }

    Reply answer(const request::Run& request) {
        const Job job = withArrays(request);
        if (request.wantsRatesFirst && runner().admits(job)) {
            return measureRates(false);
        }
        timeoutSeconds_ = job.method.timeoutSeconds;
        sentOutput_ = 0;
        // A check needs a larger budget, because Oclgrind prints its instruction counts.
        prints_.allow(job.purpose == Purpose::Check ? 16 * MiB : 64 * KiB);
        try {
            const Result row = runner().run(job, *this, instrumentFor(job.purpose).get());
            prints_.allow(0);
            return reply::Finished{row};
        } catch (const InputError& error) {
            return reply::Rejected{error.diagnostic()};
        }
    }

    Reply answer(const request::BuildAhead& request) {
        const Device& device = openclDevice();
        const Job job = withArrays({request.job});
        timeoutSeconds_ = job.method.timeoutSeconds;
        try {
            const ObservedWait wait(*this, "the build");
            const LaunchPlan plan = planWorkload(job.user(), device.info());
            return reply::Built{buildForSignatures(device, plan.source, plan.buildOptions, plan.includes,
                                                   job.user().kernelNames())
                                    .substr(0, Build::mostBytes)};
        } catch (const Error&) {
            return reply::Built{};
        }
    }

    Reply answer(const request::ListKernels& request) {
        const Device& device = openclDevice();
        try {
            const ObservedWait wait(*this, "the build");
            const std::vector<KernelSignature> kernels = signaturesIn(
                device, request.source, request.options + " -cl-kernel-arg-info", request.includes);
            return reply::Kernels{kernels, kernels.empty() ? "the source has no kernel" : ""};
        } catch (const BuildError& error) {
            return reply::Kernels{{}, adviceOnCuda(request.source).value_or(error.what())};
        }
    }

    Reply answer(const request::Relay& request) {
        relay(channel_, request);
        std::_Exit(EXIT_SUCCESS);
    }

private:
    Reply measureRates(bool all) {
        timeoutSeconds_ = setupTimeoutSeconds;
        return reply::Rates{runner().measureRates(all, *this)};
    }

    [[nodiscard]] Job withArrays(const request::Run& request) const {
        Job job = request.job;
        for (UserWorkload* workload : userWorkloadsOf(job)) {
            workload->arrays.resize(workload->buffers.size());
        }
        for (const std::uint64_t slot : request.inputs) {
            *arraysOf(job).at(slot) = inputs_.at(slot);
        }
        if (!isSound(job)) {
            throw ProtocolError("the job or its input is incomplete");
        }
        return job;
    }

    const Device& openclDevice() {
        if (!device_) {
            throw Unsupported("only an OpenCL device can build a kernel");
        }
        return *device_;
    }

    Runner& runner() {
        if (!runner_) {
            throw ProtocolError("no device is open");
        }
        return *runner_;
    }

    void planned(const Result& row) override { channel_.send(reply::Planned{row}); }
    void waitBegan(const char* activity, double graceSeconds) override {
        watchdog_.watch(activity, timeoutSeconds_ + graceSeconds);
    }
    void passEnded(const Pass& pass) override {
        prints_.allow(MiB);
        channel_.send(reply::Traced{pass});
    }
    void firstLaunchEnded() override { prints_.allow(0); }
    void waitEnded() override { watchdog_.relax(); }

    void outputPiece(ArrayView piece, std::uint64_t totalSize) override {
        channel_.send(reply::Output{ArrayPiece::of(piece, sentOutput_, totalSize)});
        sentOutput_ += piece.size();
    }

    void pieceToVerify(std::size_t buffer, ArrayView piece, std::uint64_t first, StartState state) override {
        channel_.send(reply::ToVerify{buffer, ArrayPiece::of(piece, first, 0), state});
    }

    Channel& channel_;
    Watchdog watchdog_;
    PrintRelay prints_;
    std::optional<Device> device_;
    std::optional<Runner> runner_;
    std::map<std::uint64_t, std::shared_ptr<HostArray>> inputs_;
    double timeoutSeconds_ = setupTimeoutSeconds;
    std::uint64_t sentOutput_ = 0;
};

void serve(Channel& channel, Worker& worker) {
    try {
        while (const auto request = channel.receive()) {
            channel.send(std::visit([&](const auto& each) { return worker.answer(each); }, *request));
        }
    } catch (const cl::Error& error) {
        channel.send(reply::Fatal{Status::RuntimeError, describe(error)});
    } catch (const std::bad_alloc&) {
        channel.send(reply::Fatal{Status::RuntimeError, "the host is out of memory"});
    } catch (const Unsupported& error) {
        channel.send(reply::Fatal{Status::Unsupported, error.what()});
    } catch (const std::exception& error) {
        channel.send(reply::Fatal{Status::RuntimeError, error.what()});
    }
}

} // namespace
} // namespace kernelscope

int main(int argc, char** argv) {
    using namespace kernelscope;
    if (argc == 4 && std::string_view(argv[1]) == cudaRunOption) {
        return runForNsightCompute(argv[2], argv[3]);
    }
    if (argc > 1) {
        std::puts("kernelscope-worker " KERNELSCOPE_VERSION
                  "\nkernelscope and kernelscope-cli start it, with no arguments.");
        return EXIT_SUCCESS;
    }
    if (isTerminal(standardInput)) {
        std::fputs("The worker takes no terminal: leave out ssh -t, srun --pty.\n", stderr);
        return EXIT_FAILURE;
    }
    forbidCoreDumps();
    Channel channel;
    channel.send(reply::Hello{.host = QSysInfo::machineHostName().toStdString()});
    Worker worker(channel);
    serve(channel, worker);
    // Skip the destructors: a faulty driver can hang in them, and the system frees everything anyway.
    std::_Exit(EXIT_SUCCESS);
}
