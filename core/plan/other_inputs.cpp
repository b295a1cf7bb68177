// Chooses the sets of inputs that a user's kernel is validated with, and makes the recipe for each buffer's
// values in each set. The sets (InputSet) are:
//
// - Timed: the job's own data.
// - Reseeded: the same kind of data from another seed.
// - Wide: both signs, and magnitudes from tiny to large.
// - Whole: small whole numbers, whose sums are exact.
// - Sparse and Balanced: most terms of a sum are near zero, or they cancel, so that a lost term shows.
// - Unrelated: values without a known answer, which only show whether the output depends on the inputs.
//
// A buffer's `filling` is how the job asks for it to be filled. Without one, it starts as garbage.

#include "plan/other_inputs.hpp"

#include "parallel/parallel.hpp"

#include <atomic>

namespace kernelscope {
namespace {

/// The range of the buffer's timed values: the one that the job states, or else a default for its type.
ValueRange usualRangeOf(const UserBuffer& buffer) {
    if (buffer.filling && buffer.filling->range) {
        return {buffer.filling->range->low, buffer.filling->range->high};
    }
    if (buffer.image && buffer.image->isNormalised) {
        // All values of the stored integers, which kernels see as floats from 0 to 1.
        return {0, static_cast<Number>(1U << (8 * byteSize(buffer.type)))};
    }
    if (buffer.type == ElementType::F16) {
        return {0, 1}; // A product of two values up to 256 would overflow.
    }
    return defaultValueRange;
}

bool statesRange(const UserBuffer& buffer) {
    return buffer.filling && buffer.filling->range;
}

/// Whether the buffer's other inputs may lie outside its usual range. mayHoldAnyValues() means that the
/// kernels stay in bounds whatever the buffer holds, as far as their source shows.
bool mayLeaveItsRange(const UserWorkload& workload, std::size_t index) {
    const UserBuffer& buffer = workload.buffers[index];
    const bool hasAllValuesAlready = buffer.image && buffer.image->isNormalised;
    return workload.isGenerated(index) && workload.mayHoldAnyValues(index) && !hasAllValuesAlready &&
           !statesRange(buffer);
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

/// The buffer's elements for each output element if it is the input of a reduction, and otherwise 1.
///
/// With many outputs, only a long sum counts as a reduction. A short one needs no set of its own, because the
/// negative and tiny parts of the set Wide already cover all terms of some outputs.
std::uint64_t fanInOf(const UserWorkload& workload, std::size_t index) {
    const UserBuffer& buffer = workload.buffers[index];
    const std::uint64_t outputs = countOutputElements(workload);
    const bool hasFewOutputs = outputs < 16;
    // heavyTerms is about how many terms of each sum keep their value in the set Sparse, which shrinks the
    // rest. A buffer that Steers may decide an address or a loop, and only ever gets another seed.
    const std::uint64_t fewestTerms = hasFewOutputs ? 2 : 4 * heavyTerms;
    const bool isReduced = buffer.influence != Influence::Steers && buffer.count() / outputs >= fewestTerms;
    if (!isReduced) {
        return 1;
    }
    return buffer.count() / outputs;
}

/// Turns the recipe of a buffer's timed values into the one for `set`, which has its own seed.
InputRecipe recipeForSet(InputRecipe recipe, InputSet set, std::uint64_t fanIn) {
    recipe.set = set;
    // The set goes into the upper half, so that it is not confused with the small steps between the seeds of
    // the buffers.
    recipe.seed = scramble(recipe.seed + (static_cast<std::uint64_t>(set) << 32U));
    recipe.fanIn = fanIn;
    return recipe;
}

/// The values of a set that leaves the usual range, in a few words.
const char* describeValuesOf(InputSet set) {
    switch (set) {
    case InputSet::Sparse:
        return "only negative";
    case InputSet::Balanced:
        return "small positive and negative";
    default:
        return "negative and large";
    }
}

/// Counts the values in which all of `bits` are set.
template <typename Bits>
std::uint64_t countWithAllBits(std::span<const Bits> values, Bits bits) {
    std::atomic<std::uint64_t> count = 0;
    forEachPart(values.size(), 1U << 16U, [&](IndexRange part) {
        count += static_cast<std::uint64_t>(std::ranges::count_if(
            values.subspan(part.first, part.size()), [=](Bits value) { return (value & bits) == bits; }));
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
        // This is the only set that also replaces the values of a file.
        recipe.kind = DataKind::Uniform;
        recipe.mayLeaveRange = true;
        return recipeForSet(recipe, set, fanInOf(workload, buffer));
    }
    if (workload.arrays[buffer].values) {
        return std::nullopt; // The buffer keeps the values of its file.
    }
    if (set == InputSet::Timed || !recipe.kind) {
        return recipe; // A buffer without a kind of data holds zeros in every set.
    }
    if (filled.influence == Influence::Steers || set == InputSet::Unrelated) {
        // These values may decide an address or a loop, so only their seed changes. Sorted or constant ones
        // stay as they are, since they may be just the ones that keep the kernel in bounds.
        if (recipe.kind == DataKind::Sorted || recipe.kind == DataKind::Constant) {
            return recipe;
        }
        return recipeForSet(recipe, InputSet::Reseeded, fanInOf(workload, buffer));
    }
    recipe.mayLeaveRange = set != InputSet::Reseeded && mayLeaveItsRange(workload, buffer);
    return recipeForSet(recipe, set, fanInOf(workload, buffer));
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
    // `reference` is a reference kernel, and `answerSource` another job whose outputs this one must match.
    const bool canJudgeOtherInputs =
        workload.reference || workload.answerSource || program.pythonReference || program.verifyFunction;
    if (!canJudgeOtherInputs) {
        return {};
    }
    bool hasGeneratedInput = false;
    bool mayWidenRange = false;
    bool hasReduction = false;
    bool hasLongSum = false;
    for (std::size_t index = 0; index < workload.buffers.size(); ++index) {
        if (!isReplaced(workload, index, InputSet::Reseeded)) {
            continue;
        }
        const std::uint64_t fanIn = fanInOf(workload, index);
        hasGeneratedInput = true;
        if (fanIn > 1) {
            hasReduction = true;
        }
        if (mayLeaveItsRange(workload, index)) {
            mayWidenRange = true;
            if (fanIn >= 16 * heavyTerms && isFloat(workload.buffers[index].type)) {
                hasLongSum = true;
            }
        }
    }
    if (!hasGeneratedInput) {
        return {};
    }
    // Start with the most varied set that the job allows. Then add those for sums.
    std::vector sets{InputSet::Reseeded};
    if (mayWidenRange && program.verifyFunction) {
        // A Python verify function makes its own comparison, whose tolerance cannot be widened for terms that
        // cancel inexactly. Sums of whole numbers are exact.
        sets = {InputSet::Whole, InputSet::Reseeded};
    } else if (mayWidenRange) {
        sets = {InputSet::Wide};
    }
    if (hasReduction) {
        sets = {sets.front(), InputSet::Sparse}; // Sparse replaces the second set, if there is one.
    }
    if (hasLongSum && !program.verifyFunction) {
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
    constexpr std::uint64_t oneIn = 8; // The answer is usable if one value in so many is finite.
    const std::uint64_t finite = other.size() - countNotFinite(other);
    if (oneIn * finite >= other.size()) {
        return true;
    }
    // An answer may be mostly NaN or infinite by design, so compare with the answer for the timed inputs too.
    const std::uint64_t finiteWhenTimed = timed.size() - countNotFinite(timed);
    return oneIn * finite >= finiteWhenTimed;
}

std::string describeSparedInputs(const UserWorkload& workload) {
    std::vector<std::string> names;
    for (std::size_t index = 0; index < workload.buffers.size(); ++index) {
        const UserBuffer& buffer = workload.buffers[index];
        if (workload.isGenerated(index) && buffer.influence == Influence::Steers && !statesRange(buffer) &&
            !buffer.image) {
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
    return {fmt::format("with {} values in {}", describeValuesOf(set), buffers),
            fmt::format("if such values cannot occur, give {} a range", buffers)};
}

} // namespace kernelscope
