#pragma once

#include "workers/worker_client.hpp"

#include <deque>
#include <list>

namespace kernelscope {

/// Workers that build the upcoming jobs of a search while another worker measures. They launch nothing, and
/// send no program back: the measuring worker finds it in the driver's cache. So a builder that fails costs
/// only time.
class Builders : public QObject {
    Q_OBJECT

public:
    /// How many builders can work beside this job without slowing it or taking the memory that it needs.
    /// `asked` is the user's own number, if any.
    static std::size_t countFor(const DeviceInfo& device, const UserWorkload& workload,
                                std::optional<std::size_t> asked);

    /// Starts builders until there are `count`. Opening a device disturbs it, so call this between jobs.
    void startUpTo(const DeviceInfo& device, std::size_t count);
    /// Ends the builders beyond `count`, which frees their memory on the device.
    void reduceTo(std::size_t count);
    /// Ends all builders, and forgets their jobs.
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
    /// A build that was offered. Its parameters identify it, since only they change a job file's source.
    struct Task {
        Parameters parameters;
        std::optional<Job> job;         ///< Until a builder takes it.
        std::optional<std::string> log; ///< Set once the build has ended.
    };

    struct Builder {
        std::unique_ptr<WorkerClient> worker;
        bool isOpening = true; ///< It is still opening the device.
        std::optional<Parameters> building;

        [[nodiscard]] bool isIdle() const { return !isOpening && !building; }
    };

    void startBuilder(const DeviceInfo& device);
    void finishBuild(Builder& builder, const std::string& log);
    void handleLoss(Builder& builder, const WorkerLoss& loss);
    void assignTasks();
    [[nodiscard]] bool mayStartAwaitedJob() const;
    /// Gives work to idle builders, and starts the awaited job if it may.
    void advance();

    std::list<Builder> builders_;
    std::deque<Task> tasks_;                 ///< The first is the awaited job's, if it was offered.
    std::function<void(std::string)> start_; ///< Empty unless a job is awaited.
    /// A builder could not open the device, so no more are started. A GPU in exclusive mode admits only the
    /// measuring worker.
    bool isShutOut_ = false;
};

} // namespace kernelscope
