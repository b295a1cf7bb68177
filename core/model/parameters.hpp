#pragma once

#include <compare>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace kernelscope {

/// The values of a case's or a job file's parameters by name, such as bins, range or TILE.
using Parameters = std::map<std::string, std::string>;

struct Parameter {
    std::string name; ///< Empty for a word in a results file that is not NAME=VALUE.
    std::string value;

    [[nodiscard]] bool isNamed() const { return !name.empty(); }

    auto operator<=>(const Parameter&) const = default;
};

/// The parameters of a result. A list takes less memory than a map, and a file can hold 100,000 results.
using ParameterList = std::vector<Parameter>;

ParameterList parameterList(const Parameters& parameters);

/// "bins=256 range=0:256".
std::string formatParameters(const ParameterList& parameters);

/// The inverse of formatParameters(). Any text is accepted, and formatting the result gives it back.
ParameterList parseParameters(std::string_view text);

} // namespace kernelscope
