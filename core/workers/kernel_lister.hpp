#pragma once

#include "jobs/file/job_loader.hpp"
#include "workers/worker_process.hpp"

namespace kernelscope {

/// The request for the kernels of a job's sources. Only its sources, options and parameters need to be set.
request::ListKernels listingOf(const JobFile& job, const JobInputs& inputs);

/// Asks a worker for the kernels in a source. It compiles them, and runs nothing.
class KernelLister : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    void start(const DeviceInfo& device, const request::ListKernels& source);
    void cancel() { worker_.reset(); }
    [[nodiscard]] bool isRunning() const { return worker_ != nullptr; }

signals:
    /// If `kernels` is empty, `problem` says why.
    void listed(const std::vector<kernelscope::KernelSignature>& kernels, const std::string& problem);

private:
    WorkerProcess::Handle worker_;
};

/// Waits for the answer. If there are no kernels, the text says why.
std::pair<std::vector<KernelSignature>, std::string> listKernels(const request::ListKernels& source,
                                                                 const DeviceInfo& device);

} // namespace kernelscope
