#include "exercises/exercise_jobs.hpp"

#include "base/includes.hpp"
#include "formats/data_file.hpp"
#include "formats/npy.hpp"
#include "inspect/check_jobs.hpp"
#include "runs/expansion.hpp"

#include <cmath>
#include <random>
#include <ranges>

namespace kernelscope {
namespace {

constexpr std::uint64_t mostJobs = 64;
/// The largest simulationCostOf() of a job that is checked, and of one that runs on whole numbers.
constexpr std::uint64_t largestSmallJob = 2048;
/// The simulator runs every group of a launch of up to 32, and this is 32 groups of 256.
constexpr std::uint64_t mostCostedItems = 8192;
constexpr auto wholeNumbersComment = "whole numbers";

bool isSmall(const Job& job) {
    return simulationCostOf(job.user()) <= largestSmallJob;
}

bool hasSeveralGroups(const Job& job) {
    return std::ranges::any_of(job.user().launches, [](const UserLaunch& launch) {
        return launch.group && launch.grid.volume() > launch.group->volume();
    });
}

/// Up to nine whole numbers within the buffer's range, and close to 0. Empty if the buffer's values are not
/// plain uniform numbers, or the range holds fewer than two whole ones.
std::optional<std::pair<std::int32_t, std::int32_t>> smallRangeOf(const UserBuffer& buffer) {
    const bool isPlain = !buffer.image && buffer.recordType.empty() && buffer.type != ElementType::F16;
    if (!isPlain || !buffer.filling || buffer.filling->kind != DataKind::Uniform) {
        return std::nullopt;
    }
    // Integers may be indices, so without a range only floats get negative values.
    const Interval range = buffer.filling->range.value_or(Interval{isFloat(buffer.type) ? -256.0 : 0.0, 256});
    const double first = std::ceil(range.low);
    const double last = std::ceil(range.high) - 1; // The range leaves out its upper end.
    const double low = std::max(first, first < 0 ? -4.0 : 1.0);
    const double high = std::min(last, low + 8);
    constexpr double largest = 1000;
    if (high <= low || high > largest) {
        return std::nullopt;
    }
    return std::pair(static_cast<std::int32_t>(low), static_cast<std::int32_t>(high));
}

/// Empty if none of the job's buffers can hold small whole numbers.
std::optional<Job> withWholeNumbers(Job job) {
    UserWorkload& workload = job.user();
    // The standard fixes this engine's numbers, so that expected values hold on every machine.
    std::minstd_rand random(2); // NOLINT(cert-msc32-c,cert-msc51-cpp)
    for (std::size_t index = 0; index < workload.buffers.size(); ++index) {
        const UserBuffer& buffer = workload.buffers[index];
        const auto range = smallRangeOf(buffer);
        if (!range || !workload.isGenerated(index)) {
            continue;
        }
        const auto choices = static_cast<std::uint32_t>(range->second - range->first + 1);
        std::vector<std::int32_t> values(buffer.count());
        for (std::int32_t& value : values) {
            value = range->first + static_cast<std::int32_t>(random() % choices);
        }
        workload.arrays[index].values =
            converted(std::make_shared<HostArray>(ArrayView::of<std::int32_t>(values)), buffer.type);
        job.comment = wholeNumbersComment;
    }
    if (!hasWholeNumbers(job)) {
        return std::nullopt;
    }
    workload.otherInputs.clear();
    workload.identity += wholeNumbersComment;
    return job;
}

/// Gives the outputs the values in the exercise's file. It has none for a very large job, which then stays
/// unchecked.
void addExpectedValues(const std::string& path, std::vector<Job>& jobs) {
    const std::vector<std::string> members = npzMembersOf(path);
    for (Job& job : jobs) {
        UserWorkload& workload = job.user();
        for (std::size_t index = 0; index < workload.buffers.size(); ++index) {
            const std::string member = expectedMemberOf(job, index);
            if (std::ranges::count(members, member) == 0) {
                continue;
            }
            const auto values = std::make_shared<HostArray>(readNpz(path, member).values);
            const UserBuffer& buffer = workload.buffers[index];
            if (values->size() != buffer.count() || values->type() != buffer.type) {
                throw InputError("its {} does not fit the job; hand the exercise out again", excerpt(member));
            }
            workload.arrays[index].expected = values;
        }
    }
}

/// Reads what the job names, with the answer in the starter's place.
JobInputs inputsWith(const Exercise& exercise, const AnswerFile& answer) {
    JobInputs inputs =
        readInputsOfJob(exercise.job, exercise.path, {exercise.starterPath(), exercise.starter});
    // The included files stay the starter's, so the answer cannot reach a solution that lies beside it.
    inputs.source.fileName = answer.fileName;
    inputs.source.text = answer.text;
    inputs.digest += inputs.source.label();
    return inputs;
}

} // namespace

ExerciseJobs::ExerciseJobs(const Exercise& exercise, const AnswerFile& answer, std::uint64_t seed,
                           double timeoutSeconds) {
    JobFile file = exercise.job;
    sweep_.jobInputs = std::make_shared<JobInputs>(inputsWith(exercise, answer));
    takeSizeFromData(file, *sweep_.jobInputs);
    sweep_.jobFile = std::make_shared<JobFile>(std::move(file));
    const LocatedText& expected = exercise.facts.expected;
    sweep_.data.seed = expected.isGiven() ? fixedSeed : seed;
    sweep_.method = {.cache = CacheState::Warm, .samples = 1, .timeoutSeconds = timeoutSeconds};

    const std::array devices{checkingDevice()};
    if (const std::uint64_t count = countJobs(sweep_, devices); count > mostJobs) {
        throw InputError("{} has {} combinations of sizes and parameters, and an exercise may have {}",
                         exercise.job.name, withThousands(count), mostJobs);
    }
    std::multimap<std::uint64_t, Job> bySize;
    for (const std::vector<Batch> batches = expandSweep(sweep_, devices);
         const Job& job : batches.front().jobs) {
        if (!job.user().refusal) {
            bySize.emplace(elementCountOf(job), job);
        }
    }
    if (bySize.empty()) {
        throw InputError("the constraints of {} leave no job", exercise.job.name);
    }
    for (Job& job : bySize | std::views::values) {
        // The students' copy has no answers for other inputs, and must give the same verdict.
        if (exercise.facts.solution.isGiven() && hidesReference(exercise.job)) {
            job.user().otherInputs.clear();
        }
        jobs_.push_back(job);
        if (const auto whole = isSmall(job) ? withWholeNumbers(job) : std::nullopt) {
            toValidate_.push_back(*whole);
        }
    }
    toValidate_.insert(toValidate_.end(), jobs_.begin(), jobs_.end());
    if (expected.isGiven()) {
        const std::string path = pathBeside(exercise.path, expected.text);
        inFile(path, [&] { addExpectedValues(path, toValidate_); });
    }
}

void ExerciseJobs::turnOptimiserOff() {
    for (Job& job : toValidate_) {
        auto program = std::make_shared<UserProgram>(*job.user().program);
        program->buildOptions += " -cl-opt-disable";
        job.user().program = program;
        job.user().identity += " unoptimised";
    }
}

Job ExerciseJobs::resolvedFor(const Job& job, Purpose purpose, std::uint64_t seed) const {
    Sweep sweep = sweep_;
    sweep.purpose = purpose;
    sweep.data.seed = seed;
    if (isForSimulator(purpose)) {
        sweep.method.timeoutSeconds *= 4;
    }
    Job resolved = jobOf(sweep, resolverOf(sweep).resolve(job.user().point));
    if (hasWholeNumbers(job)) {
        return withWholeNumbers(resolved).value_or(resolved);
    }
    return resolved;
}

std::vector<Job> ExerciseJobs::toCheck() const {
    std::vector<Job> jobs;
    for (const Job& job : jobs_ | std::views::reverse) {
        if (isSmall(job) && jobs.size() < 2) {
            jobs.push_back(resolvedFor(job, Purpose::Check, fixedSeed));
        }
    }
    // Only several groups can race for global memory.
    const auto several = std::ranges::find_if(jobs_, hasSeveralGroups);
    if (!jobs.empty() && std::ranges::none_of(jobs, hasSeveralGroups) && several != jobs_.end() &&
        isQuickToSimulate(several->user())) {
        jobs.push_back(resolvedFor(*several, Purpose::Check, fixedSeed));
    }
    if (jobs.empty()) {
        return checkJobsOf(sweep_, /*sizeIsGiven=*/false);
    }
    return jobs;
}

std::vector<Job> ExerciseJobs::toExplain(const Job& failed) const {
    if (isSmall(failed)) {
        return {resolvedFor(failed, Purpose::Check, seed())};
    }
    return toCheck();
}

Job ExerciseJobs::toCost() const {
    const auto isSimulatedWhole = [](const UserLaunch& launch) {
        return launch.grid.volume() <= mostCostedItems;
    };
    const Job* chosen = &jobs_.front();
    for (const Job& job : jobs_) {
        if (std::ranges::all_of(job.user().launches, isSimulatedWhole) && isQuickToSimulate(job.user())) {
            chosen = &job;
        }
    }
    return resolvedFor(*chosen, Purpose::Simulate, fixedSeed);
}

std::optional<Job> ExerciseJobs::toDraw() const {
    std::uint64_t smallestGroup = 256; // A larger one is not drawn.
    const Job* chosen = nullptr;
    for (const Job& job : toValidate_) {
        const UserLaunch& launch = job.user().launches.front();
        const std::uint64_t group = launch.group.value_or(launch.grid).volume();
        if (hasWholeNumbers(job) && group <= smallestGroup) {
            smallestGroup = group;
            chosen = &job;
        }
    }
    if (chosen == nullptr) {
        return std::nullopt;
    }
    Job drawn = resolvedFor(*chosen, Purpose::Simulate, fixedSeed);
    drawn.lineOptions.followsValues = true;
    return drawn;
}

Job ExerciseJobs::toTime() const {
    Job job = toValidate_.back();
    job.method = {.timeoutSeconds = sweep_.method.timeoutSeconds};
    return job;
}

bool hidesReference(const JobFile& job) {
    return job.hasReferenceKernel() && !job.referenceFile().empty();
}

bool hasWholeNumbers(const Job& job) {
    return job.comment == wholeNumbersComment;
}

std::string expectedMemberOf(const Job& job, std::size_t buffer) {
    return fmt::format("{} at {}{}", job.user().buffers.at(buffer).name, describeSizes(job),
                       hasWholeNumbers(job) ? " on whole numbers" : "");
}

std::string describeSizes(const Job& job) {
    std::vector<std::string> parts;
    for (const Parameters& values : {job.user().point.sizes, job.user().point.parameters}) {
        for (const auto& [name, value] : values) {
            parts.push_back(fmt::format("{} = {}", name, value));
        }
    }
    if (parts.empty()) {
        return "its only size";
    }
    return fmt::to_string(fmt::join(parts, ", "));
}

} // namespace kernelscope
