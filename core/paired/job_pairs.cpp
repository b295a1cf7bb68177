#include "paired/job_pairs.hpp"

#include "formats/job_names.hpp"
#include "formats/source_file.hpp"
#include "plan/kernel_source.hpp"
#include "runs/expansion.hpp"
#include "runs/sweep_builder.hpp"

#include <filesystem>
#include <functional>
#include <set>

namespace kernelscope {
namespace {

/// The names of the sizes and parameters that both sides have. Jobs are matched only on these, since the
/// other side has no value to compare for any other name.
using SharedNames = std::set<std::string>;

SharedNames namesSharedBy(const Job& one, const Job& other) {
    // Result::of() gives the row of a job that has not run, which serves in this file only to describe the
    // job. Its settings() are the parameters, and a job file's named sizes other than `n`.
    const ParameterList others = Result::of(other, {}).settings();
    SharedNames names;
    for (const Parameter& each : Result::of(one, {}).settings()) {
        if (std::ranges::count(others, each.name, &Parameter::name) > 0) {
            names.insert(each.name);
        }
    }
    return names;
}

/// The settings that have one of the `names`, as text, in the order of their names.
std::string sharedPartOf(ParameterList settings, const SharedNames& names) {
    std::erase_if(settings, [&](const Parameter& each) { return !names.contains(each.name); });
    std::ranges::sort(settings, {}, &Parameter::name);
    return formatParameters(settings);
}

/// Equal for jobs that solve the same problem. A job file's parameters are ways to solve its problem, but a
/// built-in case's are part of the problem.
std::string problemKeyOf(const Job& job, const SharedNames& names) {
    const Result row = Result::of(job, {});
    if (row.isFromJobFile) {
        return fmt::format("{} {}", row.size, sharedPartOf(row.otherSizes(), names));
    }
    return fmt::format("{} {} {} {}", row.caseName, nameOf(row.type), row.size,
                       formatParameters(row.parameters));
}

/// Equal for jobs that also have the same parameters and dispatch.
std::string settingsKeyOf(const Job& job, const SharedNames& names) {
    const Result row = Result::of(job, {});
    return fmt::format("{}\n{}\n{}", problemKeyOf(job, names), sharedPartOf(row.parameters, names),
                       formatDispatch(row.givenDispatch()));
}

std::shared_ptr<JobPair::Side> sideOf(Job job) {
    return std::make_shared<JobPair::Side>(JobPair::Side{std::move(job)});
}

/// Gives each pair that lacks a `before` the job from `before` with the same key, if there is exactly one. It
/// marks that job in `isPaired`, which has one element for each job of `before`.
void pairByKey(std::vector<JobPair>& pairs, const std::vector<Job>& before, std::vector<bool>& isPaired,
               const std::function<std::string(const Job&)>& keyOf) {
    std::map<std::string, std::vector<std::size_t>> byKey;
    for (std::size_t index = 0; index < before.size(); ++index) {
        byKey[keyOf(before[index])].push_back(index);
    }
    for (JobPair& pair : pairs) {
        const std::vector<std::size_t>& matches = byKey[keyOf(pair.after->job)];
        if (!pair.before && matches.size() == 1) {
            pair.before = sideOf(before[matches.front()]);
            isPaired[matches.front()] = true;
        }
    }
}

/// Whether both are from job files, or both are kernels of the same built-in case.
bool areComparable(const Result& one, const Result& other) {
    if (one.isFromJobFile || other.isFromJobFile) {
        return one.isFromJobFile && other.isFromJobFile;
    }
    return one.caseName == other.caseName;
}

std::string describeJob(const Job& job) {
    const Result row = Result::of(job, {});
    return std::string(trimmed(row.label() + ' ' + formatParameters(row.settings())));
}

/// Whether `name` has the form CASE:VARIANT, and is not the name of a file.
bool namesVariant(const std::string& name) {
    std::error_code ignored;
    return name.find(':') != std::string::npos && !std::filesystem::exists(name, ignored);
}

} // namespace

RunOptions optionsOfSide(RunOptions options, const std::string& name) {
    // The name is a job file, a built-in variant, a results file (by mistake), or else a kernel's source.
    if (hasJobEnding(name)) {
        if (!options.jobFile.empty()) {
            throw InputError("{} is for two sources, and {} is a job file itself", Option{"--job"}, name);
        }
        options.jobFile = name;
    } else if (namesVariant(name)) {
        options.cases = name.substr(0, name.find(':'));
        options.variants = name;
    } else if (lowerCase(name).ends_with(".csv")) {
        throw InputError("{} holds results; `kernelscope-cli compare` compares those", name);
    } else {
        options.source = name;
        const bool optionsSayHowToRun =
            !options.jobFile.empty() || !options.cases.empty() || !options.variants.empty();
        if (!optionsSayHowToRun && variantNamedIn(readSource(name, {}).text).empty()) {
            throw InputError("{} is not a copy of a built-in kernel; give the job file that runs it as {}",
                             name, Option{"--job"});
        }
    }
    return options;
}

std::vector<JobPair> pairJobs(std::vector<Job> before, std::vector<Job> after) {
    if (before.empty() || after.empty() ||
        !areComparable(Result::of(before.front(), {}), Result::of(after.front(), {}))) {
        throw InputError("the two sides must be two job files, or two kernels of one built-in case");
    }
    // This part of the error message below is made now, because the jobs of `after` are about to be moved.
    const std::string firstJobs =
        fmt::format("{}, and the other with {}", describeJob(before.front()), describeJob(after.front()));
    const SharedNames names = namesSharedBy(before.front(), after.front());
    std::vector<JobPair> pairs;
    for (Job& job : after) {
        pairs.push_back({.after = sideOf(std::move(job))});
    }
    std::vector<bool> isPaired(before.size());
    // First pair the jobs whose settings are equal. For those left over, the same problem is enough.
    pairByKey(pairs, before, isPaired, [&](const Job& job) { return settingsKeyOf(job, names); });
    pairByKey(pairs, before, isPaired, [&](const Job& job) { return problemKeyOf(job, names); });
    if (std::ranges::count(isPaired, true) == 0) {
        throw InputError(
            "the two sides have no job in common: one starts with {}. Give both the same sizes, and "
            "the first only one set of parameters, or the same as the second",
            firstJobs);
    }
    // The jobs that only `before` has come last, each in a pair without an `after`.
    for (std::size_t index = 0; index < before.size(); ++index) {
        if (!isPaired[index]) {
            pairs.push_back({.before = sideOf(std::move(before[index]))});
        }
    }
    return pairs;
}

std::optional<Job> jobBehind(const Result& row, const RunOptions& origin, const DeviceInfo& device) {
    // optionsToRepeat() leaves out the editor's unsaved texts and the timeout, so they are added here.
    RunOptions options = optionsToRepeat(row, origin);
    options.sourceText = origin.sourceText;
    options.jobText = origin.jobText;
    options.timeout = origin.timeout;
    Job job = expandSweep(buildSweep(options), std::span(&device, 1)).front().jobs.at(0);
    const Result planned = Result::of(job, device);
    // `source` ends in a digest of the kernel's text, and `identity` is a hash of the user's files and
    // settings that decide the result.
    if (planned.source != row.source || planned.identity != row.identity) {
        return std::nullopt;
    }
    return job;
}

} // namespace kernelscope
