#pragma once

#include "model/user_workload.hpp"

#include <optional>
#include <string>
#include <vector>

namespace kernelscope {

inline constexpr auto zeroData = "zero";

struct JobArgument : ArgumentHead {
    LocatedText amount; ///< An expression: a scalar's value, or the others' count.
    LocatedText data;   ///< A DataKind's name, or zeroData.
    LocatedText file;
    LocatedText expect;
    std::vector<double> range; ///< Of generated data: empty, or low and high.
};

struct JobParameter {
    std::string name;
    std::vector<std::string> values;
    std::vector<std::string> declared; ///< The file's own values, which --set leaves alone.
};

/// How to run any kernel. Sizes are expressions in `n` and the parameters.
struct JobFile {
    std::string name; ///< The file's, with .toml at its end.
    LocatedText source;
    LocatedText kernel;
    LocatedText options;
    LocatedText sizes;
    std::vector<LocatedText> grid;
    std::vector<LocatedText> group; ///< Empty: automatic.
    LocatedText bytes;
    LocatedText flops;
    std::vector<LocatedText> constraints;
    std::vector<JobParameter> parameters;
    std::vector<JobArgument> arguments;

    LocatedText reference;
    std::vector<LocatedText> referenceGrid;
    std::vector<LocatedText> referenceGroup;
    std::optional<Tolerance> tolerance;

    [[nodiscard]] SourceLine place(std::uint64_t line) const { return {name, line}; }
};

} // namespace kernelscope
