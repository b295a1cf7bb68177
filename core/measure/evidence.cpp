#include "measure/evidence.hpp"

#include "base/half.hpp"
#include "measure/validator.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_reduce.h>

#include <cmath>

namespace kernelscope {
namespace {

/// The bits that are all set in an infinity or a NaN. 0 for an integer.
std::uint64_t exponentBitsOf(ElementType type) {
    return type == ElementType::F16   ? 0x7C00U
           : type == ElementType::F32 ? 0x7F80'0000U
           : type == ElementType::F64 ? 0x7FF0'0000'0000'0000U
                                      : 0;
}

/// Calls `action` with a zero of the unsigned type that is as wide as `type`.
Evidence visitBits(ElementType type, const auto& action) {
    switch (byteSize(type)) {
    // NOLINTBEGIN(bugprone-branch-clone): the branches differ in their types
    case 1:
        return action(std::uint8_t{});
    case 2:
        return action(std::uint16_t{});
    case 4:
        return action(std::uint32_t{});
    default:
        return action(std::uint64_t{});
        // NOLINTEND(bugprone-branch-clone)
    }
}

template <typename Bits>
Evidence tally(ArrayView expected, const auto& isUnchanged) {
    const auto exponent = static_cast<Bits>(exponentBitsOf(expected.type));
    const std::span<const Bits> values = expected.as<Bits>();
    const auto sum = [](const Evidence& one, const Evidence& other) {
        return Evidence{one.count + other.count, one.notFinite + other.notFinite,
                        one.unchanged + other.unchanged, std::max(one.changesEnd, other.changesEnd),
                        one.isTelling || other.isTelling};
    };
    const auto addPart = [&](const tbb::blocked_range<std::size_t>& part, const Evidence& before) {
        Evidence own{part.size()};
        unsigned telling = 0;
        for (std::size_t index = part.begin(); index < part.end(); ++index) {
            const unsigned isSpecial = exponent != 0 && (values[index] & exponent) == exponent ? 1 : 0;
            const unsigned isSame = isUnchanged(index) ? 1 : 0;
            own.notFinite += isSpecial;
            own.unchanged += isSame;
            telling |= 1 - (isSpecial | isSame);
        }
        own.isTelling = telling != 0;
        own.changesEnd = own.unchanged < own.count ? part.end() : 0;
        while (own.changesEnd > 0 && isUnchanged(own.changesEnd - 1)) {
            --own.changesEnd;
        }
        return sum(before, own);
    };
    return tbb::parallel_reduce(tbb::blocked_range<std::size_t>(0, values.size(), 1U << 16U), Evidence(),
                                addPart, sum);
}

double valueOf(ArrayView one) {
    return one.type == ElementType::F16
               ? valueOf(widenedHalves(one).view())
               : one.visit([](auto values) { return static_cast<double>(values[0]); });
}

} // namespace

Evidence weighEvidence(ArrayView expected, std::optional<ArrayView> before, Tolerance tolerance) {
    Evidence evidence = visitBits(expected.type, [&]<typename Bits>(Bits) {
        if (!before) {
            return tally<Bits>(expected, [](std::size_t) { return false; });
        }
        return tally<Bits>(expected, [now = expected.as<Bits>(), then = before->as<Bits>()](
                                         std::size_t index) { return now[index] == then[index]; });
    });
    if (evidence.isTelling && before && tolerance != Tolerance()) {
        evidence.isTelling = false;
        for (std::uint64_t index = 0; index < expected.size() && !evidence.isTelling; ++index) {
            const double value = valueOf(expected.slice(index, 1));
            const double bound = tolerance.absolute + (tolerance.relative * std::abs(value));
            evidence.isTelling =
                std::isfinite(value) && !(std::abs(value - valueOf(before->slice(index, 1))) <= bound);
        }
    }
    return evidence;
}

Evidence weighEvidenceOfTwoRuns(ArrayView first, ArrayView second) {
    return visitBits(first.type, [&]<typename Bits>(Bits) {
        const auto filledWith = [](std::byte poison) {
            return static_cast<Bits>(0x0101'0101'0101'0101U * static_cast<std::uint64_t>(poison));
        };
        return tally<Bits>(first, [&, one = first.as<Bits>(), other = second.as<Bits>()](std::size_t index) {
            return one[index] == filledWith(poisonBefore) && other[index] == filledWith(poisonAfter);
        });
    });
}

std::uint64_t countDifferences(ArrayView first, ArrayView second, Tolerance tolerance) {
    const auto isAlike = [](std::byte one, std::byte other) {
        return one == other || (one == poisonBefore && other == poisonAfter);
    };
    std::uint64_t count = 0;
    for (std::uint64_t index = 0; index < first.size(); ++index) {
        const ArrayView one = first.slice(index, 1);
        const ArrayView other = second.slice(index, 1);
        if (std::ranges::equal(one.bytes, other.bytes, isAlike)) {
            continue;
        }
        const double x = valueOf(one);
        const double y = valueOf(other);
        // Each run may be off by the tolerance, in opposite directions.
        const double bound =
            2 * (tolerance.absolute + (tolerance.relative * std::min(std::abs(x), std::abs(y))));
        const bool isClose = (isFloat(first.type) || bound > 0) && std::abs(x - y) <= bound;
        count += isClose || (std::isnan(x) && std::isnan(y)) ? 0 : 1;
    }
    return count;
}

} // namespace kernelscope
