// Connects a job file to the data-flow analysis in jobs/data_flow.hpp, which follows values through the text
// of the sources without compiling them.
#include "jobs/file/job_flow.hpp"

#include "jobs/data_flow.hpp"
#include "plan/kernel_source.hpp"

#include <numeric>

namespace kernelscope {
namespace {

/// The texts that the compiler reads, and a #define for each -D option and each value of a parameter.
std::vector<std::string> textsToCompile(const CustomSource& source, const JobFile& file,
                                        const JobInputs& inputs) {
    std::string defines;
    for (std::string option : split(inputs.driverOptions, ' ')) {
        if (option.starts_with("-D")) {
            if (const std::size_t equals = option.find('='); equals != std::string::npos) {
                option[equals] = ' ';
            }
            defines += fmt::format("#define {}\n", option.substr(2));
        }
    }
    for (const JobAxis& parameter : file.parameters) {
        for (const std::string& value : parameter.values) {
            // A word may name a buffer or a function, so the analysis must see it. A number cannot change
            // where values flow, so it gets no #define.
            if (!parseNumber(value)) {
                defines += fmt::format("#define {} {}\n", parameter.name, value);
            }
        }
    }
    const CompilerInput input = compilerInputOf(source);
    std::vector<std::string> texts{defines, input.text};
    for (const auto& [path, text] : input.includes.texts) {
        texts.push_back(text);
    }
    return texts;
}

/// The analysis treats buffers that swaps exchange as one. For each buffer, this gives the position that
/// stands for it: the lowest among the buffers that it may trade places with, itself included.
std::vector<std::size_t> representativePositions(const JobFile& file) {
    std::vector<std::size_t> positions(file.buffers.size());
    std::iota(positions.begin(), positions.end(), 0);
    // A swap names two buffers that trade places between launches, or is empty. The file's reader has refused
    // unknown names, so here and below the 0 of value_or() is never used.
    const auto join = [&](const std::vector<LocatedText>& swap) {
        if (!swap.empty()) {
            const std::size_t one = positions[file.findBuffer(swap[0].text).value_or(0)];
            const std::size_t other = positions[file.findBuffer(swap[1].text).value_or(0)];
            std::ranges::replace(positions, std::max(one, other), std::min(one, other));
        }
    };
    for (const JobLaunch& launch : file.launches) {
        join(launch.swap);
    }
    for (const JobLoop& loop : file.loops) {
        join(loop.swap);
    }
    return positions;
}

/// The source that has the reference kernel. It is a separate one if the job names its file, or if the user
/// has replaced the job's source.
const CustomSource& sourceOfReference(const JobInputs& inputs) {
    if (inputs.referenceSource) {
        return *inputs.referenceSource;
    }
    return inputs.source;
}

} // namespace

std::vector<Influence> influencesOf(const JobFile& file, const JobInputs& inputs) {
    const std::vector<std::size_t> positions = representativePositions(file);
    // Describe each launch by its kernel and, for each argument, the buffer that it passes, if any.
    std::vector<KernelCall> calls;
    for (const JobLaunch& launch : file.launches) {
        KernelCall& call = calls.emplace_back(KernelCall{launch.kernel.text});
        for (const JobArgument& argument : launch.arguments) {
            std::optional<std::size_t>& buffer = call.buffers.emplace_back();
            if (argument.kind == JobArgument::Kind::Buffer) {
                buffer = positions[file.findBuffer(argument.text).value_or(0)];
            }
        }
    }
    // A loop's flag is the buffer that its `while` names. Its value decides whether the host repeats the
    // loop.
    std::vector<std::size_t> flags;
    for (const JobLoop& loop : file.loops) {
        if (const auto flag = file.findBuffer(loop.flag.text)) {
            flags.push_back(positions[*flag]);
        }
    }
    const std::vector<Influence> inKernels =
        influenceOfBuffers(textsToCompile(inputs.source, file, inputs), calls, positions.size(), flags);
    // Each entry starts as Influence::Results, the weakest.
    std::vector<Influence> inReference(positions.size());
    if (file.hasReferenceKernel()) {
        // A reference kernel takes the arguments of the job's only launch.
        const std::array call{KernelCall{file.referenceName(), calls.front().buffers}};
        inReference = influenceOfBuffers(textsToCompile(sourceOfReference(inputs), file, inputs), call,
                                         positions.size());
    }
    std::vector<Influence> influences;
    influences.reserve(positions.size());
    for (const std::size_t position : positions) {
        influences.push_back(std::max(inKernels[position], inReference[position]));
    }
    return influences;
}

std::vector<std::string> parametersOfReferenceKernel(const JobFile& file, const JobInputs& inputs) {
    std::vector<std::string> used;
    if (!file.hasReferenceKernel() || file.parameters.empty()) {
        return used;
    }
    const std::set<std::string> names =
        namesUsedBy(textsToCompile(sourceOfReference(inputs), file, inputs), file.referenceName());
    for (const JobAxis& parameter : file.parameters) {
        // shapesTheProblem() covers the buffers, the arguments, the offsets and the repeat counts. A
        // parameter that shapes no buffer is therefore in one of the others.
        const bool isInArguments =
            file.shapesTheProblem(parameter.name) && !file.shapesABuffer(parameter.name);
        if (names.contains(parameter.name) || isInArguments) {
            used.push_back(parameter.name);
        }
    }
    return used;
}

} // namespace kernelscope
