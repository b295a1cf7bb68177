// A driver reports the size of a program's variables, but that does not settle it. Intel's counts constants
// too, and PoCL 3 reports 0 for variables that it does keep. So the source decides where it can.

#include "global_variables.hpp"

#include "base/tokens.hpp"

#include <span>

namespace kernelscope::recorder {
namespace {

using Tokens = std::span<const std::string_view>;

bool hasAny(Tokens tokens, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(tokens, [&](std::string_view token) { return isAmong(token, words); });
}

/// Whether a name is followed by a round bracket, outside square ones. An attribute does not count.
bool declaresFunction(Tokens head) {
    int depth = 0;
    for (std::size_t at = 0; at + 1 < head.size(); ++at) {
        if (depth == 0 && head[at + 1] == "(" && isIdentifier(head[at]) && head[at] != "__attribute__") {
            return true;
        }
        depth += nestingOf(head[at]);
    }
    return false;
}

/// `head` is a declaration up to its semicolon or its initialiser, without what stands between braces. From
/// OpenCL C 2.0 on, a variable is global even if it does not say so.
bool declaresVariable(Tokens head, bool isGlobalByDefault) {
    const bool isTypeAlone =
        hasAny(head, {"struct", "union", "enum"}) && (head.size() <= 2 || !isIdentifier(head.back()));
    if (head.size() < 2 || (isTypeAlone && head.back() != "]") || declaresFunction(head) ||
        hasAny(head, {"typedef", "constant", "__constant", "sampler_t"})) {
        return false;
    }
    const bool isConstant = hasAny(head, {"const"}) && !hasAny(head, {"*"});
    return !isConstant && (isGlobalByDefault || hasAny(head, {"global", "__global"}));
}

/// Looks at the declarations outside all braces, and at the static ones inside functions.
bool declaresGlobalVariable(std::string_view source, bool isGlobalByDefault) {
    const std::vector<std::string_view> tokens = tokensOf(source);
    std::vector<std::string_view> outer; // the declaration so far, outside all braces
    std::vector<std::string_view> inner; // the statement so far, inside them
    int braces = 0;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const std::string_view token = tokens[at];
        if (token == "#") {
            at += directiveAtStartOf(std::span(tokens).subspan(at)).size() - 1;
            continue;
        }
        if (isAmong(token, {"{", "}"})) {
            braces += nestingOf(token);
            inner.clear();
            // A function ends with its brace. After a struct's, the name of a variable may follow.
            if (braces == 0 && declaresFunction(outer) && !hasAny(outer, {"="})) {
                outer.clear();
            }
            continue;
        }
        std::vector<std::string_view>& head = braces == 0 ? outer : inner;
        if (isAmong(token, {";", "="}) && !hasAny(head, {"="}) && (braces == 0 || hasAny(head, {"static"})) &&
            declaresVariable(head, isGlobalByDefault)) {
            return true;
        }
        head.push_back(token);
        if (token == ";") {
            head.clear();
        }
    }
    return false;
}

} // namespace

bool hasGlobalVariables(const Program& program, cl_program handle, cl_device_id device) {
    const auto hasOption = [&](const char* option) {
        return program.options.find(option) != std::string::npos;
    };
    const bool allowsThem =
        hasOption("-cl-std=CL2") || hasOption("-cl-std=CL3") || hasOption("-cl-std=CLC++");
    bool hasIncludes = false;
    bool hasConstants = false;
    for (const Unit& unit : program.units) {
        if (declaresGlobalVariable(unit.source, allowsThem)) {
            return true;
        }
        hasIncludes = hasIncludes || unit.source.find("include") != std::string::npos;
        hasConstants = hasConstants || hasAny(tokensOf(unit.source), {"constant", "__constant", "printf"});
    }
    // A macro or a header may hide a variable. The driver's size shows that, unless constants explain it.
    const bool goesByDriver = !program.hasSource || (allowsThem && (hasIncludes || !hasConstants));
    return goesByDriver &&
           ask<std::size_t>(driver.clGetProgramBuildInfo, handle, device,
                            cl_program_build_info{CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE}) > 0;
}

} // namespace kernelscope::recorder
