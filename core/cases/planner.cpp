#include "cases/planner.hpp"

#include "cases/catalogue.hpp"
#include "plan/device_limits.hpp"
#include "plan/kernel_source.hpp"
#include "plan/plan_builder.hpp"

namespace kernelscope {
namespace {

constexpr std::uint64_t assumedWaveSize = 32;
constexpr std::uint64_t maxAutomaticGroups = 1U << 30U;

DefaultShape shapeFor(const Variant& variant, const DeviceInfo& device, const Problem& problem) {
    DefaultShape shape = entryFor(variant.defaultShapes, device);
    if (variant.adaptShape) {
        variant.adaptShape(shape, problem, device);
    }
    if (shape.scalesWithType) {
        const ElementType type = findCase(problem.caseName).heldType(problem.type);
        shape.items = std::clamp<std::uint64_t>(shape.items * 4 / byteSize(type), 1, shape.mostItems);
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

Extent chooseGroup(const DispatchSettings& request, const DeviceInfo& device, std::uint64_t wanted) {
    const std::uint64_t wave = request.wave.value_or(1);
    std::uint64_t width = std::min({wanted, device.maxGroupSize, device.maxGroupExtent.x});
    if (request.grid) {
        width = std::min(width, request.grid->x);
    }
    width = std::max(width / wave * wave, wave);
    // Prefer a work-group size that divides the grid, so that the grid is not rounded down.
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
        // llvmpipe's iteration limit covers all of a work-item's loops together, and each element takes a few
        // iterations. Launch enough work-groups to stay below it.
        most = std::max(most, tiles * shape.items / (softwareGpuLoopCap / 8));
    }
    const std::uint64_t addressable = device.widestGrid() / group.volume();
    return {group.x * std::clamp<std::uint64_t>(tiles, 1, std::min(most, addressable)), group.y, group.z};
}

Dispatch completeDispatch(const BuiltInWorkload& workload, const DeviceInfo& device,
                          const DefaultShape& shape) {
    const DispatchSettings& request = workload.dispatch;
    const Extent group =
        request.group ? request.group->normalised() : chooseGroup(request, device, shape.group);
    const std::uint64_t tiles = divideRoundingUp(workload.problem.size, group.volume() * shape.items);
    const Dispatch asked{request.grid.value_or(chooseGrid(group, tiles, shape, device)), group,
                         request.wave.value_or(chooseWave(group, device))};
    if (const auto refusal = dispatchRefusal(DispatchSettings::of(asked), device)) {
        throw Unsupported("{}", *refusal);
    }
    const Extent groups = asked.groups();
    return {{groups.x * group.x, groups.y * group.y, groups.z * group.z}, group, asked.wave};
}

LaunchPlan planWith(const BuiltInWorkload& workload, const DeviceInfo& device, const Variant& variant,
                    const DefaultShape& shape) {
    const BuiltInCase& builtInCase = findCase(workload.problem.caseName);
    PlanBuilder builder(workload.problem, device, completeDispatch(workload, device, shape), shape,
                        builtInCase.outputs(workload.problem));
    builtInCase.prepare(builder);
    variant.plan(builder);
    CompilerInput source = compilerInputOf(
        workload.source
            ? *workload.source
            : CustomSource{variant.sourceFile, std::string(embeddedKernels().at(variant.sourceFile))});
    return std::move(builder).finish(variant.name, std::move(source));
}

/// Starts from the default shape. Halves the items and work-group size, if automatic, until the variant fits.
LaunchPlan planVariant(const BuiltInWorkload& workload, const DeviceInfo& device, const Variant& variant) {
    const DefaultShape usual = shapeFor(variant, device, workload.problem);
    const auto smaller = [](std::uint64_t value, bool isFixed) { return isFixed ? 0 : value / 2; };
    std::string firstReason;
    for (DefaultShape shape = usual; shape.group > 0;
         shape.group = smaller(shape.group, workload.dispatch.group.has_value())) {
        for (shape.items = workload.dispatch.items.value_or(usual.items); shape.items > 0;
             shape.items = smaller(shape.items, workload.dispatch.items.has_value())) {
            try {
                return planWith(workload, device, variant, shape);
            } catch (const Unsupported& reason) {
                firstReason = firstReason.empty() ? reason.what() : firstReason;
            }
        }
    }
    throw Unsupported("{} cannot run this: {}", variant.name, firstReason);
}

void requireRunnable(const BuiltInWorkload& workload, const DeviceInfo& device) {
    requireUsable(device, workload.problem.type, workload.dispatch);
    if (!device.hasLong) {
        throw Unsupported("the device has no 64-bit integers, which the kernels index with");
    }
}

std::optional<LaunchPlan> planTuned(BuiltInWorkload workload, const TunedChoice& choice,
                                    const DeviceInfo& device) {
    workload.dispatch = choice.dispatch;
    const Variant* variant = findCase(workload.problem.caseName).findVariant(choice.variant);
    try {
        if (variant != nullptr) {
            requireRunnable(workload, device);
            LaunchPlan plan = planVariant(workload, device, *variant);
            plan.isTuned = true;
            return plan;
        }
    } catch (const Unsupported&) { // NOLINT(bugprone-empty-catch): `auto` then makes its own choice
    }
    return std::nullopt;
}

LaunchPlan planBestVariant(const BuiltInWorkload& workload, const DeviceInfo& device) {
    if (auto plan = workload.tuned ? planTuned(workload, *workload.tuned, device) : std::nullopt) {
        return std::move(*plan);
    }
    const BuiltInCase& builtInCase = findCase(workload.problem.caseName);
    const std::vector<std::string> names = workload.variantIsAutomatic
                                               ? builtInCase.preferredVariantsFor(workload.problem, device)
                                               : std::vector{workload.variant};
    for (std::size_t index = 0;; ++index) {
        const Variant* variant = builtInCase.findVariant(names.at(index));
        if (variant == nullptr) {
            throw Unsupported("{} has no variant {}", builtInCase.name(), excerpt(names[index]));
        }
        try {
            return planVariant(workload, device, *variant);
        } catch (const Unsupported& reason) {
            if (index + 1 == names.size()) {
                throw Unsupported("{}{}", index > 0 ? "no variant suits; even " : "", reason.what());
            }
        }
    }
}

} // namespace

LaunchPlan planWorkload(const BuiltInWorkload& workload, const DeviceInfo& device) {
    requireRunnable(workload, device);
    LaunchPlan plan = planBestVariant(workload, device);
    requireMemory(plan, device);
    return plan;
}

} // namespace kernelscope
