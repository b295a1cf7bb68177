#pragma once

#include "support/support.hpp"
#include "workers/device_lister.hpp"
#include "workers/job_queue.hpp"

#include <QSignalSpy>

namespace kernelscope::test {

inline std::vector<Result> runJobs(const DeviceInfo& device, const std::vector<Job>& jobs, JobQueue& queue) {
    std::vector<Result> rows;
    const QObject listener;
    QObject::connect(&queue, &JobQueue::jobFinished, &listener,
                     [&](const Result& row) { rows.push_back(row); });
    QSignalSpy finished(&queue, &JobQueue::finished);
    queue.start({{device, jobs}});
    return finished.wait(patienceMs) && finished.size() == 1 ? rows : std::vector<Result>();
}

inline std::vector<Result> runJobs(const DeviceInfo& device, const std::vector<Job>& jobs) {
    JobQueue queue;
    return runJobs(device, jobs, queue);
}

} // namespace kernelscope::test
