// Generates a buffer's values for each InputSet. Timed is the job's own data. The other sets only validate a
// kernel, and each is designed to expose certain faults:
//
// - Reseeded is the same kind of data from another seed.
// - Wide has both signs, and magnitudes from tiny to large. Unrelated is generated in the same way.
// - Whole has whole numbers that are small enough for their sums and products to be exact.
// - Sparse is for a reduction. Most terms are close to zero, so that losing one of the others shows.
// - Balanced is for a long sum. Its small terms cancel, so that a lost one shows.
//
// valuesAs() picks the method: MixedValues for the sets that leave a buffer's usual range, sparseValues() for
// Sparse, and otherwise generator.cpp.

#include "plan/input_values.hpp"

#include "base/half.hpp"
#include "base/system.hpp"
#include "parallel/parallel.hpp"

#include <bit>
#include <cmath>

namespace kernelscope {
namespace {

/// The fewest values that are worth a thread of their own.
constexpr std::uint64_t valuesPerPart = 1U << 16U;

/// The largest magnitude in the set Wide. It exposes a kernel that passes values through too narrow a type:
/// 70,000 overflows an f16, 2^26 loses digits in an f32, and 2^40 also overflows 32 bits. Integers of 8 and
/// 16 bits reach their own maximum.
double largestWideValue(ElementType type) {
    switch (type) {
    case ElementType::F16:
        return 16; // Sums of products must still fit.
    case ElementType::F32:
    case ElementType::F64:
        return 70'000;
    case ElementType::I32:
    case ElementType::U32:
        return 0x1p26;
    case ElementType::I64:
    case ElementType::U64:
        return 0x1p40;
    default:
        return visitType(type,
                         []<typename T>(T) { return static_cast<double>(std::numeric_limits<T>::max()); });
    }
}

/// The largest magnitude among the recipe's values, apart from single outliers.
double largestValueOf(const InputRecipe& recipe) {
    const double wide = largestWideValue(recipe.type);
    if (recipe.set == InputSet::Whole) {
        return std::min(wide, 512.0);
    }
    return wide;
}

/// 1, 1/2, 1/4 and so on.
std::array<double, 64> powersOfOneHalf() {
    std::array<double, 64> powers{};
    double next = 1;
    for (double& power : powers) {
        power = next;
        next /= 2;
    }
    return powers;
}

/// Draws the values of the sets Wide, Whole and Balanced, and treats Unrelated as Wide. A value depends only
/// on the recipe and its index, so that all cores can draw at once. at() runs for every element, so the
/// constructor does all that it can.
class MixedValues {
public:
    explicit MixedValues(const InputRecipe& recipe)
        : count_(recipe.count), stream_(scramble(recipe.seed)), isSigned_(hasSign(recipe.type)),
          isWhole_(!isFloat(recipe.type) || recipe.set == InputSet::Whole),
          isBalanced_(recipe.set == InputSet::Balanced), largest_(largestValueOf(recipe)), last_(largest_),
          outlier_(largest_) {
        // The values of Whole are smaller, and large ones rarer, so that their sums stay exact.
        if (recipe.set == InputSet::Whole) {
            usualLimit_ = 16;
            largeOneIn_ = 64;
        }
        usualLimit_ = std::min(usualLimit_, largest_);
        // Enough halvings to lead from largest_ down to usualLimit_, rounded up to a power of two so that a
        // mask can draw them.
        largeHalvings_ = std::bit_ceil(1 + static_cast<std::uint64_t>(std::log2(largest_ / usualLimit_)));

        // Integers of 32 and 64 bits also get one value above largest_.
        if (isFloat(recipe.type) || byteSize(recipe.type) < 4) {
            return;
        }
        if (recipe.set == InputSet::Whole) {
            last_ = 40'000; // It overflows a short, and its square fits an int.
        } else if (recipe.fanIn == 1) {
            // Only one integer reaches the top bits, so that sums of a few still fit. It lies just below
            // 2^usedBits. A signed type leaves out its sign bit and one more, as room for those sums.
            auto usedBits = static_cast<int>(8 * byteSize(recipe.type));
            if (isSigned_) {
                usedBits -= 2;
            }
            outlier_ = std::ldexp(0.99, usedBits);
        }
    }

