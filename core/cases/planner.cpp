#include "cases/planner.hpp"

#include "cases/catalogue.hpp"
#include "jobs/user_plan.hpp"
#include "plan/kernel_source.hpp"
#include "plan/plan_builder.hpp"

namespace kernelscope {
namespace {

constexpr std::uint64_t assumedWaveSize = 32;
constexpr std::uint64_t maxAutomaticGroups = 1U << 30U;

DefaultShape shapeFor(const Variant& variant, const DeviceInfo& device, ElementType type) {
    DefaultShape shape = entryFor(variant.defaultShapes, device);
    if (shape.scalesWithType) {
        shape.items = std::max<std::uint64_t>(shape.items * 4 / byteSize(type), 1);
    }
    return shape;
}

/// The largest multiple of `step`, up to `limit`, that divides `whole`.
std::optional<std::uint64_t> largestDivisor(std::uint64_t whole, std::uint64_t limit, std::uint64_t step) {
    for (std::uint64_t candidate = limit / step * step; candidate > 0; candidate -= step) {
        if (whole % candidate == 0) {
            return candidate;
        }
    }
    return std::nullopt;
}

Extent chooseGroup(const DispatchRequest& request, const DeviceInfo& device, std::uint64_t wanted) {
    const std::uint64_t wave = request.wave.value_or(1);
    std::uint64_t width = std::min({wanted, device.maxGroupSize, device.maxGroupExtent.x});
    if (request.grid) {
        width = std::min(width, request.grid->x);
    }
    width = std::max(width / wave * wave, wave);
    // A group that divides the grid launches all of it.
    return {request.grid ? largestDivisor(request.grid->x, width, wave).value_or(width) : width};
}

std::uint64_t chooseWave(const Extent& group, const DeviceInfo& device) {
    const std::uint64_t own = device.waveSize > 0 ? device.waveSize : assumedWaveSize;
    return largestDivisor(group.volume(), std::min(own, group.x), 1).value_or(1);
}

Extent chooseGrid(const Extent& group, std::uint64_t tiles, const DefaultShape& shape,
                  const DeviceInfo& device) {
    std::uint64_t most =
        shape.groupsPerUnit > 0 ? shape.groupsPerUnit * device.computeUnits : maxAutomaticGroups;
    if (device.isSoftwareGpu()) {
        // An element takes a few rounds, and all of a work-item's loops count toward one cap.
        most = std::max(most, tiles * shape.items / (softwareGpuLoopCap / 8));
    }
    const std::uint64_t addressable =
        device.addressBits < 64 ? ((1ULL << device.addressBits) - 1) / group.volume() : most;
    return {group.x * std::clamp<std::uint64_t>(tiles, 1, std::min(most, addressable)), group.y, group.z};
}

Dispatch completeDispatch(const Job& job, const DeviceInfo& device, const DefaultShape& shape) {
    const DispatchRequest& request = job.dispatch;
    const Extent group =
        request.group ? request.group->normalised() : chooseGroup(request, device, shape.group);
    const std::uint64_t tiles = divideRoundingUp(job.problem.size, group.volume() * shape.items);
    const Dispatch asked{request.grid.value_or(chooseGrid(group, tiles, shape, device)), group,
                         request.wave.value_or(chooseWave(group, device))};
    if (const auto refusal = dispatchRefusal(DispatchRequest::of(asked), device)) {
        throw Unsupported("{}", *refusal);
    }
    const Extent groups = asked.groups();
    return {{groups.x * group.x, groups.y * group.y, groups.z * group.z}, group, asked.wave};
}

void requireMemory(const LaunchPlan& plan, const DeviceInfo& device) {
    std::uint64_t total = 0;
    for (const PlannedBuffer& buffer : plan.buffers) {
        if (buffer.bytes() + (3 * guardBytes) > device.maxBufferBytes) {
            throw Unsupported("the {} takes {} and guards, and the device's limit for one buffer is {}",
                              buffer.name, formatBytes(buffer.bytes()), formatBytes(device.maxBufferBytes));
        }
        total += buffer.bytes();
    }
    if (total > device.memoryBytes) {
        throw Unsupported("the buffers take {} together, and the device has {}", formatBytes(total),
                          formatBytes(device.memoryBytes));
    }
}

LaunchPlan planWith(const Job& job, const DeviceInfo& device, const Variant& variant,
                    const DefaultShape& shape) {
    const BuiltInCase& builtInCase = findCase(job.problem.caseName);
    PlanBuilder builder(job.problem, device, completeDispatch(job, device, shape), shape,
                        builtInCase.outputs(job.problem));
    builtInCase.prepare(builder);
    variant.plan(builder);
    const std::string source = expandIncludes(
        job.source ? *job.source
                   : CustomSource{variant.sourceFile, std::string(embeddedKernels().at(variant.sourceFile))});
    return std::move(builder).finish(variant.name, source);
}

/// Starts from the default shape and shrinks whatever is automatic until the variant takes it.
LaunchPlan planVariant(const Job& job, const DeviceInfo& device, const Variant& variant) {
    const DefaultShape usual =
        shapeFor(variant, device, findCase(job.problem.caseName).heldType(job.problem.type));
    const auto smaller = [](std::uint64_t value, bool isFixed) { return isFixed ? 0 : value / 2; };
    std::string firstReason;
    for (DefaultShape shape = usual; shape.group > 0;
         shape.group = smaller(shape.group, job.dispatch.group.has_value())) {
        for (shape.items = job.dispatch.items.value_or(usual.items); shape.items > 0;
             shape.items = smaller(shape.items, job.dispatch.items.has_value())) {
            try {
                return planWith(job, device, variant, shape);
            } catch (const Unsupported& reason) {
                firstReason = firstReason.empty() ? reason.what() : firstReason;
            }
        }
    }
    throw Unsupported("{} cannot run this: {}", variant.name, firstReason);
}

void requireRunnable(const Job& job, const DeviceInfo& device) {
    for (const auto& problem : {device.unusableReason(), dispatchError(job.dispatch)}) {
        if (problem) {
            throw Unsupported("{}", *problem);
        }
    }
    if (const auto refusal = dispatchRefusal(job.dispatch, device)) {
        throw Unsupported("{}", *refusal);
    }
    if (job.problem.type == ElementType::F64 && !device.hasDouble) {
        throw Unsupported("the device has no f64 (cl_khr_fp64)");
    }
    if (!device.hasLong && !job.file) {
        throw Unsupported("the device has no 64-bit integers, which the kernels index with");
    }
}

std::optional<LaunchPlan> planTuned(Job job, const TunedChoice& choice, const DeviceInfo& device) {
    job.dispatch = choice.dispatch;
    const Variant* variant = findCase(job.problem.caseName).findVariant(choice.variant);
    try {
        if (variant != nullptr) {
            requireRunnable(job, device);
            LaunchPlan plan = planVariant(job, device, *variant);
            plan.isTuned = true;
            return plan;
        }
    } catch (const Unsupported&) { // NOLINT(bugprone-empty-catch): `auto` then makes its own choice
    }
    return std::nullopt;
}

LaunchPlan planBestVariant(const Job& job, const DeviceInfo& device) {
    if (auto plan = job.tuned ? planTuned(job, *job.tuned, device) : std::nullopt) {
        return std::move(*plan);
    }
    const BuiltInCase& builtInCase = findCase(job.problem.caseName);
    const std::vector<std::string> names =
        job.variantIsAutomatic ? builtInCase.preferredVariants(device) : std::vector{job.variant};
    for (std::size_t index = 0;; ++index) {
        const Variant* variant = builtInCase.findVariant(names.at(index));
        if (variant == nullptr) {
            throw Unsupported("{} has no variant {}", builtInCase.name(), excerpt(names[index]));
        }
        try {
            return planVariant(job, device, *variant);
        } catch (const Unsupported& reason) {
            if (index + 1 == names.size()) {
                throw Unsupported("{}{}", index > 0 ? "no variant suits; even " : "", reason.what());
            }
        }
    }
}

} // namespace

LaunchPlan planJob(const Job& job, const DeviceInfo& device) {
    requireRunnable(job, device);
    LaunchPlan plan = job.file ? planJobFile(job, device) : planBestVariant(job, device);
    requireMemory(plan, device);
    return plan;
}

} // namespace kernelscope
