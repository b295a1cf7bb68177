#include "paired/job_pairs.hpp"

#include "formats/job_names.hpp"
#include "formats/source_file.hpp"
#include "plan/kernel_source.hpp"
#include "runs/expansion.hpp"
#include "runs/sweep_builder.hpp"

#include <filesystem>
#include <set>

namespace kernelscope {
namespace {

/// The sizes and parameters that both sides have. One that only one side has cannot tell its jobs apart.
using SharedNames = std::set<std::string>;

SharedNames namesSharedBy(const Job& one, const Job& other) {
    const ParameterList others = Result::of(other, {}).settings();
    SharedNames names;
    for (const Parameter& each : Result::of(one, {}).settings()) {
        if (std::ranges::count(others, each.name, &Parameter::name) > 0) {
            names.insert(each.name);
        }
    }
    return names;
}

std::string sharedPartOf(ParameterList settings, const SharedNames& names) {
    std::erase_if(settings, [&](const Parameter& each) { return !names.contains(each.name); });
    std::ranges::sort(settings, {}, &Parameter::name);
    return formatParameters(settings);
}

// A job file's parameters are ways to solve its problem, but a built-in case's are part of the problem.
std::string problemKeyOf(const Job& job, const SharedNames& names) {
    const Result row = Result::of(job, {});
    return job.isBuiltIn() ? fmt::format("{} {} {} {}", row.caseName, nameOf(row.type), row.size,
                                         formatParameters(row.parameters))
                           : fmt::format("{} {}", row.size, sharedPartOf(row.otherSizes(), names));
}

std::string settingsKeyOf(const Job& job, const SharedNames& names) {
    const Result row = Result::of(job, {});
    return fmt::format("{}\n{}\n{}", problemKeyOf(job, names), sharedPartOf(row.parameters, names),
                       formatDispatch(row.request()));
}

std::shared_ptr<JobPair::Side> sideOf(Job job) {
    return std::make_shared<JobPair::Side>(JobPair::Side{std::move(job)});
}

/// Gives the duels that lack a `before` their job from `before`, where a key has exactly one job there.
void pairByKey(std::vector<JobPair>& pairs, const std::vector<Job>& before, std::vector<bool>& isPaired,
               const std::function<std::string(const Job&)>& keyOf) {
    std::map<std::string, std::vector<std::size_t>> byKey;
    for (std::size_t index = 0; index < before.size(); ++index) {
        byKey[keyOf(before[index])].push_back(index);
    }
    for (JobPair& pair : pairs) {
        if (const auto& fitting = byKey[keyOf(pair.after->job)]; !pair.before && fitting.size() == 1) {
            pair.before = sideOf(before[fitting.front()]);
            isPaired[fitting.front()] = true;
        }
    }
}

} // namespace

RunOptions optionsOfSide(RunOptions options, const std::string& name) {
    if (hasJobEnding(name)) {
        if (!options.jobFile.empty()) {
            throw InputError("{} is for two sources, and {} is a job file itself", Option{"--job"}, name);
        }
        options.jobFile = name;
    } else if (std::error_code missing;
               name.find(':') != std::string::npos && !std::filesystem::exists(name, missing)) {
        options.cases = name.substr(0, name.find(':'));
        options.variants = name;
    } else if (lowerCase(name).ends_with(".csv")) {
        throw InputError("{} holds results; `kernelscope-cli compare` compares those", name);
    } else {
        options.source = name;
        if (options.jobFile.empty() && options.cases.empty() && options.variants.empty() &&
            variantNamedIn(readSource(name, {}).text).empty()) {
            throw InputError("{} is not a copy of a built-in kernel; give the job file that runs it as {}",
                             name, Option{"--job"});
        }
    }
    return options;
}

std::vector<JobPair> pairJobs(std::vector<Job> before, std::vector<Job> after) {
    const auto caseOf = [](const Job& job) { return job.isBuiltIn() ? job.builtIn().problem.caseName : ""; };
    if (before.empty() || after.empty() || caseOf(before.front()) != caseOf(after.front())) {
        throw InputError("the two sides must be two job files, or two kernels of one built-in case");
    }
    const auto describe = [](const Job& job) {
        const Result row = Result::of(job, {});
        return std::string(trimmed(row.label() + ' ' + formatParameters(row.settings())));
    };
    const std::string firstJobs =
        fmt::format("{}, and the other with {}", describe(before.front()), describe(after.front()));
    const SharedNames names = namesSharedBy(before.front(), after.front());
    std::vector<JobPair> pairs;
    std::ranges::transform(after, std::back_inserter(pairs),
                           [](Job& job) { return JobPair{{}, sideOf(std::move(job))}; });
    std::vector<bool> isPaired(before.size());
    for (const auto keyOf : {settingsKeyOf, problemKeyOf}) {
        pairByKey(pairs, before, isPaired, [&](const Job& job) { return keyOf(job, names); });
    }
    if (std::ranges::count(isPaired, true) == 0) {
        throw InputError(
            "the two sides have no job in common: one starts with {}. Give both the same sizes, and "
            "the first only one set of parameters, or the same as the second",
            firstJobs);
    }
    for (std::size_t index = 0; index < before.size(); ++index) {
        if (!isPaired[index]) {
            pairs.push_back({sideOf(std::move(before[index])), {}});
        }
    }
    return pairs;
}

std::optional<Job> jobBehind(const Result& row, const RunOptions& origin, const DeviceInfo& device) {
    RunOptions options = optionsToRepeat(row, origin);
    options.sourceText = origin.sourceText;
    options.jobText = origin.jobText;
    options.timeout = origin.timeout;
    const Job job = expandSweep(buildSweep(options), std::span(&device, 1)).front().jobs.at(0);
    const Result planned = Result::of(job, device);
    return planned.source == row.source && planned.identity == row.identity ? std::optional(job)
                                                                            : std::nullopt;
}

} // namespace kernelscope
