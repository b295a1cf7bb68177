// A job reaches the worker as bytes, and its parts refer to each other by position. These checks keep a
// damaged or mismatched message from making the worker index out of bounds. They do not judge the user's job
// file, which the parent has checked already.

#include "job_soundness.hpp"

#include "base/limits.hpp"

namespace kernelscope {
namespace {

bool hasNoZero(const Extent& extent) {
    return extent.x > 0 && extent.y > 0 && extent.z > 0;
}

/// Whether a launch has a valid shape and repeat count, and refers only to places within `buffers`.
bool fitsBuffers(const UserLaunch& launch, std::span<const UserBuffer> buffers) {
    const auto isWithin = [&](const UserArgument& argument) {
        const auto* use = std::get_if<BufferUse>(&argument.value);
        return use == nullptr || (use->buffer < buffers.size() && use->offset < buffers[use->buffer].count());
    };
    const bool hasValidShape = hasNoZero(launch.grid) && hasNoZero(launch.group.value_or(Extent()));
    const bool hasValidRepeat = launch.repeat > 0 && launch.repeat <= maxLaunches;
    // `swapped` holds the positions of two buffers that trade places after each repeat.
    const bool swapsKnownBuffers = !launch.swapped || std::ranges::max(*launch.swapped) < buffers.size();
    return hasValidShape && hasValidRepeat && swapsKnownBuffers &&
           std::ranges::all_of(launch.arguments, isWithin);
}

/// Whether a buffer is not empty, its arrays have its type and size, and its fields lie within its struct.
bool fitsArrays(const UserBuffer& buffer, const BufferArrays& arrays) {
    // These are the buffer's initial values, its right answer, and its right answers for the other inputs on
    // which the job is validated. Any of them may be null.
    const auto& [values, expected, otherExpected] = arrays;
    const auto fitsAsAnswer = [&](const std::shared_ptr<const HostArray>& answer) {
        return !answer || (answer->type() == buffer.type && answer->size() == buffer.count());
    };
    const auto liesInRecord = [&](const RecordField& field) {
        return field.offset < buffer.record.bytes &&
               byteSize(field.type) <= buffer.record.bytes - field.offset;
    };
    if (buffer.shape.empty() || buffer.count() == 0) {
        return false;
    }
    // A filling says how a buffer gets its initial values. A buffer without one starts as garbage, so it can
    // neither be an input nor have given values.
    if (buffer.role == BufferRole::Input && !buffer.filling) {
        return false;
    }
    if (values && (!buffer.filling || values->type() != buffer.type || values->size() < buffer.count())) {
        return false;
    }
    return fitsAsAnswer(expected) && std::ranges::all_of(otherExpected, fitsAsAnswer) &&
           std::ranges::all_of(buffer.record.fields, liesInRecord);
}

/// The loops must come in order, must not overlap, and must name launches and flags that exist.
bool hasWellFormedLoops(const UserWorkload& workload) {
    const std::size_t launchCount = workload.launches.size();
    std::size_t previousEnd = 0;
    for (const UserLoop& loop : workload.loops) {
        if (loop.firstLaunch < previousEnd || loop.firstLaunch >= launchCount) {
            return false;
        }
        if (loop.launchCount == 0 || loop.launchCount > launchCount - loop.firstLaunch) {
            return false;
        }
        // `flag` is the position of a buffer. The loop repeats while its launches raise that flag.
        if (loop.flag >= workload.buffers.size()) {
            return false;
        }
        previousEnd = loop.firstLaunch + loop.launchCount;
    }
    return true;
}

bool isWellFormedWorkload(const UserWorkload& workload);

/// An answer source is another job whose outputs the workload must match. It must start with the workload's
/// own buffers, and may have more. It must not have a refusal (a violated constraint of its job file), or an
/// answer source of its own.
bool fitsAsAnswerSource(UserWorkload answerSource, const UserWorkload& workload) {
    if (answerSource.refusal || answerSource.answerSource ||
        answerSource.buffers.size() < workload.buffers.size()) {
        return false;
    }
    const auto isAlike = [](const UserBuffer& one, const UserBuffer& other) {
        return one.type == other.type && one.count() == other.count();
    };
    // It is sent without arrays, because it runs on those of `workload`.
    answerSource.arrays.resize(answerSource.buffers.size());
    return isWellFormedWorkload(answerSource) &&
           std::ranges::equal(workload.buffers,
                              std::span(answerSource.buffers).first(workload.buffers.size()), isAlike);
}

bool isWellFormedWorkload(const UserWorkload& workload) {
    const auto fits = [&](const UserLaunch& launch) { return fitsBuffers(launch, workload.buffers); };
    if (!workload.program) {
        return false;
    }
    if (workload.refusal) {
        return true; // The job violates a constraint. Planning reports that, and uses nothing else.
    }
    if (workload.launches.empty() || !std::ranges::all_of(workload.launches, fits)) {
        return false;
    }
    if (workload.reference && !fits(workload.reference->launch)) {
        return false;
    }
    const bool eachBufferFitsItsArrays = std::ranges::equal(workload.buffers, workload.arrays, fitsArrays);
    // After the timing, the job is validated on other sets of inputs. Each is run with its own kind of
    // garbage from garbageAfterTiming, which limits their number.
    const bool hasTooManyOtherInputs = workload.otherInputs.size() > garbageAfterTiming.size();
    if (!eachBufferFitsItsArrays || !hasWellFormedLoops(workload) || hasTooManyOtherInputs) {
        return false;
    }
    return !workload.answerSource || fitsAsAnswerSource(*workload.answerSource, workload);
}

/// Both sides must be a user's workloads, or both built-in cases. Built-in sides share one input, so they
/// need the same type and size.
bool canRunPaired(const Job& job, const Baseline& baseline) {
    if (const auto* builtIn = std::get_if<BuiltInWorkload>(&baseline.workload)) {
        return job.isBuiltIn() && builtIn->problem.type == job.builtIn().problem.type &&
               builtIn->problem.size == job.builtIn().problem.size;
    }
    return !job.isBuiltIn() && isWellFormedWorkload(std::get<UserWorkload>(baseline.workload));
}

} // namespace

bool isWellFormed(const Job& job) {
    // This is the wave size for costing lines, which is 32 by default, and not the one of the dispatch.
    if (job.lineOptions.wave != 32 && job.lineOptions.wave != 64) {
        return false;
    }
    const bool isPairedRun = job.purpose == Purpose::PairedRun;
    if (job.baseline.has_value() != isPairedRun) {
        return false;
    }
    if (job.baseline && !canRunPaired(job, *job.baseline)) {
        return false;
    }
    if (job.isBuiltIn()) {
        const Problem& problem = job.builtIn().problem;
        const auto& values = problem.data.values;
        return !values || (values->type() == problem.type && values->size() >= problem.size);
    }
    return isWellFormedWorkload(job.user());
}

} // namespace kernelscope
