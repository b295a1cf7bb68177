#include "job_soundness.hpp"

#include "base/limits.hpp"

namespace kernelscope {
namespace {

bool hasNoZero(const Extent& extent) {
    return extent.x > 0 && extent.y > 0 && extent.z > 0;
}

bool fitsBuffers(const UserLaunch& launch, std::span<const UserBuffer> buffers) {
    const auto isWithin = [&](const UserArgument& argument) {
        const auto* use = std::get_if<BufferUse>(&argument.value);
        return use == nullptr || (use->buffer < buffers.size() && use->offset < buffers[use->buffer].count());
    };
    return hasNoZero(launch.grid) && hasNoZero(launch.group.value_or(Extent())) && launch.repeat > 0 &&
           launch.repeat <= maxLaunches && std::ranges::all_of(launch.arguments, isWithin) &&
           (!launch.swapped || std::ranges::max(*launch.swapped) < buffers.size());
}

bool fitsArrays(const UserBuffer& buffer, const BufferArrays& arrays) {
    const auto& [values, expected, otherExpected] = arrays;
    const auto fitsAsAnswer = [&](const std::shared_ptr<const HostArray>& answer) {
        return !answer || (answer->type() == buffer.type && answer->size() == buffer.count());
    };
    const auto liesInRecord = [&](const RecordField& field) {
        return field.offset < buffer.record.bytes &&
               byteSize(field.type) <= buffer.record.bytes - field.offset;
    };
    return !buffer.shape.empty() && buffer.count() > 0 &&
           (buffer.filling || buffer.role != BufferRole::Input) &&
           (!values ||
            (buffer.filling && values->type() == buffer.type && values->size() >= buffer.count())) &&
           fitsAsAnswer(expected) && std::ranges::all_of(otherExpected, fitsAsAnswer) &&
           std::ranges::all_of(buffer.record.fields, liesInRecord);
}

bool hasSoundLoops(const UserWorkload& workload) {
    std::size_t next = 0;
    for (const UserLoop& loop : workload.loops) {
        if (loop.firstLaunch < next || loop.firstLaunch >= workload.launches.size() ||
            loop.launchCount == 0 || loop.launchCount > workload.launches.size() - loop.firstLaunch ||
            loop.flag >= workload.buffers.size()) {
            return false;
        }
        next = loop.firstLaunch + loop.launchCount;
    }
    return true;
}

bool isWhole(const UserWorkload& workload);

bool fitsAsBaseline(UserWorkload baseline, const UserWorkload& workload) {
    if (baseline.refusal || baseline.baseline || baseline.buffers.size() < workload.buffers.size()) {
        return false;
    }
    const auto isAlike = [](const UserBuffer& one, const UserBuffer& other) {
        return one.type == other.type && one.count() == other.count();
    };
    baseline.arrays.resize(baseline.buffers.size());
    return isWhole(baseline) &&
           std::ranges::equal(workload.buffers, std::span(baseline.buffers).first(workload.buffers.size()),
                              isAlike);
}

bool isWhole(const UserWorkload& workload) {
    const auto fits = [&](const UserLaunch& launch) { return fitsBuffers(launch, workload.buffers); };
    if (!workload.program || workload.refusal) {
        return workload.program != nullptr;
    }
    return !workload.launches.empty() && std::ranges::all_of(workload.launches, fits) &&
           (!workload.reference || fits(workload.reference->launch)) &&
           std::ranges::equal(workload.buffers, workload.arrays, fitsArrays) && hasSoundLoops(workload) &&
           workload.otherInputs.size() <= garbageAfterTiming.size() &&
           (!workload.baseline || fitsAsBaseline(*workload.baseline, workload));
}

bool canRunPaired(const Job& job, const Baseline& baseline) {
    if (const auto* builtIn = std::get_if<BuiltInWorkload>(&baseline.workload)) {
        return job.isBuiltIn() && builtIn->problem.type == job.builtIn().problem.type &&
               builtIn->problem.size == job.builtIn().problem.size;
    }
    return !job.isBuiltIn() && isWhole(std::get<UserWorkload>(baseline.workload));
}

} // namespace

bool isSound(const Job& job) {
    if ((job.lineOptions.wave != 32 && job.lineOptions.wave != 64) ||
        job.baseline.has_value() != (job.purpose == Purpose::PairedRun) ||
        (job.baseline && !canRunPaired(job, *job.baseline))) {
        return false;
    }
    if (job.isBuiltIn()) {
        const Problem& problem = job.builtIn().problem;
        const auto& values = problem.data.values;
        return !values || (values->type() == problem.type && values->size() >= problem.size);
    }
    return isWhole(job.user());
}

} // namespace kernelscope
