// kernelscope-bench: `auto` beside its peers. It prints the tables of docs/contributing/benchmarks.md.

#include "backends/device_timer.hpp"
#include "backends/host_backend.hpp"
#include "contest.hpp"
#include "formats/results_csv.hpp"
#include "measure/runner.hpp"
#include "opencl/opencl_compute_device.hpp"
#include "peers.hpp"
#include "scenarios.hpp"

#include <CLI/CLI.hpp>

namespace kernelscope::bench {
namespace {

bool runsCub([[maybe_unused]] const Device& device) {
#ifdef KERNELSCOPE_HAS_CUB
    return device.info().nvidiaMajor > 0;
#else
    return false;
#endif
}

std::vector<Contender> contendersOn(const Device& device, bool withSlowPeers) {
    std::vector<Contender> contenders;
    contenders.push_back({"KernelScope", openclBackend(device)});
#ifdef KERNELSCOPE_HAS_CUB
    if (runsCub(device)) {
        auto cub = cubBackend(device.info());
        contenders.push_back({"CUB " + cub->info().driver, std::move(cub)});
    }
#endif
    if (withSlowPeers || contenders.size() == 1) {
        contenders.push_back({"Boost.Compute", boostComputeBackend(device)});
        contenders.push_back({"host", std::make_unique<HostBackend>()});
    }
    return contenders;
}

std::optional<double> ratioOf(const Result& peer, const Result& ours) {
    return peer.medianUs && ours.medianUs ? std::optional(*peer.medianUs / *ours.medianUs) : std::nullopt;
}

std::string cellOf(const Result& row, const Result& ours) {
    if (!row.medianUs) {
        return row.status == Status::Unsupported ? "" : nameOf(row.status);
    }
    const auto ratio = &row == &ours ? std::nullopt : ratioOf(row, ours);
    return fmt::format("{}{}{}", formatRounded(*row.medianUs),
                       ratio ? fmt::format(" (**{:.2f}**)", *ratio) : "",
                       row.status == Status::Passed ? "" : ", wrong");
}

/// One peer's times over ours, in the rows that we got right.
struct PeerRatios {
    std::multimap<double, std::string> titlesByRatio;
    std::size_t wrongRows = 0;

    void add(const std::string& title, const Result& peer, const Result& ours) {
        if (const auto ratio = ratioOf(peer, ours); ratio && ours.status == Status::Passed) {
            titlesByRatio.emplace(*ratio, title);
            wrongRows += peer.status == Status::Passed ? 0 : 1;
        }
    }

