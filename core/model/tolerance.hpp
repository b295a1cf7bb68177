#pragma once

#include "base/element_type.hpp"
#include "model/validated_run.hpp"

#include <algorithm>
#include <cmath>

namespace kernelscope {

/// How far a value may be from the expected one.
struct Tolerance {
    double relative = 0;
    double absolute = 0;

    /// The largest error that is allowed for an `expected` value. `scale` is the magnitude of the terms that
    /// were added to give the value. If those terms cancel, it is larger than the value, and the relative
    /// tolerance applies to it instead.
    [[nodiscard]] double boundAt(double expected, double scale = 0) const {
        return absolute + (relative * std::max(std::abs(expected), scale));
    }

    bool operator==(const Tolerance&) const = default;
};

/// The tolerance for a job that gives none. A user's kernel may reorder and fuse operations and flush
/// denormals, so its floats are never expected to be exact.
Tolerance usualTolerance(ElementType type);

/// What one comparison allows beyond the job's tolerance.
struct Leeway {
    double terms = 1; ///< How many terms are added up for one output element, as far as that is known.
    /// The inputs of the compared run. Timed is the job's own data, and Reseeded the same kind from another
    /// seed. Wide has both signs, and magnitudes from tiny to large.
    InputSet inputs = InputSet::Timed;
    /// For InputSet::Wide: about the largest magnitude that both inputs and outputs reach.
    double largestValue = 0;

    /// Returns `tolerance`, widened by this leeway. It is returned unchanged for an integer type, and if it
    /// is zero, which demands exact values.
    [[nodiscard]] Tolerance widen(Tolerance tolerance, ElementType type) const;
};

} // namespace kernelscope
