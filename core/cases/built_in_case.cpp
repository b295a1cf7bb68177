// The defaults of BuiltInCase. They suit a case that has no parameters, reads its input and writes its answer
// once, and makes one operation for each element.

#include "cases/built_in_case.hpp"

#include <algorithm>

namespace kernelscope {

const Variant* BuiltInCase::findVariant(std::string_view name) const {
    const auto found = std::ranges::find(facts_.variants, name, &Variant::name);
    if (found == facts_.variants.end()) {
        return nullptr;
    }
    return &*found;
}

const std::vector<std::string>& BuiltInCase::preferredVariants(const DeviceInfo& device) const {
    // Takes the list for the device's family or, if there is none, for the nearest broader family.
    return entryFor(facts_.preferred, device);
}

Parameters BuiltInCase::resolveParameters(const Parameters& /*given*/, ElementType /*type*/,
                                          const DataSource& /*data*/) const {
    return {};
}

ValueRange BuiltInCase::inputRange(const Problem& /*problem*/) const {
    return defaultValueRange;
}

std::uint64_t BuiltInCase::bytesMoved(const Problem& problem, std::uint64_t answerBytes) const {
    return problem.inputBytes() + answerBytes;
}

std::uint64_t BuiltInCase::operations(const Problem& problem) const {
    return problem.size;
}

} // namespace kernelscope