    void print(const std::string& peer) const {
        if (titlesByRatio.size() < 2) {
            return;
        }
        double logarithms = 0;
        for (const auto& [ratio, title] : titlesByRatio) {
            logarithms += std::log(ratio);
        }
        fmt::print("\nAgainst {}, the geometric mean of {} rows is {:.2f}. The worst is {:.2f}: {}.{}\n",
                   peer, titlesByRatio.size(), std::exp(logarithms / real(titlesByRatio.size())),
                   titlesByRatio.begin()->first, titlesByRatio.begin()->second,
                   wrongRows == 0 ? "" : fmt::format(" Its output is wrong in {} of them.", wrongRows));
    }
};

/// Each side has its own clock, and small jobs show the difference between them.
void printEmptyLaunches(const Device& device) {
    constexpr std::size_t count = 100;
    OpenclComputeDevice opencl(device);
    DeviceTimer timer(opencl);
    const std::unique_ptr<DeviceKernel> empty = opencl.utilityKernels().emptyKernel();
    std::vector<double> samples;
    while (samples.size() < count) {
        samples.push_back(timer.timeLaunch(CacheState::Cold, *empty, {}, {}));
    }
    fmt::print("\nAn empty launch takes {} µs by OpenCL's events.\n",
               formatRounded(summarise(samples).median));
#ifdef KERNELSCOPE_HAS_CUB
    if (runsCub(device)) {
        fmt::print("It takes {} µs by CUDA's.\n",
                   formatRounded(summarise(timeEmptyCudaLaunches(device.info(), count)).median));
    }
#endif
}

struct Options {
    std::string device;
    std::string size;
    std::vector<std::string> tables;
    std::string only;
    std::string csv;
    std::uint64_t rounds = 10;
};

/// Returns whether every output of ours was right.
bool printTable(const std::vector<Scenario>& scenarios, const std::vector<Contender>& contenders,
                const Options& options, double copyRate, std::vector<Result>& record) {
    fmt::print("\n| Case | Size | % of copy |");
    for (const Contender& contender : contenders) {
        fmt::print(" {} |", contender.name);
    }
    fmt::print("\n|---|{}\n", fmt::join(std::vector<std::string>(contenders.size() + 2, "--:|"), ""));
    bool isRight = true;
    std::vector<PeerRatios> peerRatios(contenders.size());
    for (const Scenario& scenario : scenarios) {
        const std::string title = scenario.title();
        if (fmt::format("{} {}", title, formatCount(scenario.size)).find(options.only) == std::string::npos) {
            continue;
        }
        const std::vector<Result> rows = holdContest(scenario.job(), contenders, options.rounds);
        isRight = isRight && rows.front().status == Status::Passed;
        fmt::print("| {} | {} | {:.0f} |", title, formatCount(scenario.size),
                   100 * rows.front().gbPerS.value_or(0) / copyRate);
        for (std::size_t index = 0; index < rows.size(); ++index) {
            fmt::print(" {} |", cellOf(rows[index], rows.front()));
            peerRatios[index].add(title, rows[index], rows.front());
            if (isFailure(rows[index].status)) {
                fmt::print(stderr, "{}, {}: {}\n", contenders[index].name, title, rows[index].message);
            }
            // Named so that the window sets the contenders side by side.
            Result& kept = record.emplace_back(rows[index]);
            kept.device = contenders[index].name;
            kept.variant.clear();
            if (isFailure(kept.status)) {
                kept.fail(kept.status, std::exchange(kept.message, {}));
            }
        }
        fmt::print("\n");
        std::fflush(stdout);
    }
    for (std::size_t peer = 1; peer < contenders.size(); ++peer) {
        peerRatios[peer].print(contenders[peer].name);
    }
    return isRight;
}

int runBenchmark(int argc, char** argv) {
    CLI::App program("Runs KernelScope beside CUB, Boost.Compute and the host baseline.",
                     "kernelscope-bench");
    Options options;
    program.add_option("--device", options.device, "a device selector");
    program.add_option("--size", options.size,
                       "elements (default: 2^28 on a GPU, else 2^26; the types table uses half)");
    program.add_option("--table", options.tables, "the tables to print (default: all on a GPU, else five)")
        ->delimiter(',')
        ->check(CLI::IsMember({"five", "types", "data", "small"}));
    program.add_option("--only", options.only, "only the rows whose title holds this text");
    program.add_option("--rounds", options.rounds, "turns of three samples for each contender")
        ->check(CLI::PositiveNumber);
    program.add_option("--csv", options.csv, "also write the rows as a results file");
    CLI11_PARSE(program, argc, argv);

    const Device device = Device::select(options.device);
    const std::uint64_t usualSize = device.info().isGpu ? 256 * MiB : 64 * MiB;
    const std::uint64_t size = options.size.empty() ? usualSize : parseCount(options.size);
    if (runsCub(device) && !std::in_range<int>(size)) {
        throw InputError(Option{"--size"}, "CUB gets its size as an int, which cannot hold {}",
                         formatCount(size));
    }
    if (!runsCub(device) && device.info().isNvidia()) {
        fmt::print(stderr, "CUB is left out, because this program was built without nvcc.\n");
    }
    RunObserver nobody;
    const double copyRate = Runner(openclBackend(device)).measureRates(nobody).copyGbPerS.value_or(1);
    fmt::print("{}, driver {}, copies {} GB/s. Medians in µs; in brackets, the peer's time over ours.\n",
               device.info().name, device.info().driver, formatRounded(copyRate));

    std::vector<Result> record;
    bool isRight = true;
    for (const auto& [name, scenarios] :
         {std::pair<std::string, std::vector<Scenario>>("five", theFive(size)),
          {"types", everyType(size / 2)},
          {"data", otherData(size)},
          {"small", smallSizes()}}) {
        if (options.tables.empty() ? name != "five" && !device.info().isGpu
                                   : std::ranges::count(options.tables, name) == 0) {
            continue;
        }
        isRight =
            printTable(scenarios, contendersOn(device, name == "five"), options, copyRate, record) && isRight;
        if (!options.csv.empty()) {
            writeResultsCsv(options.csv, {record.begin(), record.end()});
        }
        if (name == "small") {
            printEmptyLaunches(device);
        }
    }
    return isRight ? EXIT_SUCCESS : EXIT_FAILURE;
}

} // namespace
} // namespace kernelscope::bench

int main(int argc, char** argv) {
    try {
        return kernelscope::bench::runBenchmark(argc, argv);
    } catch (const std::exception& error) {
        std::cerr << "kernelscope-bench: " << error.what() << '\n';
        return EXIT_FAILURE;
    }
}
