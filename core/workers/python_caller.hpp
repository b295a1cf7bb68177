#pragma once

#include "jobs/python/functions.hpp"
#include "workers/messages.hpp"

#include <QObject>

#include <thread>

namespace kernelscope {

/// Calls the Python functions of one machine's jobs. They run here, where the job file is, on another thread.
class PythonCaller {
public:
    struct Outcome {
        std::string printed;
        std::optional<Status> failure;
        Diagnostic cause;
        bool isMistake = false; ///< It would fail every job of the file.
        PythonVerdict verdict;
    };
    using Done = std::function<void(const Outcome&)>;

    /// Fills in the job's expected arrays. Returns false if that is done already. Otherwise it calls `done`
    /// later, and `job` must last until then or until cancel().
    bool startReference(Job& job, const Done& done);

    /// Keeps a piece for startCheck().
    void collect(const UserWorkload& workload, const reply::ToVerify& part);

    /// Returns false if the job has no verify function. Otherwise it calls `done` later.
    bool startCheck(const Job& job, const Done& done);

    /// For a mismatch: names the parameters that the job's reference got other values of. Usually empty.
    [[nodiscard]] std::string mismatchHint(const Job& job) const;

    /// Ends a call without a word, and drops the pieces.
    void cancel();

    /// A function may read files that we do not know of, so its answer must not outlast a run.
    void forgetAnswer() {
        known_.reset();
        withSoundCheck_.reset();
    }

private:
    /// The latest answer, which serves a sweep for as long as nothing that the function takes changes.
    struct Known {
        UserWorkload question;
        PythonAnswer answer;

        [[nodiscard]] bool serves(const UserWorkload& workload) const;
        void fillIn(UserWorkload& workload) const;
    };

    void start(double timeoutSeconds, const std::function<PythonVerdict(PythonRun&)>& work, const Done& done);

    std::optional<Known> known_;
    /// What the running job's validated runs have left, by buffer.
    std::vector<std::pair<StartState, std::vector<std::shared_ptr<HostArray>>>> left_;
    /// The latest job whose verify function has rejected all the wrong outputs that it was tried on.
    std::optional<UserWorkload> withSoundCheck_;
    QObject receiver_; ///< Lives on the caller's thread.
    std::jthread thread_;
};

} // namespace kernelscope
