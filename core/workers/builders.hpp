#pragma once

#include "workers/worker_process.hpp"

#include <deque>
#include <list>

namespace kernelscope {

/// Workers that build the jobs to come while another worker measures. They launch nothing, and send no
/// program back: the measuring worker finds it in the driver's cache. So a builder that fails costs only
/// time.
class Builders : public QObject {
    Q_OBJECT

public:
    /// How many can work beside this job without slowing it or crowding it out. `wish` replaces the guess.
    static std::size_t countFor(const DeviceInfo& device, const UserWorkload& workload,
                                std::optional<std::size_t> wish);

    /// Starts builders until there are `count`. Opening a device disturbs it, so call this between jobs.
    void hire(const DeviceInfo& device, std::size_t count);
    /// Frees the memory of the others.
    void keepAtMost(std::size_t count);
    void dismiss();
    [[nodiscard]] bool hasAny() const { return !builders_.empty(); }

    /// Takes the jobs that will run next, in their order. It may have been offered some of them before.
    void offer(std::vector<Job> jobs);

    /// Calls `start`, now or later, when the job is built and no builder is opening the device. It passes the
    /// build's log, which a build from the cache lacks. A job that was not offered waits until all are idle.
    void await(const Job& job, std::function<void(std::string log)> start);
    void stopWaiting() { start_ = nullptr; }
    void forgetOffers() { tasks_.clear(); }

signals:
    /// The link to the machine has ended. The measuring worker may not be there to notice.
    void cutOff(kernelscope::Status status, const std::string& cause);

private:
    /// Only the parameters of a job file decide its source.
    struct Task {
        Parameters parameters;
        std::optional<Job> job; ///< Until a builder takes it.
        std::optional<std::string> log;
    };

    struct Builder {
        WorkerProcess::Handle worker;
        bool isOpening = true;
        std::optional<Parameters> building;
    };

    void finish(Builder& builder, const std::string& log);
    void lose(Builder& builder);
    void advance();

    std::list<Builder> builders_;
    std::deque<Task> tasks_; ///< The first is the awaited job's, if it was offered.
    std::function<void(std::string)> start_;
    /// A GPU in exclusive mode admits only the measuring worker.
    bool isShutOut_ = false;
};

} // namespace kernelscope
