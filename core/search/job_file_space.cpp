#include "search/job_file_space.hpp"

#include "base/limits.hpp"
#include "jobs/dividing_groups.hpp"
#include "jobs/file/axis_values.hpp"
#include "jobs/file/combinations.hpp"
#include "jobs/group_use.hpp"
#include "runs/expansion.hpp"
#include "search/job_file_searches.hpp"
#include "workers/builders.hpp"

#include <bit>
#include <cmath>
#include <numeric>

namespace kernelscope {
namespace {

/// In a space with at most this many candidates, every one is planned before the search starts.
constexpr std::size_t mostListedUsually = 1024;
/// A larger space is only sampled. This many random draws may go into finding one candidate that can run.
constexpr std::size_t drawsForAnExample = 10'000;
/// After this many refused draws, the later ones favour low levels.
constexpr std::size_t drawsBeforePreferringLowLevels = drawsForAnExample / 100;
/// The most candidates that a search tries if neither the user nor the job file gives a budget.
constexpr std::size_t largestDefaultBudget = 200;

/// Halves each level a random number of times, from not at all to as often as it takes to reach 0.
Levels lowered(Levels levels, std::mt19937_64& random) {
    for (std::size_t& level : levels) {
        level >>= random() % (static_cast<std::size_t>(std::bit_width(level)) + 1);
    }
    return levels;
}

/// The groups for a job that was captured from a program: its own, and others that divide its grid. Its
/// expected outputs show which of them keep the result. Empty if a parameter decides the grid or the group.
std::vector<Extent> groupsOfCapturedJob(const Sweep& sweep, const DeviceInfo& device) {
    const JobFile& file = *sweep.jobFile;
    const JobLaunch& typed = file.launches.front();
    for (const auto* axes : {&file.sizes, &file.parameters}) {
        for (const JobAxis& axis : *axes) {
            if (mentions(typed.group, axis.name) ||
                (axis.values.size() > 1 && mentions(typed.grid, axis.name))) {
                return {};
            }
        }
    }
    const std::vector<Job> jobs = sampleSweep(sweep, device);
    const auto runnable = std::ranges::find_if(jobs, [](const Job& job) { return !job.user().refusal; });
    if (runnable == jobs.end()) {
        return {};
    }
    const UserLaunch& launch = runnable->user().launches.front();
    std::vector<Extent> groups = dividingGroups(launch.grid, device);
    if (!launch.group) {
        return groups;
    }
    // Local arrays are sized for the job's own group. A larger one could overrun them, and still pass by
    // luck.
    if (mayUseLocalMemory(sweep.jobInputs->source, file.options.text, launch.kernel.text)) {
        const Extent own = *launch.group;
        std::erase_if(groups, [&](const Extent& group) {
            return group.x > own.x || group.y > own.y || group.z > own.z;
        });
    }
    std::erase(groups, *launch.group);
    groups.insert(groups.begin(), *launch.group);
    return groups;
}

/// Usually returns the sweep's own groups. But a job with one launch gets the groups that divide its grid if
/// it was captured, or if it has no group, nothing else to vary, and a kernel that cannot depend on the
/// group.
std::vector<Extent> groupsToTry(const Sweep& sweep, const DeviceInfo& device) {
    const JobFile& file = *sweep.jobFile;
    if (sweep.groups.empty() && file.origin && file.launches.size() == 1 && file.loops.empty() &&
        file.validatesOutput()) {
        return groupsOfCapturedJob(sweep, device);
    }
    const bool hasOneFreeLaunch =
        sweep.groups.empty() && file.launches.size() <= 1 && file.launches.front().group.empty();
    if (!hasOneFreeLaunch || !file.parameters.empty() || countJobs(sweep, std::span(&device, 1)) > 1) {
        return sweep.groups;
    }
    if (mayObserveItsGroup(sweep.jobInputs->source, file.options.text, file.launches.front().kernel.text)) {
        return {};
    }
    const std::vector<Batch> batches = expandSweep(sweep, std::span(&device, 1));
    const std::vector<UserLaunch>& launches = batches.front().jobs.front().user().launches;
    if (launches.empty()) {
        return {};
    }
    return dividingGroups(launches.front().grid, device);
}

/// Each combination of the sizes is a problem of its own, and gets its own space.
void addSpacesOnDevice(Sweep sweep, const DeviceInfo& device, bool isExhaustive, SearchSpaces& spaces) {
    sweep.groups = groupsToTry(sweep, device);
    if (countShapes(sweep) > maxCombinations) {
        throw InputError(
            "the parameters have more than the limit of 10^18 combinations; shorten a list or a range");
    }
    if (isExhaustive) {
        countJobs(sweep, std::span(&device, 1)); // It throws if there are too many.
    }
    const auto source = std::make_shared<JobFileSpace::Source>(std::move(sweep));
    const JobFile& file = *source->sweep.jobFile;
    const std::vector<JobPoint> problems = sizePointsOf(file);
    std::size_t mostListed = maxJobs;
    if (!isExhaustive) {
        // The lists of all the problems together stay within maxJobs.
        mostListed = std::min(mostListedUsually, maxJobs / problems.size());
    }

    // Problems that differ only in sizes that no constraint mentions allow the same combinations.
    std::map<Variables, std::shared_ptr<AllowedPoints>> allowedBySizes;
    for (const JobPoint& point : problems) {
        Variables sizes = variablesOf(point);
        std::erase_if(sizes, [&](const auto& size) { return !mentions(file.constraints, size.first); });
        std::shared_ptr<AllowedPoints>& allowed = allowedBySizes[sizes];
        if (!allowed) {
            allowed = std::make_shared<AllowedPoints>(file, sizes);
        }
        spaces.push_back(std::make_shared<JobFileSpace>(device, source, point.sizes, allowed, mostListed));
    }
    if (std::ranges::all_of(allowedBySizes, [](const auto& each) { return each.second->count() == 0; })) {
        throw InputError(allowedBySizes.begin()->second->whyNone());
    }
}

} // namespace

SearchSpaces JobFileSpace::allOf(const Sweep& sweep, std::span<const DeviceInfo> devices, bool isExhaustive) {
    SearchSpaces spaces;
    for (const DeviceInfo& each : devices) {
        addSpacesOnDevice(sweep, each, isExhaustive, spaces);
    }
    return spaces;
}

// Candidates can be ranked only if they compute the same thing. With `areRanked`, the resolver therefore
// gives the reference the same parameters for all of them. notesOnWinner() below explains the exception.
JobFileSpace::Source::Source(Sweep given)
    : sweep(std::move(given)), resolver(resolverOf(sweep, /*areRanked=*/true)) {}

JobFileSpace::JobFileSpace(DeviceInfo chosen, std::shared_ptr<Source> source, Parameters sizes,
                           std::shared_ptr<AllowedPoints> allowed, std::size_t mostListed)
    : SearchSpace(std::move(chosen)), source_(std::move(source)), sizes_(std::move(sizes)),
      allowed_(std::move(allowed)) {
    setUpDomain();
    listCandidates(mostListed);
    // A space that is too large to list gets its example, and its count, from random draws.
    if (listed_.empty()) {
        example_ = resolve(drawExample());
        return;
    }
    for (const std::size_t candidate : listed_) {
        if (canBePlanned(candidate)) {
            ++viableCount_;
        }
    }
    example_ = resolve(listed_.back()); // Its values tend to be the longest, which suits sampleJobs().
}

// The domain is the space as the learning search sees it: only numbers, and functions that say which of their
// combinations are possible.
void JobFileSpace::setUpDomain() {
    for (const JobAxis& parameter : file().parameters) {
        std::vector<double>& axis = domain_.axes.emplace_back();
        for (const std::string& value : parameter.values) {
            // A value that is a word, such as a type's name, becomes NaN.
            const Number number = numberOfValue(value).value_or(std::numeric_limits<Number>::quiet_NaN());
            axis.push_back(static_cast<double>(number));
        }
    }
    std::vector<double>& groupAxis = domain_.axes.emplace_back();
    for (const Extent& group : source_->sweep.groups) {
        groupAxis.push_back(real(group.volume()));
    }
    if (groupAxis.empty()) {
        groupAxis.push_back(0); // The only level is the job file's own group.
    }

    domain_.allows = [this](const Levels& levels) { return allowed_->allows(levels); };
    domain_.draw = [this](std::mt19937_64& random) { return drawAllowed(random); };
    domain_.canRun = [this](std::size_t candidate) {
        try {
            return canBePlanned(candidate);
        } catch (const InputError&) {
            // For example, the candidate's values make a count 0. One such candidate should not end the
            // search.
            return false;
        }
    };
}

Levels JobFileSpace::drawAllowed(std::mt19937_64& random) const {
    Levels levels = allowed_->draw(random);
    levels.push_back(random() % groupCount());
    if (prefersLowLevels_) {
        Levels lower = lowered(levels, random);
        if (allowed_->allows(lower)) {
            return lower;
        }
    }
    return levels;
}

void JobFileSpace::listCandidates(std::size_t most) {
    // `allowedCount` counts combinations of the parameters alone. `allCount` includes the groups, and ignores
    // the constraints.
    const std::uint64_t allowedCount = allowed_->count();
    const std::uint64_t allCount = countShapes(source_->sweep);
    if (allCount <= most) {
        listed_.resize(allCount);
        std::iota(listed_.begin(), listed_.end(), 0);
    } else if (allowedCount == 0) {
        // The constraints allow nothing. One candidate is listed, so that its row names the constraint that
        // refuses it.
        listed_ = {0};
    } else if (allowed_->isCountExact() && allowedCount * groupCount() <= most) {
        // There are too many combinations to list, but few enough allowed ones.
        for (std::uint64_t number = 0; number < allowedCount * groupCount(); ++number) {
            Levels levels = allowed_->at(number / groupCount());
            levels.push_back(number % groupCount());
            listed_.push_back(domain_.candidateAt(levels));
        }
        std::ranges::sort(listed_);
    }
}

std::size_t JobFileSpace::drawExample() {
    // The seed depends only on the space, so that every run gets the same example.
    std::mt19937_64 random(allowed_->count());
    std::size_t candidate = 0;
    for (std::size_t draw = 0; draw < drawsForAnExample; ++draw) {
        prefersLowLevels_ = draw > drawsBeforePreferringLowLevels;
        candidate = domain_.candidateAt(drawAllowed(random));
        if (domain_.canRun(candidate)) {
            viableCount_ = allowed_->count() * groupCount();
            return candidate;
        }
    }
    // Nothing can run. One candidate is listed, so that the user learns the reason: from its row, or from the
    // InputError that making its job throws.
    listed_ = {candidate};
    return candidate;
}

Job JobFileSpace::resolve(std::size_t candidate) const {
    const Sweep& sweep = source_->sweep;
    const Levels levels = domain_.levelsOf(candidate);
    JobPoint point{.sizes = sizes_};
    for (std::size_t axis = 0; axis < file().parameters.size(); ++axis) {
        const JobAxis& parameter = file().parameters[axis];
        point.parameters[parameter.name] = parameter.values[levels[axis]];
    }
    if (!sweep.groups.empty()) {
        point.group = sweep.groups[levels.back()].normalised();
    }
    return kernelscope::jobOf(sweep, source_->resolver.resolve(point));
}

bool JobFileSpace::canBePlanned(std::size_t candidate) const {
    return tryPlan(resolve(candidate).workload, device()).has_value();
}

SearchSpace::Traits JobFileSpace::traits() const {
    return {.sharesCandidatesAcrossSizes = true,
            .canBeSplitAmongMachines = true,
            .leavesDataOnDevice = true,
            .hasKnownLength = true};
}

std::shared_ptr<const UserProgram> JobFileSpace::program() const {
    return example_.user().program;
}

std::optional<Levels> JobFileSpace::parameterLevelsOf(const Result& row) const {
    Levels levels;
    for (const JobAxis& axis : file().parameters) {
        const auto given = std::ranges::find(row.parameters, axis.name, &Parameter::name);
        if (given == row.parameters.end()) {
            return std::nullopt;
        }
        const auto value = std::ranges::find(axis.values, given->value);
        if (value == axis.values.end()) {
            return std::nullopt;
        }
        levels.push_back(static_cast<std::size_t>(value - axis.values.begin()));
    }
    return levels;
}

std::vector<std::size_t> JobFileSpace::candidatesFor(std::span<const Result> rows) const {
    std::vector<std::size_t> candidates;
    for (const Result& row : rows) {
        if (std::optional<Levels> levels = parameterLevelsOf(row)) {
            // The group is the last axis, so the candidates with these parameters are consecutive.
            levels->push_back(0);
            const std::size_t first = domain_.candidateAt(*levels);
            for (std::size_t group = 0; group < groupCount(); ++group) {
                candidates.push_back(first + group);
            }
        }
    }
    return candidates;
}

Budget JobFileSpace::defaultBudget() const {
    if (file().budget.isGiven()) {
        return file().budget;
    }
    // The budget grows far more slowly than the space: 40 of 100 candidates, and 200 of 2,500 or more.
    const auto byCount = static_cast<std::size_t>(4 * std::sqrt(real(viableCount_)));
    return {.candidates = std::clamp(byCount, smallCount, largestDefaultBudget)};
}

std::unique_ptr<Search> JobFileSpace::makeSearch(const SearchRules& rules) const {
    const Budget budget = budgetUnder(rules);
    const bool triesAll = rules.isExhaustive || viableCount_ <= budget.candidates.value_or(smallCount);
    if (triesAll && !listed_.empty()) {
        return std::make_unique<ListedSearch>(listed_);
    }
    return std::make_unique<LearningSearch>(domain_, viableCount_,
                                            budget.candidates.value_or(largestDefaultBudget), rules.seed);
}

std::size_t JobFileSpace::builderCapacity(const DeviceInfo& where, const Job& job,
                                          const SearchRules& rules) const {
    return Builders::countFor(where, job.user(), rules.builders);
}

bool JobFileSpace::lacksAnswer() const {
    const auto hasExpectation = [](const JobBuffer& buffer) { return buffer.expect.isGiven(); };
    return !file().reference.isGiven() && !file().verify.isGiven() &&
           std::ranges::none_of(file().buffers, hasExpectation);
}

std::optional<std::size_t> JobFileSpace::answerCandidate() const {
    if (!lacksAnswer() || allowed_->count() == 0) {
        return std::nullopt;
    }
    Levels levels = allowed_->at(0);
    levels.push_back(0); // The first group.
    const std::size_t candidate = domain_.candidateAt(levels);
    if (!isViable(candidate)) {
        return std::nullopt;
    }
    return candidate;
}

std::vector<std::string> JobFileSpace::parametersAtEdge(std::size_t winner) const {
    const Job job = resolve(winner);
    std::vector<std::string> names;
    for (const JobAxis& parameter : file().parameters) {
        const std::string& best = job.user().point.parameters.at(parameter.name);
        // Words have no order, and with only two values every winner would be at an end.
        const bool isRange = parameter.values.size() > 2 && parseNumber(best);
        // A winner at the low end counts only if its value is above 1, since nothing below that is worth
        // trying.
        const bool isAtLowEnd = best == parameter.values.front() && parseNumber(best) > 1;
        if (isRange && (isAtLowEnd || best == parameter.values.back())) {
            names.push_back(parameter.name);
        }
    }
    return names;
}

// The reference usually gets fixed parameters, so that all candidates have one answer. But it must get a
// candidate's own value of a parameter that shapes a buffer, so the answer may differ between candidates.
// Such a parameter may still be only a way to solve the problem, as with partial sums. The candidates are
// therefore ranked all the same, and the winner gets a note.
std::vector<std::string> JobFileSpace::notesOnWinner(std::size_t winner) const {
    const auto reference = resolve(winner).user().reference;
    std::vector<std::string> notes;
    for (const JobAxis& parameter : file().parameters) {
        // To shape a buffer is to decide its type, its lengths or the range of its values. Unfilled scratch
        // buffers matter only to a reference kernel, which works in them too.
        const bool changesReferenceKernel = reference && file().shapesABuffer(parameter.name) &&
                                            std::ranges::count(reference->usedParameters, parameter.name) > 0;
        const bool mayChangeAnswer =
            file().shapesABuffer(parameter.name, /*countsScratch=*/false) || changesReferenceKernel;
        if (parameter.values.size() > 1 && mayChangeAnswer) {
            notes.push_back(fmt::format("{} shapes a buffer, so it may change the answer: each of its values "
                                        "was validated by itself",
                                        parameter.name));
        }
    }
    return notes;
}

} // namespace kernelscope
