#pragma once

#include "cases/built_in_case.hpp"

namespace kernelscope {

// Resolves the names that users type to the variants that run.

struct CaseVariants {
    std::string caseName;
    std::vector<std::string> variants; ///< Names, or "auto".
};

/// The cases that run, in order, each with its variants. `wanted` holds names, CASE:NAME, "auto" or "all".
/// Empty lists mean the default cases and "auto". Throws InputError.
std::vector<CaseVariants> variantsByCase(const std::vector<std::string>& cases,
                                         const std::vector<std::string>& wanted);

/// The workload that solves `problem` on `device`. `variant` is a name or "auto"; the host baseline has no
/// variants, and ignores it. `source`, if given, is an edited copy that replaces the variant's own source.
BuiltInWorkload workloadFor(Problem problem, const std::string& variant, const DeviceInfo& device,
                            std::shared_ptr<const CustomSource> source = nullptr);

} // namespace kernelscope
