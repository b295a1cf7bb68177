#pragma once

#include "jobs/python/functions.hpp"
#include "workers/messages.hpp"

#include <QObject>

#include <thread>

namespace kernelscope {

/// Calls the Python functions of one machine's jobs. They run in the parent, where the job file is, and a
/// thread waits for them.
class PythonCaller {
public:
    struct Outcome {
        std::string printed;
        std::optional<Status> failure;
        Diagnostic cause;
        bool isMistake = false; ///< The failure is a mistake in the job file, and would fail all of its jobs.
        PythonVerdict verdict;
    };
    using Done = std::function<void(const Outcome&)>;

    /// Fills in the job's expected arrays. Returns false if that needs no call of Python. Otherwise it calls
    /// `done` later, and `job` must last until then or until cancel().
    bool startReference(Job& job, const Done& done);

    /// Stores a piece of an output for startVerify().
    void collect(const UserWorkload& workload, const reply::ToVerify& part);

    /// Returns false if the job has no verify function. Otherwise it calls `done` later.
    bool startVerify(const Job& job, const Done& done);

    /// For a mismatch: names the parameters for which the reference got other values than the job. Usually
    /// empty.
    [[nodiscard]] std::string mismatchHint(const Job& job) const;

    /// Ends a running call without calling its `done`, and drops the collected outputs.
    void cancel();

    /// A function may read files that we do not know of, so its answer must not outlast a run.
    void forgetAnswer() {
        cached_.reset();
        withTestedVerify_.reset();
    }

private:
    /// What a reference function has returned. Later jobs reuse it while nothing that the function takes
    /// changes.
    struct CachedAnswer {
        UserWorkload question; ///< The workload that the function was called for.
        PythonAnswer answer;

        [[nodiscard]] bool isValidFor(const UserWorkload& workload) const;
        void fillIn(UserWorkload& workload) const;
    };

    void start(double timeoutSeconds, const std::function<PythonVerdict(PythonRun&)>& work, const Done& done);
    /// The distinct runs among the collected ones. It drops the latter.
    std::vector<RunToVerify> takeRunsToVerify();

    std::optional<CachedAnswer> cached_;
    /// For each validated run of the running job, its start state and the contents of each buffer after it.
    std::vector<std::pair<StartState, std::vector<std::shared_ptr<HostArray>>>> collected_;
    /// The latest job whose verify function has rejected all the wrong outputs that it was tried on.
    std::optional<UserWorkload> withTestedVerify_;
    QObject receiver_; ///< Lives on the caller's thread.
    std::jthread thread_;
};

} // namespace kernelscope
