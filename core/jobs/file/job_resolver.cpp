#include "jobs/file/job_resolver.hpp"

#include "jobs/file/combinations.hpp"
#include "jobs/file/expression.hpp"

namespace kernelscope {
namespace {

std::string inputLabelOf(const JobFile& file) {
    std::vector<std::string> inputs;
    for (const JobArgument& argument : file.arguments) {
        const std::string input = argument.file.isGiven() ? argument.file.text : argument.data.text;
        if (argument.isFilled() && std::ranges::count(inputs, input) == 0) {
            inputs.push_back(input);
        }
    }
    return inputs.empty() ? "none" : fmt::to_string(fmt::join(inputs, " "));
}

UserProgram programOf(const JobFile& file, CustomSource source) {
    UserProgram program{.jobName = file.name,
                        .source = std::move(source),
                        .buildOptions = file.options.text,
                        .tolerance = file.tolerance,
                        .inputLabel = inputLabelOf(file),
                        .statesFlops = file.flops.isGiven()};
    for (const JobArgument& argument : file.arguments) {
        const auto range = argument.range.empty()
                               ? std::nullopt
                               : std::optional(Interval{argument.range[0], argument.range[1]});
        program.arguments.push_back({argument, {findEnum<DataKind>(argument.data.text), range}});
    }
    return program;
}

bool onlyShapesTheLaunch(const JobFile& file, const std::string& parameter) {
    const auto mentionsIt = [&](const LocatedText& expression) { return mentions(expression, parameter); };
    return (std::ranges::any_of(file.grid, mentionsIt) || std::ranges::any_of(file.group, mentionsIt)) &&
           std::ranges::none_of(file.arguments, [&](const JobArgument& argument) {
               return argument.kind != ArgumentKind::Local && mentionsIt(argument.amount);
           });
}

/// The default for the bytes moved. Inputs and outputs count once, and in-place buffers twice.
std::uint64_t bytesOfBuffers(const UserWorkload& workload) {
    std::uint64_t bytes = 0;
    for (std::size_t index = 0; const UserArgument& argument : workload.program->arguments) {
        const std::uint64_t passes = (argument.isFilled() ? 1 : 0) + (argument.isOutput() ? 1 : 0);
        bytes += passes * workload.countOf(index++) * byteSize(argument.type);
    }
    return bytes;
}

} // namespace

JobResolver::JobResolver(const JobFile& file, CustomSource source, std::vector<ArgumentArrays> arrays,
                         std::uint64_t seed, Purpose purpose)
    : file_(file), program_(std::make_shared<UserProgram>(programOf(file, std::move(source)))),
      arrays_(std::move(arrays)), seed_(seed), comparesOutputs_(purpose != Purpose::Check) {
    for (const JobParameter& parameter : file.parameters) {
        if (file.referenceGrid.empty() && onlyShapesTheLaunch(file, parameter.name)) {
            freeForReference_.push_back({parameter.name, parameter.declared});
        }
    }
}

UserWorkload JobResolver::resolve(std::uint64_t size, const Parameters& parameters) {
    const Expressions expressions(file_, size, parameters);
    UserWorkload workload{
        program_, arrays_, size, seed_, UserLaunch{file_.kernel, parameters}, brokenConstraint(expressions)};
    if (workload.refusal) {
        return workload;
    }
    workload.launch = launchOf(file_.kernel, file_.grid, file_.group, expressions);
    workload.bytes = file_.bytes.isGiven() ? expressions.totalOf(file_.bytes) : bytesOfBuffers(workload);
    if (file_.flops.isGiven()) {
        workload.flops = expressions.totalOf(file_.flops);
    }
    if (file_.reference.isGiven() && comparesOutputs_) {
        workload.reference = referenceFor(size, parameters);
    }
    return workload;
}

std::optional<Diagnostic> JobResolver::brokenConstraint(const Expressions& expressions) const {
    for (const LocatedText& constraint : file_.constraints) {
        if (expressions.valueOf(constraint) == 0) {
            return Diagnostic{"it breaks the constraint " + constraint.text, file_.place(constraint.line)};
        }
    }
    return std::nullopt;
}

UserLaunch JobResolver::launchOf(const LocatedText& kernel, const std::vector<LocatedText>& grid,
                                 const std::vector<LocatedText>& group,
                                 const Expressions& expressions) const {
    UserLaunch launch{.kernel = kernel,
                      .parameters = expressions.parameters(),
                      .grid = expressions.extentOf(grid, "the grid"),
                      .dispatchLine = (group.empty() ? grid : group).front().line};
    if (!group.empty()) {
        launch.group = expressions.extentOf(group, "the group");
    }
    for (std::size_t index = 0; index < file_.arguments.size(); ++index) {
        const JobArgument& argument = file_.arguments[index];
        launch.arguments.push_back(argument.kind == ArgumentKind::Scalar
                                       ? expressions.scalarOf(argument.amount, argument.type)
                                       : ArgumentValue{.count = bufferCountOf(index, expressions)});
    }
    return launch;
}

std::uint64_t JobResolver::bufferCountOf(std::size_t index, const Expressions& expressions) const {
    const JobArgument& argument = file_.arguments[index];
    const auto& [values, expected] = arrays_.at(index);
    const std::uint64_t count = argument.amount.isGiven() ? expressions.countOf(argument.amount, "the count")
                                                          : (values ? values : expected)->size();
    const auto wrongLength = [&](const LocatedText& file, const HostArray& array) {
        return InputError(file_.place(file.line), "{} has {} values, and the count is {}{}", file.text,
                          array.size(), count, expressions.circumstances());
    };
    if (values && values->size() < count) {
        throw wrongLength(argument.file, *values);
    }
    if (expected && comparesOutputs_ && expected->size() != count) {
        throw wrongLength(argument.expect, *expected);
    }
    return count;
}

std::shared_ptr<const UserLaunch> JobResolver::referenceWith(const Expressions& expressions) const {
    const bool hasOwnLaunch = !file_.referenceGrid.empty();
    return std::make_shared<UserLaunch>(
        launchOf(file_.reference, hasOwnLaunch ? file_.referenceGrid : file_.grid,
                 hasOwnLaunch ? file_.referenceGroup : file_.group, expressions));
}

// For the reference, parameters that affect only the grid or work-group size take the first declared values
// that meet the constraints. A simple reference kernel then covers all the data, and a whole sweep can share
// its output.
std::shared_ptr<const UserLaunch> JobResolver::referenceFor(std::uint64_t size,
                                                            const Parameters& parameters) {
    Parameters fixed = parameters;
    for (const JobParameter& parameter : freeForReference_) {
        fixed.erase(parameter.name);
    }
    const auto [entry, isNew] = references_.try_emplace({size, fixed});
    std::shared_ptr<const UserLaunch>& reference = entry->second;
    const std::uint64_t combinations = isNew ? countCombinations(freeForReference_) : 0;
    for (std::uint64_t number = 0; number < combinations && !reference; ++number) {
        Parameters values = combinationAt(freeForReference_, number);
        values.insert(fixed.begin(), fixed.end());
        if (const Expressions expressions(file_, size, values); !brokenConstraint(expressions)) {
            reference = referenceWith(expressions);
        }
    }
    return reference ? reference : referenceWith(Expressions(file_, size, parameters));
}

} // namespace kernelscope
