#include "model/user_workload.hpp"

namespace kernelscope {

Tolerance UserProgram::toleranceOf(const UserBuffer& buffer, ElementType type) const {
    if (buffer.image && buffer.image->isNormalised) {
        // Devices may round a float to either of the two nearest steps.
        const Tolerance given = tolerance.value_or(Tolerance());
        return {given.relative, std::max(given.absolute, 1.0)};
    }
    if (tolerance && keepsUsualRelativeTolerance) {
        return {usualTolerance(type).relative, tolerance->absolute};
    }
    return tolerance.value_or(usualTolerance(type));
}

std::vector<std::string> UserWorkload::kernelNames() const {
    std::vector<std::string> names;
    for (const UserLaunch& launch : launches) {
        if (std::ranges::count(names, launch.kernel.text) == 0) {
            names.push_back(launch.kernel.text);
        }
    }
    return names;
}

bool UserWorkload::isGenerated(std::size_t buffer) const {
    const auto& filling = buffers[buffer].filling;
    return filling && filling->kind && !arrays[buffer].values;
}

bool UserWorkload::hasData(std::size_t buffer) const {
    return isGenerated(buffer) || arrays[buffer].values;
}

bool UserWorkload::mayHoldAnyValues(std::size_t buffer) const {
    const UserBuffer& asked = buffers[buffer];
    const bool hasChosenValues = arrays[buffer].values || asked.filling.value_or(Filling()).range;
    return asked.influence == Influence::Results ||
           (asked.influence == Influence::Guards && !hasChosenValues);
}

bool UserWorkload::hasInputs() const {
    for (std::size_t index = 0; index < buffers.size(); ++index) {
        const BufferRole role = buffers[index].role;
        if ((role == BufferRole::Input && hasData(index)) ||
            (role == BufferRole::Output && isGenerated(index))) {
            return true;
        }
    }
    return false;
}

ParameterList differingParameters(const Parameters& parameters, const Parameters& others) {
    ParameterList differing = parameterList(parameters);
    std::erase_if(differing, [&](const Parameter& each) {
        return !others.contains(each.name) || others.at(each.name) == each.value;
    });
    return differing;
}

std::string namesOf(const ParameterList& parameters) {
    std::vector<std::string> names;
    std::ranges::transform(parameters, std::back_inserter(names), &Parameter::name);
    return fmt::to_string(fmt::join(names, " or "));
}

std::string describeFixedParameters(const Parameters& own, const Parameters& ofReference,
                                    std::span<const std::string> usedByReference) {
    ParameterList fixed = differingParameters(ofReference, own);
    std::erase_if(fixed,
                  [&](const Parameter& each) { return std::ranges::count(usedByReference, each.name) == 0; });
    if (fixed.empty()) {
        return "";
    }
    return fmt::format("the reference always has {}, so {} changes the answer unless the kernel is at fault",
                       formatParameters(fixed), namesOf(fixed));
}

} // namespace kernelscope
