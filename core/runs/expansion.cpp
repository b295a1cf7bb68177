#include "runs/expansion.hpp"

#include "cases/catalogue.hpp"
#include "jobs/user_plan.hpp"

#include <bit>

namespace kernelscope {
namespace {

template <typename T>
std::vector<std::optional<T>> orAutomatic(const std::vector<T>& axis) {
    return axis.empty() ? std::vector<std::optional<T>>(1)
                        : std::vector<std::optional<T>>(axis.begin(), axis.end());
}

/// A name that only some of the chosen cases know applies to those.
std::vector<std::string> variantsOf(const BuiltInCase& builtInCase, const std::vector<std::string>& wanted) {
    std::vector<std::string> names;
    const auto add = [&](const std::string& name) {
        if (std::ranges::find(names, name) == names.end()) {
            names.push_back(name);
        }
    };
    for (const std::string& name : wanted.empty() ? std::vector<std::string>{automaticVariant} : wanted) {
        if (name == automaticVariant) {
            add(name);
        }
        for (const Variant& variant : builtInCase.facts().variants) {
            if (name == "all" || name == variant.name || name == builtInCase.name() + ':' + variant.name) {
                add(variant.name);
            }
        }
        if (name == builtInCase.name() + ':' + automaticVariant) {
            add(automaticVariant);
        }
    }
    return names;
}

void requireKnownVariants(const Sweep& sweep, const std::vector<std::string>& caseNames) {
    for (const std::string& name : sweep.variants) {
        if (std::ranges::all_of(
                caseNames, [&](const auto& each) { return variantsOf(findCase(each), {name}).empty(); })) {
            std::string known;
            for (const std::string& each : caseNames) {
                known +=
                    fmt::format("\n  {}: {}", each, fmt::join(variantsOf(findCase(each), {"all"}), ", "));
            }
            throw InputError(Option{"--variant"},
                             "{} is not a variant of the chosen cases; use auto, all, or one of:{}",
                             excerpt(name), known);
        }
    }
}

/// A problem without its size, and the variants that are to solve it.
struct Task {
    Problem problem;
    std::vector<std::string> variants;
};

std::vector<Task> tasksOf(const Sweep& sweep) {
    std::vector<Task> tasks;
    for (const auto& [name, variants] : variantsByCase(sweep)) {
        const BuiltInCase& builtInCase = findCase(name);
        for (const ElementType type :
             sweep.types.empty() ? std::vector{builtInCase.facts().defaultType} : sweep.types) {
            DataSource data = sweep.data;
            if (!sweep.fileValues.empty()) {
                data.values = sweep.fileValues.at(type);
            }
            tasks.push_back({{builtInCase.name(), type, 0, data,
                              builtInCase.resolveParameters(sweep.parameters, type, data)},
                             variants});
        }
    }
    return tasks;
}

std::vector<std::uint64_t> sizesOf(const Sweep& sweep, const DeviceInfo& device) {
    if (!sweep.sizes.empty()) {
        return sweep.sizes;
    }
    if (sweep.jobFile) {
        const auto array =
            std::ranges::find_if(sweep.jobArrays, [](const auto& each) { return each != nullptr; });
        return {array != sweep.jobArrays.end() ? (*array)->size() : MiB};
    }
    return sweep.fileValues.empty() ? defaultSizes(device)
                                    : std::vector{sweep.fileValues.begin()->second->size()};
}

/// Jobs that share an input follow each other, so that the worker makes it once.
void addJobs(Batch& batch, const Sweep& sweep, const Task& task,
             const std::vector<DispatchRequest>& dispatches) {
    const std::string& fastest = findCase(task.problem.caseName).preferredVariants(batch.device).front();
    Job job{.problem = task.problem,
            .comment = sweep.comment,
            .method = sweep.method,
            .source = sweep.source,
            .isCheck = sweep.isCheck};
    for (const std::uint64_t size : sizesOf(sweep, batch.device)) {
        job.problem.size = size;
        if (batch.device.isHost) { // it has one way to solve a problem, and no dispatch
            job.variant = hostVariant;
            job.variantIsAutomatic = true;
            batch.jobs.push_back(job);
            continue;
        }
        for (const std::string& variant : task.variants) {
            job.variant = variant == automaticVariant ? fastest : variant;
            // A user's source is written against one variant's arguments, so no other may stand in.
            job.variantIsAutomatic = variant == automaticVariant && !sweep.source;
            for (const DispatchRequest& dispatch : dispatches) {
                job.dispatch = dispatch;
                batch.jobs.push_back(job);
            }
        }
    }
}

/// What the arguments are filled with, for the rows' `input`.
std::string inputsOf(const JobFile& file) {
    std::vector<std::string> inputs;
    for (const JobArgument& argument : file.arguments) {
        const std::string input = argument.file.isGiven() ? argument.file.text : argument.data.text;
        if (argument.isFilled() && std::ranges::count(inputs, input) == 0) {
            inputs.push_back(input);
        }
    }
    return inputs.empty() ? "none" : fmt::to_string(fmt::join(inputs, " "));
}

std::vector<Job> jobsOfJobFile(const Sweep& sweep) {
    const JobFile& file = *sweep.jobFile;
    const auto buffer = std::ranges::find_if(
        file.arguments, [](const JobArgument& each) { return each.isFilled() || each.isOutput(); });
    Job job{.problem = {file.name,
                        buffer != file.arguments.end() ? buffer->type : ElementType::F32,
                        0,
                        {.seed = sweep.data.seed, .fileName = inputsOf(file)}},
            .variant = file.kernel.text,
            .comment = sweep.comment,
            .method = sweep.method,
            .source = sweep.source,
            .isCheck = sweep.isCheck,
            .file = sweep.jobFile,
            .fileArrays = sweep.jobArrays};
    requireFewEnoughJobs(sizesOf(sweep, {}).size() * countCombinations(file.parameters));
    std::vector<Job> jobs;
    for (const std::uint64_t size : sizesOf(sweep, {})) {
        job.problem.size = size;
        for (const Parameters& combination : combinationsOf(file.parameters)) {
            job.problem.parameters = combination;
            shapeOf(job); // so that a mistake in the file is found before anything runs
            jobs.push_back(job);
        }
    }
    return jobs;
}

} // namespace

std::vector<std::uint64_t> defaultSizes(const DeviceInfo& device) {
    // As many four-byte elements as the cache has bytes fill it four times over.
    std::uint64_t largest = std::bit_ceil(std::clamp(device.cacheBytes, 4 * MiB, 256 * MiB));
    if (device.isSimulator()) {
        largest = 1U << 13U;
    } else if (device.isGpu) {
        largest = 1U << 28U;
    }
    // Room for an input and an output of the widest type, with half of the memory to spare.
    largest = std::min({largest, device.maxBufferBytes / 9, device.memoryBytes / 32});
    std::vector<std::uint64_t> sizes{KiB};
    while (sizes.back() * 2 <= largest) {
        sizes.push_back(sizes.back() * 2);
    }
    return sizes;
}

std::vector<std::pair<std::string, std::vector<std::string>>> variantsByCase(const Sweep& sweep) {
    const std::vector<std::string> caseNames = sweep.cases.empty() ? defaultCaseNames() : sweep.cases;
    requireKnownVariants(sweep, caseNames);
    std::vector<std::pair<std::string, std::vector<std::string>>> chosen;
    for (const std::string& name : caseNames) {
        if (auto variants = variantsOf(findCase(name), sweep.variants); !variants.empty()) {
            chosen.emplace_back(name, std::move(variants));
        } else if (!sweep.cases.empty()) {
            chosen.push_back(
                {name, {automaticVariant}}); // a case that was asked for by name is never dropped
        }
    }
    return chosen;
}

std::uint64_t countDispatches(const Sweep& sweep) {
    std::uint64_t count = 1;
    for (const std::size_t length :
         {sweep.grids.size(), sweep.groups.size(), sweep.waves.size(), sweep.items.size()}) {
        count = saturatingProduct(count, std::max<std::size_t>(length, 1));
    }
    requireFewEnoughJobs(count);
    return count;
}

std::uint64_t countShapes(const Sweep& sweep) {
    return sweep.jobFile ? countCombinations(sweep.jobFile->parameters) : countDispatches(sweep);
}

std::vector<DispatchRequest> expandDispatches(const Sweep& sweep) {
    countDispatches(sweep);
    std::vector<DispatchRequest> dispatches;
    for (const auto& grid : orAutomatic(sweep.grids)) {
        for (const auto& group : orAutomatic(sweep.groups)) {
            for (const auto& wave : orAutomatic(sweep.waves)) {
                for (const auto& items : orAutomatic(sweep.items)) {
                    dispatches.push_back({grid, group, wave, items});
                }
            }
        }
    }
    return dispatches;
}

std::uint64_t countJobs(const Sweep& sweep, std::span<const DeviceInfo> devices) {
    if (sweep.jobFile) {
        const std::uint64_t jobs =
            devices.size() * sizesOf(sweep, {}).size() * countCombinations(sweep.jobFile->parameters);
        requireFewEnoughJobs(jobs);
        return jobs;
    }
    const std::uint64_t dispatches = countDispatches(sweep);
    std::uint64_t jobs = 0;
    for (const auto& [name, variants] : variantsByCase(sweep)) {
        for (const DeviceInfo& device : devices) {
            jobs += sizesOf(sweep, device).size() * std::max<std::size_t>(sweep.types.size(), 1) *
                    (device.isHost ? 1 : variants.size() * dispatches);
        }
    }
    requireFewEnoughJobs(jobs);
    return jobs;
}

std::vector<Batch> expandSweep(const Sweep& sweep, std::span<const DeviceInfo> devices) {
    countJobs(sweep, devices);
    const std::vector<DispatchRequest> dispatches = expandDispatches(sweep);
    const std::vector<Task> tasks = sweep.jobFile ? std::vector<Task>() : tasksOf(sweep);
    const std::vector<Job> jobsOfFile = sweep.jobFile ? jobsOfJobFile(sweep) : std::vector<Job>();
    std::vector<Batch> batches;
    for (const DeviceInfo& device : devices) {
        batches.push_back({device, jobsOfFile});
        for (const Task& task : tasks) {
            addJobs(batches.back(), sweep, task, dispatches);
        }
    }
    return batches;
}

} // namespace kernelscope
