#include "runs/sweep_builder.hpp"

#include "base/digest.hpp"
#include "cases/catalogue.hpp"
#include "formats/data_file.hpp"
#include "formats/dispatch_file.hpp"
#include "formats/files.hpp"
#include "formats/source_file.hpp"
#include "jobs/file/axis_values.hpp"
#include "plan/kernel_source.hpp"
#include "runs/expansion.hpp"

#include <cmath>
#include <filesystem>

// Parses the text of RunOptions into a Sweep. parseTypedOptions() parses the options themselves, and
// buildSweep() also reads the data, source and dispatch files that they name.

namespace kernelscope {
namespace {

constexpr std::size_t maxCommentBytes = 64 * KiB;

bool isAutomatic(std::string_view text) {
    return trimmed(text).empty() || lowerCase(trimmed(text)) == "auto";
}

/// Sets `target` to `parse(text)`, unless the text is blank or "auto". An error is reported as one of the
/// option `flag`.
template <typename Target, typename Parse>
void parseOption(const char* flag, const std::string& text, Target& target, const Parse& parse) {
    if (!isAutomatic(text)) {
        target = inContext(Option{flag}, [&] { return parse(text); });
    }
}

/// Turns a parser of one name into a parser of a comma-separated list that drops duplicates.
template <typename Parse>
auto listOf(const Parse& parse) {
    return [parse](const std::string& text) {
        std::vector<std::invoke_result_t<Parse, std::string>> values;
        for (const std::string& part : split(text, ',')) {
            auto value = parse(part);
            if (std::ranges::find(values, value) == values.end()) {
                values.push_back(std::move(value));
            }
        }
        return values;
    };
}

/// Returns `count`, or throws InputError if it is outside the limits.
std::uint64_t requireInLimits(std::uint64_t count, std::uint64_t lowest, std::uint64_t highest) {
    if (count < lowest || count > highest) {
        throw InputError("{} is outside the limit of {} to {}", formatCount(count), lowest,
                         formatCount(highest));
    }
    return count;
}

/// Makes a parser of a list of counts, such as "64,128" or "64..1024", that must lie within the limits.
auto countsIn(std::uint64_t lowest, std::uint64_t highest) {
    return [=](const std::string& text) {
        std::vector<std::uint64_t> counts = parseCounts(text);
        for (const std::uint64_t count : counts) {
            requireInLimits(count, lowest, highest);
        }
        return counts;
    };
}

double parseSeconds(const std::string& text) {
    constexpr Number year = 365.0L * 24 * 3600;
    const auto seconds = parseNumber(text);
    if (!seconds || !(*seconds > 0 && *seconds <= year)) {
        throw InputError("{} is not a number of seconds above 0, such as 5 or 0.5", excerpt(text));
    }
    return static_cast<double>(*seconds);
}

double parseTolerance(const std::string& text) {
    const auto tolerance = parseNumber(text);
    if (!tolerance || !(*tolerance >= 0 && std::isfinite(static_cast<double>(*tolerance)))) {
        throw InputError("{} is not a relative error of 0 or more, such as 1e-4", excerpt(text));
    }
    return static_cast<double>(*tolerance);
}

std::uint64_t parseSeed(const std::string& text) {
    const auto seed = parseNumber(text);
    constexpr Number aboveLargestSeed = 0x1p64L;
    if (!seed || !(*seed >= 0 && *seed < aboveLargestSeed) || *seed != std::floor(*seed)) {
        throw InputError("{} is not a whole number from 0 to 2^64 - 1", excerpt(text));
    }
    return static_cast<std::uint64_t>(*seed);
}

/// Parses the options that say what to compute: the cases, variants, types, sizes, data and parameters.
void parseWorkload(const RunOptions& options, Sweep& sweep) {
    parseOption("--case", options.cases, sweep.cases,
                listOf([](const std::string& name) { return findCase(name).name(); }));
    parseOption("--variant", options.variants, sweep.variants,
                listOf([](const std::string& name) { return lowerCase(name); }));
    parseOption("--type", options.types, sweep.types, listOf(parseBuiltInType));
    parseOption("--size", options.sizes, sweep.sizes, countsIn(0, maxElements));
    parseOption("--data", options.data, sweep.data.kind, parseEnum<DataKind>);
    parseOption("--seed", options.seed, sweep.data.seed, parseSeed);
    if (!options.input.empty() && !options.data.empty()) {
        throw InputError("{} and {} both say where the data comes from; give one", Option{"--input"},
                         Option{"--data"});
    }
    if (options.input.empty() && !options.column.empty()) {
        throw InputError("{} picks a column of the {} file, and there is none", Option{"--column"},
                         Option{"--input"});
    }

    sweep.parameters = options.parameters;
    std::erase_if(sweep.parameters, [](const auto& parameter) { return isAutomatic(parameter.second); });
    // Every case resolves the parameters, only to throw for a bad value. Such a value is an error even if its
    // case is not chosen.
    for (const BuiltInCase* builtInCase : allCases()) {
        std::ignore = builtInCase->resolveParameters(sweep.parameters, builtInCase->facts().defaultType, {});
    }
}

/// Parses the options that say how to launch, and --comment, which a dispatch file can hold too.
void parseDispatch(const RunOptions& options, Sweep& sweep) {
    parseOption("--grid", options.grids, sweep.grids, parseExtents);
    parseOption("--group", options.groups, sweep.groups, parseExtents);
    parseOption("--wave", options.waves, sweep.waves, parseCounts);
    parseOption("--items", options.items, sweep.items, countsIn(1, maxItems));
    sweep.comment = trimmed(options.comment);
    if (sweep.comment.size() > maxCommentBytes) {
        throw InputError("the comment is longer than the limit of {}", formatBytes(maxCommentBytes));
    }

    // In a sweep, an invalid combination only yields an unsupported row. If all are invalid, it is an error.
    const std::vector<DispatchSettings> dispatches = expandDispatches(sweep);
    if (std::ranges::all_of(dispatches,
                            [](const DispatchSettings& each) { return dispatchError(each).has_value(); })) {
        throw InputError("{}", dispatchError(dispatches.front()).value_or(""));
    }
}

/// Parses the options that say how to time a job.
Method parseMethod(const RunOptions& options) {
    Method method{.copyBack = options.copyBack};
    parseOption("--cache", options.cache, method.cache, parseEnum<CacheState>);
    parseOption("--samples", options.samples, method.samples,
                [](const std::string& text) { return requireInLimits(parseCount(text), 1, maxSamples); });
    parseOption("--duration", options.duration, method.durationSeconds, parseSeconds);
    parseOption("--rounds", options.rounds, method.rounds,
                [](const std::string& text) { return requireInLimits(parseCount(text), 1, maxRounds); });
    parseOption("--timeout", options.timeout, method.timeoutSeconds, parseSeconds);
    if (method.samples && method.durationSeconds) {
        throw InputError("{} and {} both say when to stop; give one", Option{"--samples"},
                         Option{"--duration"});
    }
    return method;
}

std::string fileNameOf(const std::string& path) {
    return std::filesystem::path(path).filename().string();
}

/// Reads the --input file into the sweep, converted to each of its types. Without --type, the file's own type
/// is used.
void loadInput(const RunOptions& options, Sweep& sweep) {
    const auto values = std::make_shared<const HostArray>(readDataFile(options.input, options.column));
    sweep.data.fileName = fileNameOf(options.input);
    if (!options.column.empty()) {
        sweep.data.fileName += ':' + options.column;
    }
    // A hash of the values tells apart the results of two inputs that have the same file name.
    Digest digest;
    digest.addBytes(values->view().bytes);
    sweep.data.digest = digest.text();
    if (sweep.types.empty()) {
        sweep.types = {values->type()};
    }
    for (const ElementType type : sweep.types) {
        sweep.fileValues[type] = inFile(options.input, [&] { return converted(values, type); });
    }
    for (const std::uint64_t size : sweep.sizes) {
        if (size > values->size()) {
            throw InputError(Option{"--size"}, "{} is more than the {} values in {}", formatCount(size),
                             values->size(), options.input);
        }
    }
}

/// Throws InputError if an option is given that does not apply to a job file.
void requireOnlyJobOptions(const RunOptions& options) {
    const std::array applicable{&RunOptions::sizes,    &RunOptions::seed,     &RunOptions::source,
                                &RunOptions::comment,  &RunOptions::cache,    &RunOptions::samples,
                                &RunOptions::duration, &RunOptions::timeout,  &RunOptions::groups,
                                &RunOptions::rounds,   &RunOptions::tolerance};
    const auto refuse = [](const std::string& flag) {
        return InputError("{} does not go with a job file, which sets its own data and launch; change the "
                          "file, or use --set",
                          Option{flag});
    };
    for (const OptionSpec& spec : textOptions()) {
        if (!(options.*spec.member).empty() && std::ranges::count(applicable, spec.member) == 0) {
            throw refuse(spec.flag);
        }
    }
    if (!options.parameters.empty()) {
        throw refuse("--" + options.parameters.begin()->first);
    }
}

/// Reads the sources and data that the sweep's job file names. The data may also give the job its size n.
void loadFilesOfJob(const RunOptions& options, Sweep& sweep) {
    JobFile job = *sweep.jobFile;
    sweep.jobInputs = std::make_shared<JobInputs>(
        readInputsOfJob(job, options.jobFile, {options.source, options.sourceText}));
    // This pointer shares the ownership of `jobInputs`, and points to the source within them.
    sweep.source = {sweep.jobInputs, &sweep.jobInputs->source};
    takeSizeFromData(job, *sweep.jobInputs);
    sweep.jobFile = std::make_shared<JobFile>(std::move(job));
}

/// Throws InputError unless the job file has a single launch, in no loop, that gives no group. Only then does
/// --group apply.
void requireOpenGroup(const JobFile& job) {
    const bool hasSeveralLaunches = job.launches.size() > 1 || !job.loops.empty();
    // A captured job's group is only the program's choice, which may be changed.
    if (hasSeveralLaunches || (!job.launches.front().group.empty() && !job.origin)) {
        throw InputError("{} does not go with a job file that {}; make the group a parameter, and use --set",
                         Option{"--group"},
                         hasSeveralLaunches ? "has several launches" : "gives its own group");
    }
}

/// Reads the job file with --set, --size and --tolerance applied, and gives the sweep the file's values of n.
JobFile jobFileOf(const RunOptions& options, Sweep& sweep) {
    requireOnlyJobOptions(options);
    JobFile job = readJobFile({options.jobFile, options.jobText}, options.assignments);
    if (!sweep.sizes.empty()) {
        inContext(Option{"--size"}, [&] { assignSize(job, sweep.sizes); });
    }
    if (!isAutomatic(options.tolerance)) {
        const double relative =
            inContext(Option{"--tolerance"}, [&] { return parseTolerance(options.tolerance); });
        job.tolerance = {relative, job.tolerance.value_or(Tolerance()).absolute};
        // A T1 file gives only an absolute tolerance, and asks for the usual relative one. --tolerance wins.
        job.usesUsualRelativeTolerance = false;
    }
    // The sweep's sizes become a copy of the job's values of n, its main size. They stay empty with
    // `hasDefaultSize`, since nothing has given n a value yet, and a data file's length may still set it.
    const auto mainSize = std::ranges::find(job.sizes, mainSizeName, &JobAxis::name);
    sweep.sizes.clear();
    if (mainSize != job.sizes.end() && !job.hasDefaultSize) {
        for (const std::string& value : mainSize->values) {
            sweep.sizes.push_back(parseCount(value));
        }
    }
    if (!sweep.groups.empty()) {
        requireOpenGroup(job);
    }
    return job;
}

/// A copy of a built-in kernel names its variant in a comment. This selects that variant and its case, unless
/// the user has chosen a variant or other cases. Throws InputError if nothing says which variant the source
/// stands in for.
void chooseVariantOfCopy(Sweep& sweep) {
    // It has the form CASE:VARIANT, and is empty if the source names none.
    const std::string variant = variantNamedIn(sweep.source->text);
    const std::string caseName = split(variant, ':').front();
    if (variant.empty() && sweep.cases.empty() && sweep.variants.empty()) {
        throw InputError("{} does not say which variant it stands in for; give {} and {}, or "
                         "write a job file with `kernelscope-cli job`",
                         sweep.source->fileName, Option{"--case"}, Option{"--variant"});
    }
    const bool allowsItsCase = sweep.cases.empty() || sweep.cases == std::vector{caseName};
    if (!variant.empty() && sweep.variants.empty() && allowsItsCase) {
        sweep.cases = {inFile(sweep.source->fileName, [&] { return findCase(caseName).name(); })};
        sweep.variants = {variant};
    }
}

} // namespace

Sweep parseTypedOptions(const RunOptions& options) {
    routesOf(options.launchers, options.workerPaths); // Throws if the two lists do not fit together.
    Sweep sweep;
    parseWorkload(options, sweep);
    parseDispatch(options, sweep);
    sweep.method = parseMethod(options);
    if (!options.jobFile.empty()) {
        sweep.jobFile = std::make_shared<JobFile>(jobFileOf(options, sweep));
    } else if (!options.assignments.empty()) {
        throw InputError("--set gives values to a job file's parameters, and there is no job file");
    } else if (!isAutomatic(options.tolerance)) {
        throw InputError("{} is for a job file; the built-in cases have error bounds of their own",
                         Option{"--tolerance"});
    }
    return sweep;
}

DispatchFile readCheckedDispatchFile(const std::string& path) {
    DispatchFile file = readDispatchFile(path);
    if (!file.variant.empty() && casesWithVariant(file.variant).empty()) {
        throw InputError("{}: {} is not a variant; `kernelscope-cli cases` lists them", path,
                         excerpt(file.variant));
    }
    return file;
}

RunOptions withDispatchFileRead(RunOptions options) {
    if (options.dispatchFile.empty()) {
        return options;
    }
    const DispatchFile file = readCheckedDispatchFile(options.dispatchFile);
    options.dispatchFile.clear();
    const auto fillIn = [](std::string& option, const std::string& value) {
        if (option.empty()) {
            option = value;
        }
    };
    fillIn(options.grids, formatExtent(file.dispatch.grid));
    fillIn(options.groups, formatExtent(file.dispatch.group));
    fillIn(options.waves, fmt::to_string(file.dispatch.wave));
    fillIn(options.comment, file.comment);
    if (file.items) {
        fillIn(options.items, fmt::to_string(*file.items));
    }
    // If the user has chosen neither cases nor variants, the cases that have the file's variant are selected.
    // The variant is then used only if one of its cases is selected, so that the file's dispatch can be tried
    // on other cases too.
    const std::vector<std::string> cases = casesWithVariant(file.variant);
    if (options.cases.empty() && options.variants.empty()) {
        options.cases = fmt::to_string(fmt::join(cases, ","));
    }
    const std::vector<std::string> chosen = split(lowerCase(options.cases), ',');
    if (std::ranges::find_first_of(chosen, cases) != chosen.end()) {
        fillIn(options.variants, file.variant);
    }
    return options;
}

double timeoutSecondsOf(const std::string& typed) {
    return parseMethod({.timeout = typed}).timeoutSeconds;
}

Sweep buildSweep(const RunOptions& options) {
    if (!options.jobFile.empty()) {
        Sweep sweep = parseTypedOptions(options);
        loadFilesOfJob(options, sweep);
        return sweep;
    }
    Sweep sweep = parseTypedOptions(withDispatchFileRead(options));
    if (!options.source.empty()) {
        sweep.source = std::make_shared<CustomSource>(readSource(options.source, options.sourceText));
        chooseVariantOfCopy(sweep);
    }
    if (!options.input.empty()) {
        loadInput(options, sweep);
    }
    return sweep;
}

} // namespace kernelscope
