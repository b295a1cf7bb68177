// Plans a built-in case. Read it from the bottom up: planBestVariant() picks the variant, planVariant()
// shrinks its shape until it fits the device, and planWith() lets the variant add its buffers and launches. A
// shape (DefaultShape) is a variant's own choice of work-group size, items for each work-item, and groups for
// each compute unit. It applies wherever the user's DispatchSettings leave a value open.

#include "cases/planner.hpp"

#include "cases/catalogue.hpp"
#include "plan/device_limits.hpp"
#include "plan/kernel_source.hpp"
#include "plan/plan_builder.hpp"

namespace kernelscope {
namespace {

/// For a device that does not report its wave size.
constexpr std::uint64_t assumedWaveSize = 32;
/// The largest power of two within the limit of 2^31 - 1 work-groups that dispatchRefusal() sets.
constexpr std::uint64_t maxAutomaticGroups = 1U << 30U;

/// The variant's default shape for this device, adapted to the problem and scaled to its element type.
DefaultShape shapeFor(const Variant& variant, const DeviceInfo& device, const Problem& problem) {
    DefaultShape shape = entryFor(variant.defaultShapes, device);
    if (variant.adaptShape) {
        variant.adaptShape(shape, problem, device);
    }
    if (shape.scalesWithType) {
        // Narrower elements get more items, so that a work-item holds the same number of bytes in registers.
        const ElementType type = caseOf(problem).heldType(problem.type);
        constexpr std::uint64_t bytesBeforeScaling = 4; // A shape states its items for 4-byte elements.
        shape.items =
            std::clamp<std::uint64_t>(shape.items * bytesBeforeScaling / byteSize(type), 1, shape.mostItems);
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

/// A one-dimensional work-group of about `wanted` work-items that suits the device and the given settings.
Extent chooseGroup(const DispatchSettings& settings, const DeviceInfo& device, std::uint64_t wanted) {
    const std::uint64_t wave = settings.wave.value_or(1);
    std::uint64_t width = std::min({wanted, device.maxGroupSize, device.maxGroupExtent.x});
    if (settings.grid) {
        width = std::min(width, settings.grid->x);
    }
    width = std::max(width / wave * wave, wave); // Round down to whole waves, but keep at least one.
    if (settings.grid) {
        // Prefer a work-group size that divides the grid, so that the grid is not rounded down.
        width = largestDivisor(settings.grid->x, width, wave).value_or(width);
    }
    return {width};
}

/// The largest wave, up to the device's own, that fits in a row of the work-group and divides the work-group.
std::uint64_t chooseWave(const Extent& group, const DeviceInfo& device) {
    const std::uint64_t own = device.waveSize > 0 ? device.waveSize : assumedWaveSize;
    return largestDivisor(group.volume(), std::min(own, group.x), /*step=*/1).value_or(1);
}

/// One work-group for each tile, unless the shape or the device allows fewer. A tile is the elements that a
/// work-group takes at a time: `shape.items` for each work-item. The grid counts work-items, not work-groups.
Extent chooseGrid(const Extent& group, std::uint64_t tiles, const DefaultShape& shape,
                  const DeviceInfo& device) {
    std::uint64_t most = maxAutomaticGroups;
    if (shape.groupsPerUnit > 0) {
        most = shape.groupsPerUnit * device.computeUnits;
    }
    if (device.isSoftwareGpu()) {
        // Mesa's software GPU, llvmpipe, silently ends a work-item's loops after `softwareGpuLoopCap`
        // iterations in all. Launch enough work-groups to stay below that, with 8 iterations allowed for each
        // element.
        most = std::max(most, tiles * shape.items / (softwareGpuLoopCap / 8));
    }
    const std::uint64_t addressable = device.widestGrid() / group.volume();
    const auto groups = std::clamp<std::uint64_t>(tiles, 1, std::min(most, addressable));
    return {group.x * groups, group.y, group.z};
}

/// Chooses the settings that the workload leaves open, and rounds the grid down to whole work-groups. Throws
/// Unsupported if the device refuses the result.
Dispatch completeDispatch(const BuiltInWorkload& workload, const DeviceInfo& device,
                          const DefaultShape& shape) {
    const DispatchSettings& settings = workload.dispatch;
    Extent group;
    if (settings.group) {
        group = settings.group->normalised();
    } else {
        group = chooseGroup(settings, device, shape.group);
    }
    const std::uint64_t tiles = divideRoundingUp(workload.problem.size, group.volume() * shape.items);
    const Dispatch asked{settings.grid.value_or(chooseGrid(group, tiles, shape, device)), group,
                         settings.wave.value_or(chooseWave(group, device))};
    if (const auto refusal = dispatchRefusal(DispatchSettings::of(asked), device)) {
        throw Unsupported("{}", *refusal);
    }
    const Extent groups = asked.groups();
    return {{groups.x * group.x, groups.y * group.y, groups.z * group.z}, group, asked.wave};
}

/// The user's edited copy if the workload has one, or else the variant's own source.
CustomSource sourceFor(const BuiltInWorkload& workload, const Variant& variant) {
    if (workload.source) {
        return *workload.source;
    }
    return {variant.sourceFile, std::string(embeddedKernels().at(variant.sourceFile))};
}

/// Plans the variant with exactly this shape. Throws Unsupported if it does not fit.
LaunchPlan planWith(const BuiltInWorkload& workload, const DeviceInfo& device, const Variant& variant,
                    const DefaultShape& shape) {
    const BuiltInCase& builtInCase = caseOf(workload.problem);
    PlanBuilder builder(workload.problem, device, completeDispatch(workload, device, shape), shape,
                        builtInCase.outputs(workload.problem));
    builtInCase.prepare(builder);
    variant.plan(builder);
    return std::move(builder).finish(variant.name, compilerInputOf(sourceFor(workload, variant)));
}

/// The values to try for one setting: `first` alone if the user gave it, or else its halvings too, down to 1.
std::vector<std::uint64_t> valuesToTry(std::uint64_t first, bool isGiven) {
    std::vector<std::uint64_t> values;
    for (std::uint64_t value = first; value > 0; value /= 2) {
        values.push_back(value);
        if (isGiven) {
            break;
        }
    }
    return values;
}

/// Starts from the default shape. Halves the items and work-group size, if automatic, until the variant fits.
LaunchPlan planVariant(const BuiltInWorkload& workload, const DeviceInfo& device, const Variant& variant) {
    const DispatchSettings& settings = workload.dispatch;
    DefaultShape shape = shapeFor(variant, device, workload.problem);
    const auto groupSizes = valuesToTry(shape.group, settings.group.has_value());
    const auto itemCounts = valuesToTry(settings.items.value_or(shape.items), settings.items.has_value());
    // If nothing fits, report why the first shape failed, since that is the one that the user would expect.
    std::string firstReason;
    for (const std::uint64_t groupSize : groupSizes) {
        for (const std::uint64_t items : itemCounts) {
            shape.group = groupSize;
            shape.items = items;
            try {
                return planWith(workload, device, variant, shape);
            } catch (const Unsupported& reason) {
                if (firstReason.empty()) {
                    firstReason = reason.what();
                }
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

/// Plans a kept tuning. Empty if it can no longer run, in which case `auto` makes its own choice.
std::optional<LaunchPlan> planTuned(BuiltInWorkload workload, const TunedChoice& choice,
                                    const DeviceInfo& device) {
    workload.dispatch = choice.dispatch;
    const Variant* variant = caseOf(workload.problem).findVariant(choice.variant);
    if (variant == nullptr) {
        return std::nullopt;
    }
    try {
        requireRunnable(workload, device);
        LaunchPlan plan = planVariant(workload, device, *variant);
        plan.isTuned = true;
        return plan;
    } catch (const Unsupported&) {
        return std::nullopt;
    }
}

/// Plans the kept tuning, if there is one and it can run. Otherwise plans the named variant or, for `auto`,
/// the first of the preferred variants that can run.
LaunchPlan planBestVariant(const BuiltInWorkload& workload, const DeviceInfo& device) {
    if (workload.tuned) {
        if (auto plan = planTuned(workload, *workload.tuned, device)) {
            return std::move(*plan);
        }
    }
    const BuiltInCase& builtInCase = caseOf(workload.problem);
    std::vector<std::string> names{workload.variant};
    if (workload.variantIsAutomatic) {
        names = builtInCase.preferredVariantsFor(workload.problem, device);
    }
    std::string lastReason;
    for (const std::string& name : names) {
        const Variant* variant = builtInCase.findVariant(name);
        if (variant == nullptr) {
            throw Unsupported("{} has no variant {}", builtInCase.name(), excerpt(name));
        }
        try {
            return planVariant(workload, device, *variant);
        } catch (const Unsupported& reason) {
            lastReason = reason.what();
        }
    }
    if (names.size() > 1) {
        throw Unsupported("no variant suits; even {}", lastReason);
    }
    throw Unsupported("{}", lastReason);
}

} // namespace

LaunchPlan planWorkload(const BuiltInWorkload& workload, const DeviceInfo& device) {
    requireRunnable(workload, device);
    LaunchPlan plan = planBestVariant(workload, device);
    requireMemory(plan, device);
    return plan;
}

} // namespace kernelscope
