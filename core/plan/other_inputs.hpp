#pragma once

#include "plan/input_values.hpp"

// The inputs of a user's kernel: its own, and the other values that it is validated with after the timing.

namespace kernelscope {

/// How to generate the buffer's values for `set`. Empty if the buffer starts out as garbage, or keeps the
/// values of its file in this set.
std::optional<InputRecipe> recipeOf(const UserWorkload& workload, std::size_t buffer, InputSet set);

/// Whether the buffer has other values in `set` than the timed ones.
bool isReplaced(const UserWorkload& workload, std::size_t buffer, InputSet set);

/// Whether `set` replaces the values of every buffer that has data. If not, an answer that stays the same may
/// still depend on the buffers that were left.
bool replacesAllData(const UserWorkload& workload, InputSet set);

/// The sets of inputs to validate with after the timing. There are at most three, since each takes an entry
/// of garbageAfterTiming. Empty if the job generates no data, or if nothing can tell the right answer for
/// other data.
std::vector<InputSet> otherInputsOf(const UserWorkload& workload);

/// The set with smaller values to try if a reference has no answer for `set`. Empty if there is none.
std::optional<InputSet> milderThan(InputSet set);

/// `other` and `timed` are a reference's answers for other inputs and for the timed ones. Returns false if
/// nearly all of `other` is NaN or infinite, which means that the other inputs are outside the reference's
/// domain.
bool isUsableAnswer(ArrayView other, ArrayView timed);

/// The number of NaNs and infinities. It is 0 for integers.
std::uint64_t countNotFinite(ArrayView values);

/// A note that names the buffers that state no range, but were not tried with negative and large values
/// because these might decide an address or a loop. Empty if there are none, which is usual.
std::string describeSparedInputs(const UserWorkload& workload);

/// The parts of a mismatch's message that describe the inputs with which it occurred.
struct OtherInputsInWords {
    std::string circumstance; ///< "with negative and large values in x".
    std::string cure;         ///< How to rule such values out. Empty if they are in the job's range.
};
OtherInputsInWords describeOtherInputs(const UserWorkload& workload, InputSet set);

} // namespace kernelscope
