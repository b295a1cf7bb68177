#include "analysis/findings.hpp"
#include "commands.hpp"
#include "device_choice.hpp"
#include "paired/run_campaign.hpp"
#include "result_printer.hpp"
#include "runs/expansion.hpp"
#include "runs/input_files.hpp"
#include "runs/sweep_builder.hpp"
#include "search/tunings_file.hpp"
#include "terminal_run.hpp"

namespace kernelscope {
namespace {

constexpr auto runExamples = R"(--device BESTGPU --case scan --size 2^20..2^28 --csv scan.csv
--case reduce --size 16M --group 64..1024 --items 4..16:4
--case histogram --variant all --input prices.csv --column price --bins 100
--size 2^24 --rounds 10 --csv baseline.csv
--case halve --size 1e6 --duration 5 --copy-back
matmul.toml --size 512 --set TILE=16,32)";

struct RunArguments {
    RunOptions options;
    OutputOptions outputs;
    bool explains = false;
};

/// Tracks the fastest row for each problem and device in a sweep over several dispatches.
class SweepWinners {
public:
    explicit SweepWinners(bool isSweep) : isSweep_(isSweep) {}

    void add(const Result& row) {
        if (isSweep_ && isMeasured(row.status)) {
            Result& best =
                winners_
                    .try_emplace({row.host, row.deviceIndex, row.caseName, row.type, row.size, row.sizes},
                                 row)
                    .first->second;
            best = row.medianUs < best.medianUs ? row : best;
        }
    }

    void print() const {
        for (const auto& [problem, row] : winners_) {
            fmt::print(
                "{}\n",
                printable(fmt::format(
                    "{}Fastest on {}: {}, {}{}: {} µs", &row == &winners_.begin()->second ? "\n" : "",
                    row.host == winners_.begin()->second.host && row.host == winners_.rbegin()->second.host
                        ? row.device
                        : row.device + '@' + row.host,
                    row.label(),
                    row.isFromJobFile && !row.settings().empty() ? formatParameters(row.settings()) + ", "
                                                                 : "",
                    row.dispatchText(), formatRounded(row.medianUs.value_or(0)))));
        }
    }

private:
    bool isSweep_;
    std::map<std::tuple<std::string, Result::Count, std::string, ElementType, std::uint64_t, ParameterList>,
             Result>
        winners_;
};

ExitStatus run(const RunArguments& arguments) {
    const auto& [options, outputs, explains] = arguments;
    const Sweep sweep = buildSweep(options);
    // Report mistakes in the options before waiting for the devices.
    std::ignore = expandSweep(sweep, {});
    requireInputsKept(options, sweep, outputPathsOf(outputs));
    std::vector<Batch> batches = expandWithTunings(options, sweep, chooseDevices(options));

    ResultPrinter printer(batches);
    JobQueue queue;
    RunOutputs files(outputs, batches, queue);
    std::size_t jobs = 0;
    for (const Batch& batch : batches) {
        jobs += batch.jobs.size();
    }
    const auto campaign = std::make_shared<RunCampaign>(std::move(batches), files.earlierRows());
    fmt::print(
        stderr, "{} job{} to run{}{}\n", jobs, jobs == 1 ? "" : "s",
        sweep.method.rounds > 1 ? fmt::format(" in {} rounds; the rows come in the last", sweep.method.rounds)
                                : "",
        outputs.resumes ? fmt::format("; {} holds the other {}", outputs.csv, files.earlierRows().size())
                        : "");

    SweepWinners winners(countShapes(sweep) > 1);
    for (const Result& row : files.earlierRows()) {
        winners.add(row);
    }
    const bool printsTable = outputs.csv != "-";
    bool wasUnsteady = false;
    const Tally tally = runInTerminal(queue, files, campaign, toCommandLine(options), [&](const Result& row) {
        wasUnsteady = wasUnsteady || row.unsteady != UnsteadyRatios();
        winners.add(row);
        printsTable ? printer.print(row) : printMessageOf(row);
        for (const Finding& finding : arguments.explains ? findingsOf(row) : std::vector<Finding>()) {
            fmt::print(printsTable ? stdout : stderr, "    {}. {}\n", finding.headline, finding.reason);
        }
    });
    if (printsTable) {
        winners.print();
    }
    if (wasUnsteady) {
        fmt::print(stderr, "The machine was too unsteady for the ratios {}.\n",
                   printsTable ? fmt::format("that are marked {}", unsteadyMark)
                               : "that the column unsteady names");
    }
    fmt::print(stderr, "{}\n", tally.summary());
    return tally.isSuccess() ? Success : JobFailed;
}

} // namespace

Command addRunCommand(CLI::App& program) {
    CLI::App& command = addSubcommand(program, "run", "Time and validate kernels", runExamples);
    const auto arguments = std::make_shared<RunArguments>();
    addJobFileArgument(command, arguments->options);
    addRunFlags(command, arguments->options, arguments->outputs);
    command.add_flag("--explain", arguments->explains, "say under each row what bounds its speed")
        ->group("Output");
    return {&command, [arguments] { return run(*arguments); }};
}

} // namespace kernelscope
