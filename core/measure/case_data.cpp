// The JobData of a built-in case. An InputSet says which values the input has in a run. Timed is the job's
// own data. The other sets, Wide and Sparse, only validate a kernel that the user has edited, after its
// timing.

#include "measure/case_data.hpp"

#include "cases/catalogue.hpp"
#include "measure/stopwatch.hpp"

namespace kernelscope {
namespace {

/// Larger reference outputs are not cached. Their cases do little work per element, so recomputing is cheap.
constexpr std::uint64_t maxCachedAnswerBytes = 64 * MiB;

/// A built-in case has exactly one uploaded buffer. This replaces its values.
void setOnlyInput(Trial& trial, ArrayView values) {
    const auto& buffers = trial.plan().buffers;
    const auto uploaded = std::ranges::find_if(buffers, &PlannedBuffer::isUploaded);
    trial.setInput(static_cast<std::size_t>(uploaded - buffers.begin()), values);
}

} // namespace

void CaseData::switchTo(const Problem& problem) {
    if (values_ && problem == problem_) {
        return;
    }
    cachedAnswer_.clear();
    const ValueRange range = caseOf(problem).inputRange(problem);
    // Another case, or other parameters, need a new answer, but may still have the same input.
    const bool sharesInput = values_ && problem.type == problem_.type && problem.size == problem_.size &&
                             problem.data == problem_.data && range == range_;
    problem_ = problem;
    range_ = range;
    if (sharesInput) {
        return;
    }
    otherValues_.reset();
    // A problem brings its own values only if they come from a file.
    values_ = problem.data.values;
    if (!values_) {
        values_ =
            std::make_shared<HostArray>(generateValues(problem.type, problem.size, problem.data, range));
    }
}

InputRecipe CaseData::recipeOf(InputSet set) const {
    const BuiltInCase& builtInCase = caseOf(problem_);
    // Most cases set no limits, and may then get values outside the range of the timed input.
    const std::optional<ValueRange> limits = builtInCase.rangeOfOtherInputs(problem_);
    // The fan-in is the number of input elements behind each output element. If a case sums all elements into
    // one, the generator must keep them small enough for that sum.
    std::uint64_t fanIn = 1;
    if (!limits && builtInCase.outputs(problem_).front().size == 1) {
        fanIn = std::max<std::uint64_t>(problem_.size, 1);
    }
    return {.set = set,
            .type = problem_.type,
            .count = problem_.size,
            .kind = DataKind::Uniform,
            .seed = scramble(problem_.data.seed + 1),
            .range = limits.value_or(range_),
            .mayLeaveRange = !limits,
            .fanIn = fanIn};
}

ArrayView CaseData::input(InputSet set) {
    if (set == InputSet::Timed) {
        return values_->view().slice(0, problem_.size);
    }
    const InputRecipe recipe = recipeOf(set);
    if (!otherValues_ || recipe != otherRecipe_) {
        otherValues_.reset();
        otherValues_ = generateValues(recipe);
        otherRecipe_ = recipe;
    }
    return otherValues_->view();
}

bool CaseData::changeInputs(Trial& trial, InputSet from, InputSet set) {
    if (from == set) {
        return false;
    }
    setOnlyInput(trial, input(set));
    return true;
}

bool CaseData::giveUnseenInputs(Trial& trial, std::uint64_t number) {
    InputRecipe recipe = recipeOf(InputSet::Wide);
    // Unseen inputs are values that no launch has had, which expose a kernel that caches its answer. The 1
    // passes over the seed of the wide inputs themselves, which a launch has already had.
    recipe.seed += 1 + number;
    setOnlyInput(trial, generateValues(recipe).view());
    return true;
}

std::vector<StartState> CaseData::runsAfterTiming() const {
    // There are two runs, each with one of the first two kinds of garbage in `garbageAfterTiming`. One has
    // the wide inputs, which have both signs and magnitudes from tiny to large. The other has the sparse
    // inputs, which are mostly close to zero, if the case sums all elements into one (a fan-in above 1).
    // Otherwise it has the timed inputs, and goes first, while the trial still holds them.
    if (recipeOf(InputSet::Wide).fanIn == 1) {
        return {{InputSet::Timed, garbageAfterTiming[1]}, {InputSet::Wide, garbageAfterTiming[0]}};
    }
    return {{InputSet::Wide, garbageAfterTiming[0]}, {InputSet::Sparse, garbageAfterTiming[1]}};
}

std::string CaseData::addInputsToFault(const std::string& fault, InputSet set, const MismatchMap* map) {
    const char* values =
        recipeOf(set).mayLeaveRange ? "negative or large values" : "some values outside the range";
    std::string text = fmt::format("with {} in the input, {}", values, fault);
    // The map says where the output is wrong. If the output is as long as the input, quote the input there.
    if (map != nullptr && map->size == problem_.size) {
        text += input(set).slice(map->firstWrong(), 1).visit([](auto value) {
            return fmt::format("; at the first wrong index, the input is {}", value.front());
        });
    }
    return text;
}

std::uint64_t CaseData::bytesMoved(std::span<const std::uint64_t> answerBytes) const {
    return caseOf(problem_).bytesMoved(problem_, answerBytes.front());
}

std::optional<std::uint64_t> CaseData::operations() const {
    return caseOf(problem_).operations(problem_);
}

void CaseData::giveAnswer(StartState state, const Expect& expect) {
    if (state.inputs != InputSet::Timed) {
        caseOf(problem_).reference(problem_, input(state.inputs), expect);
    } else if (cachedAnswer_.empty()) {
        computeTimedAnswer(expect);
    } else {
        for (const Piece& piece : cachedAnswer_) {
            expect({piece.output, piece.values.view(), piece.magnitudes});
        }
    }
}

// This also times the reference. The time spent in `expect` and in caching the pieces is subtracted.
void CaseData::computeTimedAnswer(const Expect& expect) {
    std::vector<Piece> pieces;
    std::uint64_t bytes = 0;
    double handlingUs = 0;
    const Stopwatch whole;
    caseOf(problem_).reference(problem_, input(InputSet::Timed), [&](const Expected& piece) {
        const Stopwatch handling;
        expect(piece);
        bytes += piece.values.bytes.size() + piece.magnitudes.size_bytes();
        if (bytes <= maxCachedAnswerBytes) {
            pieces.push_back(
                {piece.output, HostArray(piece.values), {piece.magnitudes.begin(), piece.magnitudes.end()}});
        } else {
            pieces.clear();
        }
        handlingUs += handling.microseconds();
    });
    referenceUs_ = whole.microseconds() - handlingUs;
    cachedAnswer_ = std::move(pieces);
}

} // namespace kernelscope
