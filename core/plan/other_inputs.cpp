#include "plan/other_inputs.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>

#include <atomic>

namespace kernelscope {
namespace {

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
    return workload.isGenerated(index) && workload.mayHoldAnyValues(index) && !hasAllValuesAlready &&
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

/// As InputRecipe::fanIn. The special parts of a wide set serve a reduction to many outputs, unless it is
/// long.
std::uint64_t fanInOf(const UserWorkload& workload, std::size_t index) {
    const UserBuffer& buffer = workload.buffers[index];
    const std::uint64_t outputs = countOutputElements(workload);
    const std::uint64_t fewestTerms = outputs < 16 ? 2 : 4 * heavyTerms;
    const bool isReduced = buffer.influence != Influence::Steers && buffer.count() / outputs >= fewestTerms;
    return isReduced ? buffer.count() / outputs : 1;
}

template <typename Bits>
std::uint64_t countWithAllBits(std::span<const Bits> values, Bits bits) {
    std::atomic<std::uint64_t> count = 0;
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, values.size(), 1U << 16U), [&](const auto& part) {
        count += static_cast<std::uint64_t>(std::ranges::count_if(
            values.subspan(part.begin(), part.size()), [=](Bits value) { return (value & bits) == bits; }));
    });
    return count;
}

} // namespace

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
    if (set == InputSet::Unrelated && workload.mayHoldAnyValues(buffer) && workload.hasData(buffer)) {
        recipe.kind = DataKind::Uniform;
        recipe.mayLeaveRange = true;
    } else if (workload.arrays[buffer].values) {
        return std::nullopt;
    } else if (set == InputSet::Timed || !recipe.kind) {
        return recipe;
    } else if (filled.influence == Influence::Steers || set == InputSet::Unrelated) {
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
    recipe.fanIn = fanInOf(workload, buffer);
    return recipe;
}

bool isReplaced(const UserWorkload& workload, std::size_t buffer, InputSet set) {
    return recipeOf(workload, buffer, set) != recipeOf(workload, buffer, InputSet::Timed);
}

bool replacesAllData(const UserWorkload& workload, InputSet set) {
    for (std::size_t index = 0; index < workload.buffers.size(); ++index) {
        if (workload.hasData(index) && !isReplaced(workload, index, set)) {
            return false;
        }
    }
    return true;
}

std::vector<InputSet> otherInputsOf(const UserWorkload& workload) {
    const UserProgram& program = *workload.program;
    if (!workload.reference && !workload.baseline && !program.pythonReference && !program.pythonCheck) {
        return {};
    }
    bool generates = false;
    bool widens = false;
    bool reduces = false;
    bool hasLongSum = false;
    for (std::size_t index = 0; index < workload.buffers.size(); ++index) {
        if (!isReplaced(workload, index, InputSet::Reseeded)) {
            continue;
        }
        const std::uint64_t fanIn = fanInOf(workload, index);
        generates = true;
        widens |= mayLeaveItsRange(workload, index);
        reduces |= fanIn > 1;
        hasLongSum |= fanIn >= 16 * heavyTerms && mayLeaveItsRange(workload, index) &&
                      isFloat(workload.buffers[index].type);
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
    if (hasLongSum && !program.pythonCheck) {
        sets.push_back(InputSet::Balanced);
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

std::string describeSparedInputs(const UserWorkload& workload) {
    std::vector<std::string> names;
    for (std::size_t index = 0; index < workload.buffers.size(); ++index) {
        const UserBuffer& buffer = workload.buffers[index];
        if (workload.isGenerated(index) && buffer.influence == Influence::Steers &&
            !buffer.filling.value_or(Filling()).range && !buffer.image) {
            names.push_back(buffer.firstName);
        }
    }
    if (names.empty()) {
        return "";
    }
    return fmt::format(
        "negative and large values were not tried in {}, where they might decide an address or a "
        "loop; a range would say which values occur",
        fmt::join(names, " and "));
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
    const std::map<InputSet, const char*> kinds{{InputSet::Sparse, "only negative"},
                                                {InputSet::Balanced, "small positive and negative"}};
    return {fmt::format("with {} values in {}", kinds.contains(set) ? kinds.at(set) : "negative and large",
                        buffers),
            fmt::format("if such values cannot occur, give {} a range", buffers)};
}

} // namespace kernelscope
