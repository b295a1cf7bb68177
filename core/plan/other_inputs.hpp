#pragma once

#include "plan/input_values.hpp"

// The inputs of a user's kernel: its own, and the other values that it is validated with after the timing.

namespace kernelscope {

/// Empty if the buffer starts out as garbage, or keeps the values of its file in this set.
std::optional<InputRecipe> recipeOf(const UserWorkload& workload, std::size_t buffer, InputSet set);

/// Whether the buffer has other values in `set` than the timed ones.
bool isReplaced(const UserWorkload& workload, std::size_t buffer, InputSet set);
/// Whether all buffers with data have. Otherwise an answer that stays the same may depend on the rest.
bool replacesAllData(const UserWorkload& workload, InputSet set);

/// The sets to try after the timing, at most one for each of garbageAfterTiming. Empty if the job generates
/// no data, or if nothing can tell the right answer for other data.
std::vector<InputSet> otherInputsOf(const UserWorkload& workload);

/// What to try if a reference has no answer for `set`.
std::optional<InputSet> milderThan(InputSet set);

/// False if nearly all of a reference's answer for other inputs is NaN or infinite, which is how it says that
/// they are outside its domain.
bool isUsableAnswer(ArrayView other, ArrayView timed);

std::uint64_t countNotFinite(ArrayView values);

/// Names the buffers that state no range, and were still not tried with negative and large values. Usually
/// empty.
std::string describeSparedInputs(const UserWorkload& workload);

/// What a mismatch says of the inputs that showed it.
struct OtherInputsInWords {
    std::string circumstance; ///< "with negative and large values in x".
    std::string cure;         ///< How to rule such values out. Empty if they are in the job's range.
};
OtherInputsInWords describeOtherInputs(const UserWorkload& workload, InputSet set);

} // namespace kernelscope
