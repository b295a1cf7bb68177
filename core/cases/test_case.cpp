#include "cases/test_case.hpp"

#include <algorithm>

namespace kernelscope {

const Variant* TestCase::findVariant(std::string_view name) const {
    const auto found = std::ranges::find(facts_.variants, name, &Variant::name);
    return found == facts_.variants.end() ? nullptr : &*found;
}

const std::vector<std::string>& TestCase::preferredVariants(const DeviceInfo& device) const {
    return entryFor(facts_.preferred, device);
}

Parameters TestCase::resolveParameters(const Parameters& /*given*/, ElementType /*type*/,
                                       const DataSource& /*data*/) const {
    return {};
}

ValueRange TestCase::inputRange(const Problem& /*problem*/) const {
    return defaultValueRange;
}

std::uint64_t TestCase::bytesMoved(const Problem& problem, std::uint64_t answerBytes) const {
    return problem.inputBytes() + answerBytes;
}

std::uint64_t TestCase::operations(const Problem& problem) const {
    return problem.size;
}

} // namespace kernelscope
