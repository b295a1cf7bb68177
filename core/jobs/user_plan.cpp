#include "jobs/user_plan.hpp"

#include "base/limits.hpp"
#include "jobs/file/expression.hpp"
#include "plan/kernel_source.hpp"

#include <bit>
#include <cmath>
#include <ranges>

namespace kernelscope {
namespace {

using Role = PlannedBuffer::Role;

Number scalarOf(const Job& job, std::size_t index, const Expressions& expressions) {
    const JobArgument& argument = job.file->arguments[index];
    const Number value = expressions.valueOf(argument.amount);
    const bool fits = visitType(argument.type, [&]<typename T>(T) {
        const bool isInRange =
            value >= std::numeric_limits<T>::lowest() && value <= std::numeric_limits<T>::max();
        return std::is_integral_v<T> ? isInRange && value == std::floor(value)
                                     : isInRange || !std::isfinite(value);
    });
    if (!fits) {
        throw InputError(job.file->place(argument.amount.line), "the value is {}{}, which {} does not hold",
                         static_cast<double>(value), expressions.circumstances(), nameOf(argument.type));
    }
    return value;
}

std::uint64_t bufferCountOf(const Job& job, std::size_t index, const Expressions& expressions) {
    const JobArgument& argument = job.file->arguments[index];
    const HostArray* values = job.fileOf(index);
    const HostArray* expected = job.isCheck ? nullptr : job.expectOf(index);
    const std::uint64_t count = argument.amount.isGiven() ? expressions.countOf(argument.amount, "the count")
                                : values != nullptr       ? values->size()
                                                          : job.expectOf(index)->size();
    const auto refuse = [&](const LocatedText& file, const HostArray& array) {
        return InputError(job.file->place(file.line), "{} has {} values, and the count is {}{}", file.text,
                          array.size(), count, expressions.circumstances());
    };
    if (values != nullptr && values->size() < count) {
        throw refuse(argument.file, *values);
    }
    if (expected != nullptr && expected->size() != count) {
        throw refuse(argument.expect, *expected);
    }
    return count;
}

std::uint64_t totalOf(const LocatedText& setting, const Expressions& expressions, const JobFile& file) {
    const Number value = expressions.valueOf(setting);
    if (!(value >= 0 && value < 0x1p63L)) {
        throw InputError(file.place(setting.line), "it is {:g}{}; it must be from 0 to 2^63",
                         static_cast<double>(value), expressions.circumstances());
    }
    return static_cast<std::uint64_t>(std::round(value));
}

/// It divides the grid, so a kernel without a bounds check stays within its data.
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

Dispatch dispatchOf(const Job& job, const JobShape& shape, const DeviceInfo& device) {
    const Extent group = shape.group.value_or(automaticGroup(shape.grid, device));
    const Dispatch dispatch{
        {roundUp(shape.grid.x, group.x), roundUp(shape.grid.y, group.y), roundUp(shape.grid.z, group.z)},
        group};
    if (const auto refusal = dispatchRefusal(DispatchRequest::of(dispatch), device)) {
        throw Unsupported(job.file->place((shape.group ? job.file->group : job.file->grid).front().line),
                          "{}", *refusal);
    }
    return dispatch;
}

std::vector<Argument> addBuffers(const JobFile& file, const JobShape& shape, LaunchPlan& plan) {
    std::vector<Argument> arguments(file.arguments.size());
    const auto add = [&](std::size_t index, Role role) {
        plan.buffers.push_back(
            {fmt::format("buffer of {} on line {}", file.argumentName(index), file.arguments[index].line),
             role, file.arguments[index].type, shape.countOf(index)});
        return BufferId{plan.buffers.size() - 1};
    };
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        if (const JobArgument& argument = file.arguments[index]; argument.isOutput()) {
            arguments[index] = add(index, argument.isFilled() ? Role::InPlace : Role::Output);
        }
    }
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const JobArgument& argument = file.arguments[index];
        if (argument.kind == ArgumentKind::Input) {
            arguments[index] = add(index, Role::Input);
        } else if (argument.kind == ArgumentKind::InPlace) {
            const BufferId original = add(index, Role::Input);
            plan.buffers[std::get<BufferId>(arguments[index]).index].original = original;
        } else if (argument.kind == ArgumentKind::Local) {
            arguments[index] = LocalMemory{shape.countOf(index) * byteSize(argument.type)};
        } else if (argument.kind == ArgumentKind::Scalar) {
            arguments[index] = visitType(argument.type, [&]<typename T>(T) {
                const auto bytes =
                    std::bit_cast<std::array<std::byte, sizeof(T)>>(static_cast<T>(shape.amounts[index]));
                return Scalar{{bytes.begin(), bytes.end()}};
            });
        }
    }
    return arguments;
}

