#include "cases/catalogue.hpp"

#include "cases/probes.hpp"

#include <bit>

namespace kernelscope {

const std::vector<const BuiltInCase*>& allCases() {
    static const std::vector cases{&squareCase(),    &reduceCase(), &scanCase(), &compactCase(),
                                   &histogramCase(), &halveCase(),  &copyCase()};
    return cases;
}

std::vector<std::string> defaultCaseNames() {
    constexpr std::size_t defaultCount = 5; // All but halve and copy, which come last in allCases().
    std::vector<std::string> names;
    for (const BuiltInCase* builtInCase : std::span(allCases()).first(defaultCount)) {
        names.push_back(builtInCase->name());
    }
    return names;
}

const BuiltInCase& findCase(std::string_view name) {
    const std::string wanted = lowerCase(trimmed(name));
    std::vector<std::string> names;
    for (const BuiltInCase* builtInCase : allCases()) {
        if (builtInCase->name() == wanted) {
            return *builtInCase;
        }
        names.push_back(builtInCase->name());
    }
    throw InputError("{} is not a case; choose from {}", excerpt(name), fmt::join(names, ", "));
}

const BuiltInCase& caseOf(const Problem& problem) {
    for (const Probe* probe : {&latencyProbe(), &bandwidthProbe(), &strideProbe(), &rateProbe(),
                               &localBandwidthProbe(), &atomicsProbe()}) {
        if (probe->name() == problem.caseName) {
            return *probe;
        }
    }
    return findCase(problem.caseName);
}

const Variant* variantNamed(const std::string& caseAndVariant) {
    const std::vector<std::string> parts = split(caseAndVariant, ':');
    // A name without a colon becomes "name:name", which matches nothing, since the case is required here.
    const std::vector<std::string> cases = casesWithVariant(parts.front() + ':' + parts.back());
    if (cases.empty()) {
        return nullptr;
    }
    return findCase(cases.front()).findVariant(parts.back());
}

std::vector<std::string> casesWithVariant(const std::string& name) {
    const std::vector<std::string> parts = split(name, ':');
    std::vector<std::string> names;
    for (const BuiltInCase* builtInCase : allCases()) {
        const bool caseMatches = parts.size() == 1 || parts.front() == builtInCase->name();
        if (caseMatches && builtInCase->findVariant(parts.back()) != nullptr) {
            names.push_back(builtInCase->name());
        }
    }
    return names;
}

std::vector<ParameterSpec> allParameters() {
    std::vector<ParameterSpec> specs;
    for (const BuiltInCase* builtInCase : allCases()) {
        for (const ParameterSpec& spec : builtInCase->facts().parameters) {
            specs.push_back(spec);
        }
    }
    return specs;
}

Job copyCeilingJob(const DeviceInfo& device) {
    std::uint64_t bytes = GiB; // the size of the input, and of the output
    if (device.isSimulator()) {
        bytes = 16 * KiB;
    } else if (!device.isGpu) {
        // GPU drivers report far less than their last-level cache, so only a CPU's cache size is used.
        bytes = std::clamp(8 * device.cacheBytes, 128 * MiB, GiB);
    }
    // The input and the output must fit with their guards, and leave room for the buffer that evicts the
    // cache.
    bytes = std::bit_floor(std::min({bytes, device.maxBufferBytes / 2, device.memoryBytes / 8}));
    const ElementType type = copyCase().facts().defaultType;
    const Problem problem{.caseName = copyCase().name(), .type = type, .size = bytes / byteSize(type)};
    // How long the copy is sampled. A CPU shares its memory with other programs, so its rate takes longer to
    // settle.
    const double seconds = device.isGpu ? 0.05 : 0.4;
    return {.workload = BuiltInWorkload{.problem = problem, .variantIsAutomatic = true},
            .method = {.durationSeconds = seconds}};
}

} // namespace kernelscope
