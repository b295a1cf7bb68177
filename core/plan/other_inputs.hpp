#pragma once

#include "plan/generator.hpp"

// The inputs of a user's kernel: its own, and the other values that it is validated with after the timing.

namespace kernelscope {

/// All that the generated values of one buffer depend on.
struct InputRecipe {
    InputSet set = InputSet::Timed;
    ElementType type = ElementType::F32;
    std::uint64_t count = 0;
    std::optional<DataKind> kind; ///< Zeros if not given.
    std::uint64_t seed = 1;
    ValueRange range;
    bool mayLeaveRange = false;
    std::uint64_t fanIn = 1; ///< For InputSet::Sparse: the input elements for each output element.

    bool operator==(const InputRecipe&) const = default;
};

HostArray generateValues(const InputRecipe& recipe);

/// Empty if the buffer starts out as garbage, or keeps the values of its file in this set.
std::optional<InputRecipe> recipeOf(const UserWorkload& workload, std::size_t buffer, InputSet set);

/// The sets to try after the timing, at most one for each of garbageAfterTiming. Empty if the job generates
/// no data, or if nothing can tell the right answer for other data.
std::vector<InputSet> otherInputsOf(const UserWorkload& workload);

/// What to try if a reference has no answer for `set`.
std::optional<InputSet> milderThan(InputSet set);

/// False if nearly all of a reference's answer for other inputs is NaN or infinite, which is how it says that
/// they are outside its domain.
bool isUsableAnswer(ArrayView other, ArrayView timed);

std::uint64_t countNotFinite(ArrayView values);

/// What a mismatch says of the inputs that showed it.
struct OtherInputsInWords {
    std::string circumstance; ///< "with negative and large values in x".
    std::string cure;         ///< How to rule such values out. Empty if they are in the job's range.
};
OtherInputsInWords describeOtherInputs(const UserWorkload& workload, InputSet set);

} // namespace kernelscope
