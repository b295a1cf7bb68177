#pragma once

#include "support/support.hpp"

#include <rapidcheck.h>

namespace kernelscope::test {

/// Tries a RapidCheck property, always on the same cases unless RC_PARAMS says otherwise. The setting is read
/// once for a program.
template <typename Property>
bool holds(const Property& property, int cases = 100) {
    setenv("RC_PARAMS", fmt::format("seed=1 max_success={}", cases).c_str(), 0);
    return rc::check(property);
}

/// From `low` to below `high`, over all of that range from the first case on.
inline std::uint64_t anyCount(std::uint64_t low, std::uint64_t high) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high));
}

template <typename Enum>
Enum anyOf() {
    return static_cast<Enum>(anyCount(0, EnumNames<Enum>::names.size()));
}

inline ElementType anyBuiltInType() {
    return builtInElementTypes.at(anyCount(0, builtInElementTypes.size()));
}

} // namespace kernelscope::test
