#pragma once

#include "base/text.hpp"

#include <array>
#include <cstdint>

namespace kernelscope {

/// Which values a job's inputs have in a run. A buffer gets values outside its usual range only if the job
/// states no range and its values decide no address and no loop. plan/input_values.cpp has the details.
enum class InputSet : std::uint8_t {
    Timed,    ///< The job's own data.
    Reseeded, ///< The same kind of data from another seed.
    Whole,    ///< Whole numbers of both signs, small enough for their sums and products to be exact.
    Wide,     ///< Both signs, and magnitudes from tiny to large.
    Sparse,   ///< For a reduction: one sign, and most terms close to zero, but not the first and last.
    Balanced, ///< For a long sum: small whole numbers that cancel, so a lost term shows.
    /// Like Wide, but it ignores stated ranges and replaces files, where any values are safe. It has no known
    /// answer, and only shows whether the outputs depend on the inputs at all.
    Unrelated,
};

template <>
struct EnumNames<InputSet> {
    static constexpr std::array names{"timed",  "reseeded", "whole",    "wide",
                                      "sparse", "balanced", "unrelated"};
};

/// What outputs, scratch buffers and guards (the margins around a buffer) hold before a run. It changes from
/// run to run, so that a kernel that reads it, or leaves an element unwritten, cannot pass by luck.
enum class Garbage : std::uint8_t {
    NotANumber, ///< NaN for floats, and an arbitrary value for integers.
    Highest,
    Lowest,
    Zero,
};

template <>
struct EnumNames<Garbage> {
    static constexpr std::array names{"NaN", "highest", "lowest", "zero"};
};

/// The state that a validated run starts from.
struct StartState {
    InputSet inputs = InputSet::Timed;
    Garbage garbage = Garbage::NotANumber;

    auto operator<=>(const StartState&) const = default;
};

inline constexpr StartState stateBeforeTiming{InputSet::Timed, Garbage::NotANumber};
inline constexpr StartState stateOfSamples{InputSet::Timed, Garbage::Highest};

/// After the timing, a user's kernel runs once for each set of other inputs, each time with the next of these
/// kinds of garbage.
inline constexpr std::array garbageAfterTiming{Garbage::Lowest, Garbage::Zero, Garbage::Highest};
/// Every kernel gets at least this many runs after the timing. If it has fewer sets of other inputs, the
/// remaining runs use the timed inputs.
inline constexpr std::size_t fewestRunsAfterTiming = 2;

} // namespace kernelscope
