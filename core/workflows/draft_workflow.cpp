#include "workflows/draft_workflow.hpp"

#include "jobs/cuda_words.hpp"
#include "jobs/file/axis_values.hpp"
#include "jobs/file/draft.hpp"
#include "report/text_table.hpp"
#include "workers/kernel_lister.hpp"

namespace kernelscope {
namespace {

/// Throws an InputError with the cause if the source does not build or has no kernel.
std::vector<KernelSignature> kernelsIn(const query::ListKernels& source, const DeviceInfo& device) {
    const auto [found, failure] = listKernels(source, device);
    if (!found.empty()) {
        return found;
    }
    std::string message = printable(failure);
    // adviceOnCuda() answers only for a source that is written in CUDA, and a define would not help that.
    if (!adviceOnCuda(source.source)) {
        message += "\nIf it needs a define, give it as --set NAME=VALUE.";
    }
    throw InputError("{}", message);
}

/// The kernel that the request names. The name may be left out if the source has only one kernel.
const KernelSignature& chosenKernel(const std::vector<KernelSignature>& kernels,
                                    const DraftRequest& request) {
    if (request.kernel.empty() && kernels.size() == 1) {
        return kernels.front();
    }
    std::vector<std::string> names;
    for (const KernelSignature& signature : kernels) {
        if (signature.name == request.kernel) {
            return signature;
        }
        names.push_back(signature.name);
    }
    throw InputError("name one of the kernels of {}: {}", request.path, fmt::join(names, ", "));
}

} // namespace

JobFile draftJobFile(const DraftRequest& request, const DeviceChooser& chooseDevices) {
    // Start with a job file that has only the sources, defines and options, which is enough to build the
    // source and list its kernels.
    JobFile given{.options = {request.buildOptions}};
    for (const std::string& path : request.before) {
        given.sources.push_back({path});
    }
    given.sources.push_back({request.path});
    for (const std::string& assignment : request.assignments) {
        given.parameters.push_back(parseJobParameter(assignment));
    }
    // Read the sources from disk. A draft has no path of its own yet.
    const JobInputs inputs = readInputsOfJob(given, /*jobPath=*/"", /*source=*/{request.path});
    const std::vector<KernelSignature> kernels =
        kernelsIn(kernelListQueryOf(given, inputs), chooseDevices().front());
    JobFile job = draftJob(chosenKernel(kernels, request), inputs.source, given.parameters);
    job.sources = given.sources;
    job.options = given.options;
    return job;
}

} // namespace kernelscope
