#include "cases/variant_choice.hpp"

#include "cases/catalogue.hpp"

namespace kernelscope {
namespace {

/// Whether `typed` names this variant of the case, as "blelloch" or as "scan:blelloch".
bool namesVariant(const std::string& typed, const BuiltInCase& builtInCase, const std::string& variant) {
    return typed == variant || typed == builtInCase.name() + ':' + variant;
}

/// Returns the variants in `wanted` that this case has, each once. Other names may belong to other cases.
std::vector<std::string> variantsOf(const BuiltInCase& builtInCase, const std::vector<std::string>& wanted) {
    if (wanted.empty()) {
        return {automaticVariant};
    }
    std::vector<std::string> names;
    const auto addOnce = [&](const std::string& name) {
        if (std::ranges::find(names, name) == names.end()) {
            names.push_back(name);
        }
    };
    for (const std::string& typed : wanted) {
        if (namesVariant(typed, builtInCase, automaticVariant)) {
            addOnce(automaticVariant);
        }
        for (const Variant& variant : builtInCase.facts().variants) {
            if (typed == "all" || namesVariant(typed, builtInCase, variant.name)) {
                addOnce(variant.name);
            }
        }
    }
    return names;
}

/// Throws an InputError that lists the cases' variants, unless one of the cases has `variant`.
void requireKnownVariant(const std::string& variant, const std::vector<std::string>& caseNames) {
    std::string known;
    for (const std::string& caseName : caseNames) {
        const BuiltInCase& builtInCase = findCase(caseName);
        if (!variantsOf(builtInCase, {variant}).empty()) {
            return;
        }
        known += fmt::format("\n  {}: {}", caseName, fmt::join(variantsOf(builtInCase, {"all"}), ", "));
    }
    throw InputError(Option{"--variant"},
                     "{} is not a variant of the chosen cases; use auto, all, or one of:{}", excerpt(variant),
                     known);
}

} // namespace

std::vector<CaseVariants> variantsByCase(const std::vector<std::string>& cases,
                                         const std::vector<std::string>& wanted) {
    std::vector<std::string> caseNames = cases;
    if (caseNames.empty()) {
        caseNames = defaultCaseNames();
    }
    for (const std::string& variant : wanted) {
        requireKnownVariant(variant, caseNames);
    }
    std::vector<CaseVariants> chosen;
    for (const std::string& name : caseNames) {
        if (auto variants = variantsOf(findCase(name), wanted); !variants.empty()) {
            chosen.push_back({name, std::move(variants)});
        } else if (!cases.empty()) {
            // The case has none of the wanted variants. A default case is then left out, but one that the
            // user named runs with `auto`.
            chosen.push_back({name, {automaticVariant}});
        }
    }
    return chosen;
}

BuiltInWorkload workloadFor(Problem problem, const std::string& variant, const DeviceInfo& device,
                            std::shared_ptr<const CustomSource> source) {
    BuiltInWorkload workload{.problem = std::move(problem), .variant = variant, .source = std::move(source)};
    if (device.isHost) {
        // The host baseline has only one implementation, so no variant was chosen by name.
        workload.variant = hostVariant;
        workload.variantIsAutomatic = true;
    } else if (variant == automaticVariant) {
        // This is only a first guess. With `variantIsAutomatic`, planning takes the first preferred variant
        // that can run the job.
        workload.variant = caseOf(workload.problem).preferredVariants(device).front();
        // An edited source expects one variant's arguments, so there is no fallback to another variant.
        workload.variantIsAutomatic = !workload.source;
    }
    return workload;
}

} // namespace kernelscope
