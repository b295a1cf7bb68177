#include "search/candidates.hpp"

#include "cases/catalogue.hpp"
#include "cases/planner.hpp"
#include "jobs/dividing_groups.hpp"
#include "jobs/group_use.hpp"
#include "jobs/user_plan.hpp"
#include "runs/expansion.hpp"

#include <bit>
#include <cmath>
#include <set>

namespace kernelscope {
namespace {

using Standing = SearchSpace::Standing;

/// Larger than most caches, yet quick to validate.
/// Larger values of items are tried only for variants whose default is already larger.
constexpr std::uint64_t mostUnrolledItems = 128;

template <typename T>
using Choices = std::vector<std::optional<T>>;

std::set<std::uint64_t> powersOfTwo(std::uint64_t low, std::uint64_t high, std::uint64_t also) {
    std::set<std::uint64_t> values{also};
    for (std::uint64_t value = std::bit_ceil(std::max<std::uint64_t>(low, 1)); value <= high; value *= 2) {
        values.insert(value);
    }
    return values;
}

Choices<Extent> groupLevels(const LaunchPlan& own, const DeviceInfo& device) {
    const std::uint64_t group = own.dispatch.group.volume();
    const std::uint64_t widest = std::min({device.maxGroupSize, device.maxGroupExtent.x, group * 8});
    Choices<Extent> levels;
    for (const std::uint64_t x :
         powersOfTwo(std::min(group, std::max(device.waveSize, group / 16)), widest, group)) {
        levels.emplace_back(Extent{x});
    }
    return levels;
}

Choices<std::uint64_t> itemLevels(const LaunchPlan& own) {
    const std::uint64_t most = own.items > mostUnrolledItems ? maxItems : mostUnrolledItems;
    const auto values = powersOfTwo(own.items / 8, std::min(own.items * 8, most), own.items);
    return {values.begin(), values.end()};
}

/// Grids are sized in work-items per compute unit, so that they do not depend on the work-group size.
Choices<Extent> gridLevels(const DeviceInfo& device) {
    Choices<Extent> levels(1);
    for (std::uint64_t perUnit = 1024; familyOf(device) != DeviceFamily::Cpu && perUnit <= 8192;
         perUnit *= 2) {
        levels.emplace_back(Extent{perUnit * device.computeUnits});
    }
    return levels;
}

template <typename T>
Choices<T> givenOr(const std::vector<T>& given, const Choices<T>& otherwise) {
    return given.empty() ? otherwise : Choices<T>(given.begin(), given.end());
}

/// Returns the distance from the variant's default dispatch, in doublings. An automatic grid adds nothing.
double distanceFrom(const LaunchPlan& own, const DispatchSettings& request) {
    const auto apart = [](std::uint64_t one, std::uint64_t other) {
        return std::abs(std::log2(static_cast<double>(one) / static_cast<double>(other)));
    };
    return apart(request.group.value_or(own.dispatch.group).volume(), own.dispatch.group.volume()) +
           apart(request.items.value_or(own.items), own.items) +
           apart(request.wave.value_or(own.dispatch.wave), own.dispatch.wave) +
           (request.grid ? 1 + apart(request.grid->volume(), own.dispatch.grid.volume()) : 0);
}

/// Marks the lattice's refused and redundant candidates, and starts the search at the viable one nearest to
/// the variant's default.
void review(SearchSpace& space, Lattice& lattice, const LaunchPlan& own, bool choseGrids) {
    lattice.start = lattice.first;
    std::set<std::array<std::uint64_t, 8>> launched;
    double nearest = std::numeric_limits<double>::infinity();
    for (std::size_t index = lattice.first; index < space.candidates.size(); ++index) {
        SearchSpace::Candidate& candidate = space.candidates[index];
        const auto plan = tryPlan(candidate.workload, space.device);
        const DispatchSettings& request = std::get<BuiltInWorkload>(candidate.workload).dispatch;
        const bool hasOurGrid = choseGrids && request.grid;
        if (!plan) {
            candidate.standing = hasOurGrid ? Standing::Redundant : Standing::Refused;
            continue;
        }
        const auto& [grid, group, wave] = plan->dispatch;
        const bool hasIdleGroups =
            hasOurGrid && grid.volume() * plan->items > space.job.builtIn().problem.size;
        if (hasIdleGroups ||
            !launched.insert({grid.x, grid.y, grid.z, group.x, group.y, group.z, wave, plan->items}).second) {
            candidate.standing = Standing::Redundant;
        } else if (const double distance = distanceFrom(own, request); distance < nearest) {
            nearest = distance;
            lattice.start = index;
        }
    }
}

void addLattice(SearchSpace& space, const Sweep& sweep, const std::string& variant) {
    BuiltInWorkload workload = space.job.builtIn();
    workload.variant = variant;
    const auto own = tryPlan(workload, space.device);
    if (!own) { // Add one refused candidate, whose row gives the reason.
        space.lattices.push_back({{}, space.candidates.size(), space.candidates.size()});
        space.candidates.push_back({workload, Standing::Refused});
        return;
    }
    const auto groups = givenOr(sweep.groups, groupLevels(*own, space.device));
    const auto items = givenOr(sweep.items, itemLevels(*own));
    const auto waves = givenOr(sweep.waves, Choices<std::uint64_t>(1));
    // A user who lists groups or items wants to compare only those, so do not vary the grid as well.
    const bool choosesGrids = sweep.grids.empty() && sweep.groups.empty() && sweep.items.empty();
    const auto grids = givenOr(sweep.grids, choosesGrids ? gridLevels(space.device) : Choices<Extent>(1));
    Lattice lattice{{{groups.size()}, {items.size()}, {waves.size()}, {grids.size(), !choosesGrids}},
                    space.candidates.size()};
    requireFewEnoughJobs(space.candidates.size() + lattice.size());
    for (const auto& group : groups) {
        for (const auto& itemCount : items) {
            for (const auto& wave : waves) {
                for (const auto& grid : grids) {
                    workload.dispatch = {grid, group, wave, itemCount};
                    space.candidates.push_back({workload});
                }
            }
        }
    }
    review(space, lattice, *own, choosesGrids);
    space.lattices.push_back(lattice);
}

bool hasVariant(const SearchSpace& space, const std::string& variant) {
    return std::ranges::any_of(space.lattices, [&](const Lattice& lattice) {
        return std::get<BuiltInWorkload>(space.candidates[lattice.first].workload).variant == variant;
    });
}

std::optional<std::size_t> standardOf(const SearchSpace& space) {
    BuiltInWorkload automatic = space.job.builtIn();
    automatic.variantIsAutomatic = !automatic.source;
    const auto standard = tryPlan(automatic, space.device);
    for (const Lattice& lattice : space.lattices) {
        const auto plan = tryPlan(space.candidates[lattice.start].workload, space.device);
        if (standard && plan &&
            std::tie(plan->variant, plan->dispatch, plan->items) ==
                std::tie(standard->variant, standard->dispatch, standard->items)) {
            return lattice.start;
        }
    }
    return std::nullopt;
}

/// One job for each problem and variant.
std::vector<Job> jobsWithoutDispatch(Sweep sweep, const DeviceInfo& device) {
    sweep.grids = sweep.groups = {};
    sweep.waves = sweep.items = {};
    return jobsAtUsualSize(std::move(sweep), device);
}

/// A job of one launch that has nothing else to vary, such as a captured one, can still try other groups.
std::vector<Extent> groupsToTry(const Sweep& sweep, const DeviceInfo& device) {
    const JobFile& file = *sweep.jobFile;
    if (!sweep.groups.empty() || file.launches.size() > 1 || !file.launches.front().group.empty() ||
        !file.parameters.empty() || countJobs(sweep, std::span(&device, 1)) > 1 ||
        mayObserveItsGroup(sweep.jobInputs->source, file.options.text, file.launches.front().kernel.text)) {
        return sweep.groups;
    }
    const std::vector<Batch> batches = expandSweep(sweep, std::span(&device, 1));
    const std::vector<UserLaunch>& launches = batches.front().jobs.front().user().launches;
    return launches.empty() ? sweep.groups : dividingGroups(launches.front().grid, device);
}

/// Each combination of the sizes is a problem of its own.
void addSpacesOfJobFile(Sweep sweep, const DeviceInfo& device, bool isExhaustive,
                        std::vector<SearchSpace>& spaces) {
    sweep.groups = groupsToTry(sweep, device);
    for (const auto& space : JobSpace::allOf(sweep, device, isExhaustive)) {
        spaces.push_back({.device = device, .job = space->jobOf(space->example()), .ofJobFile = space});
    }
}

} // namespace

std::optional<LaunchPlan> tryPlan(const Workload& workload, const DeviceInfo& device) {
    try {
        return std::visit([&](const auto& each) { return planWorkload(each, device); }, workload);
    } catch (const Unsupported&) {
        return std::nullopt;
    }
}

std::vector<SearchSpace> searchSpacesOf(const Sweep& sweep, std::span<const DeviceInfo> devices,
                                        bool isExhaustive) {
    std::vector<SearchSpace> spaces;
    std::uint64_t candidates = 0;
    for (const DeviceInfo& device : devices) {
        if (device.isHost) {
            throw InputError(
                "the host baseline has no variants and no dispatch to tune; choose an OpenCL device");
        }
        if (sweep.jobFile) {
            addSpacesOfJobFile(sweep, device, isExhaustive, spaces);
            continue;
        }
        for (const Job& job : jobsWithoutDispatch(sweep, device)) {
            const BuiltInWorkload& workload = job.builtIn();
            if (spaces.empty() || !spaces.back().device.isSameAs(device) ||
                spaces.back().job.builtIn().problem != workload.problem) {
                spaces.push_back({device, job});
                spaces.back().job.builtIn().variantIsAutomatic = false;
            }
            SearchSpace& space = spaces.back();
            candidates -= space.candidates.size();
            for (const Variant& variant : findCase(workload.problem.caseName).facts().variants) {
                if ((workload.variantIsAutomatic || variant.name == workload.variant) &&
                    !hasVariant(space, variant.name)) {
                    addLattice(space, sweep, variant.name);
                }
            }
            requireFewEnoughJobs(candidates += space.candidates.size());
            space.standard = standardOf(space);
        }
    }
    return spaces;
}

} // namespace kernelscope
