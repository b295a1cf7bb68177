#pragma once

#include "workers/worker_client.hpp"

#include <deque>
#include <list>

namespace kernelscope {

/// Workers that build the upcoming jobs of a search while another worker measures. They launch nothing, and
/// send no program back: the measuring worker finds the program in the driver's cache. If a builder fails,
/// the measuring worker builds the program itself, so only time is lost.
class Builders : public QObject {
    Q_OBJECT

public:
    /// How many builders can work beside this job without slowing it or taking the memory that it needs.
    /// `asked` is the value of --builders, if given. It overrides the estimate, except on a device that runs
    /// on the host's cores, which gets no builders.
    static std::size_t countFor(const DeviceInfo& device, const UserWorkload& workload,
                                std::optional<std::size_t> asked);

    /// Starts builders until there are `count`. Opening a device disturbs it, so call this between jobs.
    void startUpTo(const DeviceInfo& device, std::size_t count);
    /// Ends the builders beyond `count`, which frees their memory on the device.
    void reduceTo(std::size_t count);
    /// Ends all builders, and forgets their jobs.
    void dismiss();
    [[nodiscard]] bool hasAny() const { return !builders_.empty(); }

    /// Queues builds for the jobs that will run next, in their order. Jobs that are already queued are
    /// skipped.
    void offer(std::vector<Job> jobs);

    /// Calls `start`, now or later, when the job is built and no builder is opening the device. `start` gets
    /// the builder's log, because the measuring worker's build comes from the cache and has none. A job that
    /// was not offered waits until all builders are idle.
    void await(const Job& job, std::function<void(std::string log)> start);
    /// Cancels await(), so that its `start` is never called.
    void stopWaiting() { start_ = nullptr; }
    /// Drops the queued builds. Builds that have begun run to their end.
    void forgetOffers() { tasks_.clear(); }

signals:
    /// The link to the machine has ended. Builders report this too, since no measuring worker may be running
    /// to notice it.
    void cutOff(kernelscope::Status status, const std::string& cause);

private:
    /// A build that was offered. Its parameters identify it, since only they change a job file's source.
    struct Task {
        Parameters parameters;
        std::optional<Job> job;         ///< Empty once a builder has taken it.
        std::optional<std::string> log; ///< Set once the build has ended.
    };

    struct Builder {
        std::unique_ptr<WorkerClient> worker;
        bool isOpening = true; ///< It is still opening the device.
        /// The parameters of the task that it is building, if any.
        std::optional<Parameters> building;

        [[nodiscard]] bool isIdle() const { return !isOpening && !building; }
    };

    void startBuilder(const DeviceInfo& device);
    /// Marks the builder's task as ended, if it has one, and frees the builder.
    void finishBuild(Builder& builder, const std::string& log);
    void handleLoss(Builder& builder, const WorkerLoss& loss);
    void assignTasks();
    [[nodiscard]] bool mayStartAwaitedJob() const;
    /// Gives work to idle builders, and starts the awaited job if it may.
    void advance();

    std::list<Builder> builders_;
    /// In the order in which the jobs will run. The awaited job's task is first, if that job was offered.
    std::deque<Task> tasks_;
    std::function<void(std::string)> start_; ///< The callback of await(). Empty unless a job is awaited.
    /// A builder could not open the device, so no more are started. A GPU in exclusive mode admits only the
    /// measuring worker.
    bool hasFailedToOpenDevice_ = false;
};

} // namespace kernelscope
