#pragma once

#include "exercises/examiner.hpp"

namespace kernelscope {

/// Throws InputError.
AnswerFile readAnswer(const std::string& path);

/// Grades one answer at a time. If its exercise has a solution, that is graded first, and only once, for the
/// cost and the time to compare with.
class Grader : public QObject {
    Q_OBJECT

public:
    Grader();

    /// Throws InputError for a mistake in the exercise.
    void start(const Exercise& exercise, const AnswerFile& answer, const GradingOptions& options);
    void cancel();
    [[nodiscard]] bool isRunning() const { return isRunning_; }
    [[nodiscard]] const Grade& grade() const { return grade_; }

signals:
    /// The answer has reached the next stage.
    void advanced();
    void finished();
    /// Comes in place of `finished`, if nothing can be graded since the solution itself does not pass.
    void failed(const kernelscope::Diagnostic& error);

private:
    void examinerFinished();

    Examiner examiner_;
    Exercise exercise_;
    AnswerFile answer_;
    GradingOptions options_;
    /// The latest solution's grade, and all that it depends on.
    Grade solution_;
    std::string solutionKey_;
    bool isGradingSolution_ = false;
    bool isRunning_ = false;
    Grade grade_;
};

} // namespace kernelscope
