// Finds out whether a buffer's expected values would let a wrong kernel pass. Throughout, `before` is what
// the buffer held at the start, and is empty if that was garbage. A reference kernel then runs twice, from
// different garbage: `expected` is what its first run left, and `afterOtherGarbage` what its second left, if
// that differs.
//
// A column is all elements of a buffer of plain numbers, or one field of each of its structs. A row is one
// number in a column.

#include "measure/evidence.hpp"

#include "measure/columns.hpp"
#include "parallel/parallel.hpp"
#include "plan/other_inputs.hpp"

#include <cmath>
#include <numeric>

namespace kernelscope {
namespace {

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

/// Finds an Evidence's `unchanged` and `changesEnd`, on all cores. `isUnchanged` takes an index below
/// `count`.
Evidence tallyUnchanged(std::uint64_t count, const auto& isUnchanged) {
    constexpr std::size_t grainSize = 1U << 16U;
    const auto sum = [](const Evidence& one, const Evidence& other) {
        return Evidence{.unchanged = one.unchanged + other.unchanged,
                        .changesEnd = std::max(one.changesEnd, other.changesEnd)};
    };
    std::vector<Evidence> byThread(threadCount());
    forEachPart(count, grainSize, [&](IndexRange part) {
        Evidence own;
        for (std::size_t index = part.first; index < part.end; ++index) {
            if (isUnchanged(index)) {
                ++own.unchanged;
            }
        }
        // If anything in this part has changed, step back from its end to the last change.
        if (own.unchanged < part.size()) {
            own.changesEnd = part.end;
        }
        while (own.changesEnd > 0 && isUnchanged(own.changesEnd - 1)) {
            --own.changesEnd;
        }
        byThread[threadIndex()] = sum(byThread[threadIndex()], own);
    });
    return std::accumulate(byThread.begin(), byThread.end(), Evidence(), sum);
}

/// Finds `unchanged` and `changesEnd` for a buffer of plain numbers. If the buffer starts as garbage, an
/// element is unchanged only if both runs of the reference have left their own garbage in it.
Evidence findUnchanged(ArrayView expected, std::optional<ArrayView> before,
                       std::optional<ArrayView> afterOtherGarbage) {
    return visitBits(expected.type, [&]<typename Bits>(Bits) {
        const std::span<const Bits> values = expected.as<Bits>();
        if (before) {
            const std::span<const Bits> start = before->as<Bits>();
            return tallyUnchanged(values.size(),
                                  [&](std::size_t index) { return values[index] == start[index]; });
        }
        if (!afterOtherGarbage) {
            // The expected values do not depend on the garbage, so every element counts as written.
            return Evidence{.changesEnd = values.size()};
        }
        // An element whose every byte is the garbage of `state`.
        const auto filledWith = [&](StartState state) {
            const auto garbage = static_cast<std::uint64_t>(garbageByte(state.garbage, expected.type));
            return static_cast<Bits>(0x0101'0101'0101'0101U * garbage);
        };
        const std::span<const Bits> second = afterOtherGarbage->as<Bits>();
        // `expected` comes from the reference's first run, whose garbage is NaN for floats. Its second run
        // started from the garbage of stateOfSamples.
        const Bits firstGarbage = filledWith(stateBeforeTiming);
        const Bits secondGarbage = filledWith(stateOfSamples);
        return tallyUnchanged(values.size(), [&](std::size_t index) {
            return values[index] == firstGarbage && second[index] == secondGarbage;
        });
    });
}

/// Finds the counts of the Evidence for a buffer of structs. It counts the numbers in the fields and not the
/// bytes, so that padding is ignored.
Evidence findUnchangedFields(const PlannedBuffer& buffer, ArrayView expected, std::optional<ArrayView> before,
                             std::optional<ArrayView> afterOtherGarbage) {
    // What the buffer started with or, if that was garbage, what the reference's second run has left.
    ArrayView otherValues = expected;
    if (before) {
        otherValues = *before;
    } else if (afterOtherGarbage) {
        otherValues = *afterOtherGarbage;
    }
    Evidence evidence;
    for (const BufferColumn& field : buffer.fields) {
        const ColumnView right(expected, field);
        const ColumnView other(otherValues, field);
        const auto isUnchanged = [&](std::uint64_t row) {
            if (before) {
                return std::ranges::equal(right.bytesAt(row), other.bytesAt(row));
            }
            return right.holdsGarbageAt(row, stateBeforeTiming.garbage) &&
                   other.holdsGarbageAt(row, stateOfSamples.garbage);
        };
        for (std::uint64_t row = 0; row < right.size(); ++row) {
            if (isUnchanged(row)) {
                ++evidence.unchanged;
            } else {
                evidence.changesEnd = std::max(evidence.changesEnd, row + 1);
                if (!std::isfinite(right[row])) {
                    ++evidence.notFinite;
                }
            }
        }
        evidence.count += right.size();
    }
    return evidence;
}

/// Finds `count`, `notFinite`, `unchanged` and `changesEnd` for any buffer.
Evidence countElements(const PlannedBuffer& buffer, ArrayView expected, std::optional<ArrayView> before,
                       std::optional<ArrayView> afterOtherGarbage) {
    if (!buffer.fields.empty()) {
        return findUnchangedFields(buffer, expected, before, afterOtherGarbage);
    }
    Evidence evidence = findUnchanged(expected, before, afterOtherGarbage);
    evidence.count = expected.size();
    evidence.notFinite = countNotFinite(expected);
    if (!before && isFloat(expected.type)) {
        evidence.notFinite -= evidence.unchanged; // Those hold the NaN that they started with.
    }
    return evidence;
}

/// The outcome of comparing some made-up output, such as all zeros, with the finite expected values.
enum class Match : std::uint8_t { Equal, WithinTolerance, Rejected };

/// `otherAt` gives the made-up output's number for a column and a row.
Match matchOf(const PlannedBuffer& buffer, ArrayView expected, const auto& otherAt) {
    Match match = Match::Equal;
    for (const BufferColumn& column : buffer.columns()) {
        const ColumnView right(expected, column);
        for (std::uint64_t row = 0; row < right.size(); ++row) {
            const double value = right[row];
            const double other = otherAt(column, row);
            if (!std::isfinite(value) || value == other) {
                continue;
            }
            // The test is negated so that a NaN in the made-up output is rejected too.
            if (!(std::abs(value - other) <= column.tolerance.boundAt(value))) {
                return Match::Rejected;
            }
            match = Match::WithinTolerance;
        }
    }
    return match;
}

/// Whether the expected values vary, and yet an output with one constant in each column would match them.
bool acceptsAConstant(const PlannedBuffer& buffer, ArrayView expected) {
    bool varies = false;
    for (const BufferColumn& column : buffer.columns()) {
        const ColumnView right(expected, column);
        // The range of the constants that match all rows so far.
        double lowest = -HUGE_VAL;
        double highest = HUGE_VAL;
        std::optional<double> previous;
        for (std::uint64_t row = 0; row < right.size(); ++row) {
            const double value = right[row];
            if (!std::isfinite(value)) {
                continue;
            }
            lowest = std::max(lowest, value - column.tolerance.boundAt(value));
            highest = std::min(highest, value + column.tolerance.boundAt(value));
            if (lowest > highest) {
                return false;
            }
            if (previous && *previous != value) {
                varies = true;
            }
            previous = value;
        }
    }
    return varies;
}

} // namespace

Evidence evidenceOf(const PlannedBuffer& buffer, ArrayView expected, std::optional<ArrayView> before,
                    std::optional<ArrayView> afterOtherGarbage) {
    // Count the elements, and then try three wrong outputs against the tolerance: the start values, zeros,
    // and a constant.
    Evidence evidence = countElements(buffer, expected, before, afterOtherGarbage);
    if (before) {
        const Match start = matchOf(buffer, expected, [&](const BufferColumn& column, std::uint64_t row) {
            return ColumnView(*before, column)[row];
        });
        // A double does not hold every 64-bit integer, so two that look equal may differ in their bits.
        const bool differsInBits = !isFloat(expected.type) && evidence.unchanged < evidence.count;
        evidence.showsAChange = start == Match::Rejected || (start == Match::Equal && differsInBits);
        if (start == Match::WithinTolerance) {
            evidence.acceptedWrongOutput = "the values that it starts with";
            return evidence;
        }
    } else {
        // The buffer started as garbage, so any finite value that was written is a change.
        evidence.showsAChange = evidence.notFinite + evidence.unchanged < evidence.count;
    }
    if (matchOf(buffer, expected, [](const BufferColumn&, std::uint64_t) { return 0.0; }) ==
        Match::WithinTolerance) {
        evidence.acceptedWrongOutput = "zeros";
    } else if (acceptsAConstant(buffer, expected)) {
        evidence.acceptedWrongOutput = "a constant";
    }
    return evidence;
}

std::uint64_t countDifferences(const PlannedBuffer& buffer, RunOutput first, RunOutput second,
                               std::uint64_t most) {
    const std::byte firstGarbage = garbageByte(first.garbage, buffer.type);
    const std::byte secondGarbage = garbageByte(second.garbage, buffer.type);
    const auto isAlike = [&](std::byte one, std::byte other) {
        return one == other || (one == firstGarbage && other == secondGarbage);
    };
    std::uint64_t count = 0;
    for (const BufferColumn& column : buffer.columns()) {
        const ColumnView one(first.values, column);
        const ColumnView other(second.values, column);
        // A float near zero may be what is left of larger terms, so the relative tolerance applies to at
        // least the column's typical magnitude.
        double scale = 0;
        if (isFloat(column.type)) {
            scale = typicalMagnitude(column, first);
        }
        for (std::uint64_t row = 0; row < one.size() && count < most; ++row) {
            if (std::ranges::equal(one.bytesAt(row), other.bytesAt(row), isAlike)) {
                continue;
            }
            const double x = one[row];
            const double y = other[row];
            // Each run may be off by the tolerance, in opposite directions.
            const double bound = 2 * column.tolerance.boundAt(std::min(std::abs(x), std::abs(y)), scale);
            const bool isClose = (isFloat(column.type) || bound > 0) && std::abs(x - y) <= bound;
            if (!isClose && !(std::isnan(x) && std::isnan(y))) {
                ++count;
            }
        }
    }
    return count;
}

double quantileOfMagnitudes(const BufferColumn& column, RunOutput output, double share) {
    constexpr std::uint64_t draws = 1024;
    const ColumnView numbers(output.values, column);
    std::vector<double> sample;
    for (std::uint64_t draw = 0; draw < std::min(draws, numbers.size()); ++draw) {
        std::uint64_t row = draw;
        if (numbers.size() > draws) {
            // scramble() is a hash, so this picks rows at random, and the same ones every time.
            row = scramble(draw) % numbers.size();
        }
        if (std::isfinite(numbers[row]) && !numbers.holdsGarbageAt(row, output.garbage)) {
            sample.push_back(std::abs(numbers[row]));
        }
    }
    if (sample.empty()) {
        return 0;
    }
    const auto quantile = sample.begin() + std::lround(share * real(sample.size() - 1));
    std::ranges::nth_element(sample, quantile);
    return *quantile;
}

} // namespace kernelscope
