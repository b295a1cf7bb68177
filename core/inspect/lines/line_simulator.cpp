#include "inspect/lines/line_simulator.hpp"

#include "base/system.hpp"
#include "inspect/check_jobs.hpp"
#include "inspect/checker.hpp"
#include "runs/expansion.hpp"
#include "runs/sweep_builder.hpp"

#include <QCoreApplication>
#include <QFileInfo>

#include <set>

namespace kernelscope {
namespace {

constexpr std::uint64_t defaultSize = 1U << 24U;
constexpr std::size_t mostLineJobs = 64;

QString pluginPath() {
    const QString programs = QCoreApplication::applicationDirPath();
    for (const QString& folder : {programs, programs + "/../lib/kernelscope"}) {
        if (const QFileInfo file(folder + "/kernelscope-simulator.so"); file.exists()) {
            return file.canonicalFilePath();
        }
    }
    throw Unsupported("this KernelScope was built without its plugin for Oclgrind, which needs Oclgrind's "
                      "and LLVM's headers");
}

QStringList simulatorCommand() {
    // The limits are those of a large GPU. --quick spares listing all groups, which the plugin then chooses.
    return {oclgrindPath(),     "--plugins", pluginPath(),        "--quick",
            "--build-options",  "-O2",       "--compute-units",   "32",
            "--local-mem-size", "65536",     "--global-mem-size", QString::number(physicalMemoryBytes()),
            "--max-errors",     "1"};
}

/// Keeps the first job for each combination of the values that were set by name.
void keepChosenPoints(std::vector<Job>& jobs, const JobFile& file) {
    const auto isRefused = [](const Job& job) { return job.user().refusal.has_value(); };
    if (!std::ranges::all_of(jobs, isRefused)) {
        std::erase_if(jobs, isRefused);
    }
    std::set<std::vector<std::string>> seen;
    std::erase_if(jobs, [&](const Job& job) {
        const JobPoint& point = job.user().point;
        std::vector<std::string> choice{formatExtent(point.group)};
        for (const auto& [axes, values] :
             {std::pair(&file.sizes, &point.sizes), {&file.parameters, &point.parameters}}) {
            for (const JobAxis& axis : *axes) {
                choice.push_back(axis.isAssigned ? values->at(axis.name) : "");
            }
        }
        return !seen.insert(choice).second;
    });
}

} // namespace

Sweep sweepForLines(RunOptions options) {
    const std::string waves = options.jobFile.empty() ? "" : std::exchange(options.waves, "");
    Sweep sweep = buildSweep(options);
    if (!waves.empty()) {
        sweep.waves = inContext(Option{"--wave"}, [&] { return parseCounts(waves); });
    }
    return sweep;
}

std::vector<Job> lineJobsOf(Sweep sweep, const std::optional<DeviceInfo>& device) {
    const std::vector<std::uint64_t> waves = sweep.waves;
    if (waves.size() > 1 || (waves.size() == 1 && waves.front() != 32 && (waves.front() != 64 || device))) {
        throw InputError(Option{"--wave"}, "{}",
                         device ? "NVIDIA's waves have 32 lanes"
                                : "lines are costed for waves of 32 or of 64");
    }
    sweep.purpose = device ? Purpose::Count : Purpose::Simulate;
    if (sweep.sizes.empty() && sweep.fileValues.empty()) {
        sweep.sizes = {defaultSize};
    }
    std::vector<Job> jobs = sampleSweep(sweep, device.value_or(checkingDevice()));
    if (sweep.jobFile) {
        keepChosenPoints(jobs, *sweep.jobFile);
    }
    if (jobs.size() > mostLineJobs) {
        throw InputError("these options give {} jobs, and lines are costed for at most {} at once",
                         withThousands(jobs.size()), mostLineJobs);
    }
    for (Job& job : jobs) {
        job.lineOptions.wave = waves.empty() ? 32 : waves.front();
    }
    return jobs;
}

void LineSimulator::requireInstalled() {
    simulatorCommand();
}

bool LineSimulator::isInstalled() {
    try {
        requireInstalled();
        return true;
    } catch (const Unsupported&) {
        return false;
    }
}

void LineSimulator::simulate(std::vector<Job> jobs) {
    setWrapper(simulatorCommand());
    start(std::vector{Batch{checkingDevice(), std::move(jobs)}});
}

std::string whyUncosted(const Result& row, CostSource source) {
    if (source == CostSource::Hardware || row.status == Status::Unsupported ||
        row.status == Status::Cancelled) {
        return row.message;
    }
    return row.status == Status::BuildFailed ? "the simulator's compiler takes standard OpenCL C, with no "
                                               "inline assembly or sub-groups, and " +
                                                   row.message
                                             : "the simulator cannot run this kernel: " + row.message;
}

} // namespace kernelscope
