#include "jobs/file/draft.hpp"

#include "plan/kernel_source.hpp"

#include <algorithm>

namespace kernelscope {

JobFile draftJob(const KernelSignature& kernel, const std::string& sourceName) {
    JobFile job{
        .name = kernel.name + ".toml", .source = {sourceName}, .kernel = {kernel.name}, .grid = {{"n"}}};
    const bool marksInputs = std::ranges::any_of(kernel.parameters, &KernelSignature::Parameter::isConst);
    JobArgument* lastBuffer = nullptr;
    job.arguments.reserve(kernel.parameters.size());
    for (const KernelSignature::Parameter& parameter : kernel.parameters) {
        JobArgument& argument = job.arguments.emplace_back();
        argument.name = parameter.name;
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
    // If no buffer is const, guess that the kernel writes the last one, and that it may also read it.
    if (!marksInputs && lastBuffer != nullptr) {
        lastBuffer->kind = ArgumentKind::InPlace;
    }
    return job;
}

std::string sourceWithFirstValues(const CustomSource& source, const std::vector<JobParameter>& parameters) {
    std::string defines;
    for (const JobParameter& parameter : parameters) {
        defines += fmt::format("#define {} {}\n", parameter.name, parameter.values.front());
    }
    return defines + expandIncludes(source);
}

} // namespace kernelscope
