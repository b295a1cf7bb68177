// kernelscope-worker: the one program that calls a GPU's driver. It answers queries until its input closes.

#include "api_drivers.hpp"
#include "backends/device_backend.hpp"
#include "backends/host_backend.hpp"
#include "channel.hpp"
#include "inspect/counters/cuda_run.hpp"
#include "inspect/counters/hardware_counters.hpp"
#include "inspect/instruments/simulation.hpp"
#include "job_soundness.hpp"
#include "jobs/user_plan.hpp"
#include "measure/runner.hpp"
#include "print_relay.hpp"
#include "relay.hpp"
#include "watchdog.hpp"
#include "workers/driver_libraries.hpp"
#include "workers/driver_setup.hpp"

#include <QString>
#include <QSysInfo>

namespace kernelscope {
namespace {

/// The timeout for driver calls outside a job, such as opening the device.
constexpr double setupTimeoutSeconds = 30;

// How many bytes of what kernels print are forwarded to the parent.
constexpr std::uint64_t printBudgetOfJob = 64 * KiB;
constexpr std::uint64_t printBudgetOfCheck = 16 * MiB;
constexpr std::uint64_t printBudgetOfTracedStep = MiB;

/// What counts the costs of each line: the simulator, or the hardware's counters. Null for other jobs.
std::unique_ptr<Instrument> instrumentFor(Purpose purpose) {
    if (purpose == Purpose::Simulate) {
        return std::make_unique<Simulation>();
    }
    if (purpose == Purpose::Count) {
        return std::make_unique<HardwareCounters>();
    }
    return nullptr;
}

/// The main function of a worker that HardwareCounters has started under Nsight Compute.
/// It launches the run that is described in the file at `runPath` through CUDA.
int runForNsightCompute(const char* runPath, const char* blockPath) {
    try {
        executeCudaRun(runPath, blockPath);
        return EXIT_SUCCESS;
    } catch (const std::exception& error) {
        std::fputs(error.what(), stderr);
        std::fputs("\n", stderr);
        return EXIT_FAILURE;
    }
}

/// Answers each kind of query from the parent. As the RunObserver, it also forwards a job's progress to the
/// parent, and passes its waits to the watchdog.
class Worker : private RunObserver {
public:
    explicit Worker(Channel& channel) : channel_(channel), watchdog_(channel), printRelay_(channel) {}

    static Reply answer(const query::ListDrivers& /*query*/) { return reply::Drivers{registeredDrivers()}; }

    // No watchdog here: the parent enforces the timeout of this query.
    static Reply answer(const query::ListDevices& query) {
        // Note all installed drivers before some are hidden, so that the hints below can tell what is
        // missing.
        const std::vector<std::string> registered = registeredDrivers();
        skipDrivers(query.skippedDrivers);
        reply::Devices found;
        for (const auto& device : devicesOfAllApis(found.warnings)) {
            found.devices.push_back(device->info());
        }
        // The host baseline is listed as one more device, with the last index.
        const DeviceInfo host = hostDevice(found.devices.size());
        for (DeviceInfo& device : found.devices) {
            device.hostCores = host.computeUnits;
            device.skippedDrivers = query.skippedDrivers;
        }
        for (const std::string& hint : hintsAtMissingDevices(found.devices, registered)) {
            found.warnings.push_back(hint);
        }
        found.devices.push_back(host);
        return found;
    }

    Reply answer(const query::OpenDevice& query) {
        const ObservedWait wait(*this, "opening the device");
        if (query.isHost) {
            runner_.emplace(std::make_unique<HostBackend>(hostDevice(query.index)));
            return reply::Done{};
        }
        skipDrivers(query.skippedDrivers);
        std::vector<std::string> ignoredWarnings;
        std::vector<std::unique_ptr<ComputeDevice>> devices = devicesOfAllApis(ignoredWarnings);
        if (query.index >= devices.size() || devices[query.index]->info().name != query.name) {
            throw Error("{} is no longer device {}; list the devices again", query.name, query.index);
        }
        if (const auto reason = devices[query.index]->info().unusableReason()) {
            throw Unsupported("{}", *reason);
        }
        device_ = std::move(devices[query.index]);
        runner_.emplace(std::make_unique<DeviceBackend>(device_), std::make_unique<HostBackend>());
        if (query.createsContext) {
            device_->translateErrors([&] { device_->open(); });
        }
        return reply::Done{};
    }

