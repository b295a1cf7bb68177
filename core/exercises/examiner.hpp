#pragma once

#include "exercises/exercise_jobs.hpp"
#include "exercises/grade.hpp"
#include "inspect/lines/line_simulator.hpp"

namespace kernelscope {

struct GradingOptions {
    DeviceInfo device;
    double timeoutSeconds = 10;
    /// Also simulates a wrong answer, and follows the additions of a small group.
    bool wantsPictures = false;
};

/// Takes one source through the stages of grading. It stops at the first that fails, so a kernel that hangs
/// costs only one timeout.
class Examiner : public QObject {
    Q_OBJECT

public:
    Examiner();

    /// Throws InputError for a mistake in the exercise.
    void start(const Exercise& exercise, const AnswerFile& answer, const GradingOptions& options);
    void cancel();
    /// It has no figures of the solution.
    [[nodiscard]] const Grade& grade() const { return grade_; }

signals:
    /// The answer has reached the next stage.
    void advanced();
    void finished();

private:
    void advanceTo(GradeStage stage);
    void startValidation();
    void validationEnded();
    /// Whether the failure may be the device's, since the check has found no fault.
    [[nodiscard]] bool doubtsTheOptimiser() const;
    void startCheck(const std::vector<Job>& jobs);
    void checkEnded();
    void endOrSimulate();
    void startSimulation();
    void simulated(const Result& row);
    void simulationEnded();
    void timingEnded();
    void fail(const Result& row, const std::string& context);
    void end();

    JobQueue queue_;
    Checker checker_;
    LineSimulator simulator_;
    GradingOptions options_;
    std::unique_ptr<ExerciseJobs> jobs_;
    std::vector<Result> rows_; ///< From `queue_`, in the stage that is under way.
    std::string printed_;      ///< By the job that is running in `queue_`.
    bool isCancelled_ = false;
    Grade grade_;
    std::optional<Grade> optimisedFailure_; ///< Set once the answer gets a second try without the optimiser.
};

} // namespace kernelscope
