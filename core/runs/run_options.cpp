#include "runs/run_options.hpp"

#include "cases/catalogue.hpp"

#include <algorithm>

namespace kernelscope {
namespace {

constexpr auto allTextOptions = std::to_array<OptionSpec>({
    {"--case", "A,B", "Workload", "cases to run (default: square, reduce, scan, compact, histogram)",
     &RunOptions::cases, true},
    {"--variant", "A,B", "Workload", "implementations: auto (default), all, NAME or CASE:NAME",
     &RunOptions::variants, true},
    {"--type", "A,B", "Workload", "i8 u8 i16 u16 i32 u32 i64 u64 f32 f64 (default: the case's or the file's)",
     &RunOptions::types, true},
    {"--size", "A,B", "Workload", "elements: 1000, 1e6, 2^20, 16M, or 2^10..2^26 doubling",
     &RunOptions::sizes, true},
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
     true},
    {"--group", "X[xY[xZ]]", "Dispatch", "work-items in a group; lists and ranges sweep", &RunOptions::groups,
     true},
    {"--wave", "N", "Dispatch", "work-items in a wave; lists and ranges sweep", &RunOptions::waves, true},
    {"--items", "N", "Dispatch", "elements per work-item and step; lists and ranges sweep",
     &RunOptions::items, true},
    {"--comment", "TEXT", "Dispatch", "a note that is kept with each result", &RunOptions::comment},
    {"--cache", "STATE", "Timing", "cold (default) evicts the cache before each sample; warm does not",
     &RunOptions::cache},
    {"--samples", "N", "Timing", "a fixed number of samples (default: until the median is steady)",
     &RunOptions::samples},
    {"--duration", "SECONDS", "Timing", "loop each job for this long", &RunOptions::duration},
    {"--rounds", "N", "Timing", "measure all jobs N times in turns, for intervals that hold between runs",
     &RunOptions::rounds, false, true},
    {"--timeout", "SECONDS", "Timing", "longest that a build or one launch may take (default: 30)",
     &RunOptions::timeout},
});

/// A row may come from an untrusted file, and its parameter names must not inject other options.
bool isCaseParameter(const std::string& name) {
    return std::ranges::count(allParameters(), name, &ParameterSpec::name) > 0;
}

} // namespace

std::span<const OptionSpec> textOptions() {
    return allTextOptions;
}

std::string toCommandLine(const RunOptions& run, std::string_view verb) {
    std::string command = fmt::format("kernelscope-cli {}", verb);
    const auto add = [&](std::string_view flag, const std::string& value) {
        if (!trimmed(value).empty()) {
            // After a space, a value that starts with a dash would be read as an option.
            command += fmt::format(" {}{}{}", flag, value.starts_with('-') ? '=' : ' ', shellWord(value));
        }
    };
    if (!run.jobFile.empty()) {
        command += ' ' + shellWord(run.jobFile.starts_with('-') ? "./" + run.jobFile : run.jobFile);
    }
    for (const std::string& assignment : run.assignments) {
        add("--set", assignment);
    }
    for (const std::string& launcher : run.launchers) {
        add("--launcher", launcher);
    }
    for (const std::string& path : run.workerPaths) {
        add("--worker", path);
    }
    for (const std::string& device : run.devices) {
        add("--device", device);
    }
    for (const OptionSpec& option : allTextOptions) {
        add(option.flag, run.*option.member);
    }
    for (const auto& [name, value] : run.parameters) {
        add("--" + name, value);
    }
    return command + (run.copyBack ? " --copy-back" : "") + (run.ignoresTunings ? " --no-tunings" : "");
}

std::string tuneVerb(std::string budget, bool isExhaustive) {
    std::erase(budget, ' ');
    return fmt::format("tune{}{}", isExhaustive ? " --exhaustive" : "",
                       budget.empty() ? "" : " --budget " + budget);
}

RunOptions optionsOf(const Result& row) {
    const auto text = [](const Result::Count& count) { return count ? fmt::to_string(*count) : ""; };
    RunOptions run{.devices = {row.device},
                   .cases = row.caseName,
                   .types = nameOf(row.type),
                   .sizes = formatCount(row.size),
                   .cache = row.cache == CacheState::Warm ? "warm" : "",
                   .copyBack = row.copyBack,
                   .source = row.source.substr(0, row.source.rfind('@'))};
    if (row.isFromJobFile) {
        std::vector<std::string> assignments;
        // A row from before named sizes has only its size, which was n.
        const bool hasMainSize = row.identity.empty() || row.sizes.size() > row.otherSizes().size();
        for (const Parameter& parameter : row.settings()) {
            assignments.push_back(formatParameters({parameter}));
        }
        return {.devices = run.devices,
                .sizes = hasMainSize ? run.sizes : "",
                .seed = row.seed == DataSource().seed ? "" : text(row.seed),
                .groups = formatExtent(row.request().group),
                .cache = run.cache,
                .copyBack = run.copyBack,
                .jobFile = row.caseName,
                .assignments = assignments};
    }
    if (row.seed) {
        run.data = row.input == nameOf(DataKind::Uniform) ? "" : row.input;
        run.seed = row.seed == DataSource().seed ? "" : text(row.seed);
    } else if (const auto colon = row.input.rfind(':'); colon != std::string::npos) {
        run.input = row.input.substr(0, colon);
        run.column = row.input.substr(colon + 1);
    } else {
        run.input = row.input;
    }
    for (const auto& [name, value] : row.parameters) {
        if (isCaseParameter(name)) {
            run.parameters[name] = value;
        }
    }
    if (row.device != hostDeviceName) {
        run.variants = row.variant;
        run.grids = row.automatic.grid && row.tuning != TuningRole::Kept ? "" : formatExtent(row.grid());
        run.groups = formatExtent(row.group());
        run.waves = text(row.request().wave);
        run.items = text(row.items);
    }
    return run;
}

RunOptions optionsToRepeat(const Result& row, const RunOptions& origin) {
    RunOptions run = optionsOf(row);
    run.devices = origin.devices.size() <= 1 && origin.devices != std::vector<std::string>{"all"}
                      ? origin.devices
                      : run.devices;
    if (origin.launchers.size() > 1) {
        run.devices = {row.device + '@' + row.host};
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
    const DispatchSettings fixed = row.request();
    run.variants = row.automatic.variant ? "" : run.variants;
    run.grids = formatExtent(fixed.grid);
    run.groups = formatExtent(fixed.group);
    run.items = fixed.items ? run.items : "";
    return run;
}

} // namespace kernelscope