    Reply answer(const query::Survey& /*query*/) { return measureRates(); }

    Reply answer(const query::Transfer& query) {
        timeoutSeconds_ = setupTimeoutSeconds;
        return reply::Rates{runner().measureTransfers(query.bytes, *this)};
    }

    /// Stores one piece of an array for a later job. A slot is the array's position in arraysOf() of that
    /// job.
    Reply answer(const query::Input& query) {
        const ArrayPiece& piece = query.piece; // Its `first` is the index in the array of its first element.
        std::shared_ptr<HostArray>& input = inputs_[query.slot];
        if (piece.first == 0) {
            input = std::make_shared<HostArray>(piece.type, piece.totalSize);
            preferHugePages(input->bytes());
        }
        if (!input || piece.type != input->type() || piece.first > input->size() ||
            piece.view().size() > input->size() - piece.first) {
            throw ProtocolError("a piece of the input lies outside it");
        }
        // The slice drops any bytes after the last whole element, which the test above has not counted.
        std::ranges::copy(piece.view().slice(0, piece.view().size()).bytes,
                          input->bytes().subspan(piece.first * byteSize(piece.type)).begin());
        return reply::Done{};
    }

    Reply answer(const query::Run& query) {
        const Job job = withArrays(query);
        // The parent lacks the device's copy rate and launch times, and will send this job again once it has
        // them. They are not measured for a job that the device would refuse anyway.
        if (query.wantsRatesFirst && runner().admits(job)) {
            return measureRates();
        }
        timeoutSeconds_ = job.method.timeoutSeconds;
        sentOutput_ = 0;
        // A check needs a larger budget, because Oclgrind prints its instruction counts.
        printRelay_.setBudget(job.purpose == Purpose::Check ? printBudgetOfCheck : printBudgetOfJob);
        try {
            const Result row = runner().run(job, *this, instrumentFor(job.purpose).get());
            printRelay_.setBudget(0);
            return reply::Finished{row};
        } catch (const InputError& error) {
            return reply::Rejected{error.diagnostic()};
        }
    }

    Reply answer(const query::BuildAhead& query) {
        ComputeDevice& device = deviceWithCompiler();
        // A build needs no data, so this names no arrays, and only validates the job.
        const Job job = withArrays({query.job});
        timeoutSeconds_ = job.method.timeoutSeconds;
        std::string log;
        device.translateErrors([&] { log = buildAhead(device, job); });
        return reply::Built{log};
    }

    Reply answer(const query::ListKernels& query) {
        ComputeDevice& device = deviceWithCompiler();
        timeoutSeconds_ = query.timeoutSeconds;
        reply::Kernels found;
        device.translateErrors([&] { found = listKernels(device.compiler(), query); });
        return found;
    }

    /// Never returns: the process serves as a relay until the parent closes the connection, and then exits.
    Reply answer(const query::Relay& query) {
        relay(channel_, query);
        std::_Exit(EXIT_SUCCESS);
    }

private:
    /// Returns the build log. A job that cannot be built has none, and fails later when it is run.
    std::string buildAhead(ComputeDevice& device, const Job& job) {
        try {
            const ObservedWait wait(*this, "the build");
            const LaunchPlan plan = planWorkload(job.user(), device.info());
            const std::string log = device.compiler().buildAhead(plan.source, plan.buildOptions,
                                                                 plan.includes, job.user().kernelNames());
            return log.substr(0, Build::mostBytes);
        } catch (const Error&) {
            return {};
        }
    }

