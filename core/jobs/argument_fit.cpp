#include "jobs/argument_fit.hpp"

namespace kernelscope {
namespace {

std::optional<std::string> misfitOf(const UserArgument& argument,
                                    const KernelSignature::Parameter& parameter) {
    const bool isPointer = parameter.typeName.ends_with('*');
    const auto type = parameter.elementType();
    if (parameter.typeName.starts_with("image") || parameter.typeName == "sampler_t" ||
        (!isPointer && type && parameter.typeName != openclName(*type))) {
        return "job files have no images, samplers or vector values";
    }
    if (!isPointer && argument.kind != ArgumentKind::Scalar) {
        return "give it a value, and no count";
    }
    if (isPointer && argument.kind == ArgumentKind::Scalar) {
        return "give it a count, and no value";
    }
    if ((parameter.space == AddressSpace::Local) != (argument.kind == ArgumentKind::Local)) {
        return argument.kind == ArgumentKind::Local ? "take out local = true" : "add local = true";
    }
    if (type && withoutSign(*type) != withoutSign(argument.type)) {
        return fmt::format("its type must be {}, not {}", nameOf(*type), nameOf(argument.type));
    }
    if (argument.isOutput() && parameter.isConst) {
        return "the kernel cannot write it, so it is no output";
    }
    return std::nullopt;
}

} // namespace

void requireMatchingArguments(const UserWorkload& workload, const KernelSignature& kernel) {
    const UserProgram& job = *workload.program;
    if (job.arguments.size() != kernel.parameters.size()) {
        std::vector<std::string> declarations;
        std::ranges::transform(kernel.parameters, std::back_inserter(declarations),
                               &KernelSignature::Parameter::declaration);
        const std::size_t odd = std::min(kernel.parameters.size() + 1, job.arguments.size());
        throw InputError(job.place(odd > 0 ? job.arguments[odd - 1].line : workload.launch.kernel.line),
                         "the job has {} arguments, and the kernel takes {}: {}({})", job.arguments.size(),
                         kernel.parameters.size(), kernel.name, fmt::join(declarations, ", "));
    }
    for (std::size_t index = 0; index < job.arguments.size(); ++index) {
        if (const auto misfit = misfitOf(job.arguments[index], kernel.parameters[index])) {
            throw InputError(job.place(job.arguments[index].line), "argument {} of {} is `{}`: {}", index + 1,
                             kernel.name, kernel.parameters[index].declaration(), *misfit);
        }
    }
}

} // namespace kernelscope
