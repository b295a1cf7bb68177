#include "workers/kernel_lister.hpp"

#include "plan/kernel_source.hpp"

#include <QEventLoop>

namespace kernelscope {

query::ListKernels kernelListQueryOf(const JobFile& job, const JobInputs& inputs) {
    // A source may not compile unless its parameters are defined, and any of their values will do for that.
    Parameters firstValues;
    for (const JobAxis& parameter : job.parameters) {
        firstValues[parameter.name] = parameter.values.front();
    }
    const CompilerInput input = compilerInputOf(inputs.source);
    return {.source = definesOf(firstValues) + input.text,
            .options = inputs.driverOptions,
            .includes = input.includes};
}

void KernelLister::start(const DeviceInfo& device, const query::ListKernels& source) {
    WorkerClient& worker =
        worker_.emplace(device.route, [this](const WorkerLoss& loss) { finish({.problem = loss.cause}); });
    worker.ask(query::OpenDevice::of(device));
    worker.ask(source, [this](const reply::Kernels& answer) { finish(answer); });
}

void KernelLister::finish(const reply::Kernels& answer) {
    worker_.reset();
    emit listed(answer.kernels, answer.problem);
}

std::pair<std::vector<KernelSignature>, std::string> listKernels(const query::ListKernels& source,
                                                                 const DeviceInfo& device) {
    std::pair<std::vector<KernelSignature>, std::string> answer;
    QEventLoop loop;
    KernelLister lister;
    QObject::connect(&lister, &KernelLister::listed,
                     [&](const std::vector<KernelSignature>& kernels, const std::string& problem) {
                         answer = {kernels, problem};
                         loop.quit();
                     });
    lister.start(device, source);
    loop.exec();
    return answer;
}

} // namespace kernelscope

#include "moc_kernel_lister.cpp"
