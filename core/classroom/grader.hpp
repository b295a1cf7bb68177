#pragma once

#include "classroom/exercise.hpp"
#include "inspect/checker.hpp"
#include "runs/sweep.hpp"

namespace kernelscope {

struct Grade {
    /// "passed", "faulty" for what only the check finds, or the status of the job that failed.
    std::string verdict;
    std::string message;
    std::vector<Result> rows;
    std::optional<CheckReport> check;
    std::uint64_t seed = 0;

    // Only for one that passed.
    std::optional<double> medianUs;
    std::optional<double> bestUs;
    std::string bestVariant;

    [[nodiscard]] bool hasPassed() const { return verdict == nameOf(Status::Passed); }
    /// Its speed as a percentage of the best built-in variant's.
    [[nodiscard]] std::optional<double> sharePercent() const;
    [[nodiscard]] std::string describe() const;
};

/// Grades one answer at a time: awkward sizes on fresh data, the check, and then its speed. It stops at the
/// first failure, so a kernel that hangs costs one timeout.
class Grader : public QObject {
    Q_OBJECT

public:
    Grader();

    void start(const Exercise& exercise, const CustomSource& answer, const DeviceInfo& device,
               double timeoutSeconds);
    void cancel();
    [[nodiscard]] bool isRunning() const { return stage_ != Stage::Idle; }
    [[nodiscard]] const Grade& grade() const { return grade_; }

signals:
    void finished();

private:
    enum class Stage : std::uint8_t { Idle, Sizes, Check, Speed };

    void runJobs(const std::vector<Sweep>& sweeps);
    void jobsEnded();
    void checkEnded();
    void end(std::string verdict, std::string message);

    JobQueue queue_;
    Checker checker_;
    Stage stage_ = Stage::Idle;
    Sweep sweep_;
    DeviceInfo device_;
    Grade grade_;
};

} // namespace kernelscope
