#include "paired/baseline_answer.hpp"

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

/// Generated data may come from other seeds, since the baseline gets the job's own values.
bool areCounterparts(const UserWorkload& one, std::size_t first, const UserWorkload& other,
                     std::size_t second) {
    const UserBuffer& left = one.buffers[first];
    const UserBuffer& right = other.buffers[second];
    if (left.type != right.type || left.count() != right.count() || left.image != right.image ||
        (left.role == BufferRole::Output) != (right.role == BufferRole::Output) ||
        one.hasData(first) != other.hasData(second) || one.isGenerated(first) != other.isGenerated(second)) {
        return false;
    }
    if (const auto& values = one.arrays[first].values) {
        return haveSameBytes(values->view(), other.arrays[second].values->view());
    }
    const Filling leftFilling = left.filling.value_or(Filling());
    const Filling rightFilling = right.filling.value_or(Filling());
    return leftFilling.kind == rightFilling.kind && leftFilling.range == rightFilling.range;
}

/// For each of the baseline's buffers that makes the problem, the job's buffer of the same name or, if the
/// names differ, of the same rank. Empty if the two jobs have other problems.
std::optional<std::map<std::size_t, std::size_t>> counterpartsIn(const UserWorkload& workload,
                                                                 const UserWorkload& baseline) {
    std::vector<std::size_t> own = problemBuffersOf(workload);
    std::vector<std::size_t> theirs = problemBuffersOf(baseline);
    const auto ownName = [&](std::size_t index) { return workload.buffers[index].name; };
    const auto theirName = [&](std::size_t index) { return baseline.buffers[index].name; };
    if (own.size() != theirs.size()) {
        return std::nullopt;
    }
    if (std::ranges::is_permutation(own, theirs, {}, ownName, theirName)) {
        std::ranges::sort(own, {}, ownName);
        std::ranges::sort(theirs, {}, theirName);
    }
    std::map<std::size_t, std::size_t> counterparts;
    for (std::size_t rank = 0; rank < own.size(); ++rank) {
        if (!areCounterparts(workload, own[rank], baseline, theirs[rank])) {
            return std::nullopt;
        }
        counterparts[theirs[rank]] = own[rank];
    }
    return counterparts;
}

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

} // namespace

std::optional<UserWorkload> withBaseline(UserWorkload workload, const UserWorkload& baseline) {
    if (workload.refusal || baseline.refusal || workload.program->pythonCheck ||
        baseline.program->pythonCheck ||
        std::ranges::count(workload.buffers, BufferRole::Output, &UserBuffer::role) == 0) {
        return std::nullopt;
    }
    auto positions = counterpartsIn(workload, baseline);
    if (!positions) {
        return std::nullopt;
    }
    // The baseline gets the job's buffers at the job's positions, and its own working memory after them.
    UserWorkload moved = baseline;
    moved.buffers = workload.buffers;
    for (std::size_t index = 0; index < baseline.buffers.size(); ++index) {
        const UserBuffer& theirs = baseline.buffers[index];
        if (const auto [entry, isNew] = positions->try_emplace(index, moved.buffers.size()); isNew) {
            moved.buffers.push_back(theirs);
        } else if (baseline.hasData(index)) {
            Influence& influence = workload.buffers[entry->second].influence;
            influence = std::max(influence, theirs.influence);
        } else {
            moved.buffers[entry->second].filling = theirs.filling; // Only one may need its output cleared.
        }
    }
    moveBuffers(moved, *positions);
    moved.seed = workload.seed;
    moved.arrays.clear();
    moved.reference.reset();
    moved.baseline.reset();

    UserProgram program = *workload.program;
    program.pythonReference.reset();
    program.referenceSource.reset();
    // Each side may be off by its own tolerance.
    if (const auto& theirs = baseline.program->tolerance) {
        program.keepsUsualRelativeTolerance |= !program.tolerance && theirs->relative == 0;
        const Tolerance own = program.tolerance.value_or(Tolerance());
        program.tolerance = {own.relative + theirs->relative, own.absolute + theirs->absolute};
    }
    workload.program = std::make_shared<UserProgram>(std::move(program));
    workload.reference.reset();
    for (BufferArrays& arrays : workload.arrays) {
        arrays = {arrays.values};
    }
    workload.baseline = std::make_shared<UserWorkload>(std::move(moved));
    workload.otherInputs = otherInputsOf(workload);
    return workload;
}

} // namespace kernelscope
