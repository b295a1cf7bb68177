#include "jobs/file/job_file.hpp"

#include <algorithm>

namespace kernelscope {
namespace {

std::optional<std::string> misfitOf(const JobArgument& argument,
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

std::optional<ElementType> KernelSignature::Parameter::elementType() const {
    const std::string base = typeName.substr(0, typeName.find_first_of("*0123456789"));
    const auto* found =
        std::ranges::find(allElementTypes, base, [](ElementType type) { return openclName(type); });
    return found == allElementTypes.end() ? std::nullopt : std::optional(*found);
}

std::string KernelSignature::Parameter::declaration() const {
    return fmt::format("{}{}{} {}", space == AddressSpace::Private ? "" : nameOf(space) + ' ',
                       isConst && space == AddressSpace::Global ? "const " : "", typeName, name);
}

JobFile draftJob(const KernelSignature& kernel, const std::string& sourceName) {
    JobFile job{
        .name = kernel.name + ".toml", .source = {sourceName}, .kernel = {kernel.name}, .grid = {{"n"}}};
    const bool marksInputs = std::ranges::any_of(kernel.parameters, &KernelSignature::Parameter::isConst);
    JobArgument* lastBuffer = nullptr;
    job.arguments.reserve(kernel.parameters.size());
    for (const KernelSignature::Parameter& parameter : kernel.parameters) {
        JobArgument& argument = job.arguments.emplace_back(parameter.name);
        argument.type = parameter.elementType().value_or(ElementType::F32);
        const auto digits = parameter.typeName.find_first_of("0123456789");
        const bool isVector = parameter.elementType() && digits != std::string::npos;
        const std::string width =
            isVector ? " * " + parameter.typeName.substr(digits, parameter.typeName.find('*') - digits) : "";
        if (parameter.space == AddressSpace::Private) {
            argument.amount = {isFloat(argument.type) ? "2" : "n"};
        } else if (parameter.space == AddressSpace::Local) {
            argument.kind = ArgumentKind::Local;
            argument.amount = {"256" + width};
        } else {
            argument.kind = marksInputs && !parameter.isConst ? ArgumentKind::Output : ArgumentKind::Input;
            argument.amount = {"n" + width};
            lastBuffer = &argument;
        }
    }
    // Without const, the last buffer is the likeliest to be written, and it may be read as well.
    if (!marksInputs && lastBuffer != nullptr) {
        lastBuffer->kind = ArgumentKind::InPlace;
    }
    return job;
}

void requireMatchingArguments(const JobFile& job, const KernelSignature& kernel) {
    if (job.arguments.size() != kernel.parameters.size()) {
        std::vector<std::string> declarations;
        std::ranges::transform(kernel.parameters, std::back_inserter(declarations),
                               &KernelSignature::Parameter::declaration);
        const std::size_t odd = std::min(kernel.parameters.size() + 1, job.arguments.size());
        throw InputError(job.place(odd > 0 ? job.arguments[odd - 1].line : job.kernel.line),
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
