#include "paired/shared_answer.hpp"

#include "plan/other_inputs.hpp"
#include "plan/parallel_bytes.hpp"

namespace kernelscope {
namespace {

/// The positions of the problem buffers, which are the outputs and the buffers that start with data. The
/// other buffers are working memory, in which two kernels may differ. `data = "zero"` does not count as data.
std::vector<std::size_t> problemBuffersOf(const UserWorkload& workload) {
    std::vector<std::size_t> positions;
    for (std::size_t index = 0; index < workload.buffers.size(); ++index) {
        if (workload.buffers[index].role == BufferRole::Output || workload.hasData(index)) {
            positions.push_back(index);
        }
    }
    return positions;
}

/// Whether buffer `first` of `one` plays the same part as buffer `second` of `other`. The seeds of generated
/// data may differ, since withAnswerOf() gives both workloads the same values.
bool areCounterparts(const UserWorkload& one, std::size_t first, const UserWorkload& other,
                     std::size_t second) {
    const UserBuffer& left = one.buffers[first];
    const UserBuffer& right = other.buffers[second];
    const bool haveSameShape =
        left.type == right.type && left.count() == right.count() && left.image == right.image;
    const bool haveSameUse = (left.role == BufferRole::Output) == (right.role == BufferRole::Output) &&
                             one.hasData(first) == other.hasData(second) &&
                             one.isGenerated(first) == other.isGenerated(second);
    if (!haveSameShape || !haveSameUse) {
        return false;
    }
    // Values from a file. `other` then has some too, since hasData() and isGenerated() agree.
    if (const auto& values = one.arrays[first].values) {
        return haveSameBytes(values->view(), other.arrays[second].values->view());
    }
    // Otherwise the values are generated, and both must be of the same kind and in the same range.
    const Filling leftFilling = left.filling.value_or(Filling());
    const Filling rightFilling = right.filling.value_or(Filling());
    return leftFilling.kind == rightFilling.kind && leftFilling.range == rightFilling.range;
}

/// Maps the position of each problem buffer of `source` to the position of its counterpart in `workload`.
/// Buffers are matched by name if both have the same names, and otherwise in their order. Empty if the two
/// have different problems.
std::optional<std::map<std::size_t, std::size_t>> counterpartsIn(const UserWorkload& workload,
                                                                 const UserWorkload& source) {
    std::vector<std::size_t> own = problemBuffersOf(workload);
    std::vector<std::size_t> theirs = problemBuffersOf(source);
    const auto ownName = [&](std::size_t index) { return workload.buffers[index].name; };
    const auto theirName = [&](std::size_t index) { return source.buffers[index].name; };
    if (own.size() != theirs.size()) {
        return std::nullopt;
    }
    // If both have the same names, sorting by name puts the counterparts at the same rank.
    if (std::ranges::is_permutation(own, theirs, {}, ownName, theirName)) {
        std::ranges::sort(own, {}, ownName);
        std::ranges::sort(theirs, {}, theirName);
    }
    std::map<std::size_t, std::size_t> counterparts;
    for (std::size_t rank = 0; rank < own.size(); ++rank) {
        if (!areCounterparts(workload, own[rank], source, theirs[rank])) {
            return std::nullopt;
        }
        counterparts[theirs[rank]] = own[rank];
    }
    return counterparts;
}

/// Makes the launches and loops refer to each buffer by its new position.
void renumberBuffers(UserWorkload& workload, const std::map<std::size_t, std::size_t>& newPositions) {
    for (UserLaunch& launch : workload.launches) {
        for (UserArgument& argument : launch.arguments) {
            if (auto* use = std::get_if<BufferUse>(&argument.value)) {
                use->buffer = newPositions.at(use->buffer);
            }
        }
        if (auto& swapped = launch.swapped) {
            swapped = {newPositions.at(swapped->front()), newPositions.at(swapped->back())};
        }
    }
    for (UserLoop& loop : workload.loops) {
        loop.flag = newPositions.at(loop.flag);
    }
}

bool canCompareOutputs(const UserWorkload& workload, const UserWorkload& source) {
    const bool hasOutput = std::ranges::count(workload.buffers, BufferRole::Output, &UserBuffer::role) > 0;
    const bool acceptsSeveralAnswers = workload.program->verifyFunction || source.program->verifyFunction;
    return !workload.refusal && !source.refusal && hasOutput && !acceptsSeveralAnswers;
}

/// Returns `program` so changed that it is validated against the outputs of `source`, and no longer against
/// its own reference.
UserProgram programWithAnswerOf(UserProgram program, const UserProgram& source) {
    program.pythonReference.reset();
    program.referenceSource.reset();
    // Each side may be off by its own tolerance, so the two add up.
    if (const auto& theirs = source.tolerance) {
        // A program without a tolerance gets the usual relative one for its element type. It is about to get
        // a tolerance with only an absolute part, and the flag keeps the usual relative one in force.
        if (!program.tolerance && theirs->relative == 0) {
            program.usesUsualRelativeTolerance = true;
        }
        const Tolerance own = program.tolerance.value_or(Tolerance());
        program.tolerance = {own.relative + theirs->relative, own.absolute + theirs->absolute};
    }
    return program;
}

} // namespace

std::optional<UserWorkload> withAnswerOf(UserWorkload workload, const UserWorkload& source) {
    if (!canCompareOutputs(workload, source)) {
        return std::nullopt;
    }
    auto positions = counterpartsIn(workload, source);
    if (!positions) {
        return std::nullopt;
    }
    // `rearranged` is `source` with its buffers in new positions: first those of `workload`, so that a
    // position means the same buffer in both, and then its own working memory.
    UserWorkload rearranged = source;
    rearranged.buffers = workload.buffers;
    // Each buffer of `source` is working memory, which has no counterpart and is appended; or it starts with
    // data; or it is an output that starts without.
    for (std::size_t index = 0; index < source.buffers.size(); ++index) {
        const UserBuffer& theirs = source.buffers[index];
        if (!positions->contains(index)) {
            positions->emplace(index, rearranged.buffers.size());
            rearranged.buffers.push_back(theirs);
        } else if (source.hasData(index)) {
            // Validation also runs on other inputs, and those must be safe for both kernels. An Influence
            // says what a buffer's values may decide, such as an address, and a higher one permits fewer
            // inputs. So the higher applies.
            Influence& influence = workload.buffers[positions->at(index)].influence;
            influence = std::max(influence, theirs.influence);
        } else {
            // An output is filled as `source` asks, since perhaps only one of the two kernels needs it
            // cleared.
            rearranged.buffers[positions->at(index)].filling = theirs.filling;
        }
    }
    renumberBuffers(rearranged, *positions);
    rearranged.seed = workload.seed;
    // `source` only supplies outputs, from the inputs of `workload`, so it needs no arrays and no answer.
    rearranged.arrays.clear();
    rearranged.reference.reset();
    rearranged.answerSource.reset();

    // Finally `workload` loses its own answers, and gets `rearranged` in their place. The further inputs that
    // validation uses are chosen again, since they depend on the answer and on the influences.
    workload.program = std::make_shared<UserProgram>(programWithAnswerOf(*workload.program, *source.program));
    workload.reference.reset();
    for (BufferArrays& arrays : workload.arrays) {
        arrays = {arrays.values}; // The inputs stay, and the expected values go.
    }
    workload.answerSource = std::make_shared<UserWorkload>(std::move(rearranged));
    workload.otherInputs = otherInputsOf(workload);
    return workload;
}

} // namespace kernelscope
