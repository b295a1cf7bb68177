#pragma once

#include "jobs/file/job_loader.hpp"
#include "workers/worker_client.hpp"

namespace kernelscope {

/// The query for the kernels of a job file, with each parameter defined as its first value. Only the job's
/// sources, options and parameters need to be set.
query::ListKernels kernelListQueryOf(const JobFile& job, const JobInputs& inputs);

/// Asks a worker for the kernels in a source. It compiles them, and runs nothing.
class KernelLister : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    void start(const DeviceInfo& device, const query::ListKernels& source);
    void cancel() { worker_.reset(); }
    [[nodiscard]] bool isRunning() const { return worker_.has_value(); }

signals:
    /// If `kernels` is empty, `problem` says why.
    void listed(const std::vector<kernelscope::KernelSignature>& kernels, const std::string& problem);

private:
    void finish(const reply::Kernels& answer);

    std::optional<WorkerClient> worker_;
};

/// Like KernelLister, but blocks until the answer arrives. If there are no kernels, the string says why.
std::pair<std::vector<KernelSignature>, std::string> listKernels(const query::ListKernels& source,
                                                                 const DeviceInfo& device);

} // namespace kernelscope