    [[nodiscard]] double at(std::uint64_t index) const {
        constexpr std::uint64_t goldenRatio = 0x9E3779B97F4A7C15U; // 2^64 divided by the golden ratio.
        const std::uint64_t bits = scramble(stream_ + ((index + 1) * goldenRatio));
        const bool drewMinus = isSigned_ && (bits & 1U) != 0;
        const double sign = drewMinus ? -1 : 1;
        if (isBalanced_) {
            return sign * real(1 + ((bits >> 1U) % 2)); // -2, -1, 1 or 2
        }
        // A faulty kernel is likeliest to drop the first or the last element, so these hold the extremes.
        if (index + 1 == count_ && count_ > 1) {
            return last_;
        }
        if (index == 0 && isSigned_) {
            return -largest_;
        }
        if (index == outlierAt_ && outlier_ > largest_) {
            return std::trunc(outlier_);
        }
        return ordinaryValue(bits, sign, 8 * index);
    }

private:
    /// Draws an ordinary element from its random `bits`, of which each choice below uses different ones. The
    /// buffer is divided into eighths, numbered from 0. `position` is 8 times the element's index, so that
    /// position / count_ is its eighth.
    ///
    /// Eighths 4 and 5 are negative if the type has a sign, and eighth 6 is tiny unless the values are whole.
    /// Whole rows and work-groups then have only such values. Elsewhere, one value in 64 is zero.
    [[nodiscard]] double ordinaryValue(std::uint64_t bits, double sign, std::uint64_t position) const {
        const bool isNegativePart = position >= 4 * count_ && position < 6 * count_;
        const bool isTinyPart = position >= 6 * count_ && position < 7 * count_ && !isWhole_;
        const double share = 0.98 - (static_cast<double>(bits >> 32U) * 0x1p-33); // from 0.48 to 0.98
        // `share` of `limit`, halved a random number of times that is below `fewerThan`, a power of two. The
        // halving spreads the values over several orders of magnitude.
        const auto halved = [&](double limit, std::uint64_t fewerThan) {
            return share * limit * powersOfHalf_.at((bits >> 1U) & (fewerThan - 1));
        };
        const bool isLarge = ((bits >> 8U) & (largeOneIn_ - 1)) == 0;
        double magnitude = 0;
        if (isTinyPart) {
            constexpr double tinyLimit = 0x1p-8;
            magnitude = halved(tinyLimit, /*fewerThan=*/4);
        } else if (isLarge) {
            // The second value keeps a large one from being halved to below the usual ones.
            magnitude = std::max(halved(largest_, largeHalvings_), halved(usualLimit_, /*fewerThan=*/1));
        } else if (isNegativePart) {
            // Eighth 4 is never halved, so it holds no values near zero.
            magnitude = halved(usualLimit_, position < 5 * count_ ? 1 : 4);
        } else if ((bits >> 16U) % 64 != 0) { // Otherwise the value stays zero.
            magnitude = halved(usualLimit_, isWhole_ ? 4 : 16);
        }
        if (isWhole_) {
            magnitude = static_cast<double>(static_cast<std::int64_t>(magnitude));
        }
        const bool isNegative = sign < 0 || (isSigned_ && isNegativePart);
        return isNegative ? 0 - magnitude : magnitude; // Unlike -magnitude, this never gives -0.
    }

