// kernelscope-bench: `auto` beside its peers. It prints the table of docs/performance.md.

#include "backends/host_backend.hpp"
#include "backends/opencl_backend.hpp"
#include "cases/catalogue.hpp"
#include "contest.hpp"
#include "formats/results_csv.hpp"
#include "measure/runner.hpp"
#include "peers.hpp"

#include <CLI/CLI.hpp>

namespace kernelscope::bench {
namespace {

using enum ElementType;

struct Scenario {
    std::string caseName;
    std::string note;
    std::uint64_t size = 0;
    std::optional<ElementType> type;
    Parameters parameters;
    DataKind data = DataKind::Uniform;

    [[nodiscard]] Job job() const {
        const BuiltInCase& builtInCase = findCase(caseName);
        const ElementType chosen = type.value_or(builtInCase.facts().defaultType);
        return {BuiltInWorkload{
            .problem =
                {caseName, chosen, size, {data}, builtInCase.resolveParameters(parameters, chosen, {data})},
            .variantIsAutomatic = true}};
    }
};

std::vector<Scenario> theFive(std::uint64_t size) {
    std::vector<Scenario> five;
    for (const std::string& name : defaultCaseNames()) {
        five.push_back({name, "", size});
    }
    return five;
}

/// Where a kernel that was tuned for one problem could fall off a cliff.
std::vector<Scenario> variations(std::uint64_t size) {
    std::vector<Scenario> all{{"histogram", "4,096 bins", size, {}, {{"bins", "4096"}}},
                              {"histogram", "skewed", size, {}, {}, DataKind::Skewed},
                              {"histogram", "all equal", size, {}, {}, DataKind::Constant},
                              {"histogram", "", size, U8},
                              {"compact", "1% kept", size, {}, {{"limit", "3"}}},
                              {"compact", "99% kept", size, {}, {{"limit", "253"}}},
                              {"square", "", size / 2, F64},
                              {"reduce", "", size / 2, F64},
                              {"scan", "", size / 2, I64},
                              {"compact", "", size / 2, I64},
                              {"histogram", "", size / 2, I64}};
    for (const std::uint64_t other : {(size / 3) | 1U, 16 * MiB, MiB}) {
        std::ranges::copy(theFive(other), std::back_inserter(all));
    }
    return all;
}

std::vector<Contender> contendersOn(const Device& device, bool withSlowPeers) {
    std::vector<Contender> contenders;
    contenders.push_back({"KernelScope", std::make_unique<OpenclBackend>(device)});
#ifdef KERNELSCOPE_HAS_CUB
    if (device.info().nvidiaMajor > 0) {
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

std::string cellOf(const Result& row, const Result& ours) {
    if (!row.medianUs) {
        return row.status == Status::Unsupported ? "" : nameOf(row.status);
    }
    const std::string time = formatRounded(*row.medianUs);
    return &row == &ours || !ours.medianUs
               ? time
               : fmt::format("{} (**{:.2f}**)", time, *row.medianUs / *ours.medianUs);
}

struct Options {
    std::string device;
    std::string size;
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
    for (const Scenario& scenario : scenarios) {
        const Job job = scenario.job();
        const std::string title =
            fmt::format("{} {}{}{}", scenario.caseName, nameOf(job.builtIn().problem.type),
                        scenario.note.empty() ? "" : ", ", scenario.note);
        if (fmt::format("{} {}", title, formatCount(scenario.size)).find(options.only) == std::string::npos) {
            continue;
        }
        const std::vector<Result> rows = holdContest(job, contenders, options.rounds);
        isRight = isRight && rows.front().status == Status::Passed;
        fmt::print("| {} | {} | {:.0f} |", title, formatCount(scenario.size),
                   100 * rows.front().gbPerS.value_or(0) / copyRate);
        for (std::size_t index = 0; index < rows.size(); ++index) {
            fmt::print(" {} |", cellOf(rows[index], rows.front()));
            if (isFailure(rows[index].status)) {
                fmt::print(stderr, "{}, {}: {}\n", contenders[index].name, title, rows[index].message);
            }
            // Named so that the window sets the contenders side by side.
            Result& kept = record.emplace_back(rows[index]);
            kept.device = contenders[index].name;
            kept.variant.clear();
        }
        fmt::print("\n");
        std::fflush(stdout);
    }
    return isRight;
}

int runBenchmark(int argc, char** argv) {
    CLI::App program("Runs KernelScope beside CUB, Boost.Compute and the host baseline.",
                     "kernelscope-bench");
    Options options;
    program.add_option("--device", options.device, "a device selector");
    program.add_option("--size", options.size, "elements (default: 2^28 on a GPU, else 2^26)");
    program.add_option("--only", options.only, "only the rows whose title holds this text");
    program.add_option("--rounds", options.rounds, "turns of three samples for each contender")
        ->check(CLI::PositiveNumber);
    program.add_option("--csv", options.csv, "also write the rows as a results file");
    CLI11_PARSE(program, argc, argv);

    const Device device = Device::select(options.device);
    const std::uint64_t usualSize = device.info().isGpu ? 256 * MiB : 64 * MiB;
    const std::uint64_t size = options.size.empty() ? usualSize : parseCount(options.size);
    RunObserver nobody;
    const double copyRate =
        Runner(std::make_unique<OpenclBackend>(device)).measureRates(false, nobody).copyGbPerS.value_or(1);
    fmt::print("{}, driver {}, copies {} GB/s. Medians in µs; in brackets, the peer's time over ours.\n",
               device.info().name, device.info().driver, formatRounded(copyRate));

    std::vector<Result> record;
    bool isRight = printTable(theFive(size), contendersOn(device, true), options, copyRate, record);
    if (device.info().isGpu) {
        isRight =
            printTable(variations(size), contendersOn(device, false), options, copyRate, record) && isRight;
    }
    if (!options.csv.empty()) {
        writeResultsCsv(options.csv, {record.begin(), record.end()});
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
