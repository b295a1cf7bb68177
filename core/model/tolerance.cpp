#include "model/tolerance.hpp"

namespace kernelscope {

Tolerance usualTolerance(ElementType type) {
    switch (type) {
    case ElementType::F16:
        // Both parts allow an error of two steps between neighbouring f16 values. A step is up to 2^-10 of a
        // normal value, and is 2^-24 among the subnormal values near zero.
        return {0x1p-9, 0x1p-23};
    // For f32 and f64, the absolute part is the smallest normal value, since a device may flush anything
    // smaller to zero.
    case ElementType::F32:
        return {1e-5, std::numeric_limits<float>::min()};
    case ElementType::F64:
        return {1e-12, std::numeric_limits<double>::min()};
    default:
        return {}; // Integers must be exact.
    }
}

Tolerance Leeway::widen(Tolerance tolerance, ElementType type) const {
    if (!isFloat(type) || tolerance == Tolerance()) {
        return tolerance;
    }
    // Three things can widen the tolerance: inputs other than the job's own, very large values, and long
    // sums. No step makes it narrower.
    const Tolerance usual = usualTolerance(type);
    if (inputs != InputSet::Timed) {
        // The job's tolerance was chosen for its own data, and these values may be far larger or smaller.
        tolerance = {std::max(tolerance.relative, usual.relative),
                     std::max(tolerance.absolute, usual.absolute)};
    }
    // A running sum still carries the rounding error of a large term after that term has cancelled. The job
    // did not ask for the large values of the wide inputs, so this error is allowed: a quarter of the usual
    // tolerance at the largest value. For other inputs, `largestValue` is 0 and nothing changes.
    tolerance.absolute = std::max(tolerance.absolute, usual.relative * largestValue / 4);
    // Long sums get more relative tolerance, unless the job asks for less than the usual one.
    if (tolerance.relative >= usual.relative) {
        // A roundoff is the largest relative error of one addition. The errors of n additions mostly average
        // out, and leave about 0.3 x sqrt(n) roundoffs. The factor 1.5 allows five times that.
        const double roundoff = type == ElementType::F64 ? 0x1p-53 : 0x1p-24;
        tolerance.relative = std::max(tolerance.relative, 1.5 * roundoff * std::sqrt(terms));
        if (inputs == InputSet::Wide) {
            // Small terms vanish beside the large ones, so the errors of a long sum do not average out. They
            // grow with the number of terms, and one roundoff is allowed for every 8.
            tolerance.relative = std::max(tolerance.relative, roundoff * terms / 8);
        } else if (inputs == InputSet::Timed || inputs == InputSet::Reseeded) {
            // These inputs may all have one sign, and the errors then also stop averaging out near a million
            // terms. One roundoff is allowed for every 256 terms, up to a cap that keeps the tolerance tight
            // enough to reveal a fault.
            constexpr double mostRoundoffs = 0x1p13;
            tolerance.relative =
                std::max(tolerance.relative, roundoff * std::min(terms / 256, mostRoundoffs));
        }
    }
    return tolerance;
}

} // namespace kernelscope
