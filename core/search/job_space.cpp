#include "search/job_space.hpp"

#include "base/limits.hpp"
#include "jobs/file/axis_values.hpp"
#include "jobs/file/combinations.hpp"
#include "runs/expansion.hpp"
#include "search/candidates.hpp"

#include <bit>
#include <numeric>

namespace kernelscope {
namespace {

/// Up to here, every candidate is checked before the search starts.
constexpr std::size_t smallJobSpace = 1024;
constexpr std::size_t drawsForAnExample = 10'000;

/// Each level becomes a lower one, with every doubling equally likely.
Levels lowered(Levels levels, std::mt19937_64& random) {
    for (std::size_t& level : levels) {
        level >>= random() % (static_cast<std::size_t>(std::bit_width(level)) + 1);
    }
    return levels;
}

} // namespace

JobSpace::Source::Source(Sweep given, DeviceInfo chosen)
    : sweep(std::move(given)), device(std::move(chosen)), resolver(resolverOf(sweep, true)) {}

std::vector<std::shared_ptr<JobSpace>> JobSpace::allOf(const Sweep& sweep, const DeviceInfo& device,
                                                       bool isExhaustive) {
    if (countShapes(sweep) > maxCombinations) {
        throw InputError(
            "the parameters have more than the limit of 10^18 combinations; shorten a list or a range");
    }
    if (isExhaustive) {
        countJobs(sweep, std::span(&device, 1));
    }
    const auto source = std::make_shared<Source>(sweep, device);
    const JobFile& file = *source->sweep.jobFile;
    std::map<Variables, std::shared_ptr<AllowedPoints>> bySizes;
    std::vector<std::shared_ptr<JobSpace>> spaces;
    const std::vector<JobPoint> problems = sizePointsOf(file);
    const std::size_t mostListed =
        isExhaustive ? maxJobs : std::min(smallJobSpace, maxJobs / problems.size());
    for (const JobPoint& point : problems) {
        Variables sizes = variablesOf(point);
        std::erase_if(sizes, [&](const auto& size) { return !mentions(file.constraints, size.first); });
        std::shared_ptr<AllowedPoints>& allowed = bySizes[sizes];
        allowed = allowed ? allowed : std::make_shared<AllowedPoints>(file, sizes);
        spaces.push_back(std::make_shared<JobSpace>(source, point.sizes, allowed, mostListed));
    }
    if (std::ranges::all_of(bySizes, [](const auto& each) { return each.second->count() == 0; })) {
        throw InputError(bySizes.begin()->second->whyNone());
    }
    return spaces;
}

JobSpace::JobSpace(std::shared_ptr<Source> source, Parameters sizes, std::shared_ptr<AllowedPoints> allowed,
                   std::size_t mostListed)
    : source_(std::move(source)), sizes_(std::move(sizes)), allowed_(std::move(allowed)) {
    describeDomain();
    list(mostListed);
    if (listed_.empty()) {
        findExample();
        return;
    }
    example_ = listed_.back();
    viableCount_ = static_cast<std::size_t>(
        std::ranges::count_if(listed_, [this](std::size_t candidate) { return isViable(candidate); }));
}

void JobSpace::describeDomain() {
    for (const JobAxis& parameter : parameters()) {
        std::ranges::transform(
            parameter.values, std::back_inserter(domain_.axes.emplace_back()), [](const std::string& value) {
                return static_cast<double>(
                    numberOfValue(value).value_or(std::numeric_limits<Number>::quiet_NaN()));
            });
    }
    const std::vector<Extent>& groups = source_->sweep.groups;
    domain_.axes.emplace_back(std::max<std::size_t>(groups.size(), 1));
    std::ranges::transform(groups, domain_.axes.back().begin(),
                           [](const Extent& group) { return real(group.volume()); });
    domain_.allows = [this](const Levels& levels) { return allowed_->allows(levels); };
    domain_.draw = [this](std::mt19937_64& random) {
        Levels levels = allowed_->draw(random);
        levels.push_back(random() % groupCount());
        const Levels lower = prefersLowLevels_ ? lowered(levels, random) : levels;
        return prefersLowLevels_ && allowed_->allows(lower) ? lower : levels;
    };
    domain_.canRun = [this](std::size_t candidate) {
        try {
            return isViable(candidate);
        } catch (const InputError&) {
            return false; // Its values make a count 0, for example. That should not end the search.
        }
    };
}

void JobSpace::list(std::size_t most) {
    const std::uint64_t allowed = allowed_->count();
    if (const std::uint64_t all = countShapes(source_->sweep); all <= most || allowed == 0) {
        listed_.resize(all <= most ? all : 1);
        std::iota(listed_.begin(), listed_.end(), 0);
    } else if (allowed_->isCountExact() && allowed * groupCount() <= most) {
        for (std::uint64_t number = 0; number < allowed * groupCount(); ++number) {
            Levels levels = allowed_->at(number / groupCount());
            levels.push_back(number % groupCount());
            listed_.push_back(domain_.candidateAt(levels));
        }
        std::ranges::sort(listed_);
    }
}

void JobSpace::findExample() {
    std::mt19937_64 random(allowed_->count());
    for (std::size_t draw = 0; draw < drawsForAnExample; ++draw) {
        prefersLowLevels_ = draw > drawsForAnExample / 100;
        example_ = domain_.candidateAt(domain_.draw(random));
        if (domain_.canRun(example_)) {
            viableCount_ = allowed_->count() * groupCount();
            return;
        }
    }
    listed_ = {example_}; // Its row gives the reason, or making its job reports the mistake.
}

std::optional<std::size_t> JobSpace::firstCandidate() const {
    if (allowed_->count() == 0) {
        return std::nullopt;
    }
    Levels levels = allowed_->at(0);
    levels.push_back(0);
    const std::size_t candidate = domain_.candidateAt(levels);
    return domain_.canRun(candidate) ? std::optional(candidate) : std::nullopt;
}

Job JobSpace::jobOf(std::size_t candidate) const {
    const Sweep& sweep = source_->sweep;
    const Levels levels = domain_.levelsOf(candidate);
    JobPoint point{.sizes = sizes_};
    for (std::size_t axis = 0; axis < parameters().size(); ++axis) {
        point.parameters[parameters()[axis].name] = parameters()[axis].values[levels[axis]];
    }
    if (!sweep.groups.empty()) {
        point.group = sweep.groups[levels.back()].normalised();
    }
    return kernelscope::jobOf(sweep, source_->resolver.resolve(point));
}

bool JobSpace::isViable(std::size_t candidate) const {
    return tryPlan(jobOf(candidate).workload, source_->device).has_value();
}

std::vector<std::size_t> JobSpace::candidatesLike(const Result& row) const {
    Levels levels;
    for (const JobAxis& axis : parameters()) {
        const auto given = std::ranges::find(row.parameters, axis.name, &Parameter::name);
        const auto value =
            given == row.parameters.end() ? axis.values.end() : std::ranges::find(axis.values, given->value);
        if (value == axis.values.end()) {
            return {};
        }
        levels.push_back(static_cast<std::size_t>(value - axis.values.begin()));
    }
    levels.push_back(0);
    std::vector<std::size_t> candidates(groupCount());
    std::iota(candidates.begin(), candidates.end(), domain_.candidateAt(levels));
    return candidates;
}

} // namespace kernelscope
