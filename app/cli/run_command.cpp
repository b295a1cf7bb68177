// The command `run`, which times and validates kernels, and prints a row for each job.

#include "analysis/findings.hpp"
#include "commands.hpp"
#include "device_choice.hpp"
#include "report/formats.hpp"
#include "result_printer.hpp"
#include "terminal_run.hpp"
#include "workflows/run_workflow.hpp"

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

std::size_t countJobsIn(std::span<const Batch> batches) {
    std::size_t jobs = 0;
    for (const Batch& batch : batches) {
        jobs += batch.jobs.size();
    }
    return jobs;
}

/// With --rounds, every job is measured once in each round. `earlierRows` counts the jobs that --resume
/// skips.
void printJobCount(std::size_t jobsToRun, std::uint64_t rounds, const OutputOptions& outputs,
                   std::size_t earlierRows) {
    std::string line = counted(jobsToRun, "job") + " to run";
    if (rounds > 1) {
        line += fmt::format(" in {} rounds; the rows come in the last", rounds);
    }
    if (outputs.resumes) {
        line += fmt::format("; {} holds the other {}", outputs.csv, earlierRows);
    }
    fmt::print(stderr, "{}\n", line);
}

void printFindings(FILE* stream, const Result& row) {
    fmt::print(stream, "{}", formatText({.notes = findingsOf(row)}, /*indent=*/"    "));
}

/// `rows` has the fastest row for each problem and device, and is empty unless the run tried several
/// dispatches or parameters. It is ordered by host, so the first and the last show whether there are several
/// hosts.
void printFastest(const std::vector<Result>& rows) {
    if (rows.empty()) {
        return;
    }
    const bool mixesHosts = rows.front().host != rows.back().host;
    fmt::print("\n");
    for (const Result& row : rows) {
        std::string line = "Fastest on " + row.device;
        if (mixesHosts) {
            line += '@' + row.host;
        }
        line += fmt::format(": {}, ", row.label());
        if (row.isFromJobFile && !row.settings().empty()) {
            line += formatParameters(row.settings()) + ", ";
        }
        line += fmt::format("{}: {} µs", row.dispatchText(), formatRounded(row.medianUs.value_or(0)));
        fmt::print("{}\n", printable(line));
    }
}

/// A ratio, such as a speed-up, is called unsteady if the machine's speed varied too much to trust it. The
/// table marks such a ratio, and the CSV names it in a column.
void printUnsteadyWarning(bool printsTable) {
    if (printsTable) {
        fmt::print(stderr, "The machine was too unsteady for the ratios that are marked {}.\n", unsteadyMark);
    } else {
        fmt::print(stderr, "The machine was too unsteady for the ratios that the column unsteady names.\n");
    }
}

/// Turns the options into jobs, opens the output files, runs the jobs, and ends with a summary.
ExitStatus run(const RunArguments& arguments) {
    PreparedRun prepared =
        prepareRun(arguments.options, arguments.outputs, [&] { return chooseDevices(arguments.options); });
    ResultPrinter printer(prepared.batches);
    FastestRows fastest(prepared.sweep);
    const std::size_t jobs = countJobsIn(prepared.batches);
    const std::uint64_t rounds = prepared.sweep.method.rounds;

    TerminalQueue queue;
    const std::unique_ptr<ActiveRun> active = openRun(std::move(prepared), queue);
    // With --resume, these are the rows that the CSV file holds already. Their jobs are not run again.
    const std::span<const Result> earlierRows = active->earlierRows();
    printJobCount(jobs - earlierRows.size(), rounds, arguments.outputs, earlierRows.size());
    for (const Result& row : earlierRows) {
        fastest.add(row);
    }

    const bool printsTable = !arguments.outputs.isCsvOnStandardOutput();
    bool wasUnsteady = false;
    runInTerminal(*active, [&](const Result& row) {
        fastest.add(row);
        const bool hasUnsteadyRatio = row.unsteady != UnsteadyRatios(); // A new one marks no ratio.
        if (hasUnsteadyRatio) {
            wasUnsteady = true;
        }
        if (printsTable) {
            printer.print(row);
        } else {
            printMessageOf(row);
        }
        if (arguments.explains) {
            printFindings(printsTable ? stdout : stderr, row);
        }
    });

    if (printsTable) {
        printFastest(fastest.rows());
    }
    if (wasUnsteady) {
        printUnsteadyWarning(printsTable);
    }
    fmt::print(stderr, "{}\n", printable(active->tally().summary()));
    return exitStatusOf(active->tally().isSuccess());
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
