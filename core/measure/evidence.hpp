#pragma once

#include "plan/launch_plan.hpp"

namespace kernelscope {

/// A buffer as a run left it, and the garbage that the run started from. Garbage is the filling that outputs
/// get before a run, so an element that still holds it was probably never written.
struct RunOutput {
    ArrayView values;
    Garbage garbage = Garbage::NotANumber;
};

/// How much a comparison with one buffer's expected values can show. If they are all NaN, or all as the
/// buffer started, then a wrong kernel would match them too.
struct Evidence {
    /// The number of expected values. In a buffer of structs, each field of each struct is one.
    std::uint64_t count = 0;
    /// How many are NaN or infinite. Nearly any computation on such values gives them again.
    std::uint64_t notFinite = 0;
    /// How many equal what the buffer started with. A kernel that does nothing gets these right.
    std::uint64_t unchanged = 0;
    /// One past the last element, or the last struct, that has changed.
    std::uint64_t changesEnd = 0;
    bool showsAChange = false; ///< Some finite value lies further from its start than the tolerance allows.
    /// Names a wrong output that would still be within the tolerance, such as "zeros". Empty if none is
    /// known.
    std::string acceptedWrongOutput;
};

/// Finds the Evidence of a buffer's `expected` values. `before` is what the buffer held at the start, unless
/// that was garbage. `afterOtherGarbage` is given if a reference kernel left other values in its second run,
/// which started from stateOfSamples.
Evidence evidenceOf(const PlannedBuffer& buffer, ArrayView expected, std::optional<ArrayView> before,
                    std::optional<ArrayView> afterOtherGarbage);

/// Counts, up to `most`, the numbers that two runs left different beyond the tolerance. Bytes that still hold
/// each run's garbage are no difference.
std::uint64_t countDifferences(const PlannedBuffer& buffer, RunOutput first, RunOutput second,
                               std::uint64_t most = UINT64_MAX);

/// A quantile of the magnitudes of a column's written, finite numbers, estimated from a sample of them. A
/// `share` of 1 gives the largest. Returns 0 if there is no such number.
double quantileOfMagnitudes(const BufferColumn& column, RunOutput output, double share);

/// The upper quartile of the magnitudes.
inline double typicalMagnitude(const BufferColumn& column, RunOutput output) {
    return quantileOfMagnitudes(column, output, 0.75);
}

} // namespace kernelscope
