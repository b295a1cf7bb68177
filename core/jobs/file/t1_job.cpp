// Reads a T1 file, which is JSON. An Entry is a value in that JSON, or the place where one is missing. Its
// choice() returns the listed word that the value matches, and takes a default as its second argument. Its
// allowOnly() refuses unknown keys, and its refuse() throws an InputError that names the key and the line.
// The Translator turns T1's Python expressions into those of a job file, which stay text until a job is made.
//
// The two tuners describe a launch differently. KTT gives a GlobalSize and a LocalSize. Kernel Tuner gives a
// ProblemSize, which GridDivX to GridDivZ divide into groups, so that key tells its files from KTT's.
#include "jobs/file/t1_job.hpp"

#include "base/limits.hpp"
#include "base/tokens.hpp"
#include "jobs/file/t1_arguments.hpp"
#include "jobs/file/t1_parameters.hpp"

namespace kernelscope {
namespace t1 {
namespace {

constexpr std::array axisKeys{"X", "Y", "Z"};
constexpr std::array blockSizeNames{"block_size_x", "block_size_y", "block_size_z"};
constexpr std::size_t longestList = 1024;

JsonNode treeOf(std::string_view text) {
    try {
        return parseJsonObject(text);
    } catch (const InputError& error) {
        throw InputError(
            error.diagnostic().place,
            "a T1 file is strict JSON, without comments, NaN or a comma before a closing bracket: {}",
            error.diagnostic().text);
    }
}

void refuseUnsupportedKeys(const Entry& kernel) {
    if (const std::string language = kernel["Language"].text().text; lowerCase(language) != "opencl") {
        kernel["Language"].refuse("the kernel is in {}, and KernelScope runs only OpenCL", excerpt(language));
    }
    kernel.allowOnly({"Language",           "KernelName",     "KernelFile",   "CompilerOptions",
                      "GlobalSize",         "GlobalSizeType", "LocalSize",    "ProblemSize",
                      "GridDivX",           "GridDivY",       "GridDivZ",     "Arguments",
                      "ReferenceArguments", "Device",         "SharedMemory", "SimulationInput",
                      "Profiling",          "BenchmarkName",  "Stream",       "Misc"});
    if (const Entry replay = kernel["SimulationInput"]; replay.isGiven()) {
        replay.refuse("KernelScope measures on a device, and does not replay stored results; remove the key");
    }
    if (const Entry bytes = kernel["SharedMemory"]; bytes.isGiven() && bytes.number() != 0) {
        bytes.refuse("OpenCL takes local memory as an argument; add one whose MemoryType is Local");
    }
    for (const char* key : {"PlatformId", "DeviceId"}) {
        if (const Entry id = kernel["Device"][key]; id.isGiven() && id.number() != 0) {
            id.refuse(
                "a job does not choose its device; remove the key, and use --device or the list of devices");
        }
    }
}

/// The lengths under X, Y and Z, of which only the first is required.
std::vector<LocatedText> lengthsIn(const Entry& extent, const Translator& translator) {
    extent.allowOnly({"X", "Y", "Z"});
    std::vector<LocatedText> lengths;
    lengths.reserve(axisKeys.size());
    for (const char* key : axisKeys) {
        if (lengths.empty() || extent[key].isGiven()) {
            // count() translates the entry to an expression that drops any fraction.
            lengths.push_back(translator.count(extent[key]));
        } else {
            lengths.push_back({"1", extent.line()});
        }
    }
    return lengths;
}

/// Kernel Tuner's number of groups along an axis, as an expression: the problem's size over the product of
/// the axis's GridDiv entries, rounded up. Without such entries, the divisor is `group`, the group's length.
LocatedText groupCountIn(const Entry& kernel, std::size_t axis, const LocatedText& group,
                         const Translator& translator) {
    if (axis >= translator.problemSize().size()) {
        return {"1", group.line};
    }
    std::vector<std::string> divisors;
    for (const Entry& divisor : kernel[fmt::format("GridDiv{}", axisKeys.at(axis))].items(longestList)) {
        divisors.push_back(translator.count(divisor).text);
    }
    if (divisors.empty()) {
        divisors.push_back(group.text);
    }
    const LocatedText& size = translator.problemSize()[axis];
    return {fmt::format("ceil(({}) / (({})))", size.text, fmt::join(divisors, ") * (")), size.line};
}

bool isParameter(const std::string& name, const std::vector<JobAxis>& parameters) {
    return std::ranges::count(parameters, name, &JobAxis::name) > 0;
}

/// Kernel Tuner never reads LocalSize. It takes the group from the parameters block_size_x to block_size_z,
/// and has a default for each that is missing. A file that has none of the three gets its LocalSize.
std::vector<LocatedText> groupIn(const Entry& kernel, const std::vector<JobAxis>& parameters,
                                 const Translator& translator) {
    const bool isForKernelTuner = !translator.problemSize().empty();
    const bool hasBlockSize =
        std::ranges::any_of(blockSizeNames, [&](const char* name) { return isParameter(name, parameters); });
    if (!isForKernelTuner || !hasBlockSize) {
        return lengthsIn(kernel["LocalSize"], translator);
    }
    std::vector<LocatedText> group{{"256", kernel.line()}, {"1", kernel.line()}, {"1", kernel.line()}};
    for (std::size_t axis = 0; axis < group.size(); ++axis) {
        if (isParameter(blockSizeNames.at(axis), parameters)) {
            group[axis].text = blockSizeNames.at(axis);
        }
    }
    return group;
}

JobLaunch launchIn(const Entry& kernel, const std::vector<JobAxis>& parameters,
                   const Translator& translator) {
    JobLaunch launch{kernel["KernelName"].text()};
    launch.group = groupIn(kernel, parameters, translator);
    // With a ProblemSize, GlobalSize is ignored. Kernel Tuner never reads it, so in its files it is often
    // left over from another kernel.
    const bool hasProblemSize = !translator.problemSize().empty();
    if (hasProblemSize) {
        launch.grid.resize(axisKeys.size());
    } else {
        launch.grid = lengthsIn(kernel["GlobalSize"], translator);
    }
    // Whether the lengths count groups, as in CUDA. A job's grid counts work-items, so they are then
    // multiplied by the group.
    const bool countsGroups =
        hasProblemSize || kernel["GlobalSizeType"].choice({"OpenCL", "CUDA", "Vulkan"}, "OpenCL") != "OpenCL";
    for (std::size_t axis = 0; axis < axisKeys.size(); ++axis) {
        LocatedText& length = launch.grid[axis];
        const Entry divisors = kernel[fmt::format("GridDiv{}", axisKeys.at(axis))];
        if (hasProblemSize) {
            length = groupCountIn(kernel, axis, launch.group[axis], translator);
        } else if (!divisors.items(longestList).empty()) {
            divisors.refuse("there is no ProblemSize to divide");
        }
        if (countsGroups) {
            length.text = fmt::format("({}) * ({})", length.text, launch.group[axis].text);
        }
    }
    return launch;
}

/// The defines that Kernel Tuner adds by itself: kernel_tuner, and each block size that is not a parameter.
/// Kernels that were written for it test these, and without them replace the parameters with their own
/// defaults.
std::vector<std::string> definesOfKernelTuner(const JobFile& job) {
    std::vector<std::string> defines{"-Dkernel_tuner=1"};
    for (std::size_t axis = 0; axis < axisKeys.size(); ++axis) {
        const std::string name = blockSizeNames.at(axis);
        const std::string& length = job.launches.front().group[axis].text;
        // Any other length is an expression in the job file's syntax, which the compiler may not understand.
        if (!isParameter(name, job.parameters) && (isIdentifier(length) || parseNumber(length))) {
            defines.push_back(fmt::format("-D{}={}", name, length));
        }
    }
    return defines;
}

/// Appends the CompilerOptions in `list` to `options`, and joins them all.
LocatedText optionsIn(const Entry& list, std::vector<std::string> options) {
    for (const Entry& option : list.items(longestList)) {
        // Kernel Tuner's files have this CUDA flag whatever their language. No OpenCL compiler takes it, so
        // it is left out.
        if (option.isGiven() && !option.text().text.starts_with("-std=c++")) {
            options.push_back(option.text().text);
        }
    }
    return {fmt::to_string(fmt::join(options, " ")), list.line()};
}

/// Reads the limits of a search, each of which is a number of candidates or of seconds.
Budget budgetIn(const Entry& list) {
    Budget budget;
    for (const Entry& entry : list.items(longestList)) {
        entry.allowOnly({"Type", "BudgetValue"});
        const bool isTime =
            entry["Type"].choice({"ConfigurationCount", "TuningDuration"}) == "TuningDuration";
        const auto value = static_cast<double>(entry["BudgetValue"].number());
        if (isTime && value <= 0) {
            entry["BudgetValue"].refuse("it must be more than 0 seconds");
        }
        if (!isTime && value < 1) {
            entry["BudgetValue"].refuse("it must be at least 1");
        }
        // The search stops at the first limit that it reaches.
        if (isTime) {
            const std::chrono::duration<double> time(value);
            budget.time = std::min(budget.time.value_or(time), time);
        } else {
            budget.candidates =
                static_cast<std::size_t>(std::min(real(budget.candidates.value_or(maxJobs)), value));
        }
    }
    return budget;
}

JobFile jobIn(const Entry& root) {
    const Entry kernel = root["KernelSpecification"];
    const Entry space = root["ConfigurationSpace"];
    if (!kernel.isGiven() || !space.isGiven()) {
        root.refuse("this JSON is not a T1 file, since it has no {}",
                    kernel.isGiven() ? "ConfigurationSpace" : "KernelSpecification");
    }
    refuseUnsupportedKeys(kernel);
    root.allowOnly(
        {"ConfigurationSpace", "KernelSpecification", "Budget", "Search", "General", "BenchmarkConfig"});
    space.allowOnly({"TuningParameters", "Conditions"});

    JobFile job;
    job.sources = {kernel["KernelFile"].text()};
    job.parameters = parametersIn(space["TuningParameters"]);
    const Translator translator(job.parameters, kernel["ProblemSize"]);
    for (const Entry& condition : space["Conditions"].items(longestList)) {
        condition.allowOnly({"Expression", "Parameters"});
        job.constraints.push_back(translator.expression(condition["Expression"]));
    }
    job.launches = {launchIn(kernel, job.parameters, translator)};
    // Only Kernel Tuner's files have a ProblemSize.
    std::vector<std::string> defines;
    if (!translator.problemSize().empty()) {
        defines = definesOfKernelTuner(job);
    }
    job.options = optionsIn(kernel["CompilerOptions"], defines);
    readArguments(kernel, translator, job);
    job.budget = budgetIn(root["Budget"]);
    return job;
}

} // namespace
} // namespace t1

bool isT1Text(std::string_view text) {
    return trimmed(text).starts_with('{');
}

JobFile parseT1(std::string_view text) {
    const JsonNode root = t1::treeOf(text);
    return t1::jobIn(t1::Entry(root));
}

} // namespace kernelscope