    /// A source that does not build is no failure of the worker, so the reply then holds the reason.
    reply::Kernels listKernels(DeviceCompiler& compiler, const query::ListKernels& query) {
        try {
            const ObservedWait wait(*this, "the build");
            const std::vector<KernelSignature> kernels =
                compiler.listKernels(query.source, query.options, query.includes);
            if (kernels.empty()) {
                return {{}, "the source has no kernel"};
            }
            return {kernels, ""};
        } catch (const BuildError& error) {
            return {{}, compiler.adviceOnLanguage(query.source).value_or(error.what())};
        }
    }

    /// Measures the copy rate and the launch times.
    Reply measureRates() {
        timeoutSeconds_ = setupTimeoutSeconds;
        return reply::Rates{runner().measureRates(*this)};
    }

    /// The job with the arrays that were sent ahead of it. Throws ProtocolError if they do not fit it.
    [[nodiscard]] Job withArrays(const query::Run& query) const {
        Job job = query.job;
        for (UserWorkload* workload : userWorkloadsOf(job)) {
            workload->arrays.resize(workload->buffers.size());
        }
        for (const std::uint64_t slot : query.inputs) {
            *arraysOf(job).at(slot) = inputs_.at(slot);
        }
        if (!isWellFormed(job)) {
            throw ProtocolError("the job or its input is incomplete");
        }
        return job;
    }

    ComputeDevice& deviceWithCompiler() {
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
        watchdog_.beginWait(activity, timeoutSeconds_ + graceSeconds);
    }
    /// A lesson traces a job to show its memory step by step. A pass is a snapshot of that memory, at the
    /// start and after each step. setBudget() first sends what the step has printed, so that the parent gets
    /// the text before the snapshot.
    void passEnded(const Pass& pass) override {
        printRelay_.setBudget(printBudgetOfTracedStep);
        channel_.send(reply::Traced{pass});
    }
    /// Later launches only repeat what the first has printed, so their output is dropped.
    void firstLaunchEnded() override { printRelay_.setBudget(0); }
    void waitEnded() override { watchdog_.endWait(); }

    void outputPiece(ArrayView piece, std::uint64_t totalSize) override {
        channel_.send(reply::Output{ArrayPiece::of(piece, sentOutput_, totalSize)});
        sentOutput_ += piece.size();
    }

    /// Sends part of a buffer to the parent, whose Python function is to verify it.
    void pieceToVerify(std::size_t buffer, ArrayView piece, std::uint64_t first, StartState state) override {
        channel_.send(reply::ToVerify{buffer, ArrayPiece::of(piece, first, /*totalSize=*/0), state});
    }

    Channel& channel_;
    Watchdog watchdog_;
    PrintRelay printRelay_;
    std::shared_ptr<ComputeDevice> device_; ///< Null until a device other than the host is opened.
    std::optional<Runner> runner_;
    std::map<std::uint64_t, std::shared_ptr<HostArray>> inputs_; ///< By slot, as they have been sent.
    double timeoutSeconds_ = setupTimeoutSeconds;
    std::uint64_t sentOutput_ = 0; ///< The elements of the current job's output that have been sent.
};

/// Answers queries until the parent closes the connection. An exception is reported as fatal, and ends the
/// loop.
void serve(Channel& channel, Worker& worker) {
    try {
        while (const auto query = channel.receive()) {
            channel.send(std::visit([&](const auto& each) { return worker.answer(each); }, *query));
        }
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
    // The form is: kernelscope-worker --cuda-run RUN_FILE MEMORY_FILE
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
    // If a driver needs newer libraries than this program links, this starts the program again with them.
    preferDriversLibraries();
    forbidCoreDumps();
    Channel channel;
    channel.send(reply::Hello{.host = QSysInfo::machineHostName().toStdString()});
    Worker worker(channel);
    serve(channel, worker);
    // Skip the destructors: a faulty driver can hang in them, and the system frees everything anyway.
    std::_Exit(EXIT_SUCCESS);
}
