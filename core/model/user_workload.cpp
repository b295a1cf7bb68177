#include "model/user_workload.hpp"

namespace kernelscope {

// A user's kernel may reorder and fuse operations, so its floats are never expected to be exact.
Tolerance UserProgram::toleranceOf(const UserBuffer& buffer) const {
    if (buffer.image && buffer.image->isNormalised) {
        // Devices may round a float to either of the two nearest steps.
        const Tolerance given = tolerance.value_or(Tolerance());
        return {given.relative, std::max(given.absolute, 1.0)};
    }
    if (!isFloat(buffer.type)) {
        return {};
    }
    // For f16 that is two steps, among normal and among subnormal numbers.
    return tolerance.value_or(buffer.type == ElementType::F16
                                  ? Tolerance{0x1p-9, 0x1p-23}
                                  : Tolerance{buffer.type == ElementType::F64 ? 1e-12 : 1e-5});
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

} // namespace kernelscope
