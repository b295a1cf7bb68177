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

    /// The largest error that is allowed for an `expected` value.
    /// `scale` is the size of the terms behind the value, which exceeds the value's own if they cancel.
    [[nodiscard]] double boundAt(double expected, double scale = 0) const {
        return absolute + (relative * std::max(std::abs(expected), scale));
    }

    bool operator==(const Tolerance&) const = default;
};

/// For a job that gives no tolerance. A user's kernel may reorder and fuse operations and flush denormals, so
/// its floats are never expected to be exact.
Tolerance usualTolerance(ElementType type);

/// What one comparison allows beyond the job's tolerance.
struct Leeway {
    double terms = 1; ///< The number of terms behind an output element, as far as it is known.
    InputSet inputs = InputSet::Timed;
    /// For InputSet::Wide: about the largest magnitude that both inputs and outputs reach.
    double largestValue = 0;

    /// The tolerance to compare with. That of an integer type, and one that demands exact values, stay as
    /// they are.
    [[nodiscard]] Tolerance widen(Tolerance tolerance, ElementType type) const;
};

} // namespace kernelscope
