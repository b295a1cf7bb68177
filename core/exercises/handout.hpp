#pragma once

#include "exercises/grader.hpp"

namespace kernelscope {

/// Writes the students' copy of an exercise. That has neither the solution nor a reference kernel, but the
/// solution's cost and outputs in their place. The solution must pass both the exercise and the copy.
class Handout : public QObject {
    Q_OBJECT

public:
    Handout();

    /// `folder` must be new, empty, or an earlier handout. Throws InputError.
    void start(const Exercise& exercise, const std::string& folder, const GradingOptions& options);
    void cancel();
    [[nodiscard]] bool isRunning() const { return phase_ != Phase::Idle; }

signals:
    /// `failure` is empty if the folder has been written.
    void finished(const std::optional<kernelscope::Diagnostic>& failure);

private:
    enum class Phase : std::uint8_t { Idle, GradingSolution, GradingStarter, RecordingOutputs, GradingCopy };

    /// Calls one of the functions below, and ends with any error that it throws.
    void proceedWith(void (Handout::*step)());
    void examinerFinished();
    void recordOutputs();
    /// Writes the copy into `staging_`, and grades the solution with it.
    void stageCopy();
    void end(const std::optional<Diagnostic>& failure);

    Examiner examiner_;
    JobQueue queue_;
    Phase phase_ = Phase::Idle;
    Exercise exercise_;
    AnswerFile solution_;
    std::string folder_;
    GradingOptions options_;
    double cost_ = 0;
    bool isOptimised_ = false;               ///< How the jobs in `queue_` are built.
    bool hasTimedOut_ = false;               ///< One of them has.
    std::deque<std::string> awaitedOutputs_; ///< The names of those that the jobs in `queue_` will return.
    std::map<std::string, HostArray> outputs_;
    std::unique_ptr<QTemporaryDir> staging_;
};

} // namespace kernelscope
