#include "inspect/instruments/simulation.hpp"

#include "inspect/instruments/distinct_launches.hpp"
#include "inspect/instruments/simulator_link.hpp"
#include "inspect/instruments/source_files.hpp"

#include <QLibrary>

namespace kernelscope {
namespace {

/// The instructions that a job's launches may run together, which takes about half a second. The budget is a
/// count and not a time, so that the answer is repeatable.
constexpr std::uint64_t instructionsOfJob = 2'000'000;

/// Finds the plugin that Oclgrind was told to load. Throws Unsupported if it cannot be loaded.
SimulatorLink& simulatorLink() {
    QLibrary plugin(qEnvironmentVariable("OCLGRIND_PLUGINS"));
    plugin.setLoadHints(QLibrary::ResolveAllSymbolsHint);
    const auto link = reinterpret_cast<SimulatorLinkFunction>(plugin.resolve(simulatorLinkName));
    if (link == nullptr) {
        throw Unsupported(
            "this Oclgrind cannot load KernelScope's plugin, which must be built for its version: {}",
            plugin.errorString().toStdString());
    }
    return *link();
}

} // namespace

void Simulation::requireUsable(const DeviceInfo& /*device*/) const {
    simulatorLink();
}

// The plugin is built without run-time type information, so the sanitizer would take its object for a broken
// one.
__attribute__((no_sanitize("vptr"))) LineCosts Simulation::run(Trial& trial, const LineOptions& options,
                                                               const Result& /*row*/, RunObserver& observer) {
    StepwiseTrial& stepwise = trial.stepwise();
    const SourceFiles files(trial.plan());
    // One entry for each step. It is empty for a step that clears memory or repeats an earlier launch.
    const auto launches = distinctLaunches(trial.plan());
    const auto launchCount = static_cast<std::uint64_t>(
        std::ranges::count_if(launches, [](const auto& each) { return each.has_value(); }));
    const std::vector<Step> steps = stepwise.takeNextRun();
    SimulatorLink& simulator = simulatorLink();

    LineCosts costs{.source = CostSource::Simulator, .wave = options.wave};
    const auto addCaveat = [&](const Diagnostic& caveat) {
        if (std::ranges::count(costs.caveats, caveat) == 0) {
            costs.caveats.push_back(caveat);
        }
    };
    // Run the steps in order. The plugin watches each distinct launch, for an equal share of the budget, and
    // what it has seen is added to `costs`.
    for (std::size_t step = 0; step < steps.size(); ++step) {
        const ObservedWait wait(observer, "the simulation");
        std::optional<CostedLaunch> launch = launches[step];
        if (std::holds_alternative<Clear>(steps[step])) {
            stepwise.runStep(steps[step]);
        }
        if (!launch) {
            continue; // It is a clear, or it repeats an earlier launch and is not run again.
        }
        // The simulator runs only a sample of a launch's groups, so an earlier launch may have left its
        // output incomplete.
        const bool hasSkippedGroups = std::ranges::any_of(
            costs.launches, [](const CostedLaunch& earlier) { return earlier.seenGroups < earlier.groups; });
        if (hasSkippedGroups) {
            addCaveat({"later launches saw only what the sampled groups had written, which matters if their "
                       "branches or addresses depend on it"});
        }
        simulator.watchNextLaunch({options, instructionsOfJob / launchCount});
        stepwise.runStep(steps[step]);
        SimulatedLaunch simulated = simulator.takeLaunch();
        if (simulated.failure) {
            throw Unsupported(files.ownPlace(simulated.failure->place), "{}", simulated.failure->text);
        }
        // ownPlace() replaces the compiler's name for a file by the user's.
        for (LineCost& line : simulated.lines) {
            line.place = files.ownPlace(line.place);
        }
        for (const Diagnostic& caveat : simulated.caveats) {
            addCaveat({caveat.text, files.ownPlace(caveat.place)});
        }
        if (costs.launches.empty()) { // Single writes and accesses are shown only of the first launch.
            for (LocalWrite& write : simulated.writes) {
                write.place = files.ownPlace(write.place);
                costs.writes.push_back(write);
            }
            for (ItemAccess& access : simulated.itemAccesses) {
                access.place = files.ownPlace(access.place);
                costs.itemAccesses.push_back(access);
            }
        }
        launch->seenGroups = simulated.seenGroups;
        launch->busiestWaveCycles = simulated.busiestWaveCycles;
        addLaunch(costs, *launch, std::move(simulated.lines));
    }
    // Some built-in kernels use wave operations, such as a sum over a wave's lanes. Only their plans define
    // this flag. The simulator has no sub-groups, so there it is 0, and the operations are emulated.
    costs.emulatesWaves = trial.plan().source.find("#define WAVES_IN_SUB_GROUPS 0") != std::string::npos;
    if (costs.emulatesWaves) {
        addCaveat({"the simulator has no wave operations, so this variant emulates them with local memory "
                   "and barriers"});
    }
    costs.files = files.filesOf(costs.lines);
    return costs;
}

} // namespace kernelscope
