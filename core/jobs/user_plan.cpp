#include "jobs/user_plan.hpp"

#include "plan/device_limits.hpp"
#include "plan/kernel_source.hpp"

namespace kernelscope {
namespace {

using Role = PlannedBuffer::Role;

/// Picks a work-group size that divides the grid, so that a kernel without a bounds check stays in bounds.
Extent automaticGroup(const Extent& grid, const DeviceInfo& device) {
    std::uint64_t room = std::min<std::uint64_t>(device.maxGroupSize, 256);
    std::array<std::uint64_t, 3> group{};
    for (std::size_t axis = 0; axis < group.size(); ++axis) {
        const bool leavesRoom = axis == 0 && grid.y * grid.z > 1;
        group.at(axis) = std::min(leavesRoom ? std::min<std::uint64_t>(room, 32) : room,
                                  device.maxGroupExtent.axes().at(axis));
        while (grid.axes().at(axis) % group.at(axis) != 0) {
            --group.at(axis);
        }
        room /= group.at(axis);
    }
    return {group[0], group[1], group[2]};
}

Dispatch dispatchOf(const UserWorkload& workload, const DeviceInfo& device) {
    const Extent& grid = workload.launch.grid;
    const Extent group = workload.launch.group.value_or(automaticGroup(grid, device));
    const Dispatch dispatch{{roundUp(grid.x, group.x), roundUp(grid.y, group.y), roundUp(grid.z, group.z)},
                            group};
    if (const auto refusal = dispatchRefusal(DispatchRequest::of(dispatch), device)) {
        throw Unsupported(workload.program->place(workload.launch.dispatchLine), "{}", *refusal);
    }
    return dispatch;
}

/// A user's kernel may reorder and fuse operations, so its floats are never expected to be exact.
Tolerance toleranceOf(const UserProgram& program, ElementType type) {
    return program.tolerance.value_or(Tolerance{type == ElementType::F64 ? 1e-12 : 1e-5});
}

/// Adds the buffers to `plan`, and returns the kernel's arguments.
std::vector<Argument> addBuffers(const UserWorkload& workload, LaunchPlan& plan) {
    const UserProgram& program = *workload.program;
    std::vector<Argument> arguments(program.arguments.size());
    const auto add = [&](std::size_t index, Role role) {
        const UserArgument& argument = program.arguments[index];
        plan.buffers.push_back(
            {.name = fmt::format("buffer of {} on line {}", program.argumentName(index), argument.line),
             .role = role,
             .type = argument.type,
             .size = workload.countOf(index),
             .tolerance = toleranceOf(program, argument.type)});
        return BufferId{plan.buffers.size() - 1};
    };
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        if (const UserArgument& argument = program.arguments[index]; argument.isOutput()) {
            arguments[index] = add(index, argument.isFilled() ? Role::InPlace : Role::Output);
        }
    }
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const UserArgument& argument = program.arguments[index];
        if (argument.kind == ArgumentKind::Input) {
            arguments[index] = add(index, Role::Input);
        } else if (argument.kind == ArgumentKind::InPlace) {
            const BufferId original = add(index, Role::Input);
            plan.buffers[std::get<BufferId>(arguments[index]).index].original = original;
        } else if (argument.kind == ArgumentKind::Local) {
            arguments[index] = LocalMemory{workload.countOf(index) * byteSize(argument.type)};
        } else if (argument.kind == ArgumentKind::Scalar) {
            const auto bytes =
                std::span(workload.launch.arguments.at(index).scalar).first(byteSize(argument.type));
            arguments[index] = Scalar{{bytes.begin(), bytes.end()}};
        }
    }
    return arguments;
}

/// A guess at LaunchPlan::groupSpan, for a grid that divides the first output evenly.
std::uint64_t groupSpanOf(const LaunchPlan& plan, const Extent& askedGrid) {
    const std::uint64_t outputSize = plan.buffers.empty() ? 0 : plan.buffers.front().size;
    const std::uint64_t each = outputSize % askedGrid.volume() == 0 ? outputSize / askedGrid.volume() : 0;
    const bool writesRuns = !plan.dispatch.is3d() || (each == 1 && askedGrid.x == plan.dispatch.grid.x);
    return writesRuns ? each * plan.dispatch.group.x : 0;
}

} // namespace

LaunchPlan planWorkload(const UserWorkload& workload, const DeviceInfo& device) {
    const UserProgram& program = *workload.program;
    const UserLaunch& launch = workload.launch;
    requireUsable(device, program.mainType());
    if (workload.refusal) {
        throw Unsupported(*workload.refusal);
    }
    LaunchPlan plan{
        .variant = launch.kernel.text, .dispatch = dispatchOf(workload, device), .ownsWholeOutputs = true};
    plan.buildOptions =
        trimmed(fmt::format("{} -cl-kernel-arg-info{}", program.buildOptions,
                            device.hasExtension("cl_nv_compiler_options") ? " -cl-nv-verbose" : ""));
    for (const auto& [name, value] : launch.parameters) {
        plan.source += fmt::format("#define {} {}\n", name, value);
    }
    plan.source += expandIncludes(program.source);
    plan.steps.emplace_back(Launch{launch.kernel.text, plan.dispatch.grid, addBuffers(workload, plan)});
    plan.groupSpan = groupSpanOf(plan, launch.grid);
    requireMemory(plan, device);
    return plan;
}

} // namespace kernelscope
