// The command `lines`, which shows what each line of a kernel costs. The costs come from the simulator
// Oclgrind, or with --counters from the hardware counters of an NVIDIA GPU.

#include "answers/lines_report.hpp"
#include "commands.hpp"
#include "device_choice.hpp"
#include "formats/files.hpp"
#include "inspect/lines/line_simulator.hpp"
#include "lines_json.hpp"
#include "report/formats.hpp"
#include "report/text_table.hpp"
#include "runs/input_files.hpp"
#include "terminal.hpp"

#include <QEventLoop>

namespace kernelscope {
namespace {

struct LinesArguments {
    RunOptions options;
    bool readsCounters = false;
    bool asJson = false;
    std::string reportPath; ///< Where to save Nsight Compute's own report.
};

/// The first NVIDIA GPU among the chosen devices, or among all if none is chosen. If there is none, it is the
/// first device, whose worker then says why it has no counters.
DeviceInfo deviceForCounters(const RunOptions& options) {
    std::vector<DeviceInfo> devices;
    if (options.devices.empty()) {
        devices = findDevices(options);
    } else {
        devices = chooseDevices(options);
    }
    for (const DeviceInfo& device : devices) {
        if (device.nvidiaMajor > 0) { // The major compute capability, which is 0 for other vendors.
            return device;
        }
    }
    return devices.front();
}

/// Runs the jobs, and returns their rows. With a `device`, the costs come from its hardware counters. Without
/// one, the jobs are simulated.
std::vector<Result> collectLineCosts(std::vector<Job> jobs, const std::optional<DeviceInfo>& device) {
    std::vector<Result> rows;
    QEventLoop loop;
    LineSimulator queue; // It is a JobQueue, so it can also run jobs on a device.
    const ProgressBar progress;
    QObject::connect(&queue, &JobQueue::jobStarted, [&, total = jobs.size()](const Result& row) {
        progress.show(rows.size(), total, printable(row.label()));
    });
    QObject::connect(&queue, &JobQueue::jobFinished, [&](const Result& row) { rows.push_back(row); });
    QObject::connect(&queue, &JobQueue::finished, &loop, &QEventLoop::quit, Qt::QueuedConnection);
    const InterruptWatch interrupts([&] { queue.cancel(); });
    if (device) {
        queue.start(std::vector{Batch{*device, std::move(jobs)}});
    } else {
        queue.simulate(std::move(jobs));
    }
    loop.exec();
    progress.clear();
    // A rejection is an error in the job file that has ended the run.
    if (const auto& mistake = queue.rejection()) {
        throw InputError(*mistake);
    }
    return rows;
}

void printWhyUncosted(const Result& row, CostSource source) {
    fmt::print(stderr, "{}: {}\n", printable(row.label()), printable(whyUncosted(row, source)));
    if (source == CostSource::Hardware) {
        fmt::print(stderr, "Without --counters, the lines are simulated, which needs no GPU.\n");
    }
}

/// Makes the jobs, runs them, and prints the costs of each. It fails if any job gives no costs.
ExitStatus printLines(const LinesArguments& arguments) {
    const RunOptions& options = arguments.options;
    const Sweep sweep = sweepForLines(options);
    requireInputsNotOverwritten(options, sweep, {{"--ncu-report", arguments.reportPath}});
    std::optional<DeviceInfo> device; // It stays empty for the simulator.
    if (arguments.readsCounters) {
        device = deviceForCounters(options);
    } else if (!options.launchers.empty() || !options.devices.empty()) {
        fmt::print(stderr, "warning: without --counters, lines ignores --device and --launcher, and runs "
                           "under this machine's Oclgrind\n");
    }
    std::vector<Job> jobs = lineJobsOf(sweep, device);
    if (jobs.size() > 1 && (arguments.asJson || !arguments.reportPath.empty())) {
        throw InputError(
            "{} takes one job, and these options give {}; choose one case, variant and value of each",
            arguments.asJson ? "--json" : "--ncu-report", jobs.size());
    }
    jobs.front().lineOptions.returnsReport = !arguments.reportPath.empty();

    ExitStatus status = Success;
    bool hasPrinted = false;
    for (const Result& row : collectLineCosts(std::move(jobs), device)) {
        if (!row.costs) {
            status = JobFailed;
            printWhyUncosted(row, device ? CostSource::Hardware : CostSource::Simulator);
            continue;
        }
        if (hasPrinted) {
            fmt::print("\n");
        }
        hasPrinted = true;
        if (arguments.asJson) {
            fmt::print("{}", linesAsJson(row));
        } else {
            fmt::print("{}", formatText(sectionsOfLines(row)));
        }
        if (!arguments.reportPath.empty()) {
            writeFileAtomically(arguments.reportPath, row.costs->report);
        }
    }
    return status;
}

} // namespace

Command addLinesCommand(CLI::App& program) {
    CLI::App& command =
        addSubcommand(program, "lines", "Show which lines of a kernel are slow, and why",
                      "transpose-tiled.toml --set TILE=32 --set PAD=0\n--case reduce --variant interleaved "
                      "--wave 64\nmatmul.toml --counters --launcher \"ssh gpu1\"");
    const auto arguments = std::make_shared<LinesArguments>();
    addJobFileArgument(command, arguments->options);
    CLI::Option* counters =
        command.add_flag("--counters", arguments->readsCounters,
                         "measure on an NVIDIA GPU with Nsight Compute, in place of simulating");
    command.add_flag("--json", arguments->asJson, "print JSON");
    addOutputFile(command, "--ncu-report", arguments->reportPath, "save Nsight Compute's .ncu-rep file");
    command.get_option("--ncu-report")->needs(counters);
    addWorkloadFlags(command, arguments->options);
    return {&command, [arguments] { return printLines(*arguments); }};
}

} // namespace kernelscope
