#pragma once

#include "plan/generator.hpp"

namespace kernelscope {

/// In the set Sparse, most terms of a sum are light: they are made so small that they hardly add to it. About
/// this many terms for each output stay heavy, which means that they keep their value.
inline constexpr std::uint64_t heavyTerms = 1024;

/// All that the generated values of one buffer depend on. The sets, such as Sparse, are described in
/// model/validated_run.hpp.
struct InputRecipe {
    InputSet set = InputSet::Timed;
    ElementType type = ElementType::F32;
    std::uint64_t count = 0;
    std::optional<DataKind> kind; ///< The buffer holds zeros if this is not given.
    std::uint64_t seed = 1;
    ValueRange range;
    bool mayLeaveRange = false; ///< Whether values outside `range`, such as negative ones, are allowed.
    std::uint64_t fanIn = 1;    ///< For the input of a reduction: its elements for each output element.

    bool operator==(const InputRecipe&) const = default;
};

/// Equal recipes give equal values.
HostArray generateValues(const InputRecipe& recipe);

inline bool hasSign(ElementType type) {
    return isFloat(type) || withoutSign(type) != type;
}

} // namespace kernelscope
