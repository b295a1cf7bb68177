#pragma once

// The languages in which kernels are written. OpenCL C is the only one.

#include "base/element_type.hpp"

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace kernelscope {

/// What the code above the back ends knows of a language in which kernels are written.
struct Language {
    std::string name;   ///< For example, "OpenCL C".
    std::string ending; ///< The ending of its source files, such as ".cl".
    /// Returns the language's name for a number type, or for a vector of `width` such numbers: "float4".
    std::string (*typeName)(ElementType type, std::uint64_t width) = nullptr;
    std::set<std::string, std::less<>> numberTypes; ///< The names of all its number and vector types.
    std::vector<std::string> keywords;              ///< Only the keywords that C++ does not have.
    std::vector<std::string> commonBuiltIns;        ///< The functions and constants that an editor colours.

    /// "*.cl".
    [[nodiscard]] std::string filePattern() const { return '*' + ending; }
    /// For a file dialog: "OpenCL C (*.cl)".
    [[nodiscard]] std::string fileFilter() const { return name + " (" + filePattern() + ')'; }
};

/// The language of the built-in kernels and of recorded programs.
const Language& openclC();

/// All languages that KernelScope runs.
std::vector<const Language*> allLanguages();

/// Whether the path has the ending of any language's source files, in any letter case.
bool hasSourceEnding(std::string_view path);

/// The language that a source's ending stands for. With any other ending, or none, a source is OpenCL C.
const Language& languageOfSource(std::string_view path);

/// The file pattern of each language.
std::vector<std::string> sourcePatterns();

} // namespace kernelscope