bool onlyShapesTheLaunch(const JobFile& file, const std::string& parameter) {
    const auto mentionsIt = [&](const LocatedText& setting) { return mentions(setting, parameter); };
    return (std::ranges::any_of(file.grid, mentionsIt) || std::ranges::any_of(file.group, mentionsIt)) &&
           std::ranges::none_of(file.arguments, [&](const JobArgument& argument) {
               return argument.kind != ArgumentKind::Local && mentionsIt(argument.amount);
           });
}

} // namespace

JobShape shapeOf(const Job& job) {
    const JobFile& file = *job.file;
    const Expressions expressions(file, job.problem);
    JobShape shape;
    for (const LocatedText& constraint : file.constraints) {
        if (expressions.valueOf(constraint) == 0) {
            shape.refusal =
                Diagnostic{"it breaks the constraint " + constraint.text, file.place(constraint.line)};
            return shape;
        }
    }
    shape.grid = expressions.extentOf(file.grid, "the grid");
    shape.group =
        file.group.empty() ? std::nullopt : std::optional(expressions.extentOf(file.group, "the group"));
    for (std::size_t index = 0; index < file.arguments.size(); ++index) {
        const JobArgument& argument = file.arguments[index];
        if (argument.kind == ArgumentKind::Scalar) {
            shape.amounts.push_back(scalarOf(job, index, expressions));
            continue;
        }
        shape.amounts.push_back(static_cast<Number>(bufferCountOf(job, index, expressions)));
        const std::uint64_t passes = (argument.isFilled() ? 1 : 0) + (argument.isOutput() ? 1 : 0);
        shape.bytes += passes * shape.countOf(index) * byteSize(argument.type);
    }
    shape.bytes = file.bytes.isGiven() ? totalOf(file.bytes, expressions, file) : shape.bytes;
    shape.flops = file.flops.isGiven() ? std::optional(totalOf(file.flops, expressions, file)) : std::nullopt;
    return shape;
}

LaunchPlan planJobFile(const Job& job, const DeviceInfo& device) {
    const JobShape shape = shapeOf(job);
    if (shape.refusal) {
        throw Unsupported(*shape.refusal);
    }
    LaunchPlan plan{.variant = job.variant,
                    .dispatch = dispatchOf(job, shape, device),
                    .ownsWholeOutputs = true,
                    .tolerance = job.file->tolerance};
    plan.buildOptions =
        trimmed(fmt::format("{} -cl-kernel-arg-info{}", job.file->options.text,
                            device.hasExtension("cl_nv_compiler_options") ? " -cl-nv-verbose" : ""));
    for (const auto& [name, value] : job.problem.parameters) {
        plan.source += fmt::format("#define {} {}\n", name, value);
    }
    plan.source += expandIncludes(*job.source);
    plan.steps.emplace_back(Launch{job.variant, plan.dispatch.grid, addBuffers(*job.file, shape, plan)});

    const std::uint64_t outputSize = plan.buffers.empty() ? 0 : plan.buffers.front().size;
    const std::uint64_t each = outputSize % shape.grid.volume() == 0 ? outputSize / shape.grid.volume() : 0;
    plan.groupSpan = !plan.dispatch.is3d() || (each == 1 && shape.grid.x == plan.dispatch.grid.x)
                         ? each * plan.dispatch.group.x
                         : 0;
    return plan;
}

Job referenceJobOf(const Job& job) {
    JobFile file = *job.file;
    const bool hasOwnLaunch = !file.referenceGrid.empty();
    std::vector<JobParameter> choices;
    for (const JobParameter& parameter : file.parameters) {
        const bool isFree = !hasOwnLaunch && onlyShapesTheLaunch(file, parameter.name);
        choices.push_back({parameter.name, isFree ? parameter.declared
                                                  : std::vector{job.problem.parameters.at(parameter.name)}});
    }
    if (hasOwnLaunch) {
        file.grid = file.referenceGrid;
        file.group = file.referenceGroup;
    }
    Job reference = job;
    reference.variant = file.reference.text;
    reference.file = std::make_shared<JobFile>(std::move(file));
    for (const Parameters& combination : combinationsOf(choices)) {
        reference.problem.parameters = combination;
        if (!shapeOf(reference).refusal) {
            return reference;
        }
    }
    reference.problem.parameters = job.problem.parameters;
    return reference;
}

std::uint64_t countCombinations(const std::vector<JobParameter>& parameters) {
    std::uint64_t count = 1;
    for (const JobParameter& parameter : parameters) {
        count = saturatingProduct(count, parameter.values.size());
    }
    requireFewEnoughJobs(count);
    return count;
}

std::vector<Parameters> combinationsOf(const std::vector<JobParameter>& parameters) {
    std::vector<Parameters> combinations(countCombinations(parameters));
    for (std::size_t index = 0; index < combinations.size(); ++index) {
        std::size_t rest = index;
        for (const JobParameter& parameter : parameters | std::views::reverse) {
            combinations[index][parameter.name] = parameter.values[rest % parameter.values.size()];
            rest /= parameter.values.size();
        }
    }
    return combinations;
}

} // namespace kernelscope
