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

/// `head` is a declaration up to its semicolon or its initialiser. From OpenCL C 2.0 on, a variable is global
/// even if it does not say so.
bool declaresVariable(Tokens head, bool isGlobalByDefault) {
    const bool isTypeAlone = head.size() <= 2 && hasAny(head, {"struct", "union", "enum"});
    if (head.size() < 2 || isTypeAlone ||
        hasAny(head, {"(", "typedef", "constant", "__constant", "sampler_t"})) {
        return false;
    }
    const bool isConstant = hasAny(head, {"const"}) && !hasAny(head, {"*"});
    return !isConstant && (isGlobalByDefault || hasAny(head, {"global", "__global"}));
}

/// Looks at the declarations outside all brackets, and at the static ones inside functions.
bool declaresGlobalVariable(std::string_view source, bool isGlobalByDefault) {
    const std::vector<std::string_view> tokens = tokensOf(source);
    std::vector<std::string_view> head; // the tokens since the last end of a statement or brace
    int braces = 0;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const std::string_view token = tokens[at];
        if (token == "#") {
            at += directiveAtStartOf(std::span(tokens).subspan(at)).size() - 1;
            continue;
        }
        const bool lasts = braces == 0 || hasAny(head, {"static"});
        if (isAmong(token, {";", "="}) && lasts && !hasAny(head, {"="}) &&
            declaresVariable(head, isGlobalByDefault)) {
            return true;
        }
        head.push_back(token);
        if (isAmong(token, {"{", "}"})) {
            braces += nestingOf(token);
        }
        if (isAmong(token, {";", "{", "}"})) {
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
    bool hasUnseenCode = !program.hasSource;
    for (const Unit& unit : program.units) {
        if (declaresGlobalVariable(unit.source, allowsThem)) {
            return true;
        }
        hasUnseenCode = hasUnseenCode || (allowsThem && unit.source.find("include") != std::string::npos);
    }
    return hasUnseenCode &&
           ask<std::size_t>(driver.clGetProgramBuildInfo, handle, device,
                            cl_program_build_info{CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE}) > 0;
}

} // namespace kernelscope::recorder
