#include "search/lattice_space.hpp"

#include "cases/catalogue.hpp"
#include "runs/expansion.hpp"
#include "search/hill_climb.hpp"

#include <bit>
#include <cmath>
#include <numeric>
#include <set>

namespace kernelscope {
namespace {

/// Values of --items above this are tried only for variants whose default is already above it.
constexpr std::uint64_t mostUnrolledItems = 128;

/// The levels of one axis. A level that is nullopt leaves the value to the variant.
template <typename T>
using Choices = std::vector<std::optional<T>>;

/// The powers of two from `low` to `high`, together with the value `also`.
std::set<std::uint64_t> powersOfTwo(std::uint64_t low, std::uint64_t high, std::uint64_t also) {
    std::set<std::uint64_t> values{also};
    for (std::uint64_t value = std::bit_ceil(std::max<std::uint64_t>(low, 1)); value <= high; value *= 2) {
        values.insert(value);
    }
    return values;
}

/// Groups from a sixteenth of the default to eight times it, within the device's limits. None is narrower
/// than a wave, unless the default is.
Choices<Extent> groupLevels(const LaunchPlan& defaultPlan, const DeviceInfo& device) {
    const std::uint64_t group = defaultPlan.dispatch.group.volume();
    const std::uint64_t narrowest = std::min(group, std::max(device.waveSize, group / 16));
    const std::uint64_t widest = std::min({device.maxGroupSize, device.maxGroupExtent.x, group * 8});
    Choices<Extent> levels;
    for (const std::uint64_t x : powersOfTwo(narrowest, widest, group)) {
        levels.emplace_back(Extent{x});
    }
    return levels;
}

/// Items (the elements that a work-item takes at a time), from an eighth of the default to eight times it.
Choices<std::uint64_t> itemLevels(const LaunchPlan& defaultPlan) {
    const std::uint64_t items = defaultPlan.items;
    const std::uint64_t most = items > mostUnrolledItems ? maxItems : mostUnrolledItems;
    const auto values = powersOfTwo(items / 8, std::min(items * 8, most), items);
    return {values.begin(), values.end()};
}

/// The variant's own grid and, except on a CPU, a few fixed ones. Those are sized in work-items per compute
/// unit, so that they do not depend on the work-group size.
Choices<Extent> gridLevels(const DeviceInfo& device) {
    Choices<Extent> levels{std::nullopt};
    if (familyOf(device) != DeviceFamily::Cpu) {
        constexpr std::uint64_t fewestPerUnit = 1024;
        constexpr std::uint64_t mostPerUnit = 8192;
        for (std::uint64_t perUnit = fewestPerUnit; perUnit <= mostPerUnit; perUnit *= 2) {
            levels.emplace_back(Extent{perUnit * device.computeUnits});
        }
    }
    return levels;
}

/// The values that the user has listed for an axis, or `otherwise` if there are none.
template <typename T>
Choices<T> givenOr(const std::vector<T>& given, const Choices<T>& otherwise) {
    if (given.empty()) {
        return otherwise;
    }
    return {given.begin(), given.end()};
}

double doublingsBetween(std::uint64_t one, std::uint64_t other) {
    return std::abs(std::log2(static_cast<double>(one) / static_cast<double>(other)));
}

/// Returns the distance from the variant's default dispatch, in doublings. An automatic grid adds nothing,
/// and a fixed grid adds at least 1.
double distanceFrom(const LaunchPlan& defaultPlan, const DispatchSettings& settings) {
    const auto& [grid, group, wave] = defaultPlan.dispatch;
    double distance = doublingsBetween(settings.group.value_or(group).volume(), group.volume()) +
                      doublingsBetween(settings.items.value_or(defaultPlan.items), defaultPlan.items) +
                      doublingsBetween(settings.wave.value_or(wave), wave);
    if (settings.grid) {
        distance += 1 + doublingsBetween(settings.grid->volume(), grid.volume());
    }
    return distance;
}

/// One job for each problem and variant.
std::vector<Job> jobsWithoutDispatch(Sweep sweep, const DeviceInfo& device) {
    sweep.grids.clear();
    sweep.groups.clear();
    sweep.waves.clear();
    sweep.items.clear();
    return jobsAtUsualSize(std::move(sweep), device);
}

} // namespace

SearchSpaces LatticeSpace::allOf(const Sweep& sweep, std::span<const DeviceInfo> devices) {
    SearchSpaces spaces;
    std::shared_ptr<LatticeSpace> latest;
    // The candidates of all spaces before `latest`. The limit on jobs applies to all spaces together.
    std::uint64_t earlierCandidates = 0;
    for (const DeviceInfo& each : devices) {
        // The jobs of one problem are consecutive.
        for (const Job& job : jobsWithoutDispatch(sweep, each)) {
            const BuiltInWorkload& workload = job.builtIn();
            const bool isNewProblem = !latest || !latest->device().isSameAs(each) ||
                                      latest->job_.builtIn().problem != workload.problem;
            if (isNewProblem) {
                if (latest) {
                    earlierCandidates += latest->candidateCount();
                }
                latest = std::make_shared<LatticeSpace>(each, job);
                spaces.push_back(latest);
            }
            latest->addVariantsOf(workload, sweep);
            requireFewEnoughJobs(earlierCandidates + latest->candidateCount());
        }
    }
    return spaces;
}

LatticeSpace::LatticeSpace(DeviceInfo chosen, Job job)
    : SearchSpace(std::move(chosen)), job_(std::move(job)) {
    job_.builtIn().variantIsAutomatic = false;
}

void LatticeSpace::addVariantsOf(const BuiltInWorkload& workload, const Sweep& sweep) {
    for (const Variant& variant : caseOf(workload.problem).facts().variants) {
        const bool isWanted = workload.variantIsAutomatic || variant.name == workload.variant;
        if (isWanted && !hasVariant(variant.name)) {
            addLattice(variant.name, sweep);
        }
    }
    untuned_ = findUntuned();
}

bool LatticeSpace::hasVariant(const std::string& variant) const {
    return std::ranges::any_of(lattices_, [&](const Lattice& lattice) {
        return candidates_[lattice.first].workload.variant == variant;
    });
}

void LatticeSpace::addLattice(const std::string& variant, const Sweep& sweep) {
    BuiltInWorkload workload = job_.builtIn();
    workload.variant = variant;
    const std::size_t first = candidates_.size();
    // The plan without any dispatch settings shows the variant's defaults, around which the axes are laid.
    const auto defaultPlan = tryPlan(workload, device());
    if (!defaultPlan) {
        // Add one refused candidate, whose row gives the reason.
        lattices_.push_back({.first = first, .start = first});
        candidates_.push_back({workload, State::Refused});
        return;
    }

    const auto groups = givenOr(sweep.groups, groupLevels(*defaultPlan, device()));
    const auto items = givenOr(sweep.items, itemLevels(*defaultPlan));
    const auto waves = givenOr(sweep.waves, Choices<std::uint64_t>{std::nullopt});
    auto grids = givenOr(sweep.grids, Choices<Extent>{std::nullopt});
    // A user who lists groups or items wants to compare only those, so do not vary the grid as well.
    const bool generatesGrids = sweep.grids.empty() && sweep.groups.empty() && sweep.items.empty();
    if (generatesGrids) {
        grids = gridLevels(device());
    }

    // The axes are in the order of the loops below. Generated grids are unordered, since the variant's own
    // grid has no fixed place among them.
    Lattice lattice{.axes = {{.levels = groups.size()},
                             {.levels = items.size()},
                             {.levels = waves.size()},
                             {.levels = grids.size(), .isOrdered = !generatesGrids}},
                    .first = first,
                    .start = first};
    requireFewEnoughJobs(first + lattice.size());
    for (const auto& group : groups) {
        for (const auto& itemCount : items) {
            for (const auto& wave : waves) {
                for (const auto& grid : grids) {
                    workload.dispatch = {grid, group, wave, itemCount};
                    candidates_.push_back({workload});
                }
            }
        }
    }
    classify(lattice, *defaultPlan, generatesGrids);
    lattices_.push_back(lattice);
}

void LatticeSpace::classify(Lattice& lattice, const LaunchPlan& defaultPlan, bool hasGeneratedGrids) {
    // The grid, group, wave and items of each viable candidate so far, for finding repeats.
    std::set<std::array<std::uint64_t, 8>> launches;
    double nearest = std::numeric_limits<double>::infinity();
    for (std::size_t index = lattice.first; index < candidates_.size(); ++index) {
        Candidate& candidate = candidates_[index];
        const auto plan = tryPlan(candidate.workload, device());
        // A Refused candidate gets a row that says why it does not fit, and a Redundant one gets no row. The
        // user did not ask for a generated grid, and so needs no row about it.
        const bool isGridGenerated = hasGeneratedGrids && candidate.workload.dispatch.grid;
        if (!plan) {
            candidate.state = isGridGenerated ? State::Redundant : State::Refused;
            continue;
        }
        const auto& [grid, group, wave] = plan->dispatch;
        // Each work-item takes `items` elements in a step. If one step of the whole grid covers more than the
        // problem, some work-items have nothing to do.
        const bool hasIdleGroups =
            isGridGenerated && grid.volume() * plan->items > job_.builtIn().problem.size;
        const std::array launch{grid.x, grid.y, grid.z, group.x, group.y, group.z, wave, plan->items};
        if (hasIdleGroups || launches.contains(launch)) {
            candidate.state = State::Redundant;
            continue;
        }
        launches.insert(launch);
        const double distance = distanceFrom(defaultPlan, candidate.workload.dispatch);
        if (distance < nearest) {
            nearest = distance;
            lattice.start = index;
        }
    }
}

std::optional<std::size_t> LatticeSpace::findUntuned() const {
    BuiltInWorkload automatic = job_.builtIn();
    // A user's source stands in for one variant, so `auto` cannot choose another.
    automatic.variantIsAutomatic = !automatic.source;
    const auto untuned = tryPlan(automatic, device());
    if (!untuned) {
        return std::nullopt;
    }
    // Only a lattice's start can match, since that is the candidate nearest to its variant's default.
    for (const Lattice& lattice : lattices_) {
        const auto plan = tryPlan(candidates_[lattice.start].workload, device());
        if (plan && plan->variant == untuned->variant && plan->dispatch == untuned->dispatch &&
            plan->items == untuned->items) {
            return lattice.start;
        }
    }
    return std::nullopt;
}

Job LatticeSpace::jobOf(std::size_t candidate) const {
    Job job = job_;
    job.workload = candidates_.at(candidate).workload;
    return job;
}

bool LatticeSpace::isViable(std::size_t candidate) const {
    return stateOf(candidate) == State::Viable;
}

std::size_t LatticeSpace::viableCount() const {
    return static_cast<std::size_t>(std::ranges::count(candidates_, State::Viable, &Candidate::state));
}

std::vector<Job> LatticeSpace::sampleJobs() const {
    // These jobs only give a table its columns and widths. A variant's last candidate has its largest
    // numbers.
    std::vector<Job> jobs;
    for (const Lattice& lattice : lattices_) {
        jobs.push_back(jobOf(lattice.first + lattice.size() - 1));
    }
    return jobs;
}

std::vector<std::size_t> LatticeSpace::candidatesFor(std::span<const Result> /*rows*/) const {
    // The rows of a resumed search are matched against these, so extra candidates do no harm.
    std::vector<std::size_t> all(candidates_.size());
    std::iota(all.begin(), all.end(), 0);
    return all;
}

std::unique_ptr<Search> LatticeSpace::makeSearch(const SearchRules& rules) const {
    const bool triesAll = rules.isExhaustive || viableCount() <= smallCount;
    return std::make_unique<HillClimb>(*this, triesAll);
}

} // namespace kernelscope