    std::uint64_t count_;
    std::uint64_t stream_; ///< The scrambled seed.
    bool isSigned_;
    bool isWhole_;
    bool isBalanced_;
    double largest_;
    double usualLimit_ = 256;         ///< Only the large values exceed this magnitude.
    std::uint64_t largeOneIn_ = 16;   ///< One value in so many is large. A power of two.
    std::uint64_t largeHalvings_ = 1; ///< A large value is largest_, halved fewer times than this.
    double last_;                     ///< The value of the last element.
    double outlier_;                  ///< The value at outlierAt_, if it is above largest_.
    std::array<double, 64> powersOfHalf_ = powersOfOneHalf();
    std::uint64_t outlierAt_ = 1 + (stream_ % std::max<std::uint64_t>(count_ / 2, 1));
};

/// Fills an array of `type` from MixedValues, on all cores.
HostArray mixedValues(const InputRecipe& recipe, ElementType type) {
    const MixedValues mixed(recipe);
    HostArray array(type, recipe.count);
    preferHugePages(array.bytes());
    visitType(type, [&]<typename T>(T) {
        forEachPart(recipe.count, valuesPerPart, [&, values = array.as<T>()](IndexRange part) {
            for (std::uint64_t index = part.first; index < part.end; ++index) {
                values[index] = static_cast<T>(mixed.at(index));
            }
        });
    });
    return array;
}

/// Makes most values light, that is, very close to `nearestToZero`. About heavyTerms in every `fanIn` stay
/// heavy, as do those at both ends. The heavy positions are the same in all buffers, as a dot product needs.
template <typename T>
void lightenMostTerms(std::span<T> values, std::uint64_t fanIn, double nearestToZero) {
    constexpr std::uint64_t heavyAtEachEnd = 64;
    constexpr double lightFactor = 0x1p-40;
    const std::uint64_t oneIn = std::bit_floor(std::max<std::uint64_t>(fanIn / heavyTerms, 1));
    forEachPart(values.size(), valuesPerPart, [&](IndexRange part) {
        for (std::uint64_t index = part.first; index < part.end; ++index) {
            const bool isAtAnEnd = index < heavyAtEachEnd || index + heavyAtEachEnd >= values.size();
            if (!isAtAnEnd && (scramble(index) & (oneIn - 1)) != 0) {
                values[index] =
                    static_cast<T>(nearestToZero + ((values[index] - nearestToZero) * lightFactor));
            }
        }
    });
}

ValueRange bottomEighthOf(ValueRange range) {
    return {range.low, range.low + ((range.high - range.low) / 8)};
}

ValueRange topEighthOf(ValueRange range) {
    return {range.high - ((range.high - range.low) / 8), range.high};
}

/// Sets one element to the value in the middle of `range`.
void setElement(HostArray& array, std::uint64_t index, ValueRange range) {
    const HostArray value = generateValues(array.type(), 1, {DataKind::Constant}, range);
    std::ranges::copy(value.view().bytes, array.bytes().subspan(index * byteSize(array.type())).begin());
}

/// Whether the range has values between its extremes, which a range of a few integers does not. With 8
/// integers, the bottom and the top eighth hold one each.
bool hasMiddle(ElementType type, ValueRange range) {
    return isFloat(type) || range.high - range.low >= 8;
}

/// Generates values in the middle half of `range`, which leaves room for a sole minimum and maximum.
HostArray middleHalfOf(ValueRange range, ElementType type, std::uint64_t count, const DataSource& data) {
    const Number quarter = (range.high - range.low) / 4;
    return generateValues(type, count, data, {range.low + quarter, range.high - quarter});
}

/// For a reduction: the first value is the only minimum, and the last the only maximum.
HostArray valuesBetweenExtremes(const InputRecipe& recipe, ElementType type, const DataSource& data) {
    HostArray array = middleHalfOf(recipe.range, type, recipe.count, data);
    setElement(array, 0, bottomEighthOf(recipe.range));
    setElement(array, recipe.count - 1, topEighthOf(recipe.range));
    return array;
}

/// The set Sparse. Unlike in valuesBetweenExtremes(), the first value is the maximum and the last the
/// minimum. Floats in a range with no negative values keep their last value, since a minimum near 0 would not
/// be heavy.
HostArray sparseValues(const InputRecipe& recipe, ElementType type, const DataSource& data) {
    ValueRange range = recipe.range;
    // Mirror the range if that is allowed. Only negative values expose a maximum that starts from 0.
    if (recipe.mayLeaveRange && hasSign(type)) {
        range = {-range.high, -range.low};
    }
    HostArray array = middleHalfOf(range, type, recipe.count, data);
    const auto nearestToZero = static_cast<double>(std::clamp<Number>(0, range.low, range.high));
    // A light value might be rounded to nearestToZero, which must not happen if that is the upper end of the
    // range, since a range excludes its upper end. An upper end of 0 is safe: tiny floats do not round to it.
    const bool mayLighten =
        recipe.type != ElementType::F16 && (nearestToZero < range.high || nearestToZero == 0);
    if (mayLighten && type == ElementType::F32) {
        lightenMostTerms(array.as<float>(), recipe.fanIn, nearestToZero);
    } else if (mayLighten && type == ElementType::F64) {
        lightenMostTerms(array.as<double>(), recipe.fanIn, nearestToZero);
    }
    // Last, put the sole maximum at the start, and the sole minimum at the end.
    if (recipe.count > 0) {
        // Among negative floats, the maximum must be lighter than all light terms. Those come from the middle
        // half of the range times 2^-40, so none is nearer to 0 than range.low * 2^-42.
        if (isFloat(type) && mayLighten && range.high == 0) {
            setElement(array, 0, topEighthOf({range.low * 0x1p-44, 0}));
        } else {
            setElement(array, 0, topEighthOf(range));
        }
    }
    if (recipe.count > 1 && (!isFloat(type) || range.low < 0)) {
        setElement(array, recipe.count - 1, bottomEighthOf(range));
    }
    return array;
}

/// Sorted and constant data are the same for every seed, so their other inputs come from another range.
ValueRange otherRangeOfOrdered(const InputRecipe& recipe) {
    if (recipe.mayLeaveRange) {
        const double largest = largestValueOf(recipe);
        return {-largest, largest / 2};
    }
    const ValueRange upper{recipe.range.low + ((recipe.range.high - recipe.range.low) / 4),
                           recipe.range.high};
    const bool holdsAValue = isFloat(recipe.type) || std::ceil(upper.low) < upper.high;
    if (holdsAValue) {
        return upper;
    }
    return recipe.range;
}

/// `type` is the recipe's own, except for f16, which is generated as f32 and rounded afterwards.
HostArray valuesAs(ElementType type, const InputRecipe& recipe, DataKind kind) {
    const DataSource data{kind, recipe.seed};
    if (recipe.set == InputSet::Timed) {
        return generateValues(type, recipe.count, data, recipe.range);
    }
    if (kind == DataKind::Sorted || kind == DataKind::Constant) {
        return generateValues(type, recipe.count, data, otherRangeOfOrdered(recipe));
    }
    if (recipe.set == InputSet::Sparse && hasMiddle(type, recipe.range)) {
        return sparseValues(recipe, type, data);
    }
    if (recipe.mayLeaveRange) {
        return mixedValues(recipe, type);
    }
    if (recipe.fanIn > 1 && hasMiddle(type, recipe.range)) {
        return valuesBetweenExtremes(recipe, type, data);
    }
    return generateValues(type, recipe.count, data, recipe.range);
}

} // namespace

HostArray generateValues(const InputRecipe& recipe) {
    if (!recipe.kind) {
        HostArray zeros(recipe.type, recipe.count);
        std::ranges::fill(zeros.bytes(), std::byte{0});
        return zeros;
    }
    if (recipe.type == ElementType::F16) {
        return roundedToHalves(valuesAs(ElementType::F32, recipe, *recipe.kind).view());
    }
    return valuesAs(recipe.type, recipe, *recipe.kind);
}

} // namespace kernelscope
