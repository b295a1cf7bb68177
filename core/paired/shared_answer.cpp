#include "paired/shared_answer.hpp"

#include "plan/other_inputs.hpp"
#include "plan/parallel_bytes.hpp"

namespace kernelscope {
namespace {

/// The positions of the buffers that make the problem: the outputs, and whatever has data.
std::vector<std::size_t> problemBuffersOf(const UserWorkload& workload) {
    std::vector<std::size_t> positions;
    for (std::size_t index = 0; index < workload.buffers.size(); ++index) {
        if (workload.buffers[index].role == BufferRole::Output || workload.hasData(index)) {
            positions.push_back(index);
        }
    }
    return positions;
}

/// Whether buffer `first` of one workload plays the same part as buffer `second` of the other. Generated data
/// may come from other seeds, since both will get the same values.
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
    if (const auto& values = one.arrays[first].values) {
        return haveSameBytes(values->view(), other.arrays[second].values->view());
    }
    const Filling leftFilling = left.filling.value_or(Filling());
    const Filling rightFilling = right.filling.value_or(Filling());
    return leftFilling.kind == rightFilling.kind && leftFilling.range == rightFilling.range;
}

/// Maps the position of each problem buffer of `source` to that of the workload's buffer with the same name
/// or, if the names differ, with the same place in the order. Empty if the two have different problems.
std::optional<std::map<std::size_t, std::size_t>> counterpartsIn(const UserWorkload& workload,
                                                                 const UserWorkload& source) {
    std::vector<std::size_t> own = problemBuffersOf(workload);
    std::vector<std::size_t> theirs = problemBuffersOf(source);
    const auto ownName = [&](std::size_t index) { return workload.buffers[index].name; };
    const auto theirName = [&](std::size_t index) { return source.buffers[index].name; };
    if (own.size() != theirs.size()) {
        return std::nullopt;
    }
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
void moveBuffers(UserWorkload& workload, const std::map<std::size_t, std::size_t>& newPositions) {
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

/// The program of a workload that is validated against the outputs of `source`, and no longer against its own
/// reference.
UserProgram programWithAnswerOf(UserProgram program, const UserProgram& source) {
    program.pythonReference.reset();
    program.referenceSource.reset();
    // Each side may be off by its own tolerance, so the two add up.
    if (const auto& theirs = source.tolerance) {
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
    // The source gets the workload's buffers at the same positions, and its own working memory after them.
    UserWorkload moved = source;
    moved.buffers = workload.buffers;
    for (std::size_t index = 0; index < source.buffers.size(); ++index) {
        const UserBuffer& theirs = source.buffers[index];
        if (!positions->contains(index)) {
            positions->emplace(index, moved.buffers.size());
            moved.buffers.push_back(theirs);
        } else if (source.hasData(index)) {
            // Other inputs must be safe for both kernels.
            Influence& influence = workload.buffers[positions->at(index)].influence;
            influence = std::max(influence, theirs.influence);
        } else {
            // It may be that only one of the two kernels needs its output cleared.
            moved.buffers[positions->at(index)].filling = theirs.filling;
        }
    }
    moveBuffers(moved, *positions);
    moved.seed = workload.seed;
    moved.arrays.clear();
    moved.reference.reset();
    moved.answerSource.reset();

    workload.program = std::make_shared<UserProgram>(programWithAnswerOf(*workload.program, *source.program));
    workload.reference.reset();
    for (BufferArrays& arrays : workload.arrays) {
        arrays = {arrays.values}; // The inputs stay, and the expected values go.
    }
    workload.answerSource = std::make_shared<UserWorkload>(std::move(moved));
    workload.otherInputs = otherInputsOf(workload);
    return workload;
}

} // namespace kernelscope
