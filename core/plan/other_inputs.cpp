#include "plan/other_inputs.hpp"

#include "base/half.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>

#include <atomic>
#include <bit>
#include <cmath>

namespace kernelscope {
namespace {

/// In a sparse set, about this many of an output's terms have their full weight.
constexpr std::uint64_t heavyTerms = 1024;

using Indices = tbb::blocked_range<std::uint64_t>;

Indices indicesUpTo(std::uint64_t count) {
    return {0, count, 1U << 16U};
}

bool hasSign(ElementType type) {
    return isFloat(type) || withoutSign(type) != type;
}

/// Large enough to overflow the next narrower type, and to lose digits in a float if it is an integer.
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

/// Draws the values of the sets Wide and Whole.
class MixedValues {
public:
    explicit MixedValues(const InputRecipe& recipe)
        : count_(recipe.count), stream_(scramble(recipe.seed)), isSigned_(hasSign(recipe.type)),
          isWhole_(!isFloat(recipe.type)), largest_(largestWideValue(recipe.type)) {
        if (recipe.set == InputSet::Whole) {
            isWhole_ = true;
            largest_ = std::min(largest_, 512.0);
            usualLimit_ = 16;
            largeOneIn_ = 64;
        }
        usualLimit_ = std::min(usualLimit_, largest_);
        usualHalvings_ = isWhole_ ? 4 : 16;
        largeHalvings_ = std::bit_ceil(1 + static_cast<std::uint64_t>(std::log2(largest_ / usualLimit_)));
    }

