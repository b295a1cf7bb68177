#pragma once

#include "classroom/exercise.hpp"
#include "inspect/checker.hpp"
#include "runs/sweep.hpp"

namespace kernelscope {

/// The stages of grading, in order. An answer is the kernel that a student wrote for an exercise.
enum class GradeStage : std::uint8_t { Sizes, Check, Speed, Done };

struct Grade {
    static constexpr auto unsteadyWarning = "The machine was too unsteady for these speeds to be certain.";

    /// The stage that is under way, or at which the answer failed.
    GradeStage stage = GradeStage::Sizes;
    /// "passed", "faulty" if only the Oclgrind check found a problem, or the status of the job that failed.
    std::string verdict;
    std::string message;
    std::vector<Result> rows;
    std::optional<CheckReport> check;
    std::uint64_t seed = 0;

    // Set only if the answer passed.
    std::optional<double> medianUs;
    std::optional<double> plainUs; ///< The time of the built-in variant that the answer replaces.
    std::string plainVariant;
    std::optional<double> bestUs; ///< The time of the variant that `auto` picks.
    std::string bestVariant;
    bool isUnsteady = false;

    [[nodiscard]] bool hasPassed() const { return verdict == nameOf(Status::Passed); }
    [[nodiscard]] bool wasCancelled() const { return verdict == nameOf(Status::Cancelled); }
    /// The answer's speed as a percentage of the best built-in variant's.
    [[nodiscard]] std::optional<double> sharePercent() const;
    /// The answer's speed as a percentage of that of the built-in variant that it replaces.
    [[nodiscard]] std::optional<double> plainSharePercent() const;
    [[nodiscard]] std::string describe() const;
};

/// Grades one answer at a time. It runs edge-case sizes on newly seeded data, then the Oclgrind check, and
/// then measures the speed. It stops at the first failure, so a kernel that hangs costs only one timeout.
class Grader : public QObject {
    Q_OBJECT

public:
    Grader();

    void start(const Exercise& exercise, const CustomSource& answer, const DeviceInfo& device,
               double timeoutSeconds);
    void cancel();
    [[nodiscard]] bool isRunning() const { return isRunning_; }
    [[nodiscard]] const Grade& grade() const { return grade_; }

signals:
    /// The answer has reached the next stage.
    void advanced();
    void finished();

private:
    /// The jobs of all the sweeps, as one batch for the device.
    [[nodiscard]] std::vector<Batch> batchOf(const std::vector<Sweep>& sweeps) const;
    /// Follows both the stage Sizes and the stage Speed.
    void jobsEnded();
    void startCheck();
    void checkEnded();
    void startTiming();
    /// Fills in the grade's times from the three rows of startTiming(), and sets the stage to Done.
    void noteSpeeds();
    /// Completes the grade, and emits `finished`.
    void end(std::string verdict, std::string message);

    JobQueue queue_;
    Checker checker_;
    bool isRunning_ = false;
    Sweep sweep_; ///< What all stages share: the case, the variant, the seed and the answer's source.
    DeviceInfo device_;
    Grade grade_;
};

} // namespace kernelscope
