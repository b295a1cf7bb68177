#include "workers/kernel_lister.hpp"

#include "plan/kernel_source.hpp"

#include <QEventLoop>

namespace kernelscope {

request::ListKernels listingOf(const JobFile& job, const JobInputs& inputs) {
    Parameters firstValues;
    for (const JobAxis& parameter : job.parameters) {
        firstValues[parameter.name] = parameter.values.front();
    }
    const CompilerInput input = compilerInputOf(inputs.source);
    return {definesOf(firstValues) + input.text, inputs.driverOptions, input.includes};
}

void KernelLister::start(const DeviceInfo& device, const request::ListKernels& source) {
    worker_ = WorkerProcess::start(device.route);
    connect(worker_.get(), &WorkerProcess::replied, this, [this, source](const Reply& reply) {
        if (std::holds_alternative<reply::Done>(reply)) {
            worker_->send(source);
        } else if (const auto* answer = std::get_if<reply::Kernels>(&reply)) {
            worker_.reset();
            emit listed(answer->kernels, answer->problem);
        }
    });
    connect(worker_.get(), &WorkerProcess::lost, this, [this](Status, const std::string& cause) {
        worker_.reset();
        emit listed({}, cause);
    });
    worker_->send(request::OpenDevice::of(device));
}

std::pair<std::vector<KernelSignature>, std::string> listKernels(const request::ListKernels& source,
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
