#pragma once

#include "model/result.hpp"

#include <string>
#include <vector>

namespace kernelscope {

/// A run's options as the user typed them. The GUI and the command line both fill this in, so they accept the
/// same text and give the same errors. An empty string means the default.
struct RunOptions {
    std::vector<std::string> devices;
    // The next two are executed as commands, so they must come only from the user. textOptions() omits them,
    // and no file can set them.
    std::vector<std::string> launchers;
    std::vector<std::string> workerPaths;
    std::string cases;
    std::string variants;
    std::string types;
    std::string sizes;
    std::string data;
    std::string seed;
    std::string input;
    std::string column;
    /// A built-in case's parameters by name, each given as --NAME. Those of a job file are in `assignments`.
    Parameters parameters;

    std::string dispatchFile;
    std::string grids;
    std::string groups;
    std::string waves;
    std::string items;
    std::string comment;

    std::string cache;
    std::string samples;
    std::string duration;
    /// Each sample includes reading the result back.
    bool copyBack = false;
    std::string timeout;
    std::string source;
    bool ignoresTunings = false;
    std::string rounds;
    std::string jobFile;
    std::vector<std::string> assignments; ///< "NAME=VALUES" from --set, overriding a job file's values.
    std::string tolerance;

    // Text from the editor, used instead of the files on disk.
    std::optional<std::string> sourceText;
    std::optional<std::string> jobText;

    /// Returns a copy with only the options that say where to run.
    [[nodiscard]] RunOptions onlyDevices() const { return {devices, launchers, workerPaths}; }

    bool operator==(const RunOptions&) const = default;
};

/// An option of the command line whose value is one string of RunOptions.
struct OptionSpec {
    const char* flag;
    const char* valueName;
    const char* group; ///< The heading under which --help lists it.
    const char* help;
    std::string RunOptions::* member;
    bool isList = false;       ///< Repeating the option adds to the list.
    bool isOnlyForRun = false; ///< The other commands, such as `tune`, do not take it.
};

/// The options that are stored as a single string.
std::span<const OptionSpec> textOptions();

/// A POSIX shell command that repeats the run. `verb` is the command of kernelscope-cli, with any options of
/// its own.
std::string toCommandLine(const RunOptions& run, std::string_view verb = "run");
/// Returns options that run the job of `row` again, on the device of that name.
///
/// For a built-in case, they fix the variant, group and items that ran, even those that were automatic. They
/// have the grid only if the user or a kept tuning chose it, and the wave only if the user did.
///
/// For a job file, they fix the sizes and parameters, from which the file computes the launch. They have a
/// group only if --group or a search chose it.
///
/// Files are named without their folders, as in the row. Launchers, the tolerance, the comment and the timing
/// options other than --cache and --copy-back are left at their defaults.
RunOptions optionsOf(const Result& row);
/// Like optionsOf(), but with only the variant and dispatch that the user gave. What was automatic stays so,
/// and the options therefore suit other sizes too. For a job file, the two functions give the same.
RunOptions optionsAskedFor(const Result& row);
/// Like optionsOf(), for a caller that still has `origin`, the options of the run that gave `row`. From those
/// it takes what a row lacks: the paths of the job, source and input files, the input's column, the
/// tolerance, and the way to reach the device. It does not take the editor's texts or the timeout.
RunOptions optionsToRepeat(const Result& row, const RunOptions& origin);

} // namespace kernelscope
