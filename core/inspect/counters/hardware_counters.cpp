#include "inspect/counters/hardware_counters.hpp"

#include "base/system.hpp"
#include "formats/files.hpp"
#include "inspect/counters/ncu_tables.hpp"
#include "inspect/counters/nsight_compute.hpp"
#include "inspect/counters/ptx_for_cuda.hpp"
#include "inspect/counters/shared_block.hpp"
#include "inspect/instruments/distinct_launches.hpp"
#include "inspect/instruments/source_files.hpp"

#include <QDateTime>
#include <QDir>
#include <QRegularExpression>
#include <QTemporaryDir>

namespace kernelscope {
namespace {

QByteArray uuidOf(const DeviceInfo& device) {
    return {reinterpret_cast<const char*>(device.uuid.data()), std::ssize(device.uuid)};
}

/// Copies of the source files on disk, and the PTX that names them. Nsight Compute lists a line only if it
/// can read its file.
struct SourceCopies {
    std::string ptx;
    std::map<std::string, std::string> originalNames; ///< By the path of each source's copy.
};

SourceCopies copySources(const std::string& ptx, const SourceFiles& files, const QDir& folder) {
    SourceCopies copies;
    copies.ptx = withFilesRenamed(ptx, [&](const std::string& name) {
        const SourceFile* file = files.find(name);
        if (file == nullptr) {
            return name;
        }
        // PTX takes only plain ASCII paths. Each copy gets a numbered folder, so that equal names do not
        // collide.
        const QString subfolder = QString::number(copies.originalNames.size());
        const QString base = QFileInfo(QString::fromStdString(file->fileName))
                                 .fileName()
                                 .replace(QRegularExpression(R"([^\w.-])"), "_");
        folder.mkdir(subfolder);
        std::string path = folder.filePath(subfolder + '/' + base).toStdString();
        writeFileAtomically(path, file->text);
        copies.originalNames[path] = file->fileName;
        return path;
    });
    return copies;
}

/// The options that tell ncu, the program of Nsight Compute, what to measure, and whether to empty the caches
/// before each launch.
QStringList collectionOptionsOf(const LineOptions& options, CacheState cache, const DeviceInfo& device) {
    QStringList words{"--cache-control", cache == CacheState::Cold ? "all" : "none"};
    // If the user wants the report file itself, to open in Nsight Compute, it gets every section and the
    // source.
    if (options.returnsReport) {
        return words << "--set" << "full" << "--import-source" << "on";
    }
    for (const char* section : {"SourceCounters", "LaunchStats", "Occupancy"}) {
        words << "--section" << section;
    }
    return words << "--metrics" << QString::fromStdString(ncuMetricsFor(device.nvidiaMajor));
}

/// Throws Unsupported if a launch took much longer or shorter through CUDA than through OpenCL. It then had
/// other machine code, or shared the GPU, and its counters would mislead.
void requireSameTime(const CostedLaunch& launch, const LaunchCounters& counters, bool isFirst) {
    constexpr double largestRatio = 1.5;
    constexpr double clockSlackUs = 10;
    constexpr double slowMemoryBytesPerUs = 200e3;
    // Under OpenCL, a launch after the first may find data in the cache that has to come from memory under
    // Nsight Compute. `coldUs` allows for the time of reading that data.
    double coldUs = 0;
    if (!isFirst) {
        constexpr std::uint64_t mostCachedBytes = 64 * MiB;
        coldUs = std::min(counters.readBytes, real(mostCachedBytes)) / slowMemoryBytesPerUs;
    }
    const bool isSlower = counters.timeUs > (largestRatio * counters.openclUs) + clockSlackUs + coldUs;
    const bool isFaster = counters.openclUs > (largestRatio * counters.timeUs) + clockSlackUs;
    // `openclUs` is 0 if OpenCL could not time this launch by itself, and then there is nothing to compare.
    if (counters.openclUs > 0 && (isSlower || isFaster)) {
        throw Unsupported("{} took {} through CUDA and {} through OpenCL, so the counters would be of a "
                          "different run; is something else using the GPU?",
                          launch.kernel, formatTime(counters.timeUs), formatTime(counters.openclUs));
    }
}

constexpr auto scratchFolderPrefix = "kernelscope-counters-";

/// A worker that is cancelled is killed, and leaves its folder behind. This removes those that are a day old.
void removeOldScratchFolders() {
    const QString pattern = QString(scratchFolderPrefix) + '*';
    for (const QFileInfo& old : QDir::temp().entryInfoList({pattern}, QDir::Dirs | QDir::NoSymLinks)) {
        if (old.lastModified() < QDateTime::currentDateTime().addDays(-1)) {
            QDir(old.filePath()).removeRecursively();
        }
    }
}

/// Turns Nsight Compute's report into costs. `steps` has an entry for each step of the plan, which is empty
/// if the step was not profiled. Throws Unsupported if the report does not fit the timed run in `row`.
LineCosts readReport(const QString& report, std::span<const std::optional<CostedLaunch>> steps,
                     const SourceCopies& sources, const Result& row) {
    // Both pages of the report have one entry for each profiled launch, in order. `spans` has the time under
    // OpenCL of each step of the plan.
    std::vector<LaunchLines> tables =
        readNcuSourcePage(nsightComputePage(report, {"source", "--print-source", "cuda,sass"}));
    std::vector<LaunchCounters> counters = readNcuRawPage(nsightComputePage(report, {"raw"}));
    const std::span spans(row.timing->launches);

    LineCosts costs{.source = CostSource::Hardware};
    for (std::size_t step = 0; step < steps.size(); ++step) {
        std::optional<CostedLaunch> launch = steps[step];
        if (!launch) {
            continue;
        }
        const std::size_t index = costs.launches.size(); // The position among the profiled launches.
        if (index >= std::min(tables.size(), counters.size()) || tables[index].kernel != launch->kernel) {
            throw Unsupported("Nsight Compute's report has no lines for {}", launch->kernel);
        }
        if (step < spans.size()) { // A run that was timed by the host's clock has no spans.
            counters[index].openclUs = spans[step].durationUs;
        }
        launch->counters = counters[index];
        launch->seenGroups = launch->groups; // Unlike the simulator, the hardware runs every group.
        requireSameTime(*launch, counters[index], /*isFirst=*/step == 0);
        // The report names the copies of the source files, so put the user's names back.
        for (LineCost& line : tables[index].lines) {
            const auto original = sources.originalNames.find(line.place.file);
            if (original != sources.originalNames.end()) {
                line.place.file = original->second;
            }
        }
        addLaunch(costs, *launch, std::move(tables[index].lines));
    }
    if (steps.size() > 1 && row.cache == CacheState::Cold) {
        costs.caveats.push_back({"Nsight Compute empties the caches before every launch, and OpenCL's run "
                                 "only before the first"});
    }
    return costs;
}

} // namespace

void HardwareCounters::requireUsable(const DeviceInfo& device) const {
    if (device.nvidiaMajor == 0) {
        throw Unsupported("the counters need an NVIDIA GPU, and {} is not one", device.name);
    }
    nsightComputePath(); // Throws if Nsight Compute is not installed.
}

// Prepares the sources, the memory and the launches for CUDA, has a second process run them under Nsight
// Compute, copies the memory back to the trial, and reads the report.
LineCosts HardwareCounters::run(Trial& trial, const LineOptions& options, const Result& row,
                                RunObserver& observer) {
    StepwiseTrial& stepwise = trial.stepwise();
    if (!trial.plan().loops.empty()) {
        throw Unsupported("the counters cannot follow a loop on a flag; give it a fixed number of rounds");
    }
    removeOldScratchFolders();
    const QTemporaryDir folder(QDir::temp().filePath(QString(scratchFolderPrefix) + "XXXXXX"));
    const SourceFiles files(trial.plan());
    const SourceCopies sources = copySources(stepwise.ptx(), files, folder.path());
    // One entry for each step of the plan. It is empty if the step clears memory or repeats an earlier
    // launch.
    const auto launches = distinctLaunches(trial.plan());
    // A copy of the trial's buffers, which the process under Nsight Compute opens and changes.
    const SharedBlock block(trial);
    CudaRun run = translateToCuda(trial.plan(), block.layout(), stepwise.takeNextRun(), sources.ptx);
    run.deviceUuid = uuidOf(stepwise.deviceInfo());
    // Mark the launches to profile, and add up how much longer than the job's timeout they may take.
    double graceSeconds = 60;
    for (std::size_t step = 0; step < launches.size(); ++step) {
        run.steps[static_cast<qsizetype>(step)].isProfiled = launches[step].has_value();
        if (launches[step]) {
            // Nsight Compute replays each profiled launch many times, so allow 20 seconds and the time of 100
            // runs.
            graceSeconds += 20 + (100 * row.medianUs.value_or(0) / 1e6);
        }
    }
    writeFileAtomically(folder.filePath("run").toStdString(), encodeCudaRun(run).toStdString());

    const ObservedWait wait(observer, "Nsight Compute", graceSeconds);
    const QString report = folder.filePath("report.ncu-rep");
    // The profiled program is this worker's own, started with the option that makes it execute a CudaRun.
    profileWithNsightCompute(
        collectionOptionsOf(options, row.cache, stepwise.deviceInfo()), report,
        {QString::fromStdString(ownProgramPath()), cudaRunOption, folder.filePath("run"), block.path()});
    if (row.status == Status::Unchecked) {
        // There is no answer to validate the run against, so compare it with a run through OpenCL.
        trial.run();
        if (!block.hasSameOutputs()) {
            throw Unsupported("the run through CUDA gave other outputs than OpenCL's, and nothing says which "
                              "are right; give the job a reference");
        }
    }
    block.copyBack();

    LineCosts costs = readReport(report, launches, sources, row);
    costs.files = files.filesOf(costs.lines);
    if (QFile file(report); options.returnsReport && file.open(QIODevice::ReadOnly)) {
        costs.report = file.readAll().toStdString();
    }
    return costs;
}

} // namespace kernelscope
