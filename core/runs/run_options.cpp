#include "runs/run_options.hpp"

#include "cases/catalogue.hpp"

#include <algorithm>

namespace kernelscope {
namespace {

// Each entry has the members of OptionSpec in order: flag, value's name, heading, help text and member.
constexpr auto allTextOptions = std::to_array<OptionSpec>({
    {"--case", "A,B", "Workload", "cases to run (default: square, reduce, scan, compact, histogram)",
     &RunOptions::cases, /*isList=*/true},
    {"--variant", "A,B", "Workload", "implementations: auto (default), all, NAME or CASE:NAME",
     &RunOptions::variants, /*isList=*/true},
    {"--type", "A,B", "Workload", "i8 u8 i16 u16 i32 u32 i64 u64 f32 f64 (default: the case's or the file's)",
     &RunOptions::types, /*isList=*/true},
    {"--size", "A,B", "Workload", "elements: 1000, 1e6, 2^20, 16M, or 2^10..2^26 doubling",
     &RunOptions::sizes, /*isList=*/true},
    {"--data", "KIND", "Workload", "uniform (default), normal, sorted, skewed or constant",
     &RunOptions::data},
    {"--seed", "N", "Workload", "seed of the generated data and of a search (default: 1)", &RunOptions::seed},
    {"--input", "FILE", "Workload", "your own data: .npy, .npz, or numbers as text or CSV",
     &RunOptions::input},
    {"--column", "NAME", "Workload", "the input's column, by name or by number from 1", &RunOptions::column},
    {"--source", "FILE.cl", "Workload", "run this source in place of the variant's", &RunOptions::source},
    {"--tolerance", "X", "Workload", "the relative error that a job file's outputs may have",
     &RunOptions::tolerance},
    {"--dispatch", "FILE", "Dispatch", "a dispatch file; the options below override its lines",
     &RunOptions::dispatchFile},
    {"--grid", "X[xY[xZ]]", "Dispatch", "work-items in all; lists and ranges sweep", &RunOptions::grids,
     /*isList=*/true},
    {"--group", "X[xY[xZ]]", "Dispatch", "work-items in a group; lists and ranges sweep", &RunOptions::groups,
     /*isList=*/true},
    {"--wave", "N", "Dispatch", "work-items in a wave; lists and ranges sweep", &RunOptions::waves,
     /*isList=*/true},
    {"--items", "N", "Dispatch", "elements per work-item and step; lists and ranges sweep",
     &RunOptions::items, /*isList=*/true},
    {"--comment", "TEXT", "Dispatch", "a note that is stored with each result", &RunOptions::comment},
    {"--cache", "STATE", "Timing", "cold (default) evicts the cache before each sample; warm does not",
     &RunOptions::cache},
    {"--samples", "N", "Timing", "a fixed number of samples (default: until the median is steady)",
     &RunOptions::samples},
    {"--duration", "SECONDS", "Timing", "loop each job for this long", &RunOptions::duration},
    {"--rounds", "N", "Timing", "measure all jobs N times in turns, for intervals that hold between runs",
     &RunOptions::rounds, /*isList=*/false, /*isOnlyForRun=*/true},
    {"--timeout", "SECONDS", "Timing", "longest that a build or one launch may take (default: 30)",
     &RunOptions::timeout},
});

/// Whether a built-in case has a parameter of this name. Parameters become options on a command line, and a
/// row may come from an untrusted file, so other names must not get through.
bool isCaseParameter(const std::string& name) {
    return std::ranges::count(allParameters(), name, &ParameterSpec::name) > 0;
}

/// Appends nothing if the value is blank.
void appendOption(std::string& command, std::string_view flag, const std::string& value) {
    if (trimmed(value).empty()) {
        return;
    }
    // After a space, a value that starts with a dash would be read as an option.
    const char separator = value.starts_with('-') ? '=' : ' ';
    command += fmt::format(" {}{}{}", flag, separator, shellWord(value));
}

std::string optionTextOf(const Result::Count& count) {
    if (!count) {
        return "";
    }
    return fmt::to_string(*count);
}

/// The options that mean the same for a built-in case and for a job file.
RunOptions commonOptionsOf(const Result& row) {
    RunOptions run{.devices = {row.device}, .copyBack = row.copyBack};
    if (row.cache == CacheState::Warm) {
        run.cache = "warm";
    }
    // The default seed is left out, like the other defaults, which keeps the command line short.
    if (row.seed != DataSource().seed) {
        run.seed = optionTextOf(row.seed);
    }
    return run;
}

RunOptions jobFileOptionsOf(const Result& row) {
    RunOptions run = commonOptionsOf(row);
    // In a job file's row, `caseName` holds the file's name.
    run.jobFile = row.caseName;
    // Empty unless --group or a search chose the group. Otherwise the job file decides it again.
    run.groups = formatExtent(row.givenDispatch().group);
    // A job file's main size is the one named n, which --size sets. otherSizes() has all named sizes but n,
    // so the row has an n if that list is shorter. Rows that older releases wrote have no `identity` (the
    // hash of the job), and their only size was n.
    const bool hasMainSize = row.identity.empty() || row.sizes.size() > row.otherSizes().size();
    if (hasMainSize) {
        run.sizes = formatCount(row.size);
    }
    // The settings are the other sizes and the parameters. Each becomes a --set NAME=VALUE.
    for (const Parameter& parameter : row.settings()) {
        run.assignments.push_back(formatParameters({parameter}));
    }
    return run;
}

/// A row's `input` is the kind of generated data if the row has a seed, and otherwise FILE or FILE:COLUMN.
void setDataOptions(RunOptions& run, const Result& row) {
    if (row.seed) {
        if (row.input != nameOf(DataKind::Uniform)) {
            run.data = row.input;
        }
        return;
    }
    const std::size_t colon = row.input.rfind(':');
    run.input = row.input.substr(0, colon);
    if (colon != std::string::npos) {
        run.column = row.input.substr(colon + 1);
    }
}

RunOptions builtInOptionsOf(const Result& row) {
    RunOptions run = commonOptionsOf(row);
    run.cases = row.caseName;
    run.types = nameOf(row.type);
    run.sizes = formatCount(row.size);
    run.source = row.source.substr(0, row.source.rfind('@')); // The row has FILE@DIGEST.
    setDataOptions(run, row);
    for (const auto& [name, value] : row.parameters) {
        if (isCaseParameter(name)) {
            run.parameters[name] = value;
        }
    }
    if (row.device == hostDeviceName) {
        return run; // The host baseline has no variants and no dispatch.
    }
    run.variants = row.variant;
    // An automatic grid comes out the same again, so it is left out, unless a kept tuning chose it.
    if (!row.automatic.grid || row.tuning == TuningRole::Kept) {
        run.grids = formatExtent(row.grid());
    }
    // group() and `items` are what ran, whoever chose it. givenDispatch() has only what the user gave.
    run.groups = formatExtent(row.group());
    run.waves = optionTextOf(row.givenDispatch().wave);
    run.items = optionTextOf(row.items);
    return run;
}

} // namespace

std::span<const OptionSpec> textOptions() {
    return allTextOptions;
}

std::string toCommandLine(const RunOptions& run, std::string_view verb) {
    std::string command = fmt::format("kernelscope-cli {}", verb);
    // A name that starts with a dash would be read as an option.
    if (run.jobFile.starts_with('-')) {
        command += ' ' + shellWord("./" + run.jobFile);
    } else if (!run.jobFile.empty()) {
        command += ' ' + shellWord(run.jobFile);
    }
    for (const std::string& assignment : run.assignments) {
        appendOption(command, "--set", assignment);
    }
    for (const std::string& launcher : run.launchers) {
        appendOption(command, "--launcher", launcher);
    }
    for (const std::string& path : run.workerPaths) {
        appendOption(command, "--worker", path);
    }
    for (const std::string& device : run.devices) {
        appendOption(command, "--device", device);
    }
    for (const OptionSpec& option : allTextOptions) {
        appendOption(command, option.flag, run.*option.member);
    }
    for (const auto& [name, value] : run.parameters) {
        appendOption(command, "--" + name, value);
    }
    if (run.copyBack) {
        command += " --copy-back";
    }
    if (run.ignoresTunings) {
        command += " --no-tunings";
    }
    return command;
}

RunOptions optionsOf(const Result& row) {
    if (row.isFromJobFile) {
        return jobFileOptionsOf(row);
    }
    return builtInOptionsOf(row);
}

RunOptions optionsToRepeat(const Result& row, const RunOptions& origin) {
    RunOptions run = optionsOf(row);
    // optionsOf() has named the device as the row does. With several launchers, the host's name is needed
    // too, to tell the devices apart. Otherwise, if the origin chose one device or left it to the default,
    // its own choice is reused, since two devices of a machine may have the same name.
    const bool choseOneDevice =
        origin.devices.size() <= 1 && origin.devices != std::vector<std::string>{"all"};
    if (origin.launchers.size() > 1) {
        run.devices = {row.device + '@' + row.host};
    } else if (choseOneDevice) {
        run.devices = origin.devices;
    }
    run.launchers = origin.launchers;
    run.workerPaths = origin.workerPaths;
    run.input = origin.input;
    run.column = origin.column;
    run.source = origin.source;
    run.jobFile = origin.jobFile;
    run.tolerance = origin.tolerance;
    return run;
}

RunOptions optionsAskedFor(const Result& row) {
    RunOptions run = optionsOf(row);
    // optionsOf() has filled in what ran, and the rest takes out what the user did not give. An empty extent
    // becomes an empty text, which means automatic. The wave is already only the user's.
    const DispatchSettings fixed = row.givenDispatch();
    if (row.automatic.variant) {
        run.variants.clear();
    }
    run.grids = formatExtent(fixed.grid);
    run.groups = formatExtent(fixed.group);
    if (!fixed.items) {
        run.items.clear();
    }
    return run;
}

} // namespace kernelscope
