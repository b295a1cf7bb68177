#pragma once

#include "model/result.hpp"

#include <string>
#include <vector>

namespace kernelscope {

/// A run as a user types it. The window's fields and the command line's options both fill this in, so they
/// take the same text and give the same errors. An empty text is the default.
struct RunOptions {
    std::vector<std::string> devices;
    // Commands, so they come only from what a user types: textOptions() leaves them out, and no file sets
    // them.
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
    bool copyBack = false;
    std::string timeout;
    std::string source;
    bool ignoresTunings = false;
    std::string jobFile;
    std::vector<std::string> assignments; ///< From --set: "NAME=VALUES", in place of a job file's values.

    // An editor's texts, which stand in for the files.
    std::optional<std::string> sourceText;
    std::optional<std::string> jobText;

    /// The options that say where to run, and no others.
    [[nodiscard]] RunOptions onlyDevices() const { return {devices, launchers, workerPaths}; }

    bool operator==(const RunOptions&) const = default;
};

struct OptionSpec {
    const char* flag;
    const char* valueName;
    const char* group;
    const char* help;
    std::string RunOptions::* member;
    bool isList = false; ///< Giving it twice adds to the list.
};

/// The options that hold one text each.
std::span<const OptionSpec> textOptions();

/// A POSIX shell command that repeats the run.
std::string toCommandLine(const RunOptions& run, std::string_view verb = "run");
/// The options that launch what `row` did, on its device.
RunOptions optionsOf(const Result& row);
/// The options that ask for what `row` was asked for, and leave open what it left open.
RunOptions optionsAskedFor(const Result& row);
/// optionsOf(), with the paths that `origin` gave: a row knows its files by name only.
RunOptions optionsToRepeat(const Result& row, const RunOptions& origin);

} // namespace kernelscope
