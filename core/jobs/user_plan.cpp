#include "jobs/user_plan.hpp"

#include "jobs/argument_fit.hpp"
#include "plan/device_limits.hpp"
#include "plan/kernel_source.hpp"

namespace kernelscope {
namespace {

using Role = PlannedBuffer::Role;

/// Picks a work-group size that divides the grid, so that a kernel without a bounds check stays in bounds.
/// Each axis in turn gets the largest divisor that still fits. `kernelLimit` is the kernel's largest group.
Extent automaticGroup(const Extent& grid, const DeviceInfo& device, std::uint64_t kernelLimit) {
    constexpr std::uint64_t mostItems = 256;
    // The factor by which the group may still grow.
    std::uint64_t capacity = std::min({device.maxGroupSize, kernelLimit, mostItems});
    std::array<std::uint64_t, 3> group{};
    for (std::size_t axis = 0; axis < group.size(); ++axis) {
        group.at(axis) = std::min(capacity, device.maxGroupExtent.axes().at(axis));
        if (axis == 0 && grid.y * grid.z > 1) {
            group[0] = std::min<std::uint64_t>(group[0], 32); // This leaves room for the other axes.
        }
        while (grid.axes().at(axis) % group.at(axis) != 0) {
            --group.at(axis);
        }
        capacity /= group.at(axis);
    }
    return {group[0], group[1], group[2]};
}

/// Chooses the launch's group, and rounds its grid up to whole groups. Throws Unsupported if the kernel or
/// the device cannot take them.
Dispatch dispatchOf(const UserProgram& program, const UserLaunch& launch, const KernelSignature& kernel,
                    const DeviceInfo& device) {
    const SourceLine place = program.place(launch.dispatchLine);
    const Extent& grid = launch.grid;
    Extent group;
    if (launch.group) {
        group = *launch.group;
    } else if (kernel.requiredGroup) {
        group = *kernel.requiredGroup;
    } else {
        group = automaticGroup(grid, device, std::max<std::uint64_t>(kernel.maxGroupSize, 1));
    }
    if (kernel.requiredGroup && group != kernel.requiredGroup) {
        throw Unsupported(place, "{} requires a group of {} (reqd_work_group_size), not {}", kernel.name,
                          formatExtent(kernel.requiredGroup), formatExtent(group));
    }
    const Dispatch dispatch{{roundUp(grid.x, group.x), roundUp(grid.y, group.y), roundUp(grid.z, group.z)},
                            group};
    if (const auto refusal = dispatchRefusal(DispatchSettings::of(dispatch), device)) {
        throw Unsupported(place, "{}", *refusal);
    }
    return dispatch;
}

/// How validation treats the buffer. It has a `filling` if it starts with any defined values, be they
/// generated, zeros or from a file, and otherwise starts as garbage. InPlace is an output that has starting
/// values.
Role plannedRoleOf(const UserBuffer& buffer) {
    if (buffer.role == BufferRole::Output) {
        return buffer.filling ? Role::InPlace : Role::Output;
    }
    if (buffer.role == BufferRole::Input && buffer.filling) {
        // An input that the user's kernel should not write, but might.
        return Role::Watched;
    }
    return Role::Scratch;
}

void addBuffers(const UserWorkload& workload, const DeviceInfo& device, LaunchPlan& plan) {
    std::vector<PlannedBuffer> originals;
    for (const UserBuffer& buffer : workload.buffers) {
        requireUsable(device, buffer.type);
        if (buffer.image && !device.hasImages) {
            throw Unsupported("the device has no images");
        }
        PlannedBuffer planned{.name = buffer.title,
                              .role = plannedRoleOf(buffer),
                              .type = buffer.type,
                              .size = buffer.count(),
                              .tolerance = workload.program->toleranceOf(buffer, buffer.type),
                              .shape = buffer.shape,
                              .image = buffer.image};
        // A filled buffer that launches are meant to write is restored before a run, from an "original": a
        // further buffer that holds its starting values.
        if (buffer.filling && planned.role != Role::Watched) {
            planned.original = BufferId{workload.buffers.size() + originals.size()};
            originals.push_back({planned.name, Role::Input, planned.type, planned.size});
        }
        plan.buffers.push_back(std::move(planned));
    }
    plan.buffers.insert(plan.buffers.end(), originals.begin(), originals.end());
}

/// Gives a buffer of structs its fields, so that each is compared as its own type. The data file's
/// description of the struct takes precedence over the compiler's.
void addFields(const UserWorkload& workload, std::size_t index, const RecordLayout& compiled,
               LaunchPlan& plan) {
    const UserBuffer& buffer = workload.buffers[index];
    const RecordLayout& record = buffer.record.fields.empty() ? compiled : buffer.record;
    const auto isOfBuffersType = [&](const RecordField& field) { return field.type == buffer.type; };
    const bool isPlain = std::ranges::all_of(record.fields, isOfBuffersType) &&
                         record.fields.size() * byteSize(buffer.type) == record.bytes;
    PlannedBuffer& planned = plan.buffers[index];
    // Fields are not needed if the record is only a run of the buffer's own type, or if an earlier argument
    // has added them.
    if (record.fields.empty() || isPlain || !planned.fields.empty()) {
        return;
    }
    const bool holdsWholeRecords =
        planned.bytes() % record.bytes == 0 && record.bytes % byteSize(buffer.type) == 0;
    if (!holdsWholeRecords) {
        return;
    }
    for (const RecordField& field : record.fields) {
        planned.fields.push_back({field.name, field.type, field.offset, record.bytes,
                                  workload.program->toleranceOf(buffer, field.type)});
    }
}

/// Calls addFields() for each buffer of the launch, with the struct that the kernel's parameter points to.
void addFieldsOfArguments(const UserWorkload& workload, const UserLaunch& launch,
                          const KernelSignature& kernel, LaunchPlan& plan) {
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        if (const auto* use = std::get_if<BufferUse>(&launch.arguments[index].value)) {
            const TypeFacts& type = kernel.parameters[index].type;
            addFields(workload, use->buffer, {type.bytes, type.fields}, plan);
        }
    }
}

/// If the grid was rounded up, prepares the hint that is shown should the output turn out wrong.
void noteRoundedGrid(const UserLaunch& launch, const Dispatch& dispatch, LaunchPlan& plan) {
    if (plan.mismatchHint.empty() && dispatch.grid != launch.grid) {
        plan.mismatchHint =
            fmt::format("the grid of {} was rounded up from {} to {} to make whole groups, so "
                        "the kernel must check its ids against the size",
                        launch.kernel.text, formatExtent(launch.grid), formatExtent(dispatch.grid));
    }
}

void swapBuffers(const std::array<std::size_t, 2>& swapped, Launch& launch) {
    for (Argument& argument : launch.arguments) {
        auto* use = std::get_if<BufferUse>(&argument);
        if (use == nullptr) {
            continue;
        }
        if (use->buffer == swapped[0]) {
            use->buffer = swapped[1];
        } else if (use->buffer == swapped[1]) {
            use->buffer = swapped[0];
        }
    }
}

/// Adds the launch as often as it repeats, and exchanges its swapped buffers after each time.
void addRepeats(const UserLaunch& asked, Launch launch, LaunchPlan& plan) {
    for (std::uint64_t repeat = 0; repeat < asked.repeat; ++repeat) {
        plan.steps.emplace_back(launch);
        if (asked.swapped) {
            swapBuffers(*asked.swapped, launch);
        }
    }
}

/// A guess at how many consecutive elements of the first output one work-group writes, or 0 if unknown. The
/// map of an output's wrong elements uses it. It needs a grid that divides that output evenly. The outputs
/// are the first of the buffers.
std::uint64_t groupSpanOf(const LaunchPlan& plan, const Extent& askedGrid) {
    if (plan.buffers.empty() || plan.buffers.front().size % askedGrid.volume() != 0) {
        return 0;
    }
    const std::uint64_t elementsPerItem = plan.buffers.front().size / askedGrid.volume();
    const bool writesNeighbours =
        !plan.dispatch.is3d() || (elementsPerItem == 1 && askedGrid.x == plan.dispatch.grid.x);
    if (!writesNeighbours) {
        return 0;
    }
    return elementsPerItem * plan.dispatch.group.x;
}

void addSource(const UserWorkload& workload, const DeviceInfo& device, LaunchPlan& plan) {
    const UserProgram& program = *workload.program;
    CompilerInput input = compilerInputOf(program.source);
    // Each of the job file's parameters becomes a define, ahead of the source.
    plan.source = definesOf(asCompiled(workload.point.parameters, program)) + input.text;
    plan.includes = std::move(input.includes);
    // -cl-kernel-arg-info makes the driver report the kernels' parameters, and the verbose option adds their
    // use of registers and memory to the build log.
    plan.buildOptions =
        trimmed(fmt::format("{} -cl-kernel-arg-info {}", program.buildOptions, device.verboseOption));
}

} // namespace

