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

    /// Fills in the job's expected arrays from its Python reference. Returns false, and never calls `done`,
    /// if the cached answer fits or the job needs none: it has no such reference, is not timed, or violates a
    /// constraint. Otherwise it calls `done` later, and `job` must last until then or until cancel().
    bool startReference(Job& job, const Done& done);

    /// Stores a piece of an output for startVerify().
    void collect(const UserWorkload& workload, const reply::ToVerify& part);

    /// Calls the job's verify function on the collected outputs, and later calls `done`. Returns false, and
    /// never calls `done`, if the job has no verify function or is not timed.
    bool startVerify(const Job& job, const Done& done);

    /// For a mismatch: names the parameters for which the reference got other values than the job. Usually
    /// empty.
    [[nodiscard]] std::string mismatchHint(const Job& job) const;

    /// Ends a running call without calling its `done`, and drops the collected outputs.
    void cancel();

    /// Clears what is cached about the functions. Call it after each run, since a function may read files
    /// that change unnoticed.
    void forgetAnswer() {
        cached_.reset();
        withTestedVerify_.reset();
    }

private:
    /// What a reference function has returned. Later jobs reuse it while nothing that the function takes
    /// changes.
    struct CachedAnswer {
        UserWorkload calledFor; ///< The workload that the function was called for.
        PythonAnswer answer;

        [[nodiscard]] bool isValidFor(const UserWorkload& workload) const;
        void fillIn(UserWorkload& workload) const;
    };

    /// Runs `work` on a new thread, and then calls `done` on the caller's thread, unless it is cancelled
    /// first.
    void start(double timeoutSeconds, const std::function<PythonVerdict(PythonRun&)>& work, const Done& done);
    /// Returns the collected runs without duplicates, and clears the collection.
    std::vector<RunToVerify> takeRunsToVerify();

    std::optional<CachedAnswer> cached_;
    /// For each validated run of the running job, its start state and the contents of each buffer after it.
    std::vector<std::pair<StartState, std::vector<std::shared_ptr<HostArray>>>> collected_;
    /// The latest workload whose verify function has been shown to reject wrong outputs. Later jobs with the
    /// same program and buffers skip that test.
    std::optional<UserWorkload> withTestedVerify_;
    /// Lives on the caller's thread, so that a call that is queued to it runs there.
    QObject receiver_;
    std::jthread thread_;
};

} // namespace kernelscope
