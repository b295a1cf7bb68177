#include "inspect/lines/line_simulator.hpp"

#include "base/system.hpp"
#include "inspect/check_jobs.hpp"
#include "inspect/oclgrind_command.hpp"
#include "runs/expansion.hpp"
#include "runs/sweep_builder.hpp"

#include <QCoreApplication>
#include <QFileInfo>

#include <set>

namespace kernelscope {
namespace {

/// The number of elements if the user gives none. It may be large, since the simulator samples the groups.
constexpr std::uint64_t defaultSize = 1U << 24U;
constexpr std::size_t mostLineJobs = 64;

QString pluginPath() {
    const QString programs = QCoreApplication::applicationDirPath();
    for (const QString& folder : {programs, programs + "/../lib/kernelscope"}) {
        if (const QFileInfo file(folder + "/kernelscope-simulator.so"); file.exists()) {
            return file.canonicalFilePath();
        }
    }
    throw Unsupported("this KernelScope was built without its plugin for Oclgrind. Install the headers of "
                      "Oclgrind and of its LLVM, and build again. Alternatively, {}",
                      adviceOnArchive);
}

/// The command under which a worker runs in Oclgrind. Throws Unsupported if Oclgrind or the plugin is
/// missing.
QStringList simulatorCommand() {
    oclgrindCommand(); // This throws first, so that if both are missing, the message is about Oclgrind.
    // The limits are those of a large GPU. QUICK keeps Oclgrind from listing every work-group, since the
    // plugin chooses the groups anyway.
    return oclgrindCommand({{"PLUGINS", pluginPath()},
                            {"QUICK", "1"},
                            {"BUILD_OPTIONS", "-O2"},
                            {"COMPUTE_UNITS", "32"},
                            {"LOCAL_MEM_SIZE", "65536"},
                            {"GLOBAL_MEM_SIZE", QString::number(physicalMemoryBytes())},
                            {"MAX_ERRORS", "1"}});
}

/// Appends the job's value for each of the axes that the user set by name, as with --set.
void appendAssignedValues(const std::vector<JobAxis>& axes, const Parameters& values,
                          std::vector<std::string>& choice) {
    for (const JobAxis& axis : axes) {
        if (axis.isAssigned) {
            choice.push_back(values.at(axis.name));
        }
    }
}

/// The wave size of the cost model, which is 32 by default. Throws InputError unless `asked` is empty, is 32,
/// or is 64 for the simulator.
std::uint64_t waveForLines(const std::vector<std::uint64_t>& asked, bool isOnHardware) {
    if (asked.empty() || asked == std::vector<std::uint64_t>{32}) {
        return 32;
    }
    if (isOnHardware) {
        throw InputError(Option{"--wave"}, "NVIDIA's waves have 32 lanes");
    }
    if (asked != std::vector<std::uint64_t>{64}) {
        throw InputError(Option{"--wave"}, "lines are costed for waves of 32 or of 64");
    }
    return 64;
}

/// Leaves only the first job for each combination of the group and the values that were set by name. Jobs
/// that are refused, which means that they violate a constraint, are dropped first, unless all are.
void dropUnchosenPoints(std::vector<Job>& jobs, const JobFile& file) {
    const auto isRefused = [](const Job& job) { return job.user().refusal.has_value(); };
    if (!std::ranges::all_of(jobs, isRefused)) {
        std::erase_if(jobs, isRefused);
    }
    // A job's point is its value for each size and parameter, and its choice is the part of that which the
    // user set.
    std::set<std::vector<std::string>> seen;
    std::erase_if(jobs, [&](const Job& job) {
        const JobPoint& point = job.user().point;
        std::vector<std::string> choice{formatExtent(point.group)};
        appendAssignedValues(file.sizes, point.sizes, choice);
        appendAssignedValues(file.parameters, point.parameters, choice);
        return !seen.insert(choice).second;
    });
}

} // namespace

Sweep sweepForLines(RunOptions options) {
    std::string waves;
    if (!options.jobFile.empty()) {
        waves = options.waves;
        options.waves.clear(); // buildSweep() would refuse it for a job file.
    }
    Sweep sweep = buildSweep(options);
    if (!waves.empty()) {
        sweep.waves = inContext(Option{"--wave"}, [&] { return parseCounts(waves); });
    }
    return sweep;
}

std::vector<Job> lineJobsOf(Sweep sweep, const std::optional<DeviceInfo>& device) {
    const std::uint64_t wave = waveForLines(sweep.waves, /*isOnHardware=*/device.has_value());
    // Count is a normal measurement, followed by a run that reads the hardware's counters.
    sweep.purpose = device ? Purpose::Count : Purpose::Simulate;
    // `fileValues` is empty unless the data comes from an --input file.
    if (sweep.sizes.empty() && sweep.fileValues.empty()) {
        sweep.sizes = {defaultSize};
    }
    // This is the whole sweep, unless a job file has too many combinations. checkingDevice() is a placeholder
    // for Oclgrind's device.
    std::vector<Job> jobs = sampleSweep(sweep, device.value_or(checkingDevice()));
    if (sweep.jobFile) {
        dropUnchosenPoints(jobs, *sweep.jobFile);
    }
    if (jobs.size() > mostLineJobs) {
        throw InputError("these options give {} jobs, and lines are costed for at most {} at once",
                         withThousands(jobs.size()), mostLineJobs);
    }
    for (Job& job : jobs) {
        job.lineOptions.wave = wave;
    }
    return jobs;
}

void LineSimulator::requireInstalled() {
    simulatorCommand(); // It is called only for its exception.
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
    if (row.status == Status::BuildFailed) {
        return "the simulator's compiler takes standard OpenCL C, with no inline assembly or sub-groups, "
               "and " +
               row.message;
    }
    return "the simulator cannot run this kernel: " + row.message;
}

} // namespace kernelscope
