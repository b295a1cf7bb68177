#include "model/tolerance.hpp"

namespace kernelscope {

Tolerance usualTolerance(ElementType type) {
    switch (type) {
    case ElementType::F16:
        // Two units in the last place: of a normal f16 for the relative part, and of a subnormal one for the
        // absolute part.
        return {0x1p-9, 0x1p-23};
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
    const Tolerance usual = usualTolerance(type);
    if (inputs != InputSet::Timed) {
        // The job's tolerance was chosen for its own data, and these values may be far larger or smaller.
        tolerance = {std::max(tolerance.relative, usual.relative),
                     std::max(tolerance.absolute, usual.absolute)};
    }
    // A running sum still carries the rounding error of a large term after that term has cancelled. The job
    // did not ask for such large values, so this error is allowed.
    tolerance.absolute = std::max(tolerance.absolute, usual.relative * largestValue / 4);
    // Long sums get more relative tolerance, unless the job asks for less than the usual one.
    if (tolerance.relative >= usual.relative) {
        // Adding n terms one by one errs by about 0.3 x sqrt(n) roundoffs. This allows five times that.
        const double roundoff = type == ElementType::F64 ? 0x1p-53 : 0x1p-24;
        tolerance.relative = std::max(tolerance.relative, 1.5 * roundoff * std::sqrt(terms));
        if (inputs == InputSet::Wide) {
            // Small terms vanish beside the large ones, so the errors of a long sum do not average out.
            tolerance.relative = std::max(tolerance.relative, roundoff * terms / 8);
        } else if (inputs == InputSet::Timed || inputs == InputSet::Reseeded) {
            // With terms of one sign, the errors also stop averaging out near a million terms. The cap keeps
            // the tolerance tight enough to reveal a fault.
            constexpr double mostRoundoffs = 0x1p13;
            tolerance.relative =
                std::max(tolerance.relative, roundoff * std::min(terms / 256, mostRoundoffs));
        }
    }
    return tolerance;
}

} // namespace kernelscope
