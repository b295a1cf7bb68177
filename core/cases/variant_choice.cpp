#include "cases/variant_choice.hpp"

#include "cases/catalogue.hpp"

namespace kernelscope {
namespace {

/// Returns the variants in `wanted` that this case has. Other names may belong to other cases.
std::vector<std::string> variantsOf(const BuiltInCase& builtInCase, const std::vector<std::string>& wanted) {
    std::vector<std::string> names;
    const auto add = [&](const std::string& name) {
        if (std::ranges::find(names, name) == names.end()) {
            names.push_back(name);
        }
    };
    for (const std::string& name : wanted.empty() ? std::vector<std::string>{automaticVariant} : wanted) {
        if (name == automaticVariant) {
            add(name);
        }
        for (const Variant& variant : builtInCase.facts().variants) {
            if (name == "all" || name == variant.name || name == builtInCase.name() + ':' + variant.name) {
                add(variant.name);
            }
        }
        if (name == builtInCase.name() + ':' + automaticVariant) {
            add(automaticVariant);
        }
    }
    return names;
}

void requireKnownVariants(const std::vector<std::string>& variants,
                          const std::vector<std::string>& caseNames) {
    for (const std::string& name : variants) {
        if (std::ranges::all_of(
                caseNames, [&](const auto& each) { return variantsOf(findCase(each), {name}).empty(); })) {
            std::string known;
            for (const std::string& each : caseNames) {
                known +=
                    fmt::format("\n  {}: {}", each, fmt::join(variantsOf(findCase(each), {"all"}), ", "));
            }
            throw InputError(Option{"--variant"},
                             "{} is not a variant of the chosen cases; use auto, all, or one of:{}",
                             excerpt(name), known);
        }
    }
}

} // namespace

std::vector<CaseVariants> variantsByCase(const std::vector<std::string>& cases,
                                         const std::vector<std::string>& wanted) {
    const std::vector<std::string> caseNames = cases.empty() ? defaultCaseNames() : cases;
    requireKnownVariants(wanted, caseNames);
    std::vector<CaseVariants> chosen;
    for (const std::string& name : caseNames) {
        if (auto variants = variantsOf(findCase(name), wanted); !variants.empty()) {
            chosen.push_back({name, std::move(variants)});
        } else if (!cases.empty()) {
            // A case that was asked for by name is never dropped.
            chosen.push_back({name, {automaticVariant}});
        }
    }
    return chosen;
}

BuiltInWorkload workloadFor(Problem problem, const std::string& variant, const DeviceInfo& device,
                            std::shared_ptr<const CustomSource> source) {
    BuiltInWorkload workload{.problem = std::move(problem), .variant = variant, .source = std::move(source)};
    if (device.isHost) {
        workload.variant = hostVariant;
        workload.variantIsAutomatic = true;
    } else if (variant == automaticVariant) {
        workload.variant = findCase(workload.problem.caseName).preferredVariants(device).front();
        // An edited source expects one variant's arguments, so there is no fallback to another variant.
        workload.variantIsAutomatic = !workload.source;
    }
    return workload;
}

} // namespace kernelscope