    double at(std::uint64_t index) const {
        const std::uint64_t bits = scramble(stream_ + ((index + 1) * 0x9E3779B97F4A7C15U));
        // One quarter is all negative, so that some rows and some work-groups have no other values.
        const bool isInNegativePart = 2 * index >= count_ && 4 * index < 3 * count_;
        const bool isNegative = isSigned_ && (isInNegativePart || (bits & 1U) != 0);
        const double fraction = static_cast<double>(bits >> 32U) * 0x1p-32;
        const std::uint64_t halvings = bits >> 1U;

        double magnitude = 0;
        if (index + 1 == count_) {
            magnitude = largest_ * (1 - (fraction / 32)); // The last is the likeliest to be dropped.
        } else if (((bits >> 8U) & (largeOneIn_ - 1)) == 0) {
            magnitude = largest_ * (1 - (fraction / 2)) / real(1ULL << (halvings & (largeHalvings_ - 1)));
        } else if (isInNegativePart || ((bits >> 16U) % 64) != 0) {
            magnitude = usualLimit_ * (1 - (fraction / 2)) / real(1ULL << (halvings & (usualHalvings_ - 1)));
        }
        if (isWhole_) {
            magnitude = static_cast<double>(static_cast<std::int64_t>(magnitude));
        }
        return isNegative ? 0 - magnitude : magnitude;
    }

private:
    std::uint64_t count_;
    std::uint64_t stream_;
    bool isSigned_;
    bool isWhole_;
    double largest_;
    double usualLimit_ = 256;
    // These are powers of two. A magnitude is its limit, halved fewer times than this.
    std::uint64_t usualHalvings_ = 1;
    std::uint64_t largeHalvings_ = 1;
    std::uint64_t largeOneIn_ = 16;
};

HostArray mixedValues(const InputRecipe& recipe, ElementType type) {
    const MixedValues mixed(recipe);
    HostArray array(type, recipe.count);
    visitType(type, [&]<typename T>(T) {
        tbb::parallel_for(indicesUpTo(recipe.count), [&, values = array.as<T>()](const Indices& part) {
            for (std::uint64_t index = part.begin(); index < part.end(); ++index) {
                values[index] = static_cast<T>(mixed.at(index));
            }
        });
    });
    return array;
}

/// Moves most values close to `rest`. All buffers keep the same positions heavy, as a dot product needs.
template <typename T>
void lightenMostTerms(std::span<T> values, std::uint64_t fanIn, double rest) {
    constexpr std::uint64_t heavyAtEachEnd = 64;
    const std::uint64_t oneIn = std::bit_floor(std::max<std::uint64_t>(fanIn / heavyTerms, 1));
    tbb::parallel_for(indicesUpTo(values.size()), [&](const Indices& part) {
        for (std::uint64_t index = part.begin(); index < part.end(); ++index) {
            const bool isAtAnEnd = index < heavyAtEachEnd || index + heavyAtEachEnd >= values.size();
            if (!isAtAnEnd && (scramble(index) & (oneIn - 1)) != 0) {
                values[index] = static_cast<T>(rest + ((values[index] - rest) * 0x1p-40));
            }
        }
    });
}

HostArray sparseValues(const InputRecipe& recipe, ElementType type, const DataSource& data) {
    // The middle half gives another minimum and maximum than the timed data has.
    const Number quarter = (recipe.range.high - recipe.range.low) / 4;
    ValueRange range{recipe.range.low + quarter, recipe.range.high - quarter};
    if (recipe.mayLeaveRange && hasSign(type)) {
        range = {-range.high, -range.low};
    } else if (!isFloat(type) && quarter < 1) {
        range = recipe.range;
    }
    HostArray array = generateValues(type, recipe.count, data, range);
    const auto rest = static_cast<double>(std::clamp<Number>(0, recipe.range.low, recipe.range.high));
    // A range does not include its upper end.
    if (rest == recipe.range.high || recipe.type == ElementType::F16) {
        return array;
    }
    if (type == ElementType::F32) {
        lightenMostTerms(array.as<float>(), recipe.fanIn, rest);
    } else if (type == ElementType::F64) {
        lightenMostTerms(array.as<double>(), recipe.fanIn, rest);
    }
    return array;
}

HostArray valuesAs(ElementType type, const InputRecipe& recipe, DataKind kind) {
    const DataSource data{kind, recipe.seed};
    const bool hasOrder = kind == DataKind::Sorted || kind == DataKind::Constant;
    if (recipe.set == InputSet::Sparse && !hasOrder) {
        return sparseValues(recipe, type, data);
    }
    if (recipe.set == InputSet::Timed) {
        return generateValues(type, recipe.count, data, recipe.range);
    }
    if (hasOrder) {
        // No seed changes such data, so its range does.
        ValueRange range{recipe.range.low + ((recipe.range.high - recipe.range.low) / 4), recipe.range.high};
        if (recipe.mayLeaveRange) {
            const double largest = largestWideValue(recipe.type);
            range = {-largest, largest / 2};
        } else if (!isFloat(type) && std::ceil(range.low) >= range.high) {
            range = recipe.range;
        }
        return generateValues(type, recipe.count, data, range);
    }
    if (recipe.mayLeaveRange) {
        return mixedValues(recipe, type);
    }
    return generateValues(type, recipe.count, data, recipe.range);
}

ValueRange usualRangeOf(const UserBuffer& buffer) {
    if (buffer.filling && buffer.filling->range) {
        return {buffer.filling->range->low, buffer.filling->range->high};
    }
    if (buffer.image && buffer.image->isNormalised) {
        return {0, static_cast<Number>(1U << (8 * byteSize(buffer.type)))};
    }
    if (buffer.type == ElementType::F16) {
        return {0, 1}; // A product of two values up to 256 would overflow.
    }
    return defaultValueRange;
}

bool mayLeaveItsRange(const UserWorkload& workload, std::size_t index) {
    const UserBuffer& buffer = workload.buffers[index];
    const bool hasAllValuesAlready = buffer.image && buffer.image->isNormalised;
    return workload.isGenerated(index) && !buffer.steers && !hasAllValuesAlready &&
           !buffer.filling.value_or(Filling()).range;
}

std::uint64_t countOutputElements(const UserWorkload& workload) {
    std::uint64_t count = 0;
    for (const UserBuffer& buffer : workload.buffers) {
        if (buffer.role == BufferRole::Output) {
            count += buffer.count();
        }
    }
    return std::max<std::uint64_t>(count, 1);
}

template <typename Bits>
std::uint64_t countWithAllBits(std::span<const Bits> values, Bits bits) {
    std::atomic<std::uint64_t> count = 0;
    tbb::parallel_for(indicesUpTo(values.size()), [&](const Indices& part) {
        count += static_cast<std::uint64_t>(std::ranges::count_if(
            values.subspan(part.begin(), part.size()), [=](Bits value) { return (value & bits) == bits; }));
    });
    return count;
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

std::optional<InputRecipe> recipeOf(const UserWorkload& workload, std::size_t buffer, InputSet set) {
    const UserBuffer& filled = workload.buffers[buffer];
    if (!filled.filling) {
        return std::nullopt;
    }
    InputRecipe recipe{.type = filled.type,
                       .count = filled.count(),
                       .kind = filled.filling->kind,
                       .seed = workload.seed + filled.filling->seedOffset,
                       .range = usualRangeOf(filled)};
    if (set == InputSet::Unrelated && !filled.steers && workload.hasData(buffer)) {
        recipe.kind = DataKind::Uniform;
        recipe.mayLeaveRange = true;
    } else if (workload.arrays[buffer].values) {
        return std::nullopt;
    } else if (set == InputSet::Timed || !recipe.kind) {
        return recipe;
    } else if (filled.steers) {
        set = InputSet::Reseeded;
        // Sorted or constant values that steer may be just the ones that stay in bounds.
        if (recipe.kind == DataKind::Sorted || recipe.kind == DataKind::Constant) {
            return recipe;
        }
    } else {
        recipe.mayLeaveRange = set != InputSet::Reseeded && mayLeaveItsRange(workload, buffer);
    }
    recipe.set = set;
    recipe.seed = scramble(recipe.seed + (static_cast<std::uint64_t>(set) << 32U));
    if (set == InputSet::Sparse) {
        recipe.fanIn = filled.count() / countOutputElements(workload);
    }
    return recipe;
}

std::vector<InputSet> otherInputsOf(const UserWorkload& workload) {
    const UserProgram& program = *workload.program;
    if (!workload.reference && !workload.baseline && !program.pythonReference && !program.pythonCheck) {
        return {};
    }
    const std::uint64_t outputs = countOutputElements(workload);
    bool generates = false;
    bool widens = false;
    bool reduces = false;
    for (std::size_t index = 0; index < workload.buffers.size(); ++index) {
        if (!workload.isGenerated(index)) {
            continue;
        }
        const UserBuffer& buffer = workload.buffers[index];
        // The negative quarter of a wide set serves a reduction to many outputs, unless their sums are long.
        const std::uint64_t fewestTerms = outputs < 16 ? 2 : 4 * heavyTerms;
        generates = true;
        widens |= mayLeaveItsRange(workload, index);
        reduces |= !buffer.steers && buffer.count() / outputs >= fewestTerms;
    }
    if (!generates) {
        return {};
    }
    std::vector sets{InputSet::Reseeded};
    if (widens && program.pythonCheck) {
        // We cannot allow for rounding in a function's own comparison, so its terms must not cancel
        // inexactly.
        sets = {InputSet::Whole, InputSet::Reseeded};
    } else if (widens) {
        sets = {InputSet::Wide};
    }
    if (reduces) {
        sets = {sets.front(), InputSet::Sparse};
    }
    return sets;
}

std::optional<InputSet> milderThan(InputSet set) {
    if (set == InputSet::Wide) {
        return InputSet::Whole;
    }
    if (set == InputSet::Whole) {
        return InputSet::Reseeded;
    }
    return std::nullopt;
}

// All bits of the exponent are set in an infinity or a NaN.
std::uint64_t countNotFinite(ArrayView values) {
    switch (values.type) {
    case ElementType::F16:
        return countWithAllBits<std::uint16_t>(values.as<std::uint16_t>(), 0x7C00U);
    case ElementType::F32:
        return countWithAllBits<std::uint32_t>(values.as<std::uint32_t>(), 0x7F80'0000U);
    case ElementType::F64:
        return countWithAllBits<std::uint64_t>(values.as<std::uint64_t>(), 0x7FF0'0000'0000'0000U);
    default:
        return 0;
    }
}

bool isUsableAnswer(ArrayView other, ArrayView timed) {
    const std::uint64_t finite = other.size() - countNotFinite(other);
    return 8 * finite >= other.size() || 8 * finite >= timed.size() - countNotFinite(timed);
}

OtherInputsInWords describeOtherInputs(const UserWorkload& workload, InputSet set) {
    std::vector<std::string> names;
    for (std::size_t index = 0; index < workload.buffers.size(); ++index) {
        const bool staysInRange =
            set == InputSet::Reseeded || (set == InputSet::Sparse && !hasSign(workload.buffers[index].type));
        if (!staysInRange && mayLeaveItsRange(workload, index)) {
            names.push_back(workload.buffers[index].firstName);
        }
    }
    if (names.empty()) {
        return {"with other inputs of the same range"};
    }
    const std::string buffers = fmt::to_string(fmt::join(names, " and "));
    return {fmt::format("with {} values in {}",
                        set == InputSet::Sparse ? "only negative" : "negative and large", buffers),
            fmt::format("if such values cannot occur, give {} a range", buffers)};
}

} // namespace kernelscope