Parameters asCompiled(Parameters parameters, const UserProgram& program) {
    for (const std::string& name : program.typeParameters) {
        if (const auto type = findEnum<ElementType>(parameters[name])) {
            parameters[name] = program.source.language().typeName(*type, 1);
        }
    }
    return parameters;
}

LaunchPlan planWorkload(const UserWorkload& workload, const DeviceInfo& device,
                        std::span<const KernelSignature> kernels) {
    requireUsable(device, workload.type);
    // A workload has a refusal if its sizes and parameters break one of the job file's constraints.
    if (workload.refusal) {
        throw Unsupported(*workload.refusal);
    }
    LaunchPlan plan{fmt::to_string(fmt::join(workload.kernelNames(), "+"))};
    // A user's kernel may write anywhere in its outputs.
    plan.ownsWholeOutputs = true;
    addBuffers(workload, device, plan);
    // This stands in for a kernel that has not been built yet.
    const KernelSignature unknown{.maxGroupSize = device.maxGroupSize};
    // The workload's loops are `while` loops: stretches of launches that repeat for as long as they set a
    // buffer of one element, the flag. This is the loop that the current launch is in, or else the next one.
    auto loop = workload.loops.begin();
    for (std::size_t index = 0; index < workload.launches.size(); ++index) {
        const UserLaunch& launch = workload.launches[index];
        const auto found = std::ranges::find(kernels, launch.kernel.text, &KernelSignature::name);
        std::vector<Argument> arguments;
        if (found != kernels.end()) {
            arguments = fitArguments(workload, launch, *found, device);
            addFieldsOfArguments(workload, launch, *found, plan);
        }
        const Dispatch dispatch =
            dispatchOf(*workload.program, launch, found != kernels.end() ? *found : unknown, device);
        if (index == 0) {
            plan.dispatch = dispatch;
        }
        noteRoundedGrid(launch, dispatch, plan);
        if (loop != workload.loops.end() && index == loop->firstLaunch) {
            plan.loops.push_back(
                {.first = plan.steps.size(), .flag = {loop->flag}, .mostRounds = loop->mostRounds});
            // Each round starts with the flag at zero, and the launches raise it to ask for another round.
            plan.steps.emplace_back(Clear{{loop->flag}});
        }
        addRepeats(
            launch,
            {launch.kernel.text, dispatch.grid, arguments, dispatch.group, launch.offset, launch.dimensions},
            plan);
        if (loop != workload.loops.end() && index + 1 == loop->firstLaunch + loop->launchCount) {
            plan.loops.back().last = plan.steps.size() - 1;
            ++loop;
        }
    }
    if (workload.launches.size() == 1) {
        plan.groupSpan = groupSpanOf(plan, workload.launches.front().grid);
    }
    addSource(workload, device, plan);
    requireMemory(plan, device);
    return plan;
}

} // namespace kernelscope
