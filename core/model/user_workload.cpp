#include "model/user_workload.hpp"

namespace kernelscope {

Tolerance UserProgram::toleranceOf(const UserBuffer& buffer, ElementType type) const {
    if (buffer.image && buffer.image->isNormalised && tolerance != Tolerance()) {
        // The image stores integers, and a device may round a float to either of the two nearest. An error
        // of 1 is therefore allowed, unless the job asks for exact results.
        const Tolerance given = tolerance.value_or(Tolerance());
        return {given.relative, std::max(given.absolute, 1.0)};
    }
    if (tolerance && usesUsualRelativeTolerance) {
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
    // A filling without a kind is zeros, and values that the user gave take the place of any filling.
    return filling && filling->kind && !arrays[buffer].values;
}

bool UserWorkload::hasData(std::size_t buffer) const {
    return isGenerated(buffer) || arrays[buffer].values;
}

bool UserWorkload::mayHoldAnyValues(std::size_t buffer) const {
    const auto& filling = buffers[buffer].filling;
    // A buffer's influence is what its values may decide in the kernels. With Results, they decide only what
    // is computed. With Guards, they also decide whether a memory access is made. With Steers, they decide an
    // address or the length of a loop, so other values are never safe.
    const Influence influence = buffers[buffer].influence;
    // Values that only decide whether an access is made are safe to replace, unless the job chose them: they
    // may then be a mask that keeps the access in bounds.
    const bool hasChosenValues = arrays[buffer].values || (filling && filling->range);
    return influence == Influence::Results || (influence == Influence::Guards && !hasChosenValues);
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
    ParameterList differing;
    for (const auto& [name, value] : parameters) {
        if (others.contains(name) && others.at(name) != value) {
            differing.push_back({name, value});
        }
    }
    return differing;
}

std::string namesOf(const ParameterList& parameters) {
    std::vector<std::string> names;
    for (const Parameter& parameter : parameters) {
        names.push_back(parameter.name);
    }
    return fmt::to_string(fmt::join(names, " or "));
}

std::string describeFixedParameters(const Parameters& own, const Parameters& ofReference,
                                    std::span<const std::string> usedByReference) {
    // The reference runs with one fixed value of each parameter, whatever values the job has. If it uses a
    // parameter that differs, the mismatch may come from that parameter and not from a fault in the kernel.
    ParameterList fixed;
    for (const Parameter& parameter : differingParameters(ofReference, own)) {
        if (std::ranges::count(usedByReference, parameter.name) > 0) {
            fixed.push_back(parameter);
        }
    }
    if (fixed.empty()) {
        return "";
    }
    return fmt::format("the reference always has {}, so {} changes the answer unless the kernel is at fault",
                       formatParameters(fixed), namesOf(fixed));
}

} // namespace kernelscope
