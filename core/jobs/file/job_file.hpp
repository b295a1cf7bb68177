#pragma once

#include "model/user_workload.hpp"

#include <optional>
#include <string>
#include <vector>

namespace kernelscope {

inline constexpr auto zeroData = "zero";

struct JobArgument : ArgumentHead {
    LocatedText amount; ///< An expression for a scalar's value, or otherwise for the element count.
    LocatedText data;   ///< A DataKind's name, or zeroData.
    LocatedText file;
    LocatedText expect;
    std::vector<double> range; ///< The range of generated data: {low, high}, or empty.
};

struct JobParameter {
    std::string name;
    std::vector<std::string> values;
    std::vector<std::string> declared; ///< The values in the file, even if --set overrides `values`.
};

/// A parsed job file, which says how to run a user's kernel. Sizes are expressions in `n` and the parameters.
struct JobFile {
    std::string name; ///< The file's name, ending in .toml.
    LocatedText source;
    LocatedText kernel;
    LocatedText options;
    LocatedText sizes;
    std::vector<LocatedText> grid;
    std::vector<LocatedText> group; ///< Chosen automatically if empty.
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
